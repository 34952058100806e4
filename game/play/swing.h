// Hand style: what a writer's wrist does to a line, worked out from how the aim moves.
//
// A flick pulls the can off the wall, so the line widens and fades. A press or a release in mid-swing takes a moment,
// so the line tapers in or trails off. A hand that is at rest starts and stops sharply.
#pragma once

#include <cglm/struct.h>

// A zeroed one is at rest. Speeds are in heights of the view a second, so they feel the same at any distance.
typedef struct swing {
    float speed, pace;        // over the last moment, and over the last half second
    vec3s heading;            // the way that the aim has lately moved
    float lift;               // 0 to 1: how far a flick has pulled the hand back
    float entry;              // from up to 1 at the press, down to 0: what is left of the taper
    float tail, tail_seconds; // after the release: the share of the paint that still comes, and how long that lasts
    float press;              // the player's, as of the last step
    float last_press;         // the latest that was above 0
    bool cut;                 // the tail ended before the last step, as the hand had stopped or turned away
} swing;

// The aim `moved` in `seconds`, and the player now holds the cap `press` of the way down. `style` runs from
// 0, an even line, to 1. Returns how far down the cap really is.
float swing_step(swing *swing, float press, vec3s moved, float seconds, float style);
// A factor on the distance to the wall, and so on the line's width. A pen thins where a can would flare.
float swing_width(const swing *swing, bool pen);
// A factor on the flow.
float swing_flow(const swing *swing, bool pen);
