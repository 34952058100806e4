// How much of a surface each of several colours covers within one page. No GL.
#pragma once

#include "bake/reach.h"

#include <spraybake/score.h>

// Bounds on linear, straight colour.
typedef struct color_range {
    float low[3], high[3];
} color_range;

typedef struct coverage_colors {
    color_range ranges[SB_MAX_SCORE_COLORS];
    uint32_t count;
    uint16_t least_cover;
} coverage_colors;

color_range coverage_range(sb_color color, float tolerance);

// Areas are whole numbers, in which the surface's own is this. Their sums then do not depend on the order of the pages.
#define COVERAGE_WHOLE ((double)((int64_t)1 << 50))

enum { COVERAGE_REACHED = SB_MAX_SCORE_COLORS, COVERAGE_UNREACHED, COVERAGE_AREAS };

// Each colour's, then all that paint can reach, and all that it cannot.
typedef struct coverage_areas {
    int64_t areas[COVERAGE_AREAS];
} coverage_areas;

// The first colour that covers a texel, or the number of colours.
uint32_t coverage_match(const coverage_colors *colors, const uint16_t texel[4]);
// `texels` is NULL for a bare page, and `unreached` for one that paint can reach all over.
coverage_areas coverage_count(const shape *shape, uint32_t page, const uint16_t *texels, const reach_mask *unreached,
                              const coverage_colors *colors);
