// The cells of a canvas that a cone may paint, gutters included. No GL.
#pragma once

#include "paint/coarse_depth.h"

// A cell's column, and its row in the upper half.
typedef uint32_t cell_id;
typedef ARRAY(cell_id) cell_list;

static inline cell_id cell_at(int x, int y) {
    return (uint32_t)x | (uint32_t)y << 16;
}

static inline int cell_x(cell_id cell) {
    return (int)(cell & 0xffff);
}

static inline int cell_y(cell_id cell) {
    return (int)(cell >> 16);
}

typedef struct footprint {
    cell_list cells;
    ARRAY(uint8_t) listed; // for each cell of the largest canvas so far; all 0 between calls
} footprint;

// Lists each cell once, but for those that the coarse_depth hides, if it is drawn. False when out of memory.
bool footprint_find(footprint *footprint, const cone_cull *cone_cull, const coarse_depth *coarse_depth,
                    const cone_cull_target *target);
void footprint_free(footprint *footprint);
