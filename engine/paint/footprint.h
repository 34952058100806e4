// The cells of each canvas that a cone may paint, gutters included, page by page. No GL.
#pragma once

#include "paint/coarse_depth.h"
#include "paint/splat.h"

typedef struct page_mark {
    uint32_t target;    // in the cull
    uint32_t page;      // its number in the canvas, row by row
    uint32_t triangles; // the triangle_bit of each that may take paint there
    uint16_t cells;     // a bit for each, row by row
} page_mark;

// A zeroed one is empty.
typedef struct footprint {
    ARRAY(page_mark) marks; // those of one target stand together
    // Both are for each page of the largest canvas so far, and all 0 between targets. The second is as triangle_info's.
    uint32_t *mark_numbers; // counted from 1
    uint64_t *small_cells;
    size_t pages;
    ARRAY(uint32_t) small_pages; // where those are not 0
    size_t next_item;            // in the cull
    size_t finished_marks;       // those of the targets before that item's
} footprint;

// Empties it.
void footprint_begin(footprint *footprint);
// Adds the cells of the cull's next few items, but for those that the coarse depth map hides. With a splat, which may
// be NULL, it leaves out those between the streaks too. False when out of memory.
bool footprint_step(footprint *footprint, const cone_cull *cull, const coarse_depth *coarse, const splat *splat);

static inline bool footprint_is_done(const footprint *footprint, const cone_cull *cull) {
    return footprint->next_item == cull->items.count;
}

void footprint_free(footprint *footprint);
