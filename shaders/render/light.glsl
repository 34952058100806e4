// Lights one point of a surface: the sun with its shadow, baked ambient light, and reflections.
#include "render/air.glsl"

struct Point {
    vec3 offset, to_eye;
    vec3 smooth_normal, normal; // before and after the normal map
    vec3 color;
    float roughness, metalness;
};

layout(binding = 6) uniform sampler2DShadow shadow_map;
layout(binding = 8) uniform samplerCube surroundings;

float light_shadow(Point point) {
#ifdef FAST
    vec3 place = point.offset + eye.xyz + point.smooth_normal * (shadow_texel.x * 1.5);
    return textureLod(shadow_map, (shadow_from_world * vec4(place, 1.0)).xyz, 0.0);
#else
    vec3 place = point.offset + eye.xyz + point.smooth_normal * (shadow_texel.x * 3.0);
    vec3 at = (shadow_from_world * vec4(place, 1.0)).xyz;
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += textureLod(shadow_map, at + vec3(vec2(x, y) * (shadow_texel.y * 1.2), 0.0), 0.0);
    return sum / 9.0;
#endif
}

// GGX with Smith's masking, times pi.
float light_highlight(float roughness, float n_h, float n_l, float n_v) {
    float alpha = max(roughness * roughness, 0.02), alpha2 = alpha * alpha;
    float peak = n_h * n_h * (alpha2 - 1.0) + 1.0;
    return 0.5 * alpha2 / (peak * peak * mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-9);
}

// What a mirror would show here.
vec3 light_reflection(Point point, vec4 ambient) {
    vec3 direction = reflect(-point.to_eye, point.normal);
#ifdef REFLECT
    vec3 exits = (mix(probe_low.xyz, probe_high.xyz, greaterThan(direction, vec3(0.0))) - point.offset) / direction;
    float reach = clamp(min(abs(exits.x), min(abs(exits.y), abs(exits.z))), 0.0, lens.y);
    vec3 aim = mix(direction, point.offset + direction * reach - probe.xyz, probe.w);
    vec3 seen = tone_decode(textureLod(surroundings, aim, 7.5 * sqrt(point.roughness) - 0.8).rgb);
    seen /= 1.0 - 0.6 * tone_peak(seen) * tone_peak(seen); // gives back some of what tone mapping took
    // Metal paint is flakes, which also scatter the light from all around: without that it would vanish in the shade.
    float sheen = 0.25 + 1.1 * smoothstep(-0.25, 0.45, direction.y);
    vec3 sharp = mix(seen, vec3(dot(seen + ambient.rgb, vec3(0.25, 0.4, 0.1)) * sheen), 0.55 * point.metalness);
#else
    float open = clamp(direction.y * 2.5 + ambient.a * 3.0 - 1.5, 0.0, 1.0);
    vec3 sharp = mix(ambient.rgb * 0.6, mix(horizon.rgb, zenith.rgb, 0.5), open);
#endif
    return mix(sharp, ambient.rgb * 0.7, point.roughness * point.roughness);
}

vec3 light_point(Point point, vec4 ambient, float openness) {
    vec3 halfway = normalize(point.to_eye + to_sun.xyz);
    float n_v = clamp(dot(point.normal, point.to_eye), 0.02, 1.0), n_l = max(dot(point.normal, to_sun.xyz), 0.0);
    float lit = n_l * light_shadow(point) * clamp(dot(point.smooth_normal, to_sun.xyz) * 12.0, 0.0, 1.0);
    vec3 sun = sun_color.rgb * (lit * (0.6 + 0.4 * openness));

    // Ambient light comes mostly from above, and less of it reaches a groove's sides: so relief shows in the shade.
    float tilt = point.normal.y - point.smooth_normal.y, flatness = dot(point.normal, point.smooth_normal);
    ambient.rgb *= max(flatness * flatness + 0.75 * tilt, 0.15);
    vec3 diffuse = point.color * (1.0 - point.metalness) * (sun + (ambient.rgb + air.y * n_v) * openness);

    // Matte surfaces get less than glTF's 4%, which would wash strong colours out.
    float gloss = 1.0 - point.roughness, grazing = (1.0 - n_v) * (1.0 - n_v);
    vec3 head_on = mix(vec3(0.008 + 0.04 * gloss), point.color, point.metalness);
    vec3 mirrored = head_on + (1.0 - head_on) * (grazing * grazing * (1.0 - n_v) * gloss * gloss);
    float highlight = light_highlight(point.roughness, max(dot(point.normal, halfway), 0.0), n_l, n_v);
    return diffuse + head_on * sun * (highlight + 0.2 * point.metalness) +
           mirrored * light_reflection(point, ambient) * openness;
}

vec3 light_through_haze(vec3 light, vec3 direction, float distance) {
    float depth = distance * air.x;
    return mix(light, air_haze(direction), depth * depth / (depth * depth + 0.5 * depth + 1.0));
}
