// The triangles that mist collides with: those of the world, inside a ball, that matter most to the spray.
#pragma once

#include "effects/space.h"

// As in mist.comp. That many fit the smallest uniform block that GL allows.
enum { OBSTACLES_MOST = 320, OBSTACLES_CANDIDATES = 4096 };

// Each row, dotted with (point - the ball's centre, 1), gives the distance in front of the triangle, or one of two
// barycentric coordinates.
typedef struct obstacle {
    vec4s plane, u, v;
} obstacle;

typedef struct obstacle_rank {
    float weight;
    uint32_t candidate;
} obstacle_rank;

typedef struct obstacles {
    vec3s center;
    float radius;
    int count;
    obstacle items[OBSTACLES_MOST];
    // Room to work in.
    sb_vec3 corners[3 * OBSTACLES_CANDIDATES];
    obstacle_rank ranks[OBSTACLES_CANDIDATES];
} obstacles;

// Keeps `most` triangles at most, from a ball that holds `nozzle`, and everything within `margin` of where the cone
// lands. Where the surface there is too finely divided for that, a flat patch stands in for it.
void obstacles_gather(obstacles *obstacles, const sb_world *world, vec3s nozzle, const space_cone *cone, float margin,
                      int most);
