// The flat picture of a splat. Saved paintings hold only its seed, so the order of the random draws never changes.
#pragma once

#include <stdint.h>

enum { SPLAT_SIZE = 512 };

// Writes SPLAT_SIZE² opacities, row by row. The cone is the circle that fits the square.
void splat_draw(uint32_t seed, uint8_t *opacities);
