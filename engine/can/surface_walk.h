// Moving along a world's surfaces by ray casts, which know nothing of UV seams.
#pragma once

#include "geometry/vector.h"

#include <spraybake/world.h>

// A point of an object, in that object's space, so that it rides along.
typedef struct surface_anchor {
    sb_object object; // id 0: none
    vec3s point, normal;
    bool bends; // then the triangle and the weights of its corners are what hold the place
    uint32_t triangle;
    vec3s weights;
} surface_anchor;

// The first front face along the line, or none.
surface_anchor surface_walk_cast(const sb_world *world, vec3s from, vec3s direction, float range, sb_object ignore);

// Brings `point` and `normal` up to date with how the object is bent now.
void surface_walk_follow(const sb_world *world, surface_anchor *anchor);

// Where it is in the world now. False if its object is gone.
bool surface_walk_locate(const sb_world *world, const surface_anchor *anchor, vec3s *point, vec3s *normal);

// One step from a point in the world, along a unit tangent: on, into a corner, or over an edge. None if it falls off.
surface_anchor surface_walk_step(const sb_world *world, vec3s point, vec3s normal, vec3s way, float length);
