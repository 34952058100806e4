// The flat shape of a splat, as discs. Saved paintings hold only its seed, so the order of the random draws never
// changes.
#pragma once

#include <cglm/struct.h>
#include <stdint.h>

// Twelve long streaks of a hundred strides and their drops stay below this.
enum { SPLAT_MOST_DISCS = 1408 };

// The cone is the unit circle.
typedef struct splat_disc {
    vec2s center;
    float radius, opacity;
} splat_disc;

typedef struct splat {
    splat_disc discs[SPLAT_MOST_DISCS];
    int count;
    vec2s center; // of a circle that holds every disc
    float radius;
} splat;

void splat_make(splat *splat, uint32_t seed);
