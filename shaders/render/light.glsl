// Lights one point of a surface: the sun and the lamps with their shadows, the torch, baked ambient light, and
// reflections.
#include "render/atmosphere.glsl"
#ifdef LAMPS
#include "render/lamps.glsl"
#ifdef FAST
layout(location = 7) in vec3 lamp_hue;
#endif
#endif

struct Point {
    vec3 offset, to_eye;
    vec3 smooth_normal, normal; // before and after the normal map
    vec3 color;
    float roughness, metalness;
    float cover, gloss, metal_paint; // of the paint alone
    float clear;                     // the share that is bare glass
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
    vec3 walls = mix(reflection_low.xyz, reflection_high.xyz, greaterThan(direction, vec3(0.0)));
    vec3 exits = (walls - point.offset) / direction;
    float reach = clamp(min(abs(exits.x), min(abs(exits.y), abs(exits.z))), 0.0, lens.y);
    vec3 aim = mix(direction, point.offset + direction * reach - reflection_origin.xyz, reflection_origin.w);
    vec3 sharp = tone_decode(textureLod(reflection_map, aim, 7.5 * sqrt(point.roughness) - 0.8).rgb);
    sharp /= 1.0 - 0.6 * tone_peak(sharp) * tone_peak(sharp); // gives back some of what tone mapping took
    sharp = mix(sharp, vec3(dot(sharp, LUMINANCE)), 0.6 * point.gloss); // or chrome before brick would pass for copper
#else
    float open = clamp(direction.y * 2.5 + ambient.a * 3.0 - 1.5, 0.0, 1.0);
#ifdef DUSK
    // Wet ground at dusk shows mostly the sky, whose colour then depends on the direction.
    vec3 sharp = mix(ambient.rgb * 0.6, 1.6 * atmosphere_sky(direction), open);
#else
    vec3 sharp = mix(ambient.rgb * 0.6, mix(horizon.rgb, zenith.rgb, 0.5), open);
#endif
#endif
    return mix(sharp, ambient.rgb * 0.7, point.roughness * point.roughness);
}

// A wall in an alley mirrors only the dull wall opposite, so true reflections would not tell one finish from another.
// Shiny paint gets made-up ones too, as a photographer's reflectors would give it. This one is a glint from beside the
// eye.
float light_glint(vec3 direction) {
    vec3 lamp = normalize(0.1 * normalize(right.xyz) + vec3(0.0, 0.22, 0.0) - forward.xyz);
    return 0.014 / (1.014 - dot(direction, lamp));
}

// What varnish mirrors, as a share of the light that falls on it: the glint, and outdoors a streak above the horizon.
float light_on_varnish(vec3 direction) {
    float glint = light_glint(direction), streak = 0.002 / (0.002 + (direction.y - 0.26) * (direction.y - 0.26));
    return (0.3 * glint * glint + 0.16 * streak * reflection_origin.w) * mix(0.5, 1.0, reflection_origin.w);
}

