// The triangles that mist collides with: those of the world, inside a ball, that matter most to the spray.
#pragma once

#include "effects/projection.h"

// As in mist.comp. That many fit the smallest uniform block that GL allows.
enum { MIST_COLLIDERS_MAX = 320, MIST_COLLIDERS_CANDIDATES = 4096 };

// Each row, dotted with (point - the ball's centre, 1), gives the distance in front of the triangle, or one of two
// barycentric coordinates.
typedef struct mist_collider {
    vec4s plane, u, v;
} mist_collider;

typedef struct mist_collider_rank {
    float weight;
    uint32_t candidate;
} mist_collider_rank;

typedef struct mist_colliders {
    vec3s center;
    float radius;
    int count;
    mist_collider items[MIST_COLLIDERS_MAX];
    // Room to work in.
    sb_vec3 corners[3 * MIST_COLLIDERS_CANDIDATES];
    mist_collider_rank ranks[MIST_COLLIDERS_CANDIDATES];
} mist_colliders;

// Keeps `most` triangles at most, from a ball that holds `nozzle`, and everything within `margin` of where the cone
// lands. Where the surface there is too finely divided for that, one tangent triangle stands in for it.
void mist_colliders_gather(mist_colliders *colliders, const sb_world *world, vec3s nozzle, const projection_cone *cone,
                           float margin, int most);
