#version 450 core
// Lists the rays whose cones touch what one tile of the picture shows.
#include "lib/spray.glsl"
#include "render/frame.glsl"
#include "render/ring.glsl"

layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D depths;
layout(std430, binding = 1) writeonly buffer Bins {
    int bins[];
};

// The least and greatest of the stored depths in [from, to). Without any, the first is the greater.
vec2 depth_span(ivec2 corner, float from, float to) {
    vec2 span = vec2(1.0, 0.0);
    int side = 1 << binning.x;
    for (int y = 1; y < side; y += 2)
        for (int x = 1; x < side; x += 8)
            for (int i = 0; i < 4; i++) {
                vec4 four = textureGather(depths, vec2(corner + ivec2(x + 2 * i, y)) * lens.zw);
                bvec4 inside = bvec4(vec4(greaterThanEqual(four, vec4(from))) * vec4(lessThan(four, vec4(to))));
                vec4 least = mix(vec4(1.0), four, inside), most = mix(vec4(0.0), four, inside);
                span.x = min(span.x, min(min(least.x, least.y), min(least.z, least.w)));
                span.y = max(span.y, max(max(most.x, most.y), max(most.z, most.w)));
            }
    return span;
}

// A ball around the tile's frustum between two stored depths. An empty span gets one that touches nothing.
vec4 ball_around(ivec2 corner, vec2 span) {
    const float slack = 3e-7; // a few steps of the depth buffer
    vec2 reach = vec2(1 << binning.x) * lens.zw;
    vec3 middle = frame_ray(vec2(corner) * lens.zw + reach * 0.5);
    float near = frame_depth(span.x - slack), far = frame_depth(min(span.y + slack, 1.0));
    float radius = length(middle) * (far - near) * 0.5 + length(right.xyz * reach.x + up.xyz * reach.y) * far;
    return vec4(eye.xyz + middle * (near + far) * 0.5, span.x <= span.y ? radius : -1e30);
}

bool touches(Ray ray, vec4 ball) {
    vec3 offset = ball.xyz - ray.origin_spread.xyz;
    float z = dot(offset, ray.axis_start.xyz), spread = ray.origin_spread.w;
    float outside = (length(offset - z * ray.axis_start.xyz) - z * spread) * inversesqrt(1.0 + spread * spread);
    return max(outside, max(-z, z - SPRAY_DEFAULT_RANGE)) < ball.w;
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec2 tile = ivec2(index % binning.y, index / binning.y), corner = tile << binning.x;

    // Two balls, so that a tile on an outline does not claim the air between its near and far surfaces.
    vec2 all = depth_span(corner, 0.0, 1.0);
    float middle = (all.x + all.y) * 0.5;
    vec4 near = ball_around(corner, depth_span(corner, 0.0, middle));
    vec4 far = ball_around(corner, depth_span(corner, middle, 1.0));

    int last = ring_bin(tile);
    for (int age = 0; age < RING_SIZE; age++) {
        Ray ray = rays[ring_slot(age)];
        if (ring_started(ray) && (touches(ray, near) || touches(ray, far)))
            bins[++last] = ring_slot(age);
    }
    bins[ring_bin(tile)] = last;
}