// What metal paint mirrors: the landscape that airbrush artists paint on chrome. A white horizon fades up into blue,
// and meets a thin, dark skyline above pale ground, and broad bands of light slant across them all. The eye reads those
// smooth sweeps from near white to near black as metal, and fine glitter as something wet.
vec3 light_on_metal(Point point) {
    // The paint's flakes lie flatter than the wall's grain.
    vec3 direction = reflect(-point.to_eye, normalize(point.normal + 3.0 * point.smooth_normal));
    float around = direction.x + direction.z;
    vec4 waves = abs(fract(around * vec4(1.3, 3.7, 2.3, 7.3) - direction.y * vec4(0.0, 0.0, 1.5, 4.75)) - 0.5);
    float height = direction.y + 0.12 * waves.x + 0.04 * waves.y;
    float blur = 0.15 * point.roughness * point.roughness + 0.012;
    float rise = smoothstep(-0.03, 0.4, height), depth = smoothstep(0.0, 0.17, -height);
    float sky = smoothstep(-blur, blur, height);
    // The narrow bands show within the dark of a broad one too, so that no patch is a flat grey.
    float broad = smoothstep(0.0, 0.42, waves.z), narrow = smoothstep(0.08, 0.34, waves.w);
    float level = mix(0.16 + 0.9 * depth, 1.6 - 0.75 * rise, sky) * (0.17 + 0.95 * broad * broad + 0.55 * narrow);
    level += 0.5 * light_glint(direction);
    // Only a white metal shows the sky's blue, which would turn gold green.
    vec3 hue = mix(vec3(1.0), mix(vec3(1.0, 0.96, 0.92), vec3(0.76, 0.92, 1.2), sky * (0.25 + 0.75 * rise)),
                   point.color.b * point.color.b);
    // A coloured metal's dark parts have been reflected twice, and so are deeper in colour. That keeps gold amber in
    // the shade, where one reflection would make it mustard.
    return level * hue * point.color * mix(point.color, vec3(1.0), 0.75 * smoothstep(0.3, 1.7, level));
}

float light_glass_fresnel(Point point) {
    float grazing = 1.0 - clamp(dot(point.normal, point.to_eye), 0.0, 1.0), grazing2 = grazing * grazing;
    // A pane reflects at both of its faces.
    float head_on = 2.0 * glass_reflectance / (1.0 + glass_reflectance);
    return mix(head_on, 1.0, grazing2 * grazing2 * grazing * (1.0 - point.roughness));
}

// The light that falls on a point, and the part of it that a perfect reflector would send to the eye.
struct Incoming {
    vec3 irradiance, specular;
};

void light_add(inout Incoming sum, Point point, float n_v, vec3 to_light, vec3 color, float roughness) {
    float n_l = max(dot(point.normal, to_light), 0.0);
    float n_h = max(dot(point.normal, normalize(point.to_eye + to_light)), 0.0);
    vec3 light = color * (n_l * clamp(dot(point.smooth_normal, to_light) * 12.0, 0.0, 1.0));
    sum.irradiance += light;
    sum.specular += light * light_specular(roughness, n_h, n_l, n_v);
}

#ifdef LAMPS
void light_add_lamps(inout Incoming sum, Point point, float n_v, float ambient_visibility) {
    vec3 place = point.offset + eye.xyz, to_lamp;
#ifdef FAST
    vec4 cell = lamp_grid_read(place, point.smooth_normal, 0.0);
    vec3 light = lamp_hue * (cell.w * cell.w * LAMP_GRID_RANGE);
    to_lamp = cell.xyz * 2.0 - 1.0;
    float focus = length(to_lamp) + 1e-6;
    // A mean direction is too vague for a sharp highlight.
    light_add(sum, point, n_v, to_lamp / focus, light * focus, max(point.roughness, 0.9 - 0.8 * focus));
    sum.irradiance += light * (0.5 * (1.0 - focus) * ambient_visibility);
#else
    for (uint left = lamps_reaching; left != 0u; left &= left - 1u) {
        int index = findLSB(left);
        vec3 light = lamp_light(index, place, to_lamp);
        if (light == vec3(0.0))
            continue;
        float texel = lamp_shadow_texel(index, place);
        float seen = lamp_visibility(index, place + point.smooth_normal * (2.0 * texel), 0.6 * texel);
        light_add(sum, point, n_v, to_lamp, light * seen, point.roughness);
        sum.irradiance += light * (LAMP_BOUNCE * ambient_visibility);
    }
#endif
}
#endif

// The torch is held a little below and beside the eye, so that its glare misses the middle of the picture. It fades
// more gently than a real one, so a wall keeps its colours at arm's length.
void light_add_torch(inout Incoming sum, Point point, float n_v) {
    vec3 offset = 0.2 * normalize(right.xyz) - 0.15 * normalize(up.xyz) - point.offset;
    float beam = smoothstep(0.83, 0.97, -dot(point.to_eye, forward.xyz));
    float light = sun_color.w * beam * 1.1 / (1.0 + 0.05 * dot(offset, offset));
    light_add(sum, point, n_v, normalize(offset), vec3(light), max(point.roughness, 0.35));
}

