#version 450 core
// Ambient occlusion at the scale that the probes miss, from the depth buffer. Each pixel of a 4 x 4 block tries other
// directions, and ssao_blur.frag averages the block.
#include "render/frame.glsl"

layout(binding = 0) uniform sampler2D depths;
layout(location = 0) uniform float radius; // metres
layout(location = 0) out vec4 ambient_visibility;

vec3 offset_at(vec2 pixels) {
    vec2 place = (floor(pixels) + 0.5) * lens.zw;
    return frame_offset(place, frame_depth(textureLod(depths, place, 0.0).r));
}

// The smaller of the steps to either side, which is the one that stays on this surface.
vec3 slope(vec3 here, vec2 aside) {
    vec3 after = offset_at(gl_FragCoord.xy + aside) - here, before = here - offset_at(gl_FragCoord.xy - aside);
    return normalize(dot(after, after) < dot(before, before) ? after : before);
}

void main() {
    const int taps = 10;
    vec3 here = offset_at(gl_FragCoord.xy);
    vec3 normal = normalize(cross(slope(here, vec2(1.0, 0.0)), slope(here, vec2(0.0, 1.0))));
    float reach = min(radius / (frame_spread(dot(here, forward.xyz)) * length(up.xyz) * 2.0), 0.15) / lens.w;
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float turn = float(cell.x * 4 + cell.y) / 16.0, start = float((cell.y * 4 + cell.x) * 7 & 15) / 16.0;
    float hidden = 0.0;
    for (int i = 0; i < taps; i++) {
        float angle = turn * 6.2831853 + float(i) * 2.3999632, share = (float(i) + start) / float(taps);
        vec2 pixels = gl_FragCoord.xy + vec2(cos(angle), sin(angle)) * (1.5 + reach * share * sqrt(share));
        vec3 to = (offset_at(pixels) - here) / radius;
        float span2 = dot(to, to) + 1e-8;
        bool inside = all(equal(pixels * lens.zw, clamp(pixels * lens.zw, 0.0, 1.0)));
        hidden += inside ? max(dot(to, normal) * inversesqrt(span2) - 0.12, 0.0) * max(1.0 - span2 * 0.5, 0.0) : 0.0;
    }
    // With MSAA, samples on a silhouette read the occlusion of a pixel whose centre may be sky.
    bool sky = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r == 1.0;
    ambient_visibility = vec4(sky ? 1.0 : max(1.0 - hidden * (1.9 / float(taps)), 0.2));
}
