// The bar under an animated model: its clips, play and pause, and a timeline. The pointer works all of it.
#pragma once

#include "input/input.h"
#include "session/clip_player.h"
#include "ui/draw.h"

typedef struct clip_bar {
    bool listing;   // the list of all clips is open above it
    int first_row;  // of those that the list shows
    float wheel;    // notches that have yet to add up to a whole one
    bool held;      // the left button went down on it, and is still down
    bool scrubbing; // that was on the timeline
    float x, y;     // the pointer
} clip_bar;

// Acts on what the pointer does to the bar, and takes that out of the frame's input, so that it does not spray or zoom.
void clip_bar_take_input(clip_bar *bar, clip_player *player, const draw *draw, input_frame *input);
void clip_bar_show(const clip_bar *bar, const clip_player *player, draw *draw);
