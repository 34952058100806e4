// Searches for the layout that makes the most of a canvas: the largest charts on a square of a fixed size, or the
// smallest canvas for a density.
#pragma once

#include "unwrap/strip_pack.h"

// Texels between charts, unless there are too many charts for that. The fraction is for rounding.
#define PACK_GUTTER 8.03

typedef struct pack_def {
    const outline *outlines;
    uint32_t count;
    double density; // texels to a unit of the outlines
    int texture_size, max_size;
    double max_skew; // how much more one axis may be stretched than the other, to fill the canvas
} pack_def;

typedef struct packing {
    int width, height;
    bool limited;
    chart_placement *placements; // the caller's array, one for each outline; in steps
    double scale;                // steps to a unit of the outlines
    vec2s size;                  // of the canvas, in steps
} packing;

// False when out of memory.
bool pack_charts(const pack_def *def, packing *packed);
