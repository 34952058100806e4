// The sizes that a canvas which follows the density may have. None up to 8,192 is a power of two: llvmpipe compiles a
// shader again for each way that a texture's sides are or are not one, which would stall the first ray on an object.
#pragma once

#include "unwrap/planar.h"

enum { CANVAS_SIZE_STEP = 16, CANVAS_SIZE_MIN = 80 };

static inline bool canvas_size_is_avoided(int side) {
    return side <= 8192 && (side & (side - 1)) == 0;
}

static inline int canvas_size_largest(int max_size) {
    int side = max_size < CANVAS_SIZE_MIN ? CANVAS_SIZE_MIN : max_size - max_size % CANVAS_SIZE_STEP;
    return canvas_size_is_avoided(side) ? side - CANVAS_SIZE_STEP : side;
}

// The smallest side that holds this many texels, or else the largest. It may fall short by a rounding error.
static inline int canvas_size_for(double texels, int max_size) {
    double side = ceil(texels * (1 - 1e-5) / CANVAS_SIZE_STEP) * CANVAS_SIZE_STEP;
    int held = (int)planar_clamp(side, CANVAS_SIZE_MIN, canvas_size_largest(max_size));
    return canvas_size_is_avoided(held) ? held + CANVAS_SIZE_STEP : held;
}
