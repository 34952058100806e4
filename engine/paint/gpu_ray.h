// A gpu_ray is one ray as it meets one object: what the UV pass reads, in that object's space.
#pragma once

#include "paint/depth.h"

// The UV pass is built once for each. A ray's kind depends on nothing but that ray and its stage, so the same code
// paints it however the rays are batched.
typedef enum gpu_ray_kind {
    GPU_RAY_PLAIN,
    GPU_RAY_PLAIN_SHADOWED,
    GPU_RAY_CAP, // with an edge, a fan or grain
    GPU_RAY_CAP_SHADOWED,
    GPU_RAY_ANY, // spit, stencils, splats and drips as well
    GPU_RAY_KINDS,
} gpu_ray_kind;

// The layout of shaders/paint/gpu_ray.glsl.
typedef struct gpu_ray {
    vec3s origin;
    float range;
    vec3s axis;
    float amount;
    vec3s right;
    float dither;
    vec2s spread;
    float edge, grain;
    vec4s inks[2]; // for the paint and the finish
    vec3s square;  // in the depth atlas: x, y and size
    uint32_t seed;
    float spit, texel_size;
    uint32_t op;
    float stencil_pixel; // metres; 0 with no stencil
    // A stencil: planes that give its picture's u and v, and the distance from the card.
    // A drip: its start with its radius, and the way to its end. All are relative to the origin.
    vec4s extras[3];
    vec2s stencil_size;
    uint32_t kind;
    float slack; // metres: what rounding may have moved a surface by
} gpu_ray;

gpu_ray gpu_ray_make(const ray *ray, const cone_cull_target *target, const stage *stage, depth_square square);
