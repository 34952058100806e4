#version 450 core
// A plain backdrop for a lone model. With REFLECT it is the lit room that the model mirrors instead. With
// SHADOW_CATCHER it shows the shadow on a floor at the bottom of the scene.
#include "render/frame.glsl"
#include "render/tone.glsl"

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 pixel;

#ifdef SHADOW_CATCHER
#include "render/light_volume.glsl"

layout(binding = 6) uniform sampler2DShadow shadow_map;

// The share of the key light that is blocked where this pixel's line of sight meets the floor.
float floor_shadow() {
    vec3 start = frame_offset(place, 0.0), direction = frame_sight(frame_ray(place));
    float height = eye.w + start.y;
    vec3 on_floor = eye.xyz + start + direction * (height / max(-direction.y, 1e-4));
    vec3 at = (shadow_from_world * vec4(on_floor, 1.0)).xyz;
    bool in_map = height > 0.0 && direction.y < 0.0 && at.xy == clamp(at.xy, 0.0, 1.0);
    return in_map ? 1.0 - textureLod(shadow_map, at, 0.0) : 0.0;
}
#endif

void main() {
    vec3 direction = normalize(frame_ray(place));
#ifdef REFLECT
    vec3 light = mix(ground.rgb * (0.25 - 0.6 * direction.y), horizon.rgb, smoothstep(-0.06, 0.02, direction.y));
    light *= 1.0 - 0.55 * smoothstep(0.0, 0.5, direction.y);
    float around = cos(3.0 * (atan(direction.x, direction.z) - atan(to_sun.x, to_sun.z)));
    float lamps = smoothstep(0.35, 0.5, around) * (1.0 - smoothstep(0.3, 0.36, abs(direction.y - 0.42)));
    pixel = vec4(tone_encode(tone_map(light + 1.2 * lamps + smoothstep(0.9, 0.93, direction.y))), 1.0);
#else
    vec2 aside = place - vec2(0.5, 0.55);
    float grey = mix(0.27, 0.36, smoothstep(-0.8, 0.1, direction.y)) * (1.15 - 0.95 * dot(aside, aside));
#ifdef SHADOW_CATCHER
    grey *= 1.0 - 0.3 * floor_shadow();
#endif
    grey *= pow(up.w, 1.0 / 2.2);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(grey * vec3(0.97, 1.0, 1.05) + dither / 255.0, 1.0);
#endif
}
