// The part of space that a point or spot light can reach, for leaving it out where it adds nothing.
#pragma once

#include "geometry/vector.h"

enum { MAX_LAMPS = 32 }; // as in shaders/render/lamps.glsl; a set of lamps is the bits of a uint32_t

typedef struct lamp_reach {
    vec3s position, axis;
    float range;
    float angle; // the cone's half-angle in radians; pi for a point light
} lamp_reach;

// Returns the set of the lamps that may reach a box.
static inline uint32_t lamp_reach_find(const lamp_reach *lamps, int count, box bounds) {
    uint32_t found = 0;
    float radius = glms_vec3_distance(bounds.low, bounds.high) / 2;
    for (int i = 0; i < count; i++) {
        const lamp_reach *lamp = &lamps[i];
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(lamp->position, bounds.low), bounds.high);
        if (glms_vec3_distance(nearest, lamp->position) >= lamp->range)
            continue;
        vec3s offset = glms_vec3_sub(box_center(bounds), lamp->position);
        float distance = glms_vec3_norm(offset);
        if (distance <= radius || glms_vec3_angle(offset, lamp->axis) - asinf(radius / distance) < lamp->angle)
            found |= (uint32_t)1 << i;
    }
    return found;
}
