// cglm's value types (vec3s and so on), their bridge to the API's, poses and boxes.
#pragma once

#include <cglm/struct.h>
#include <float.h>
#include <spraybake/base.h>

static inline vec3s v3(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s v3_in(sb_vec3 v) {
    return v3(v.x, v.y, v.z);
}

static inline sb_vec3 v3_out(vec3s v) {
    return (sb_vec3){v.x, v.y, v.z};
}

static inline bool v3_finite(vec3s v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// a + b·scale
static inline vec3s v3_step(vec3s a, vec3s b, float scale) {
    return v3(a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale);
}

// Normalises a vector of any length that a float can hold; zero stays zero.
static inline vec3s v3_unit(vec3s v) {
    double x = v.x, y = v.y, z = v.z, length = sqrt(x * x + y * y + z * z);
    return length > 0 ? v3((float)(x / length), (float)(y / length), (float)(z / length)) : v;
}

// Towards a triangle's front; as long as twice its area.
static inline vec3s v3_face(vec3s a, vec3s b, vec3s c) {
    return glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
}

// A rigid placement.
typedef struct pose {
    mat3s turn;
    vec3s position;
} pose;

static inline int int_min(int a, int b) {
    return a < b ? a : b;
}

static inline int int_max(int a, int b) {
    return a > b ? a : b;
}

static inline pose pose_in(sb_pose given) {
    sb_quat q = given.rotation;
    double x = q.x, y = q.y, z = q.z, w = q.w, length = sqrt(x * x + y * y + z * z + w * w);
    versors unit = {{(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)}};
    return (pose){glms_quat_mat3(unit), v3_in(given.position)};
}

static inline vec3s pose_direction(const pose *p, vec3s local) {
    return glms_mat3_mulv(p->turn, local);
}

static inline vec3s pose_point(const pose *p, vec3s local) {
    return glms_vec3_add(pose_direction(p, local), p->position);
}

static inline vec3s pose_local_direction(const pose *p, vec3s world) {
    return glms_mat3_mulv(glms_mat3_transpose(p->turn), world);
}

static inline vec3s pose_local_point(const pose *p, vec3s world) {
    return pose_local_direction(p, glms_vec3_sub(world, p->position));
}

static inline mat4s pose_matrix(const pose *p) {
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; i < 3; i++)
        matrix.col[i] = glms_vec4(p->turn.col[i], 0);
    matrix.col[3] = glms_vec4(p->position, 1);
    return matrix;
}

typedef struct box {
    vec3s low, high;
} box;

static inline box box_empty(void) {
    return (box){v3(FLT_MAX, FLT_MAX, FLT_MAX), v3(-FLT_MAX, -FLT_MAX, -FLT_MAX)};
}

static inline bool box_is_empty(box a) {
    return a.low.x > a.high.x;
}

static inline box box_join(box a, box b) {
    return (box){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

static inline box box_add(box a, vec3s point) {
    return box_join(a, (box){point, point});
}

static inline vec3s box_center(box a) {
    return glms_vec3_center(a.low, a.high);
}

// The world-space box around a local one.
static inline box box_placed(box local, const pose *p) {
    vec3s half = glms_vec3_scale(glms_vec3_sub(local.high, local.low), 0.5f), reach = v3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        reach = v3_step(reach, glms_vec3_abs(p->turn.col[i]), half.raw[i]);
    vec3s center = pose_point(p, box_center(local));
    return (box){glms_vec3_sub(center, reach), glms_vec3_add(center, reach)};
}
