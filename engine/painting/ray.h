// One act of painting, as the history keeps it, and the cone that bounds it.
#pragma once

#include "geometry/vector.h"
#include "shaders/paint/constants.glsl"

#include <spraybake/event.h>

// Saves hold these values.
enum {
    RAY_FLIPPED = 1,      // a decal's picture is mirrored
    RAY_MIRRORED = 2,     // so is its stencil, and a decal's picture once more
    RAY_ALPHA_LOCKED = 4, // it changes no texel's cover
    RAY_ONE_LAYER = 8,    // a clear spares the other layers
    RAY_UNDER = 16,       // a merged layer lies under the one that it goes into
    RAY_ALL_FLAGS = 31,
};

// The fields of an event that lays paint; those that its op does not read are 0. It has no padding, so it hashes.
//
// A RAY_MERGE has the other layer as its `seed`, its own layer's opacity as `amount` and the other's as `radius`. A
// RAY_LAYER has a layer_setting as its `seed`, which it changes from `radius` to `amount`.
typedef struct ray {
    uint32_t kind; // such as RAY_SPRAY
    sb_finish finish;
    sb_color color;
    uint32_t seed;
    uint32_t ordinal; // fixes how it is rounded: see gpu_ray.c
    vec3s from, to;
    vec3s axis; // unit; zero for a ball that paints every side
    float time, angle, amount, range, edge, fan, roll, grain, spit, radius;
    uint32_t flags;
    uint32_t ignored_group; // or 0
    uint64_t locks;         // for one that covers an object, the parts that it spares
} ray;

ray ray_from_event(const sb_event *event, uint32_t ordinal);
sb_event ray_to_event(const ray *ray);

// The others cover one whole object.
static inline bool ray_has_cone(const ray *ray) {
    return ray->kind < RAY_FILL;
}

// It is drawn by a shader, and counts as a ray to users.
static inline bool ray_is_drawn(const ray *ray) {
    return ray->kind < RAY_CLEAR;
}

// It only takes paint off, so it has nothing to do on a bare page.
static inline bool ray_erases(const ray *ray) {
    return ray->finish == SB_FINISH_BUFF;
}

static inline bool ray_is_wet(const ray *ray) {
    return ray->kind <= RAY_BALL && !ray_erases(ray);
}

static inline bool ray_has_finish(const ray *ray) {
    return ray->finish != SB_FINISH_MATTE && !ray_erases(ray);
}

// Linear, with an alpha of 1; all 0 for the buff.
vec4s ray_color(const ray *ray);
// Gloss and metalness.
vec2s ray_finish(const ray *ray);

// `right`, `up` and `axis` are unit vectors, and right × up = axis.
typedef struct cone {
    vec3s origin, right, up, axis;
    vec2s spread;       // tangents of the half-angles towards `right` and `up`
    float start, range; // the depths between which it paints
} cone;

// A drip gets a short cone from just above the surface, so that it is blocked like any paint. A ball gets one around
// it.
cone ray_cone(const ray *ray);
// The same cone in the space of an object with this pose.
cone ray_cone_local(const cone *world, const pose *pose);

// The square pyramid around a cone's window. Its inside is where normal · (point − origin) ≤ limit, for each plane.
typedef struct pyramid {
    vec3s origin;
    float normals[3][8], magnitudes[3][8], limits[8]; // by coordinate, then by plane; the last two planes are spare
} pyramid;

pyramid pyramid_around(const cone *cone);

// A bvh_test. It errs only towards true. GCC vectorises these loops only if it has not unrolled them first.
static inline bool pyramid_touches(const void *query, const box *bounds) {
    const pyramid *p = query;
    vec3s center = glms_vec3_sub(box_center(*bounds), p->origin);
    vec3s half = glms_vec3_scale(glms_vec3_sub(bounds->high, bounds->low), 0.50001f);
    int outside = 0;
#pragma GCC unroll 1
    for (int i = 0; i < 8; i++)
        outside |= p->normals[0][i] * center.x + p->normals[1][i] * center.y + p->normals[2][i] * center.z -
                       (p->magnitudes[0][i] * half.x + p->magnitudes[1][i] * half.y + p->magnitudes[2][i] * half.z) >
                   p->limits[i];
    return !outside;
}

// True if all three corners are more than `slack` outside one plane.
static inline bool pyramid_misses(const pyramid *p, vec3s a, vec3s b, vec3s c, float slack) {
    a = glms_vec3_sub(a, p->origin), b = glms_vec3_sub(b, p->origin), c = glms_vec3_sub(c, p->origin);
    int outside = 0;
#pragma GCC unroll 1
    for (int i = 0; i < 8; i++) {
        float x = p->normals[0][i], y = p->normals[1][i], z = p->normals[2][i], limit = p->limits[i] + slack;
        outside |= (x * a.x + y * a.y + z * a.z > limit) & (x * b.x + y * b.y + z * b.z > limit) &
                   (x * c.x + y * c.y + z * c.z > limit);
    }
    return outside;
}
