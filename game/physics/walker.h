// The player's body: an upright drum that is swept through the scene, rather than pushed about by forces.
#pragma once

#include "physics/solver.h"

#define WALKER_RADIUS 0.25f

typedef struct walker {
    vec3s feet, velocity;
    vec3s eye, eye_before; // after the last two steps
    vec3s home;            // of the eye
    float eye_height;      // above the feet; it eases after a step or a crouch
    bool grounded, crouched;
    const prop *ground;       // the prop that they stand on, or last jumped from
    int air_steps;            // since they could last jump
    int jump_steps;           // for which a press of jump still counts
    float paced;              // metres since the last footstep
    hull standing, crouching; // about the feet
    hull placed;
    scenery_patch patch;
} walker;

void walker_init(walker *walker);
// The feet go as far below the eye as there is room for.
void walker_place(walker *walker, solver *solver, vec3s eye);
// Remembers the press for a moment, so that one made between steps or just before landing is not lost.
void walker_press_jump(walker *walker);
void walker_step(walker *walker, solver *solver, const physics_input *input);
