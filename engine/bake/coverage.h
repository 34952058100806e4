// How much of a surface each of several colours covers within one page. No GL.
#pragma once

#include "canvas/canvas.h"

#include <spraybake/score.h>

// Bounds on linear, straight colour.
typedef struct color_range {
    float low[3], high[3];
} color_range;

typedef struct coverage_colors {
    color_range ranges[SB_MAX_SCORE_COLORS];
    uint32_t count;
} coverage_colors;

color_range coverage_range(sb_color color, float tolerance);

// Areas are whole numbers, in which the surface's own is this. Their sums then do not depend on the order of the pages.
#define COVERAGE_WHOLE ((double)((int64_t)1 << 50))

// Takes texels as canvas/page_reader.h gives them.
void coverage_count(const shape *shape, uint32_t page, const uint16_t *texels, const coverage_colors *colors,
                    int64_t areas[SB_MAX_SCORE_COLORS]);
