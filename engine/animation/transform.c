#include "animation/transform.h"

mat4s transform_compose(const animation_transform *parts) {
    float x = parts->rotation.x, y = parts->rotation.y, z = parts->rotation.z, w = parts->rotation.w;
    mat4s rotation = {{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0},
                       {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0},
                       {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0},
                       {0, 0, 0, 1}}};
    return glms_mat4_mul(glms_mat4_mul(glms_translate_make(parts->translation), rotation),
                         glms_scale_make(parts->scale));
}

// Rounding in a rotation must not keep instances from sharing their paint UVs.
static float tidy_scale(float scale) {
    int exponent;
    float fraction = frexpf(scale, &exponent), round = roundf(fraction * 1024) / 1024;
    return fabsf(fraction - round) < 1e-6f ? ldexpf(round, exponent) : scale;
}

bool transform_decompose(mat4s transform, sb_pose *pose, vec3s *scale) {
    mat3s axes = glms_mat4_pick3(transform);
    for (int i = 0; i < 3; i++) {
        vec3s unit = v3_unit(axes.col[i]);
        scale->raw[i] = tidy_scale(glms_vec3_dot(axes.col[i], unit));
        axes.col[i] = unit;
    }
    *pose = (sb_pose){.position = v3_out(glms_vec3(transform.col[3])), .rotation.w = 1};
    float volume = glms_mat3_det(axes), skew = 0;
    if (fabsf(volume) < 1e-4f)
        return false;
    if (volume < 0) {
        scale->x = -scale->x;
        axes.col[0] = glms_vec3_negate(axes.col[0]);
    }
    for (int i = 0; i < 3; i++)
        skew = fmaxf(skew, fabsf(glms_vec3_dot(axes.col[i], axes.col[(i + 1) % 3])));
    axes.col[2] = v3_unit(glms_vec3_cross(axes.col[0], axes.col[1]));
    axes.col[1] = glms_vec3_cross(axes.col[2], axes.col[0]);
    versors turn = glms_quat_normalize(glms_mat3_quat(axes));
    pose->rotation = (sb_quat){turn.x, turn.y, turn.z, turn.w};
    return skew < 1e-4f;
}

animation_transform transform_split(mat4s transform) {
    sb_pose pose;
    vec3s scale;
    transform_decompose(transform, &pose, &scale);
    sb_quat turn = pose.rotation;
    return (animation_transform){v3_in(pose.position), glms_quat_init(turn.x, turn.y, turn.z, turn.w), scale};
}
