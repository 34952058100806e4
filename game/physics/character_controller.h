// A kinematic character controller: an upright cylinder that is swept through the scene, and slides along what it
// meets.
#pragma once

#include "physics/solver.h"

#define CHARACTER_CONTROLLER_RADIUS 0.25f

typedef struct character_controller {
    vec3s feet, velocity;
    vec3s eye, eye_before; // after the last two steps
    vec3s home;            // of the eye
    float eye_height;      // above the feet; it eases after a step or a crouch
    bool grounded, crouched;
    const prop *ground;       // the prop that they stand on, or last jumped from
    int air_steps;            // since they could last jump
    int jump_steps;           // for which a press of jump still counts
    float since_footstep;     // metres since the last footstep
    hull standing, crouching; // about the feet
    hull placed;
    static_geometry_cache nearby;
} character_controller;

void character_controller_init(character_controller *character);
// The feet go as far below the eye as there is room for.
void character_controller_place(character_controller *character, solver *solver, vec3s eye);
// Remembers the press for a moment, so that one made between steps or just before landing is not lost.
void character_controller_press_jump(character_controller *character);
void character_controller_step(character_controller *character, solver *solver, const physics_input *input);
// Takes them along with something that they ride in.
void character_controller_carry(character_controller *character, rigid_transform move);
// Moves them by a level `move` whatever is in the way, and up on to anything low that they then stand in.
void character_controller_push(character_controller *character, solver *solver, vec3s move);
