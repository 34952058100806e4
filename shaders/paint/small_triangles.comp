#version 450
// A compute rasteriser for the depth pass's triangles of a few pixels, which a draw call handles poorly. An invocation
// reads one triangle from the meshes on the GPU, and keeps the highest nearness in each pixel that it covers.
#include "paint/gpu_ray.glsl"
#include "paint/heap.glsl"

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Triangles {
    uvec2 triangles[]; // its address, and its ray
};
layout(location = 0) uniform uvec2 triangle_range;
// Positive floats are in the same order as their bits.
layout(binding = 0, r32ui) uniform uimage2D atlas;

// In the pixels of the ray's square, with the nearness.
vec3 project(Ray ray, uint vertex) {
    vec3 offset = uintBitsToFloat(heap_read(vertex_heap, ray.vertices + vertex).xyz) - ray.origin;
    float z = dot(offset, ray.axis);
    return vec3((ray_project(ray, offset, z) * (0.5 / CONE_WINDOW) + 0.5) * ray.depth_square.z - 0.5, 1.0 / z);
}

vec3 barycentric(vec2 pixel, vec3 xs, vec3 ys, vec3 per_x, vec3 per_y) {
    return per_x * (pixel.x - xs.yzx) + per_y * (pixel.y - ys.yzx);
}

void main() {
    // Triangles grow by this many pixels, so that no crack opens beside a polygon that was drawn the other way.
    const float overlap = 1.0 / 128.0;
    uint index = triangle_range.x + gl_GlobalInvocationID.x;
    uvec2 triangle = triangles[min(index, triangle_range.y - 1u)];
    Ray ray = ray_read(triangle.y, 0u);
    uvec4 corners = heap_read(triangle_heap, triangle.x);
    vec3 a = project(ray, corners.x), b = project(ray, corners.y), c = project(ray, corners.z);
    vec3 xs = vec3(a.x, b.x, c.x), ys = vec3(a.y, b.y, c.y), ws = vec3(a.z, b.z, c.z);
    vec2 low = max(ceil(min(a.xy, min(b.xy, c.xy)) - overlap), 0.0);
    vec2 high = min(floor(max(a.xy, max(b.xy, c.xy)) + overlap), ray.depth_square.z - 1.0);
    float twice = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (index >= triangle_range.y || !(low.x <= high.x && low.y <= high.y && abs(twice) > 1e-9))
        return;
    vec3 per_x = (ys.yzx - ys.zxy) / twice, per_y = (xs.zxy - xs.yzx) / twice;
    vec3 least = -overlap * (abs(per_x) + abs(per_y));
    // The box's pixels are tested 32 at a time and then the covered ones are written, so that neighbouring invocations
    // reach the atomic together.
    float width = high.x - low.x + 1.0, first = 0.0;
    vec2 next = low;
    do {
        uint covered = 0u, bit = 1u;
        do {
            vec3 weights = barycentric(next, xs, ys, per_x, per_y);
            covered |= all(greaterThanEqual(weights, least)) ? bit : 0u;
            next = next.x < high.x ? vec2(next.x + 1.0, next.y) : vec2(low.x, next.y + 1.0);
            bit <<= 1;
        } while (bit != 0u && next.y <= high.y);
        do {
            float number = first + float(findLSB(covered)), row = floor((number + 0.5) / width);
            vec2 pixel = low + vec2(number - row * width, row);
            vec3 weights = barycentric(pixel, xs, ys, per_x, per_y);
            float nearness = a.z + dot(weights.yz, ws.yz - a.z);
            nearness = clamp(nearness, min(a.z, min(b.z, c.z)), max(a.z, max(b.z, c.z)));
            if (covered != 0u)
                imageAtomicMax(atlas, ivec2(pixel + ray.depth_square.xy), floatBitsToUint(nearness));
            covered &= covered - 1u;
        } while (covered != 0u);
        first += 32.0;
    } while (next.y <= high.y);
}
