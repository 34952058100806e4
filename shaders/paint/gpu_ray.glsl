// One ray in one object's space, as engine/paint/gpu_ray.h lays it out. A shader pays only for the fields that it uses.
#include "paint/buffer_texture.glsl"
#include "paint/constants.glsl"

BUFFER_TEXTURE(rays, rgba32ui, 6, 3);

struct Ray {
    vec3 origin;
    float range;
    vec3 axis;
    float farthest;
    vec3 right;
    uint vertices;
    vec2 spread;
    float amount, dither;
    vec4 ink;
    float edge, grain;
    uint seed;
    float dry_at;
    vec3 depth_square;
    float slack;
    float spit, texel_size, stencil_pixel;
    uint kind;
    vec4 stencil[3];
    vec2 stencil_size;
    vec4 shape[2];
    vec3 up;
    uint index, channel; // that it was read with
};

uvec4 ray_bits(uint index, uint texel) {
    return buffer_texture_read(rays, index * GPU_RAY_TEXELS + texel);
}

vec4 ray_texel(uint index, uint texel) {
    return uintBitsToFloat(ray_bits(index, texel));
}

// `channel` is 0 for the paint's ink and 1 for the finish's.
Ray ray_read(uint index, uint channel) {
    vec4 origin = ray_texel(index, 0u), axis = ray_texel(index, 1u), spread = ray_texel(index, 3u);
    uvec4 side = ray_bits(index, 2u), cap = ray_bits(index, 6u), more = ray_bits(index, 8u);
    vec4 depth = ray_texel(index, 7u);
    vec3 right = uintBitsToFloat(side.xyz), sizes = uintBitsToFloat(more.xyz);
    return Ray(origin.xyz, origin.w, axis.xyz, axis.w, right, side.w, spread.xy, spread.z, spread.w,
               ray_texel(index, 4u + channel), uintBitsToFloat(cap.x), uintBitsToFloat(cap.y), cap.z,
               uintBitsToFloat(cap.w), depth.xyz, depth.w, sizes.x, sizes.y, sizes.z, more.w,
               vec4[3](ray_texel(index, 9u), ray_texel(index, 10u), ray_texel(index, 11u)), ray_texel(index, 12u).xy,
               vec4[2](ray_texel(index, 13u), ray_texel(index, 14u)), cross(axis.xyz, right), index, channel);
}

// Where a point lies as the nozzle sees it. The cone is the unit circle.
vec2 ray_project(Ray ray, vec3 offset, float z) {
    return vec2(dot(offset, ray.right), dot(offset, ray.up)) * (1.0 / ray.spread) * (1.0 / max(z, 1e-12));
}
