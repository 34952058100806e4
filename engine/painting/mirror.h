// Symmetry: the twin that a ray or a stencil has beyond a plane.
#pragma once

#include "painting/picture.h"
#include "painting/ray.h"

// A zeroed one is none.
typedef struct mirror {
    vec3s point, normal; // the normal is a unit vector
    bool readable;       // pictures are not mirrored
} mirror;

static inline bool mirror_is_up(const mirror *mirror) {
    return !glms_vec3_eq(mirror->normal, 0);
}

// The ray has a cone. Its twin's `up` is the mirror image of its own.
ray mirror_ray(const mirror *mirror, const ray *original);
// Likewise. NULL when out of memory.
stencil *mirror_stencil(const mirror *mirror, const stencil *original);
