#include "paint/occlusion_cull.h"

enum { BINS = 64 };

// Bins of nearness, from the nearest item to the farthest.
typedef struct bins {
    float nearest, scale;
} bins;

// The totals of the items that start in one bin, or in one slice.
typedef struct totals {
    int hits, winding;
    uint8_t facing;
    bool open, passes_paint;
} totals;

static inline int bin_of(bins bins, float w) {
    return (int)glm_clamp((bins.nearest - w) * bins.scale, 0, BINS - 1);
}

// Items are stretched in depth, so that those in different slices are surely apart.
static inline int first_bin(bins bins, const cull_item *item) {
    return bin_of(bins, item->most_w * (1 + CONE_SURELY_BEHIND));
}

static inline void add_totals(totals *to, totals more) {
    to->hits += more.hits;
    to->winding += more.winding;
    to->facing |= more.facing;
    to->open |= more.open;
    to->passes_paint |= more.passes_paint;
}

bool depth_slices_cull(cone_cull *cull) {
    cull_item *items = cull->items.items, *end = items + cull->items.count;
    float nearest = 0, farthest = FLT_MAX;
    for (const cull_item *item = items; item < end; item++)
        if (item->active)
            nearest = glm_max(nearest, item->most_w), farthest = glm_min(farthest, item->least_w);
    bins bins = {nearest, BINS / glm_max(nearest - farthest, 1e-3f * nearest)};
    totals in_bin[BINS] = {0};
    uint64_t starts = 0, joined = 0; // bins in which an item starts, and those that an item enters from the one before
    for (const cull_item *item = items; item < end; item++) {
        if (!item->active)
            continue;
        int first = first_bin(bins, item), last = bin_of(bins, item->least_w * (1 - CONE_SURELY_BEHIND));
        starts |= (uint64_t)1 << first;
        joined |= UINT64_MAX << first << 1 & UINT64_MAX >> (BINS - 1 - last);
        add_totals(&in_bin[first], item->blocks ? (totals){item->hits, item->winding, item->facing, item->open, false}
                                                : (totals){.passes_paint = true});
    }
    for (bool is_first = true; starts; is_first = false) {
        int last = __builtin_ctzll(starts);
        totals slice = in_bin[last];
        while (last + 1 < BINS && joined >> (last + 1) & 1)
            add_totals(&slice, in_bin[++last]);
        starts &= ~(UINT64_MAX >> (BINS - 1 - last));
        if (slice.open || slice.winding == 0)
            continue;
        for (cull_item *item = items; item < end && starts; item++)
            item->active &= first_bin(bins, item) <= last;
        return is_first && slice.hits == 1 && slice.facing != (FACING_FRONT | FACING_BACK) && !slice.passes_paint;
    }
    return false;
}
