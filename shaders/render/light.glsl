// Lights one point of a surface: the sun with its shadow, baked ambient light, and reflections.
#include "render/atmosphere.glsl"

struct Point {
    vec3 offset, to_eye;
    vec3 smooth_normal, normal; // before and after the normal map
    vec3 color;
    float roughness, metalness;
    float gloss; // of the paint alone
};

const vec3 LUMINANCE = vec3(0.3, 0.5, 0.2);

layout(binding = 6) uniform sampler2DShadow shadow_map;
layout(binding = 8) uniform samplerCube reflection_map;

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
float light_specular(float roughness, float n_h, float n_l, float n_v) {
    float alpha = max(roughness * roughness, 0.02), alpha2 = alpha * alpha;
    float peak = n_h * n_h * (alpha2 - 1.0) + 1.0;
    return 0.5 * alpha2 / (peak * peak * mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-9);
}

// What a mirror would show here.
vec3 light_reflection(Point point, vec3 direction, vec4 ambient) {
#ifdef REFLECT
    vec3 exits = (mix(reflection_low.xyz, reflection_high.xyz, greaterThan(direction, vec3(0.0))) - point.offset) / direction;
    float reach = clamp(min(abs(exits.x), min(abs(exits.y), abs(exits.z))), 0.0, lens.y);
    vec3 aim = mix(direction, point.offset + direction * reach - reflection_origin.xyz, reflection_origin.w);
    vec3 sharp = tone_decode(textureLod(reflection_map, aim, 7.5 * sqrt(point.roughness) - 0.8).rgb);
    sharp /= 1.0 - 0.6 * tone_peak(sharp) * tone_peak(sharp); // gives back some of what tone mapping took
    sharp = mix(sharp, vec3(dot(sharp, LUMINANCE)), 0.6 * point.gloss); // or chrome before brick would pass for copper
#else
    float open = clamp(direction.y * 2.5 + ambient.a * 3.0 - 1.5, 0.0, 1.0);
    vec3 sharp = mix(ambient.rgb * 0.6, mix(horizon.rgb, zenith.rgb, 0.5), open);
#endif
    return mix(sharp, ambient.rgb * 0.7, point.roughness * point.roughness);
}

// A wall in an alley mirrors only the dull wall opposite, so true reflections would not tell one finish from another.
// Shiny paint gets two more, as a photographer's reflectors would give it: a band above the horizon, and a glint from
// beside the eye. The result is a share of the light that falls on the paint.
vec3 light_fake_reflections(Point point, vec3 direction) {
    vec3 lamp = normalize(0.1 * normalize(right.xyz) + vec3(0.0, 0.22, 0.0) - forward.xyz);
    float glint = 0.014 / (1.014 - dot(direction, lamp));
    float band = smoothstep(-0.16, 0.2, direction.y) * (1.0 - 0.75 * smoothstep(0.25, 0.65, direction.y));
    float streak = 0.002 / (0.002 + (direction.y - 0.26) * (direction.y - 0.26));
    vec3 on_varnish = vec3(0.3 * glint * glint + 0.16 * streak * reflection_origin.w);
    vec3 on_metal = point.color * (0.55 + 0.45 * point.color) * (0.14 + 0.45 * band + 0.9 * glint);
    return mix(on_varnish, on_metal, point.metalness) * mix(0.5, 1.0, reflection_origin.w); // a studio has real ones
}

vec3 light_point(Point point, vec4 ambient, float ambient_visibility) {
    vec3 halfway = normalize(point.to_eye + to_sun.xyz), direction = reflect(-point.to_eye, point.normal);
    float n_v = clamp(dot(point.normal, point.to_eye), 0.02, 1.0), n_l = max(dot(point.normal, to_sun.xyz), 0.0);
    float lit = n_l * light_shadow(point) * clamp(dot(point.smooth_normal, to_sun.xyz) * 12.0, 0.0, 1.0);

    // Less light reaches a groove's sides, and ambient light comes mostly from above: so relief shows in the shade.
    float tilt = point.normal.y - point.smooth_normal.y, flatness = dot(point.normal, point.smooth_normal);
    vec3 sun = sun_color.rgb * (lit * (0.6 + 0.4 * ambient_visibility) * flatness * flatness);
    ambient.rgb *= max(flatness * flatness + 0.75 * tilt, 0.15);
    vec3 irradiance = sun + (ambient.rgb + haze_headlight_time.y * n_v) * ambient_visibility;

    // Matte surfaces get less than glTF's 4%, which would wash strong colours out.
    float smoothness = 1.0 - point.roughness, grazing = (1.0 - n_v) * (1.0 - n_v);
    vec3 f0 = mix(vec3(0.004 + 0.05 * smoothness * smoothness), point.color, point.metalness);
    vec3 fresnel = f0 + (1.0 - f0) * (grazing * grazing * (1.0 - n_v) * smoothness * smoothness);
    float highlight = light_specular(point.roughness, max(dot(point.normal, halfway), 0.0), n_l, n_v);
    vec3 light = point.color * (1.0 - point.metalness) * irradiance + f0 * sun * highlight +
                 fresnel * light_reflection(point, direction, ambient) * ambient_visibility;
#ifdef WET
    // Shiny paint is also deeper in colour, as a wet stone is.
    light += point.gloss * (dot(irradiance, LUMINANCE) * light_fake_reflections(point, direction) - 0.2 * light);
#endif
    return light;
}

vec3 light_apply_haze(vec3 light, vec3 direction, float distance) {
    float depth = distance * haze_headlight_time.x;
    return mix(light, atmosphere_haze(direction), depth * depth / (depth * depth + 0.5 * depth + 1.0));
}
