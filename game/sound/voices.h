// The sounds that are mixed sample by sample: the can's hiss and the train. A mixer channel changes its volume in
// steps, and those would click.
#pragma once

#include <spraybake/can.h>

enum { HISS_RATE = 44100, HISS_CAPS = SB_CAP_MOP + 1 };

// Stereo frames whose two sides are the same. One of no frames is silent.
typedef struct voices_sample {
    const int16_t *samples;
    size_t frames;
} voices_sample;

typedef struct hiss_loop {
    voices_sample sample;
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

typedef enum train_signal {
    TRAIN_SIGNAL_HORN,
    TRAIN_SIGNAL_DOORS,
    TRAIN_SIGNAL_LEVER,
    TRAIN_SIGNAL_COUNT,
} train_signal;

// The train's wheels, which run at its speed and grow brighter as it nears, and its signals.
typedef struct train_voice {
    voices_sample rolling, signals[TRAIN_SIGNAL_COUNT];

    // Written by the game.
    _Atomic float distance, pan, speed; // metres; -1, left, to 1; metres a second
    _Atomic unsigned asked[TRAIN_SIGNAL_COUNT];

    // The audio thread's own.
    unsigned started[TRAIN_SIGNAL_COUNT];
    size_t left[TRAIN_SIGNAL_COUNT]; // frames of each signal that are still to come
    double position;                 // in the rolling loop
    float smooth_distance, smooth_pan, smooth_speed, filtered;
} train_voice;

// Adds the next frame to the two `sides`.
void train_voice_next(train_voice *voice, float sides[2]);
