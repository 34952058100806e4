// One movable object: its shape and mass from the scene, its ODE body, and its pose on the way to the world.
//
// ODE aborts on a mass, an inertia or a rotation that is zero or not finite, so every value that it is given from
// here is first brought within bounds.
#pragma once

#include "physics/collide.h"
#include "physics/physics.h"
#include "physics/static_geometry.h"

#define PROP_MAX_SPEED 16.0f // metres a second
#define PROP_MAX_SPIN 20.0f  // radians a second

typedef enum prop_mode {
    PROP_ASLEEP, // until something touches it
    PROP_FROZEN, // until it is picked up
    PROP_AWAKE,
    PROP_CARRIED,
} prop_mode;

typedef struct prop {
    sb_object object;
    const sb_object_info *info;
    sound_effect sound;
    float mass, inertia; // kilograms, and the greatest moment
    vec3s center;        // of mass, in the object's space; `shape` and the transforms are relative to it
    float radius;
    hull shape, placed;
    dBodyID body;
    static_geometry_cache nearby;

    prop_mode mode;
    rigid_transform now, before; // after the last two steps
    rigid_transform home;        // where it returns if it falls out of the world
    rigid_transform anchor;      // where it has stayed for `still_steps`
    int still_steps;
    int quiet_steps;   // until it may sound again
    bool supported;    // something held it up in the last step
    bool joined;       // its contacts for this step have been made
    vec3s hit, bounce; // the velocity that this step's hardest impact takes away, and what the last one's gives back
    vec3s hit_position;
    sb_pose published;
    bool unpublished; // it has moved since
    bool taken;       // another painter carries it
} prop;

void prop_init(prop *prop, const sb_world *world, sb_object object, dWorldID dynamics);
// Puts it at rest there, with its mode unchanged.
void prop_put(prop *prop, rigid_transform at);
// The same, with the pose of its object.
void prop_put_pose(prop *prop, sb_pose pose);
// Puts it where the world has it.
void prop_take_pose(prop *prop);
void prop_set_mode(prop *prop, prop_mode mode);
// Goes where another painter has put it, if they carry it or it lies still here.
void prop_follow(prop *prop, bool taken);

static inline bool prop_moves(const prop *prop) {
    return prop->mode == PROP_AWAKE || prop->mode == PROP_CARRIED;
}

// Of the body at a point in world space.
vec3s prop_velocity_at(const prop *prop, vec3s point);
void prop_set_velocity(prop *prop, vec3s linear, vec3s angular);
// Follows the body after a step.
void prop_read_body(prop *prop);

// Applies its pose, `blend` of the way through the last step, unless the world has that already.
void prop_publish(prop *prop, gate *gate, float blend);
