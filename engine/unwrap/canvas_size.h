// The sizes that a canvas which follows the density may have.
#pragma once

#include "unwrap/flat.h"

enum { CANVAS_SIZE_STEP = 16, CANVAS_SIZE_LEAST = 64 };

static inline int canvas_size_largest(int max_size) {
    return max_size < CANVAS_SIZE_LEAST ? CANVAS_SIZE_LEAST : max_size - max_size % CANVAS_SIZE_STEP;
}

// The smallest side that holds this many texels, or else the largest. It may fall short by a rounding error.
static inline int canvas_size_for(double texels, int max_size) {
    double side = ceil(texels * (1 - 1e-5) / CANVAS_SIZE_STEP) * CANVAS_SIZE_STEP;
    return (int)flat_clamp(side, CANVAS_SIZE_LEAST, canvas_size_largest(max_size));
}
