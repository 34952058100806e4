// The cells of each canvas that a cone may paint, gutters included, page by page. No GL.
#pragma once

#include "paint/coarse_depth.h"

typedef struct page_mark {
    uint32_t target; // in the cull
    uint32_t page;   // its number in the canvas, row by row
    uint16_t cells;  // a bit for each, row by row
} page_mark;

// A zeroed one is empty.
typedef struct footprint {
    ARRAY(page_mark) marks; // those of one target stand together
    ARRAY(uint16_t) cells;  // for each page of the largest canvas so far; all 0 between calls
} footprint;

// Replaces the marks with one for each page, leaving out the cells that the coarse depth map hides. The paint stays
// within `reach` cone radii of the axis, which is 1 or less. False when out of memory.
bool footprint_find(footprint *footprint, const cone_cull *cull, const coarse_depth *coarse, float reach);
void footprint_free(footprint *footprint);
