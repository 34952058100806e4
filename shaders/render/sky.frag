#version 450 core
// The sky, with its sun and clouds.
#include "render/frame.glsl"
#include "render/tone.glsl"
#include "render/atmosphere.glsl"

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D clouds; // density, the same a step towards the sun, and wisps
layout(location = 0) out vec4 pixel;

void main() {
    vec3 direction = normalize(frame_ray(place));
    float facing = max(dot(direction, to_sun.xyz), 0.0);
    float glow = 0.002 / (1.002 - facing) + 6.0 * smoothstep(0.99975, 0.9999, facing);
    vec3 light = atmosphere_sky(direction);

    vec2 at = direction.xz / (abs(direction.y) + 0.22) * 0.2;
    vec3 cloud = texture(clouds, at).rgb;
#ifndef FAST
    vec3 fine = texture(clouds, at * 4.3).xyz * 0.2 + texture(clouds, at.yx * 13.1).xyz * 0.07 - 0.135;
    cloud += vec3(fine.x, mix(fine.x, fine.y, 0.5), fine.x);
#endif
    float cover = smoothstep(0.52, 0.65, cloud.x), sunlit = clamp(2.3 + 1.0 * cloud.x - 4.0 * cloud.y, 0.0, 1.0);
    vec3 cloud_light = mix(horizon.rgb * 0.5 + zenith.rgb * 0.55, zenith.rgb * 0.5 + sun_color.rgb * 0.5, sunlit);
    // At dusk only the clouds near the sun catch its light.
    vec3 dusk_light = zenith.rgb * 0.5 + low_sky.rgb * 0.5 + atmosphere_haze(direction) * (0.08 + 0.75 * sunlit);
    cloud_light = mix(cloud_light, dusk_light, low_sky.w);
    float high = smoothstep(0.0, 0.25, direction.y);
    light = mix(light, horizon.rgb * 1.1, 0.3 * high * smoothstep(0.45, 0.85, cloud.z));
    light = mix(light, cloud_light, cover * high);
    light += mix(sun_color.rgb, vec3(sun_color.r), 0.6) * glow * (1.0 - 0.6 * cover);
    light = mix(light, ground.rgb, smoothstep(0.0, 0.3, -direction.y));
    pixel = vec4(tone_encode(tone_map(light)), 1.0);
}
