// The point of a surface that is nearest to a given one.
#pragma once

#include "geometry/clusters.h"

#define NEAREST_NONE UINT32_MAX

typedef struct nearest {
    uint32_t triangle; // NEAREST_NONE if there is none within reach
    vec3s weights;     // of its corners
    float distance;    // or else the reach
} nearest;

// Unless `facing` is zero, triangles that do not face its way are passed over. `guess` is a triangle that is likely to
// be near, or NEAREST_NONE; it only saves time.
nearest nearest_point(const clusters *mesh, vec3s point, vec3s facing, float reach, uint32_t guess);
