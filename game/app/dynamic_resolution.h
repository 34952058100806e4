// Dynamic resolution: it chooses the render scale from how long the last frames took. While nothing moves, frames may
// take longer, so a slow renderer shows a sharp picture whenever the player stops to look.
#pragma once

#include <cglm/struct.h>
#include <spraybake/render.h>

// What is to be drawn.
typedef struct dynamic_resolution_job {
    sb_mode mode;
    int width, height; // of the window
    bool software;     // the renderer runs on the CPU
    bool resting;
    sb_quality quality; // the player's choice
    vec3s forward;      // the way the eye looks
} dynamic_resolution_job;

typedef struct dynamic_resolution {
    dynamic_resolution_job job;
    int level;         // steps below full scale
    int moving_level;  // to go back to after a rest
    int fast_frames;   // frames in a row that had time to spare
    int quality_drops; // how many presets below the highest the automatic quality is
    int slow_frames;   // frames in a row that needed a low scale
    float last_draw;   // seconds
} dynamic_resolution;

// The scale for this frame. It starts cautiously whenever the mode or the window's size changes, and after a
// sharp turn in a live picture on the CPU.
float dynamic_resolution_scale(dynamic_resolution *resolution, dynamic_resolution_job job);
// The preset for this frame. The automatic one starts as the engine's choice for the GPU, and steps down while that
// cannot keep 60 frames a second at most of the window's resolution.
sb_quality dynamic_resolution_quality(const dynamic_resolution *resolution);
// Learns from how long a frame at that scale took to draw.
void dynamic_resolution_observe(dynamic_resolution *resolution, float draw_seconds);
