// One burst of paint, as the history keeps it, and the cone that bounds it.
#pragma once

#include "geometry/vector.h"

#include <spraybake/event.h>

// The fields of a spray, a splat or a drip; those that its op does not read are 0. It has no padding, so it hashes.
typedef struct ray {
    sb_op op;
    sb_finish finish;
    sb_color color;
    uint32_t seed;
    uint32_t ordinal; // how many rays of the painting come before it
    vec3s from, to;
    vec3s axis; // unit
    float time, angle, amount, range, edge, fan, roll, grain, spit, radius;
} ray;

ray ray_from_event(const sb_event *event, uint32_t ordinal);

// Linear, with an alpha of 1; all 0 for the buff.
vec4s ray_color(const ray *ray);
// Gloss and metalness.
vec2s ray_finish(const ray *ray);

// `right`, `up` and `axis` are unit vectors, and right × up = axis.
typedef struct cone {
    vec3s origin, right, up, axis;
    vec2s spread; // tangents of the half-angles towards `right` and `up`
    float range;
} cone;

// A drip gets a short cone from just above the surface, so that it is blocked like any paint.
cone ray_cone(const ray *ray);
// The same cone in the space of an object with this pose.
cone ray_cone_local(const cone *world, const pose *pose);
