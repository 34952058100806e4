// The sound of a scene's train: its wheels, which run at its speed and grow brighter as it nears, and its signals.
// The game's thread steers it, and the audio thread mixes it.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum train_signal {
    TRAIN_SIGNAL_HORN,
    TRAIN_SIGNAL_DOORS,
    TRAIN_SIGNAL_LEVER,
    TRAIN_SIGNAL_COUNT,
} train_signal;

// Stereo frames whose two sides are the same. One of no frames is silent.
typedef struct train_sample {
    const int16_t *samples;
    size_t frames;
} train_sample;

typedef struct train_voice {
    train_sample rolling, signals[TRAIN_SIGNAL_COUNT];

    // Written by the game.
    _Atomic float distance, pan, speed; // metres; -1, left, to 1; metres a second
    _Atomic unsigned asked[TRAIN_SIGNAL_COUNT];

    // The audio thread's own.
    unsigned started[TRAIN_SIGNAL_COUNT];
    size_t left[TRAIN_SIGNAL_COUNT]; // frames of each signal that are still to come
    double position;                 // in the rolling loop
    float heard_distance, heard_pan, heard_speed, filtered;
} train_voice;

// Adds the next frame to the two `sides`.
void train_voice_next(train_voice *voice, float sides[2]);
