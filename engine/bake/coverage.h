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

// Each colour's, and last the area in all.
typedef struct coverage_areas {
    int64_t areas[SB_MAX_SCORE_COLORS + 1];
} coverage_areas;

// The first colour that covers a texel, or the number of colours.
uint32_t coverage_match(const coverage_colors *colors, const uint16_t texel[4]);
// `texels` is NULL for a bare page.
coverage_areas coverage_count(const shape *shape, uint32_t page, const uint16_t *texels, const coverage_colors *colors);
