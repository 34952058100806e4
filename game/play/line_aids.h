// Two aids to a clean line: smoothing, which lets the can trail behind the pointer, and a ruler for straight lines.
#pragma once

#include "play/camera.h"

typedef struct line_aids {
    vec3s direction;    // the smoothed aim
    bool straight_line; // a straight line is being pulled out, from `anchor`
    vec3s anchor;
} line_aids;

// The sight that the can follows. `smoothing` is 0 to 1, and applies only while a line is being drawn.
sight line_aids_smooth(line_aids *aids, const camera *camera, const sb_world *world, sight wanted, float smoothing,
                       float seconds);

// The ruled line to `end` is sprayed in this many even steps, each of which takes `*seconds`.
int line_aids_count_steps(const line_aids *aids, vec3s end, float scale, float *seconds);
// The sight at `share` of the way along it.
sight line_aids_sight_at(const line_aids *aids, const camera *camera, const sb_world *world, vec3s end, float share);
