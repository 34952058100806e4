// The fixed time step, and the vector, transform and bounding-box helpers that all of the physics shares.
#pragma once

#include "base/basics.h"

#include <ode/ode.h>

#define PHYSICS_RATE 120 // steps a second
#define PHYSICS_STEP (1.0f / PHYSICS_RATE)

typedef struct rigid_transform {
    vec3s position;
    versors rotation;
} rigid_transform;

typedef struct aabb {
    vec3s low, high;
} aabb;

static inline vec3s spatial_vector(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s spatial_from_ode(const dReal *v) {
    return spatial_vector((float)v[0], (float)v[1], (float)v[2]);
}

static inline rigid_transform spatial_from_pose(sb_pose pose) {
    return (rigid_transform){vec_in(pose.position), glms_quat_normalize(quat_in(pose.rotation))};
}

// To a ten-thousandth, and never to minus zero: both keep a recording's lines short.
static inline float spatial_round(float value) {
    return (float)(round(value * 1e4) / 1e4) + 0.0f;
}

static inline sb_pose spatial_to_rounded_pose(rigid_transform at) {
    vec3s p = at.position;
    versors q = at.rotation;
    return (sb_pose){{spatial_round(p.x), spatial_round(p.y), spatial_round(p.z)},
                     {spatial_round(q.x), spatial_round(q.y), spatial_round(q.z), spatial_round(q.w)}};
}

static inline vec3s spatial_apply(rigid_transform transform, vec3s point) {
    return glms_vec3_add(glms_quat_rotatev(transform.rotation, point), transform.position);
}

// `inner` first, then `outer`.
static inline rigid_transform spatial_compose(rigid_transform outer, rigid_transform inner) {
    return (rigid_transform){spatial_apply(outer, inner.position),
                             glms_quat_normalize(glms_quat_mul(outer.rotation, inner.rotation))};
}

static inline rigid_transform spatial_invert(rigid_transform transform) {
    versors back = glms_quat_conjugate(transform.rotation);
    return (rigid_transform){glms_quat_rotatev(back, glms_vec3_negate(transform.position)), back};
}

static inline vec3s spatial_level(vec3s v) {
    return spatial_vector(v.x, 0, v.z);
}

// Shortens `v` to at most `longest`. One that is not finite becomes zero.
static inline vec3s spatial_limit(vec3s v, float longest) {
    float length = glms_vec3_norm(v);
    if (!isfinite(length))
        return glms_vec3_zero();
    return length > longest ? glms_vec3_scale(v, longest / length) : v;
}

// The shortest turn from one rotation to another: its axis, as long as its angle in radians.
static inline vec3s spatial_turn_between(versors from, versors to) {
    versors turn = glms_quat_mul(to, glms_quat_conjugate(from));
    vec3s axis = glms_vec3_scale(turn.imag, turn.real < 0 ? -1 : 1);
    return glms_vec3_scale_as(axis, 2 * atan2f(glms_vec3_norm(axis), fabsf(turn.real)));
}

static inline aabb spatial_around(const vec3s *points, int count) {
    aabb around = {points[0], points[0]};
    for (int i = 1; i < count; i++)
        around = (aabb){glms_vec3_minv(around.low, points[i]), glms_vec3_maxv(around.high, points[i])};
    return around;
}

static inline aabb spatial_grow(aabb a, float margin) {
    return (aabb){glms_vec3_subs(a.low, margin), glms_vec3_adds(a.high, margin)};
}

static inline bool spatial_overlap(const aabb *a, const aabb *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y &&
           a->low.z <= b->high.z && b->low.z <= a->high.z;
}
