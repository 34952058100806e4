#include "unwrap/layout.h"

#include "base/memory.h"
#include "unwrap/bucket_sort.h"

enum {
    MAX_SINGLE = 1200,
    BLOCKS = 300,       // about
    ROWS_A_PIECE = 20,  // on average: half a row is lost above each
    MAX_ROWS = 1 << 21, // in all pieces together, however long and thin they are
    GUTTER = CHART_RASTER_GUTTER,
};

// Sorts the charts that go into blocks by height.
static bool sort_blocked(layout *layout, float *keys) {
    uint32_t count = layout->count - layout->single_count, *rest = layout->sorted + layout->single_count;
    uint32_t *order = memory_calloc(count + 1, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = layout->outlines[rest[i]].size.y;
    bool ok = order && bucket_sort_descending(keys, count, order);
    for (uint32_t i = 0; ok && i < count; i++)
        order[i] = rest[order[i]];
    for (uint32_t i = 0; ok && i < count; i++)
        rest[i] = order[i];
    memory_free(order);
    return ok;
}

bool layout_open(layout *layout, const outline *outlines, uint32_t count) {
    *layout = (struct layout){.outlines = outlines,
                              .count = count,
                              .single_count = count <= MAX_SINGLE + BLOCKS ? count : MAX_SINGLE,
                              .sorted = memory_calloc(count, sizeof(uint32_t)),
                              .shelf_positions = memory_calloc(count, sizeof(vec2s))};
    float *keys = memory_calloc(count, sizeof *keys);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = outlines[i].size.x + outlines[i].size.y;
    bool ok = keys && layout->sorted && layout->shelf_positions &&
              bucket_sort_descending(keys, count, layout->sorted) && sort_blocked(layout, keys);
    memory_free(keys);
    return ok;
}

void layout_close(layout *layout) {
    memory_free(layout->sorted);
    memory_free(layout->pieces.items);
    memory_free(layout->block_ends.items);
    memory_free(layout->shelf_positions);
    chart_raster_free_store(&layout->store);
    memory_free(layout->strip.rows.items);
    memory_free(layout->placements.items);
}

static vec2s size_at(const layout *layout, uint32_t rank) {
    vec2s size = layout->outlines[layout->sorted[rank]].size;
    return planar_point(size.x * layout->scale, size.y * layout->scale);
}

// Fills shelves from `rank` on until the block is about square, and returns the next rank.
static uint32_t fill_block(layout *layout, uint32_t rank, float side, vec2s *size) {
    *size = (vec2s){{0, -GUTTER}};
    float width = (float)planar_max(side, size_at(layout, rank).x);
    while (rank < layout->count && size->y + GUTTER < side) {
        float x = 0, y = size->y + GUTTER;
        for (vec2s own; rank < layout->count && (own = size_at(layout, rank), x == 0 || x + own.x / 2 < width);
             rank++) {
            layout->shelf_positions[rank] = (vec2s){{x, y}};
            *size = glms_vec2_maxv(*size, (vec2s){{x + own.x, y + own.y}});
            x += own.x + GUTTER;
        }
    }
    return rank;
}

static bool make_blocks(layout *layout) {
    double area = 0;
    for (uint32_t rank = layout->single_count; rank < layout->count; rank++)
        area += ((double)size_at(layout, rank).x + GUTTER) * (size_at(layout, rank).y + GUTTER);
    layout->block_ends.count = 0;
    for (uint32_t rank = layout->single_count; rank < layout->count;) {
        layout_piece block = {.turn_count = 2};
        rank = fill_block(layout, rank, (float)sqrt(area / BLOCKS), &block.size);
        if (!array_push(&layout->pieces, block) || !array_push(&layout->block_ends, rank))
            return false;
    }
    return true;
}

static int32_t choose_row_height(const layout *layout) {
    double area = 0, length = 0;
    for (size_t i = 0; i < layout->pieces.count; i++) {
        vec2s size = glms_vec2_adds(layout->pieces.items[i].size, GUTTER);
        area += (double)size.x * size.y;
        length += planar_max(size.x, size.y);
    }
    return (int32_t)planar_max(planar_max(area / length / ROWS_A_PIECE, length / MAX_ROWS), GUTTER / 4.0);
}

static bool rasterise_piece(layout *layout, uint32_t index) {
    layout_piece *piece = layout->pieces.items + index;
    bool block = index >= layout->single_count;
    outline shape = block ? (outline){.size = piece->size} : layout->outlines[layout->sorted[index]];
    piece->turn_count = shape.edge_count ? 4 : 2;
    for (int turn = 0; turn < piece->turn_count; turn++) {
        chart_raster *made = piece->turns + turn;
        if (!(turn < 2
                  ? chart_raster_draw(&layout->store, &shape, block ? 1 : layout->scale, layout->row_height, turn, made)
                  : chart_raster_invert(&layout->store, made - 2, made)))
            return false;
        layout->strip.work += made->count * 2 + shape.edge_count * 8;
    }
    return true;
}

bool layout_scale(layout *layout, double scale) {
    layout->scale = scale;
    layout->pieces.count = layout->store.runs.count = 0;
    for (uint32_t rank = 0; rank < layout->single_count; rank++)
        if (!array_push(&layout->pieces, (layout_piece){.size = size_at(layout, rank)}))
            return false;
    if (!make_blocks(layout) || !array_reserve(&layout->placements, layout->pieces.count))
        return false;
    layout->strip.work += layout->count;
    layout->row_height = choose_row_height(layout);
    for (uint32_t i = 0; i < layout->pieces.count; i++)
        if (!rasterise_piece(layout, i))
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
        chart_placement *placement = layout->placements.items + order[i];
        if (!strip_pack_place(&layout->strip, &layout->store, piece->turns, piece->turn_count, placement))
            return false;
        vec2s size = {{piece->size.raw[placement->turns % 2], piece->size.raw[1 - placement->turns % 2]}};
        if (placement->turns == 2 || placement->turns == 3) // its runs were mirrored within a whole number of steps
            placement->at.x += (float)planar_max((float)(piece->turns[placement->turns].width - GUTTER) - size.x, 0);
        layout->size = glms_vec2_maxv(layout->size, glms_vec2_add(placement->at, size));
    }
    return true;
}

