#version 450 core
// Darkens what faces the box from close by. The object's own outside faces away, and so stays as it is.
#include "render/contact.glsl"
#include "render/frame.glsl"

layout(binding = 0) uniform sampler2D depths;
layout(location = 0) out vec4 openness;

void main() {
    vec3 offset = frame_ray(gl_FragCoord.xy * lens.zw) * frame_depth(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    vec3 local = (offset - offset_from_box[3].xyz) * mat3(offset_from_box) / half_size_reach.w;
    vec3 half_size = half_size_reach.xyz / half_size_reach.w;
    float rounding = rounding_strength.x / half_size_reach.w;

    vec3 beyond = abs(local) - half_size + vec3(rounding, 0.0, rounding);
    float aside = max(length(max(beyond.xz, 0.0)) - rounding, 0.0);
    float nearness = max(1.0 - length(vec2(aside, max(beyond.y, 0.0))), 0.0);

    vec3 normal = cross(dFdx(local), dFdy(local)), inward = clamp(local, half_size * -0.3, half_size * 0.3) - local;
    float facing = dot(normal, inward) * inversesqrt(dot(normal, normal) * dot(inward, inward) + 1e-30);
    openness = vec4(1.0 - rounding_strength.y * nearness * nearness * clamp(facing * 2.5, 0.0, 1.0));
}