vec3 light_point(Point point, vec4 ambient, float ambient_visibility) {
    vec3 direction = reflect(-point.to_eye, point.normal);
    float n_v = clamp(dot(point.normal, point.to_eye), 0.02, 1.0);

    float shadow = light_shadow(point);
#if defined(PAINT) || defined(LIVE)
    // Outdoors, paint in the shade gets more ambient light than the wall does. Otherwise yellow would look olive.
    float natural = ambient.g + sun_color.g * shadow * max(dot(point.smooth_normal, to_sun.xyz), 0.0);
    ambient.rgb += 0.6 * point.cover * max(0.8 * ground.w * reflection_origin.w - natural, 0.0);
#endif

    // Less light reaches a groove's sides, and ambient light comes mostly from above: so relief shows in the shade.
    float tilt = point.normal.y - point.smooth_normal.y, flatness = dot(point.normal, point.smooth_normal);
    ambient.rgb *= max(flatness * flatness + 0.75 * tilt, 0.15);
    Incoming sum = Incoming((ambient.rgb + headlight * n_v) * ambient_visibility, vec3(0.0));
    float sunlit = shadow * (0.6 + 0.4 * ambient_visibility) * flatness * flatness;
    // Flakes of metal spread a lamp's highlight into a sheen.
    Point lit = point;
    lit.roughness = max(point.roughness, 0.42 * point.metal_paint);
    light_add(sum, lit, n_v, to_sun.xyz, sun_color.rgb * sunlit, lit.roughness);
#ifdef LAMPS
    light_add_lamps(sum, lit, n_v, ambient_visibility);
#endif
#ifdef TORCH
    light_add_torch(sum, point, n_v);
#endif

    // Matte surfaces get less than glTF's 4%, which would wash strong colours out.
    float smoothness = 1.0 - point.roughness, grazing = (1.0 - n_v) * (1.0 - n_v);
    vec3 f0 = mix(vec3(0.004 + 0.05 * smoothness * smoothness), point.color, point.metalness);
    vec3 fresnel = f0 + (1.0 - f0) * (grazing * grazing * (1.0 - n_v) * smoothness * smoothness);
#ifdef GLASS
    fresnel = mix(fresnel, vec3(light_glass_fresnel(point)), point.clear);
#endif
    vec3 reflected = fresnel * light_reflection(point, direction, ambient) * ambient_visibility;
    // At its full strength, that sheen would wash the metal's dark bands out.
    sum.specular = mix(sum.specular, vec3(0.08 * dot(sum.specular, LUMINANCE)), point.metal_paint);
    vec3 light = point.color * (1.0 - point.metalness) * sum.irradiance + f0 * sum.specular + reflected;
#ifdef WET
    // Shiny paint is also deeper in colour, as a wet stone is.
    float level = dot(sum.irradiance, LUMINANCE);
    light += (point.gloss - point.metal_paint) * (level * light_on_varnish(direction) - 0.2 * light);
#endif
#ifdef FINISH
    // Metal in the shade still mirrors the bright surroundings, so it dims far less than matte paint does. The studio's
    // true reflections have enough contrast to keep a larger share.
    float made_up = point.metal_paint * mix(0.35, 0.92, reflection_origin.w);
    float surroundings = 0.3 * level + 0.5 * ground.w * ambient_visibility;
    surroundings *= max(1.0 - 4.0 * (1.0 - flatness), 0.45); // a groove mirrors its own sides
    light += made_up * (surroundings * light_on_metal(point) - reflected);
#endif
    return light;
}

vec3 light_apply_haze(vec3 light, vec3 direction, float distance) {
    float depth = distance * haze_density;
    return mix(light, atmosphere_haze(direction), depth * depth / (depth * depth + 0.5 * depth + 1.0));
}
