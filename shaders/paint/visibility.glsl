// The depth test.
#include "paint/depth.glsl"
#include "paint/gpu_ray.glsl"

layout(binding = 3) uniform sampler2D depth_atlas;

const float WINDOW = 1.15; // engine/paint/cone_cull.h
const float BIAS = 1.00015; // surfaces nearer each other than this share of their depth both take paint

// How much of the nozzle a point sees, 0 to 1. `seen_at` is its place in the cone's unit circle. The four nearest
// pixels are each compared with the point's own plane at that pixel, so a slant needs no larger bias.
float visibility(Shot shot, vec3 up, vec3 offset, vec3 face, vec2 seen_at) {
    float scale = shot.square.z * (0.5 / WINDOW);
    vec2 pixel = clamp(seen_at, -1.0, 1.0) * scale + (0.5 * shot.square.z - 0.5);
    vec2 corner = floor(pixel), within = pixel - corner;
    vec4 stored = textureGather(depth_atlas, (corner + shot.square.xy + 1.0) / vec2(textureSize(depth_atlas, 0)));

    float per_distance = BIAS / min(dot(face, offset) + shot.slack, -1e-20);
    vec2 slope = vec2(dot(face, shot.right), dot(face, up)) * shot.spread * per_distance;
    float first = dot(face, shot.axis) * per_distance + dot(slope, seen_at - within / scale);
    slope /= scale;
    vec4 passed = step(stored * (1.0 / DEPTH_OF_NEARNESS), max(first + vec4(slope.y, slope.x + slope.y, slope.x, 0.0), 0.0));
    vec2 rows = mix(passed.wx, passed.zy, within.x);
    // In a crease half of the pixels show the other face, and must not dim this one.
    return min(2.0 * mix(rows.x, rows.y, within.y), 1.0);
}
