// The can's hiss, mixed sample by sample: a mixer channel changes its volume in steps, and those would click.
#pragma once

#include <spraybake/can.h>

enum { HISS_RATE = 44100, HISS_CAPS = SB_CAP_CALLIGRAPHY + 1 };

typedef struct hiss_loop {
    const int16_t *samples; // left and right in turn; only the left is read
    size_t frames;          // 0 is silent
    size_t next;
    float share; // of the mix: caps fade into each other
} hiss_loop;

// One that is all zero, but for the loops' samples, is silent and ready.
typedef struct hiss {
    hiss_loop loops[HISS_CAPS];
    float level, muffled;
} hiss;

// The next sample, at the scale of the loops'. It glides towards this cap and this pressure, 0 to 1.
float hiss_next(hiss *hiss, sb_cap cap, float pressure);
