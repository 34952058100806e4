// The flat shape of a splat, as discs. Saved paintings hold only its seed, so the order of the random draws never
// changes.
#pragma once

#include <cglm/struct.h>
#include <stdbool.h>
#include <stdint.h>

// Twelve long streaks of a hundred strides and their drops stay below this.
enum { SPLAT_MOST_DISCS = 1408, SPLAT_GRID = 32, SPLAT_LEVELS = 6 };

// A splat is drawn at this many pixels a side or more. A disc's soft edge and the filter each add a pixel to its reach.
enum { SPLAT_LEAST_PIXELS = 96 };
#define SPLAT_MARGIN (3.5f / SPLAT_LEAST_PIXELS)

// The cone is the unit circle.
typedef struct splat_disc {
    vec2s center;
    float radius, opacity;
} splat_disc;

typedef struct splat {
    splat_disc discs[SPLAT_MOST_DISCS];
    int count;
    vec2s center; // of a circle that holds every disc, with the margin
    float radius;
    // A bit for each square of a grid over the cone that a disc, with a margin around it, may touch. Level n joins
    // 2ⁿ rows from each one on, so two of its entries cover any run of rows.
    uint32_t rows[SPLAT_LEVELS][SPLAT_GRID];
} splat;

void splat_make(splat *splat, uint32_t seed);
// False if the splat surely leaves this rectangle of the cone bare.
bool splat_may_touch(const splat *splat, vec2s low, vec2s high);
