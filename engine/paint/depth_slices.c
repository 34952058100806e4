#include "paint/depth_slices.h"

enum { BINS = 64 };

// Bins of nearness, from the nearest facet to the farthest.
typedef struct bins {
    float nearest, scale;
} bins;

static inline int bin_of(bins bins, float w) {
    return (int)glm_clamp((bins.nearest - w) * bins.scale, 0, BINS - 1);
}

typedef struct tally {
    uint64_t edges;
    int winding;
    bool any_back;
} tally;

static inline void add_facet(tally *tally, const cone_cull_corner *corners, int count) {
    const cone_cull_corner *a = &corners[count - 1];
    for (const cone_cull_corner *b = corners; b < corners + count; a = b++) {
        tally->edges += !(a->aside & b->aside) * cone_cull_edge_hash(a, b);
        if ((a->v > 0) != (b->v > 0)) {
            double turn = (double)a->u * b->v - (double)a->v * b->u;
            tally->winding += b->v > 0 ? turn > 0 : -(turn < 0);
        }
    }
}

bool depth_slices_drop_hidden(cone_cull *cone_cull) {
    facet *facets = cone_cull->facets.items, *end = facets + cone_cull->facets.count;
    float nearest = 0, farthest = FLT_MAX;
    for (const facet *facet = facets; facet < end; facet++)
        nearest = glm_max(nearest, facet->most_w), farthest = glm_min(farthest, facet->least_w);
    // A gap of one bin is wider than the depth test's bias.
    bins bins = {nearest, 1 / glm_max((nearest - farthest) / BINS, 1e-3f * nearest)};
    uint64_t filled = 0;
    for (const facet *facet = facets; facet < end; facet++)
        if (facet->corner_count)
            filled |= UINT64_MAX << bin_of(bins, facet->most_w) & UINT64_MAX >> (63 - bin_of(bins, facet->least_w));

    for (bool first_layer = true; filled; first_layer = false) {
        int first = __builtin_ctzll(filled), last = first;
        while (last + 1 < BINS && filled >> (last + 1) & 1)
            last++;
        filled &= ~(UINT64_MAX >> (63 - last));
        tally tally = {0};
        for (const facet *facet = facets; facet < end; facet++) {
            int bin = bin_of(bins, facet->most_w);
            if (!facet->corner_count || bin < first || bin > last)
                continue;
            add_facet(&tally, &cone_cull->corners.items[facet->first_corner], facet->corner_count);
            tally.any_back |= !facet->front;
        }
        if (tally.edges != 0 || tally.winding == 0)
            continue;
        for (facet *facet = facets; facet < end && filled; facet++)
            if (bin_of(bins, facet->most_w) > last)
                facet->corner_count = 0;
        return first_layer && !tally.any_back && tally.winding * tally.winding == 1;
    }
    return false;
}
