#include "unwrap/layout.h"

#include "unwrap/rank.h"

#include <stdlib.h>

enum {
    MOST_NESTED = 1200,
    BUNDLES = 300,      // about
    BANDS_A_PIECE = 20, // on average: half a band is lost above each
    GUTTER = SILHOUETTE_GUTTER,
};

// Sorts the charts past the nested ones by height.
static bool rank_bundled(layout *layout, float *keys) {
    uint32_t count = layout->count - layout->nested_count, *rest = layout->ranked + layout->nested_count;
    uint32_t *order = calloc(count + 1, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = layout->outlines[rest[i]].size.y;
    bool ok = order && rank_descending(keys, count, order);
    for (uint32_t i = 0; ok && i < count; i++)
        order[i] = rest[order[i]];
    for (uint32_t i = 0; ok && i < count; i++)
        rest[i] = order[i];
    free(order);
    return ok;
}

bool layout_open(layout *layout, const outline *outlines, uint32_t count) {
    *layout = (struct layout){.outlines = outlines,
                              .count = count,
                              .nested_count = count <= MOST_NESTED + BUNDLES ? count : MOST_NESTED,
                              .ranked = calloc(count, sizeof(uint32_t)),
                              .shelf_spots = calloc(count, sizeof(vec2s))};
    float *keys = calloc(count, sizeof *keys);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = outlines[i].size.x + outlines[i].size.y;
    bool ok = keys && layout->ranked && layout->shelf_spots && rank_descending(keys, count, layout->ranked) &&
              rank_bundled(layout, keys);
    free(keys);
    return ok;
}

void layout_close(layout *layout) {
    free(layout->ranked);
    free(layout->pieces.items);
    free(layout->bundle_ends.items);
    free(layout->shelf_spots);
    silhouette_free_store(&layout->store);
    free(layout->nest.rows.items);
    free(layout->spots.items);
}

static vec2s size_at(const layout *layout, uint32_t rank) {
    vec2s size = layout->outlines[layout->ranked[rank]].size;
    return flat_point(size.x * layout->scale, size.y * layout->scale);
}

// Fills shelves from `rank` on until the bundle is about square, and returns the next rank.
static uint32_t fill_bundle(layout *layout, uint32_t rank, float side, vec2s *size) {
    *size = (vec2s){{0, -GUTTER}};
    float width = (float)flat_max(side, size_at(layout, rank).x);
    while (rank < layout->count && size->y + GUTTER < side) {
        float x = 0, y = size->y + GUTTER;
        for (vec2s own; rank < layout->count && (own = size_at(layout, rank), x == 0 || x + own.x / 2 < width);
             rank++) {
            layout->shelf_spots[rank] = (vec2s){{x, y}};
            *size = glms_vec2_maxv(*size, (vec2s){{x + own.x, y + own.y}});
            x += own.x + GUTTER;
        }
    }
    return rank;
}

static bool make_bundles(layout *layout) {
    double area = 0;
    for (uint32_t rank = layout->nested_count; rank < layout->count; rank++)
        area += ((double)size_at(layout, rank).x + GUTTER) * (size_at(layout, rank).y + GUTTER);
    layout->bundle_ends.count = 0;
    for (uint32_t rank = layout->nested_count; rank < layout->count;) {
        layout_piece bundle = {.turn_count = 2};
        rank = fill_bundle(layout, rank, (float)sqrt(area / BUNDLES), &bundle.size);
        if (!array_push(&layout->pieces, bundle) || !array_push(&layout->bundle_ends, rank))
            return false;
    }
    return true;
}

static int32_t choose_band(const layout *layout) {
    double area = 0, length = 0;
    for (size_t i = 0; i < layout->pieces.count; i++) {
        vec2s size = glms_vec2_adds(layout->pieces.items[i].size, GUTTER);
        area += (double)size.x * size.y;
        length += flat_max(size.x, size.y);
    }
    return (int32_t)flat_max(area / length / BANDS_A_PIECE, GUTTER / 4.0);
}

static bool trace_piece(layout *layout, uint32_t index) {
    layout_piece *piece = layout->pieces.items + index;
    bool bundle = index >= layout->nested_count;
    outline shape = bundle ? (outline){.size = piece->size} : layout->outlines[layout->ranked[index]];
    piece->turn_count = shape.edge_count ? 4 : 2;
    for (int turn = 0; turn < piece->turn_count; turn++) {
        silhouette *made = piece->turns + turn;
        if (!(turn < 2 ? silhouette_trace(&layout->store, &shape, bundle ? 1 : layout->scale, layout->band, turn, made)
                       : silhouette_invert(&layout->store, made - 2, made)))
            return false;
        layout->nest.work += made->count * 2 + shape.edge_count * 8;
    }
    return true;
}

bool layout_scale(layout *layout, double scale) {
    layout->scale = scale;
    layout->pieces.count = layout->store.runs.count = 0;
    for (uint32_t rank = 0; rank < layout->nested_count; rank++)
        if (!array_push(&layout->pieces, (layout_piece){.size = size_at(layout, rank)}))
            return false;
    if (!make_bundles(layout) || !array_reserve(&layout->spots, layout->pieces.count))
        return false;
    layout->nest.work += layout->count;
    layout->band = choose_band(layout);
    for (uint32_t i = 0; i < layout->pieces.count; i++)
        if (!trace_piece(layout, i))
            return false;
    return true;
}

static float key_of(const layout_piece *piece, layout_order order) {
    vec2s size = glms_vec2_adds(piece->size, GUTTER);
    return order == LAYOUT_BY_AREA ? size.x * size.y : order == LAYOUT_BY_HEIGHT ? size.y : size.x + size.y;
}

static bool place_pieces(layout *layout, const uint32_t *order) {
    layout->size = (vec2s){{0, 0}};
    for (size_t i = 0; i < layout->pieces.count; i++) {
        const layout_piece *piece = layout->pieces.items + order[i];
        nest_spot *spot = layout->spots.items + order[i];
        if (!nest_place(&layout->nest, &layout->store, piece->turns, piece->turn_count, spot))
            return false;
        vec2s size = {{piece->size.raw[spot->turns % 2], piece->size.raw[1 - spot->turns % 2]}};
        if (spot->turns == 2 || spot->turns == 3) // its runs were mirrored within a whole number of steps
            spot->at.x += (float)flat_max((float)(piece->turns[spot->turns].width - GUTTER) - size.x, 0);
        layout->size = glms_vec2_maxv(layout->size, glms_vec2_add(spot->at, size));
    }
    return true;
}

bool layout_try(layout *layout, double width, layout_order order) {
    uint32_t count = (uint32_t)layout->pieces.count, *ranks = calloc(count, sizeof *ranks);
    float *keys = calloc(count, sizeof *keys);
    width += GUTTER;
    for (uint32_t i = 0; keys && i < count; i++) {
        const layout_piece *piece = layout->pieces.items + i;
        keys[i] = key_of(piece, order);
        width = flat_max(width, flat_min(piece->turns[0].width, piece->turns[1].width));
    }
    nest_clear(&layout->nest, (int32_t)width, layout->band);
    bool ok = ranks && keys && rank_descending(keys, count, ranks) && place_pieces(layout, ranks);
    free(ranks);
    free(keys);
    return ok;
}

void layout_read(const layout *layout, nest_spot *spots) {
    uint32_t rank = 0;
    for (; rank < layout->nested_count; rank++)
        spots[layout->ranked[rank]] = layout->spots.items[rank];
    for (size_t bundle = 0; bundle < layout->bundle_ends.count; bundle++) {
        nest_spot whole = layout->spots.items[layout->nested_count + bundle];
        float height = layout->pieces.items[layout->nested_count + bundle].size.y;
        for (; rank < layout->bundle_ends.items[bundle]; rank++) {
            vec2s at = layout->shelf_spots[rank];
            if (whole.turns)
                at = (vec2s){{height - at.y - size_at(layout, rank).y, at.x}};
            spots[layout->ranked[rank]] = (nest_spot){glms_vec2_add(whole.at, at), whole.turns};
        }
    }
}
