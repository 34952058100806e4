#version 450
// The test keeps the highest nearness. It comes from the plane and not from the rasteriser, whose rounding would
// depend on the place in the atlas.
#include "paint/depth.glsl"

layout(location = 0) flat in vec4 anchor_and_slope;
layout(location = 1) flat in vec3 nearness;

void main() {
    precise vec2 offset = gl_FragCoord.xy - anchor_and_slope.xy;
    gl_FragDepth = DEPTH_OF_NEARNESS * clamp(nearness.x + dot(offset, anchor_and_slope.zw), nearness.y, nearness.z);
}
