// Keeps frames short by choosing the render scale from how long the last ones took. While nothing moves, frames may
// take longer, so a slow renderer shows a sharp picture whenever the player stops to look.
#pragma once

#include <cglm/struct.h>
#include <spraybake/render.h>

// What is to be drawn.
typedef struct pace_job {
    sb_mode mode;
    int width, height; // of the window
    bool software;     // the renderer runs on the CPU
    bool resting;
    vec3s forward; // the way the eye looks
} pace_job;

typedef struct pace {
    pace_job job;
    int level;        // steps below full scale
    int moving_level; // to go back to after a rest
    int calm;         // frames in a row that had time to spare
    float last_draw;  // seconds
    float seconds;    // the frame time, smoothed for showing
} pace;

// The scale for this frame. It starts cautiously whenever the mode or the window's size changes, and after a
// sharp turn in a live picture on the CPU.
float pace_scale(pace *pace, pace_job job);
// Learns from that frame: how long it took in all, and how long its drawing did.
void pace_observe(pace *pace, float frame_seconds, float draw_seconds);
