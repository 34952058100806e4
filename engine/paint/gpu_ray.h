// One ray as it meets one object: what the GPU reads, in that object's space.
#pragma once

#include "canvas/pool.h"
#include "paint/atlas.h"
#include "paint/picture_cache.h"

// The UV pass is built once for each. A ray's variant depends on nothing but that ray and its scene, so the same code
// paints it however the rays are batched.
typedef enum gpu_ray_variant {
    UV_PASS_PLAIN,
    UV_PASS_PLAIN_SHADOWED,
    UV_PASS_CAP, // with an edge, a fan or grain
    UV_PASS_CAP_SHADOWED,
    UV_PASS_MASK, // splats and drips
    UV_PASS_MASK_SHADOWED,
    UV_PASS_ANY,  // sprays and splats, with spit and stencils as well
    UV_PASS_AREA, // balls, decals, and what covers a whole object
    UV_PASS_VARIANTS,
} gpu_ray_variant;

// The layout of shaders/paint/gpu_ray.glsl. Each line is one texel, of fields that are needed at about the same time.
typedef struct gpu_ray {
    // clang-format off
    vec3s origin; float range;
    vec3s axis; float farthest;
    vec3s right; uint32_t vertices; // an address in the heap
    vec2s spread; float amount, dither;
    vec4s inks[2]; // for the paint and the finish
    float edge, grain; uint32_t seed; float dry_at;
    vec3s depth_square; float slack;
    float spit, texel_size, stencil_pixel; uint32_t kind; // the stencil's pixel is in metres, and 0 with no stencil
    vec4s stencil[3]; // planes that give its picture's u and v, and the distance from its card
    vec2s stencil_size; uint32_t triangles, pass; // the last two are for the CPU: see uv_pass.h
    vec4s shape[2]; // what shaders/paint/masks.glsl needs for the ray's kind; points are relative to the origin
    vec4s unused;
    // clang-format on
} gpu_ray;

// What all of one ray's objects have in common.
typedef struct ray_setting {
    const ray *ray;
    const stencil *stencil; // NULL if none is in the way
    const picture *picture; // a decal's, or the one that an object is given
    vec4s inks[CHANNELS];
    atlas_square depth_square, splat_square;
    float farthest;
} ray_setting;

// It has no squares yet.
ray_setting gpu_ray_setting(const ray *ray, const stencil *stencil, const picture *picture);
gpu_ray_variant gpu_ray_variant_of(const ray_setting *setting);
// It leaves `vertices`, `triangles` and `pass` for the caller.
void gpu_ray_make(gpu_ray *made, const ray_setting *setting, const cull_target *target);
// Lays a fill or a fade on one texel, to the bit as the UV pass does.
void gpu_ray_coat(const ray *ray, uint16_t values[CHANNELS][4]);
