#version 450
// Blending keeps the highest nearness. It comes from the plane and not from the rasteriser, whose rounding would
// depend on the place in the atlas.

layout(location = 0) flat in vec4 anchor_and_slope;
layout(location = 1) flat in vec3 nearness;

layout(location = 0) out float nearest;

void main() {
    precise vec2 offset = gl_FragCoord.xy - anchor_and_slope.xy;
    nearest = clamp(nearness.x + dot(offset, anchor_and_slope.zw), nearness.y, nearness.z);
}
