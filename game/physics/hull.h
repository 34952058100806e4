// Convex shapes: two rings of corners joined by flat sides make a box, a drum or a cone. A triangle is a flat one.
#pragma once

#include "physics/spatial.h"

#define HULL_MAX_SIDES 20

typedef struct hull {
    int sides; // 0 for a triangle
    int corner_count, face_count, edge_count;
    vec3s corners[2 * HULL_MAX_SIDES];   // the lower ring, then the upper
    vec3s normals[HULL_MAX_SIDES + 2];   // outward: the sides, the bottom, the top
    vec3s edges[HULL_MAX_SIDES * 3 / 2]; // each direction once
    aabb bounds;
} hull;

// Fills `bounds`, with its rings across the axis numbered `axis`. `sides` is 4 or a multiple of 4, and the upper ring
// is `taper` times as wide as the lower.
void hull_make(hull *hull, aabb bounds, int axis, int sides, float taper);
// It has two faces, back to back.
void hull_triangle(hull *hull, const vec3s corners[3]);
void hull_place(const hull *local, rigid_transform at, hull *placed);

// Writes a face's corners in order around it, and returns how many: HULL_MAX_SIDES at most.
int hull_face(const hull *hull, int face, vec3s *corners);
// The least and greatest of its corners' distances along `axis`.
void hull_span(const hull *hull, vec3s axis, float *low, float *high);
// How far a ray goes before it enters a solid hull; FLT_MAX if it misses, or starts inside.
float hull_ray(const hull *hull, vec3s from, vec3s direction);
