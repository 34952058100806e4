// Keeps frames short by choosing the render scale from how long the last ones took.
#pragma once

#include <spraybake/render.h>

typedef struct pace {
    int level; // steps below full scale
    int calm;  // frames in a row that had time to spare
    sb_mode mode;
    bool software;
    float pixels;  // of the window
    float seconds; // the frame time, smoothed for showing
} pace;

// The scale for this frame. It starts cautiously whenever the mode or the window's size changes.
float pace_scale(pace *pace, sb_mode mode, int width, int height, bool software);
// Learns from that frame: how long it took in all, and how long its drawing did.
void pace_observe(pace *pace, float frame_seconds, float draw_seconds);
