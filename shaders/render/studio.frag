#version 450 core
// A plain backdrop for a lone model. With REFLECT it is the lit room that the model mirrors instead.
#include "render/frame.glsl"
#include "render/tone.glsl"

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 pixel;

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
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(grey * vec3(0.97, 1.0, 1.05) + dither / 255.0, 1.0);
#endif
}
