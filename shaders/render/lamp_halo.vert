#version 450 core
// Six vertices for each lamp make a square that faces the eye, for the halo of lit haze around it.
#include "render/frame.glsl"
#include "render/lamps.glsl"

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec3 color;

void main() {
    Lamp lamp = lamps[gl_VertexID / 6];
    corner = vec2(ivec2(0x16, 0x34) >> gl_VertexID % 6 & 1) * 2.0 - 1.0;
    vec3 offset = lamp.position_range.xyz - eye.xyz, to_lamp = frame_sight(offset);
    float strength = max(lamp.color_scale.r, max(lamp.color_scale.g, lamp.color_scale.b));
    float radius = min(0.25 * sqrt(strength), 0.3 * length(offset));
    // A spot's halo shows from the side too, but not from behind. All halos fade out in daylight.
    float facing = lamp.color_scale.w > 0.0 ? smoothstep(-0.5, 0.6, -dot(to_lamp, lamp.axis_offset.xyz)) : 1.0;
    color = lamp.color_scale.rgb * (facing * low_sky.w * sqrt(up.w) / strength);
    // It stands a little in front of the lamp, so that the housing does not cut it.
    offset += radius * (normalize(right.xyz) * corner.x + normalize(up.xyz) * corner.y - 0.4 * to_lamp);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
