#version 450 core
// Lists the rays whose cones touch what one tile of the picture shows.
#include "lib/spray.glsl"
#include "render/frame.glsl"
#include "render/live_ring.glsl"

layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D depths;
layout(std430, binding = 1) writeonly buffer Bins {
    int bins[];
};

float least(vec4 four) {
    return min(min(four.x, four.y), min(four.z, four.w));
}

// Returns the tile's depth range below `middle` in xy, and its range from there to the sky in zw. An empty range has
// its minimum above its maximum.
vec4 depth_spans(ivec2 corner, float middle) {
    vec4 spans = vec4(1.0, 0.0, 1.0, 0.0);
    int shift = binning.x - 1;
    for (int i = 0; i < 1 << 2 * shift; i++) {
        vec4 four = textureGather(depths, vec2(corner + ivec2(i & (1 << shift) - 1, i >> shift) * 2 + 1) * lens.zw);
        vec4 beyond = step(middle, four), near = four * (1.0 - beyond), far = four * (beyond - step(1.0, four));
        spans.xz = min(spans.xz, vec2(least(near + beyond), least(mix(vec4(1.0), four, bvec4(beyond)))));
        spans.yw = max(spans.yw, -vec2(least(-near), least(-far)));
    }
    return spans;
}

// The bounding sphere of the tile's frustum between two stored depths. An empty span's sphere touches nothing.
vec4 bounding_sphere(ivec2 corner, vec2 span) {
    const float slack = 3e-7; // a few steps of the depth buffer
    vec2 reach = vec2(1 << binning.x) * lens.zw;
    vec2 middle = vec2(corner) * lens.zw + reach * 0.5;
    float depth = frame_depth(min(span.y + slack, 1.0));
    vec3 near = frame_offset(middle, frame_depth(span.x - slack)), far = frame_offset(middle, depth);
    float radius = distance(near, far) * 0.5 + length(right.xyz * reach.x + up.xyz * reach.y) * frame_spread(depth);
    return vec4(eye.xyz + (near + far) * 0.5, span.x <= span.y ? radius : -1e30);
}

bool touches(Ray ray, vec4 sphere) {
    vec3 offset = sphere.xyz - ray.origin_spread.xyz;
    float z = dot(offset, ray.axis_start.xyz), spread = ray.origin_spread.w;
    float outside = (length(offset - z * ray.axis_start.xyz) - z * spread) * inversesqrt(1.0 + spread * spread);
    return max(outside, max(-z, z - SPRAY_DEFAULT_RANGE)) < sphere.w;
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec2 tile = ivec2(index % binning.y, index / binning.y), corner = tile << binning.x;
    // The last work group may reach below the picture, where there are no bins.
    if ((float(corner.y) + 0.5) * lens.w > 1.0)
        return;

    // There are two spheres, so that a tile on a silhouette leaves out the space between its near and far surfaces.
    vec4 spans = depth_spans(corner, 1.0);
    spans = depth_spans(corner, (spans.x + spans.y) * 0.5);
    vec4 near = bounding_sphere(corner, spans.xy), far = bounding_sphere(corner, spans.zw);

    int last = ring_bin(tile);
    for (int age = 0; age < binning.w; age++) {
        Ray ray = rays[ring_slot(age)];
        if (ring_started(ray) && (touches(ray, near) || touches(ray, far)))
            bins[++last] = ring_slot(age);
    }
    bins[ring_bin(tile)] = last;
}
