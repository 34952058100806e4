// Reading the atlas of depth maps and splats, and the depth test.
#include "paint/gpu_ray.glsl"

layout(binding = 3) uniform sampler2D atlas;

// The four pixels around a point of a square, in textureGather's order, and where the point lies between them. The
// hardware's own filter is not used, because its rounding would depend on where the square lies in the atlas.
vec4 atlas_gather(vec2 square, vec2 pixel, out vec2 within) {
    vec2 corner = floor(pixel);
    within = pixel - corner;
    return textureGather(atlas, (corner + square + 1.0) * (1.0 / ATLAS_SIZE));
}

float atlas_blend(vec4 pixels, vec2 within) {
    vec2 rows = mix(pixels.wx, pixels.zy, within.x);
    return mix(rows.x, rows.y, within.y);
}

// A point's plane as the nozzle sees it: its normal along the ray's right, up and axis, and its distance.
vec4 ray_plane(Ray ray, vec3 offset, vec3 face) {
    return vec4(dot(face, ray.right), dot(face, ray.up), dot(face, ray.axis), dot(face, offset));
}

// How much of the nozzle a point sees, 0 to 1. `seen_at` is its place in the cone's unit circle. This is percentage-
// closer filtering with a receiver-plane bias: each of the four nearest pixels is compared with the point's own plane
// at that pixel, so a slant needs no larger bias.
float visibility(Ray ray, vec4 plane, vec2 seen_at) {
    float scale = ray.depth_square.z * (0.5 / CONE_WINDOW);
    vec2 within, pixel = clamp(seen_at, -1.0, 1.0) * scale + (0.5 * ray.depth_square.z - 0.5);
    vec4 stored = atlas_gather(ray.depth_square.xy, pixel, within);

    float per_distance = (1.0 + DEPTH_BIAS) / min(plane.w + ray.slack, -1e-20);
    vec2 slope = plane.xy * ray.spread * per_distance;
    float first = plane.z * per_distance + dot(slope, seen_at - within * (1.0 / scale));
    slope *= 1.0 / scale;
    vec4 passed = step(stored, max(first + vec4(slope.y, slope.x + slope.y, slope.x, 0.0), 0.0));
    // A plane that is seen nearly edge-on comes out from far behind a blocker within one pixel. So a point is hidden if
    // all four pixels are nearer than it by more than a crease could be deep.
    float own = first + dot(slope, within), farthest = min(min(stored.x, stored.y), min(stored.z, stored.w));
    bool hidden = farthest > own * (1.0 + 3.0 * max(ray.spread.x, ray.spread.y) / scale);
    // In a crease half of the pixels show the other face, and must not dim this one.
    return hidden ? 0.0 : min(2.0 * atlas_blend(passed, within), 1.0);
}
