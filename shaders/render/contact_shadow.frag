#version 450 core
// Darkens the surfaces near a prop's box. The prop itself is inside the box, and is darkened only near the ground.
#include "render/contact_shadow.glsl"
#include "render/frame.glsl"

layout(binding = 0) uniform sampler2D depths;
layout(location = 0) out vec4 ambient_visibility;

void main() {
    vec3 offset = frame_offset(gl_FragCoord.xy * lens.zw, frame_depth(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r));
    vec3 local = (offset - offset_from_box[3].xyz) * mat3(offset_from_box);
    float rounding = rounding_strength_floor.x, reach = half_size_reach.w;

    vec3 beyond = abs(local) - half_size_reach.xyz + vec3(rounding, 0.0, rounding);
    float aside = max(length(max(beyond.xz, 0.0)) - rounding, 0.0);
    float gap = min(length(vec2(aside, max(beyond.y, 0.0))) / reach, 1.0);
    float foot = 1.0 - (offset.y - rounding_strength_floor.z) / reach * 4.0;
    float share = clamp(max(gap * 25.0 - 0.3, foot), 0.0, 1.0);
    ambient_visibility = vec4(1.0 - rounding_strength_floor.y * share * (1.0 - gap) * (1.0 - gap) * (1.0 - gap));
}
