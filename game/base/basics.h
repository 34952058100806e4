// Small things that every part of the game uses: failing with a message, and cglm's bridge to the API's vectors.
#pragma once

#include <SDL_stdinc.h>
#include <cglm/struct.h>
#include <spraybake/base.h>

#define RETURN_IF_FAILED(call)                                                                                         \
    do {                                                                                                               \
        sb_result outcome = (call);                                                                                    \
        if (outcome != SB_OK)                                                                                          \
            return outcome;                                                                                            \
    } while (0)

// Fills `error`, which must not be NULL, and has `result` as its value.
#define FAIL(error, result, ...)                                                                                       \
    (SDL_snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->code = (result))

#define LENGTH(array) ((int)SDL_arraysize(array))

static inline vec3s vec_in(sb_vec3 given) {
    return (vec3s){{given.x, given.y, given.z}};
}

static inline sb_vec3 vec_out(vec3s given) {
    return (sb_vec3){given.x, given.y, given.z};
}

static inline versors quat_in(sb_quat given) {
    return glms_quat_init(given.x, given.y, given.z, given.w);
}

static inline sb_pose pose_out(vec3s position, versors rotation) {
    return (sb_pose){vec_out(position), {rotation.x, rotation.y, rotation.z, rotation.w}};
}

static inline vec3s vec_along(vec3s from, vec3s direction, float length) {
    return glms_vec3_add(from, glms_vec3_scale(direction, length));
}

// The unit direction that a ray along this unit axis has to its right, before any roll.
static inline vec3s vec_level(vec3s axis) {
    vec3s level = glms_vec3_cross(axis, GLMS_YUP);
    return glms_vec3_normalize(glms_vec3_norm2(level) > 1e-8f ? level : glms_vec3_cross(axis, (vec3s){{0, 0, -1}}));
}

// Red, green and blue from 0 to 1, still in sRGB.
static inline vec3s vec_of_color(sb_color color) {
    return (vec3s){{(float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255}};
}

// `normal` is a unit vector.
static inline vec3s vec_reflect(vec3s given, vec3s normal) {
    return vec_along(given, normal, -2 * glms_vec3_dot(given, normal));
}

static inline vec3s vec_turn_back(sb_quat turn, vec3s given) {
    return glms_quat_rotatev(glms_quat_init(-turn.x, -turn.y, -turn.z, turn.w), given);
}

// From 0 up to 1, for looks and sounds. Any `state` will do to start with.
static inline float random_share(unsigned *state) {
    unsigned bits = *state += 0x9e3779b9U;
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return (float)(bits >> 8) / (1 << 24);
}

// `value` moved by `step` round a circle of `count` values.
static inline int cycle(int value, int step, int count) {
    return (value + step + count) % count;
}