bool layout_try(layout *layout, double width, layout_order order) {
    uint32_t count = (uint32_t)layout->pieces.count, *ranks = memory_calloc(count, sizeof *ranks);
    float *keys = memory_calloc(count, sizeof *keys);
    width += GUTTER;
    for (uint32_t i = 0; keys && i < count; i++) {
        const layout_piece *piece = layout->pieces.items + i;
        keys[i] = key_of(piece, order);
        width = planar_max(width, planar_min(piece->turns[0].width, piece->turns[1].width));
    }
    strip_pack_clear(&layout->strip, (int32_t)width, layout->row_height);
    bool ok = ranks && keys && bucket_sort_descending(keys, count, ranks) && place_pieces(layout, ranks);
    memory_free(ranks);
    memory_free(keys);
    return ok;
}

void layout_read(const layout *layout, chart_placement *placements) {
    uint32_t rank = 0;
    for (; rank < layout->single_count; rank++)
        placements[layout->sorted[rank]] = layout->placements.items[rank];
    for (size_t block = 0; block < layout->block_ends.count; block++) {
        chart_placement whole = layout->placements.items[layout->single_count + block];
        float height = layout->pieces.items[layout->single_count + block].size.y;
        for (; rank < layout->block_ends.items[block]; rank++) {
            vec2s at = layout->shelf_positions[rank];
            if (whole.turns)
                at = (vec2s){{height - at.y - size_at(layout, rank).y, at.x}};
            placements[layout->sorted[rank]] = (chart_placement){glms_vec2_add(whole.at, at), whole.turns};
        }
    }
}
