// Steps the props: hands their contacts to ODE, and wakes them and puts them to sleep in touching groups.
#pragma once

#include "physics/prop.h"

typedef struct solver {
    dWorldID dynamics;
    dJointGroupID joints;
    static_geometry statics;
    prop *props;
    uint32_t prop_count;
    prop **moving; // in this step
    uint32_t moving_count;
    physics_state *state; // collects the sounds
} solver;

// False when out of memory. Free it either way.
bool solver_init(solver *solver, const sb_world *world, physics_state *state);
void solver_free(solver *solver);
// Takes the world's poses. Props sleep, but those that nothing holds up are frozen.
void solver_sync(solver *solver);

// `player` is in the way of every prop but a carried one.
void solver_step(solver *solver, const hull *player);
// Adds to the frame's sounds, in place of the faintest if they are full.
void solver_sound(solver *solver, sound_effect kind, vec3s position, float strength);
