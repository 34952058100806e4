#version 450 core
// Averages the occlusion over 4 x 4 pixels, leaving out those on other surfaces.
#include "render/frame.glsl"

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D noisy;
layout(location = 0) out vec4 ambient_visibility;

void main() {
    float own = frame_depth(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 place = (gl_FragCoord.xy + vec2(i & 1, i >> 1) * 2.0 - 1.5) * lens.zw;
        vec4 stored = textureGather(depths, place);
        vec4 depth = vec4(frame_depth(stored.x), frame_depth(stored.y), frame_depth(stored.z), frame_depth(stored.w));
        vec4 weight = max(1.0 - abs(depth / own - 1.0) * 25.0, 1e-4);
        sum += vec2(dot(textureGather(noisy, place), weight), dot(weight, vec4(1.0)));
    }
    ambient_visibility = vec4(sum.x / sum.y);
}
