// The lattice that a can rounds its rays to, and on which a codec writes them as small whole numbers. Each step is far
// finer than any paint shows.
#pragma once

#include <spraybake/event.h>

enum {
    LATTICE_TIME_BITS = 13,  // of a second
    LATTICE_PLACE_BITS = 13, // of the can's scale, taken down to a power of two
    LATTICE_DIR_BITS = 12,   // of a unit vector
    LATTICE_ROLL_BITS = 4,   // of a degree
    LATTICE_CUT_BITS = 14,   // the low bits of a size's float, which are 0
};

// `scale` is the can's.
void lattice_round(sb_event *event, float scale);
