#version 450 core
// A material with its paint. The switches are those of `variant` in engine/render/programs.h.
#include "lib/pages.glsl"
#include "lib/paint_over.glsl"
#include "paint/constants.glsl"
#include "render/draw.glsl"
#include "render/material_map.glsl"
#include "render/frame.glsl"
#include "render/tone.glsl"
#include "render/light_volume.glsl"
#include "render/light.glsl"
#ifdef LIVE
#include "render/live_paint.glsl"
#endif

layout(location = 0) in vec4 offset_paint_u;
layout(location = 1) in vec4 normal_paint_v;
layout(location = 2) in vec4 material_uvs;
layout(location = 3) in vec4 tint;
#ifdef FAST
layout(location = 4) in vec4 vertex_ambient;
#endif

#ifdef MAP_UVS
layout(location = 5) in vec4 map_uvs[2];
#define emission_uv map_uvs[0].xy
#define transmission_uv map_uvs[0].zw
#define occlusion_uv map_uvs[1].zw
#else
#define emission_uv material_uvs.xy
#define transmission_uv material_uvs.xy
#define occlusion_uv material_uvs.zw
#endif

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D detail_map; // the normal's x and y, roughness, metalness
layout(binding = 2) uniform sampler2D emission_map;
layout(binding = 3) uniform sampler2D pool;
layout(binding = 5) uniform sampler2D wetness;
layout(binding = 15) uniform usampler2D page_table;
layout(binding = 9) uniform sampler2D occlusion;
layout(binding = 11) uniform sampler2D occlusion_map;
layout(binding = 12) uniform sampler2D transmission_map;

layout(location = 0) out vec4 pixel;
#ifdef GLASS
layout(location = 0, index = 1) out vec4 transmittance; // multiplies what is behind
#endif

vec2 paint_uv() {
    return vec2(offset_paint_u.w, normal_paint_v.w);
}

// With several samples a pixel's middle may lie outside the triangle, and far off its chart.
vec4 read_canvas(bool finish) {
    vec2 x = dFdx(paint_uv()), y = dFdy(paint_uv());
#ifdef FAST
    vec2 levels = sb_pages_levels(page_table, canvas_size, paint_uv());
    float longest = max(length(x * canvas_size), length(y * canvas_size));
    float mip = floor(sb_pages_mip(levels, log2(longest + 1e-6) - 0.7) + 0.5);
    return sb_pages_tap(page_table, pool, canvas_size, paint_uv(), mip, levels.y, finish);
#else
    vec2 inside = vec2(interpolateAtCentroid(offset_paint_u).w, interpolateAtCentroid(normal_paint_v).w);
    return sb_pages_filter(page_table, pool, canvas_size, inside, x, y, paint_taps, -0.25, finish);
#endif
}

// The time at which the paint here is dry. It is read from the pixel's own page alone, if that is at level 0.
float read_wetness() {
    vec2 at = clamp(paint_uv() * canvas_size, vec2(0.5), canvas_size - 0.5), page = floor(at / 64.0);
    uvec2 entry = texelFetch(page_table, ivec2(page), 0).rg;
    vec2 place = (entry.x & 0x7000u) == 0u ? sb_pages_position(entry, false) + at - 64.0 * page : vec2(0.0);
    return texelFetch(wetness, ivec2(place) / WET_STEP, 0).r;
}

// The triangle's own normal, on the side that is seen.
vec3 face_normal() {
    return normalize(cross(normalize(dFdx(offset_paint_u.xyz)), normalize(dFdy(offset_paint_u.xyz))));
}

vec4 find_paint(vec3 normal) {
#if defined(LIVE)
    return live_paint(offset_paint_u.xyz + eye.xyz, normal, face_normal() * (gl_FrontFacing ? 1.0 : -1.0));
#elif defined(PAINT)
    return read_canvas(false);
#else
    return vec4(0.0);
#endif
}

vec4 find_finish(vec4 paint) {
    vec4 finish = vec4(0.0);
#ifdef FINISH
    finish = read_canvas(true);
#endif
#ifdef WET
    // Wet paint is satin. A higher gloss would break up into white streaks on a rough wall.
    float wet = clamp((read_wetness() - paint_time) / drying_seconds, 0.0, 1.0);
    finish.r = max(finish.r, paint.a * 0.6 * wet * (2.0 - wet));
#endif
    return finish;
}

// The tangents come from how the UVs change across the screen. A normal map's y points up its image, against v.
vec3 apply_normal_map(vec3 normal, vec2 bend) {
    vec3 across = cross(dFdy(offset_paint_u.xyz), normal), along = cross(normal, dFdx(offset_paint_u.xyz));
    vec2 uv_x = dFdx(material_uvs.zw), uv_y = dFdy(material_uvs.zw);
    vec3 u = across * uv_x.x + along * uv_y.x, v = across * uv_x.y + along * uv_y.y;
    bend *= inversesqrt(vec2(dot(u, u), dot(v, v)) + 1e-36);
    vec3 aside = u * bend.x - v * bend.y;
    return normalize(aside + normal * sqrt(max(1.0 - dot(aside, aside), 0.05)));
}

// `clear` is the share of the surface that is bare glass. What that share reflects is taken off it.
vec3 shade(vec3 color, vec4 paint, vec3 normal, inout float clear) {
    Point point;
    point.offset = offset_paint_u.xyz;
    float nearness = inversesqrt(dot(point.offset, point.offset));
    point.to_eye = frame_is_orthographic() ? -forward.xyz : point.offset * -nearness;
    point.smooth_normal = gl_FrontFacing ? normal : -normal;
    point.color = color;

    vec4 detail = material_map_read(detail_map, material_uvs.zw);
#ifdef MAP_UVS
    detail.zw = material_map_read(detail_map, map_uvs[1].xy).zw;
#endif
    vec4 own_finish = find_finish(paint);
    vec2 finish = sb_finish_over(detail.zw * factors.xy, paint, own_finish);
    point.gloss = max(own_finish.r, own_finish.g);
    point.roughness = clamp(finish.x, 0.04, 1.0);
    point.metalness = finish.y;
    point.cover = paint.a;
    point.metal_paint = own_finish.g;
    point.clear = clear *= 1.0 - finish.y;
    point.normal = apply_normal_map(point.smooth_normal, (detail.xy * 2.0 - 256.0 / 255.0) * factors.z);

#ifdef FAST
    vec4 ambient = vertex_ambient;
#else
    vec4 ambient = light_volume_ambient(point.offset + eye.xyz, point.smooth_normal);
#endif
#ifdef SSAO
    float ambient_visibility = texelFetch(occlusion, ivec2(gl_FragCoord.xy), 0).r;
#else
    float ambient_visibility = 1.0;
#endif
#ifdef OCCLUSION_MAP
    ambient_visibility *= mix(1.0, material_map_read(occlusion_map, occlusion_uv).r, occlusion_strength);
#endif
#ifdef GLASS
    clear *= 1.0 - light_glass_fresnel(point);
#endif
    vec3 glow = emission_cutoff.rgb * (1.0 - paint.a);
#ifdef EMISSION
    glow *= tone_decode(material_map_read(emission_map, emission_uv).rgb);
#endif
    vec3 light = light_point(point, ambient, ambient_visibility) + glow;
    return tone_map(light_apply_haze(light, -point.to_eye, 1.0 / nearness));
}

// A nearly opaque coat on a pale wall would still look washed out, because the little that shows of the wall is far
// brighter than the paint's weak channels. Real paint also filters that light, so the wall is tinted by the coat's hue.
vec3 coat_filter(vec4 paint) {
    float peak = tone_peak(paint.rgb);
    return 1.0 - (peak - paint.rgb) * (paint.a * paint.a / (peak + 1e-3));
}

void main() {
    vec4 base = material_map_read(color_map, material_uvs.xy);
    vec3 normal = normal_paint_v.xyz * inversesqrt(dot(normal_paint_v.xyz, normal_paint_v.xyz) + 1e-20);
    vec4 paint = find_paint(normal);
#ifdef BLEND
    // A blended material lets through what is behind it, but the paint on it does not.
    float own_alpha = clamp(base.a * tint.a, 0.0, 1.0), alpha = own_alpha + (1.0 - own_alpha) * paint.a;
#else
    float own_alpha = 1.0, alpha = 1.0;
#endif
    vec3 own_color = tone_decode(base.rgb) * tint.rgb, color = own_color * own_alpha;
    float clear = 0.0;
#ifdef GLASS
    // The last 3% stands for dust, which keeps a clean pane from vanishing.
    float transmission = 0.97 * material_transmission * material_map_read(transmission_map, transmission_uv).r;
    clear = transmission * own_alpha * (1.0 - paint.a) / max(alpha, 1e-4);
#endif
#if (defined(PAINT) || defined(LIVE)) && !defined(UNLIT)
    color *= coat_filter(paint);
#endif
    color = sb_paint_over(color, paint) / max(alpha, 1e-4);
#ifdef GLASS
    color = max(color - own_color * clear, 0.0);
#endif
#ifndef UNLIT
    color = shade(color, paint, normal, clear);
#endif
#ifdef GLASS
    // Blending works on sRGB codes, where light does not add. So the surface's own light is treated as a coat that is
    // just opaque enough to hold it.
    float opacity = clamp(max(1.0 - clear, tone_peak(color)), 1e-4, 1.0);
    color /= opacity;
    transmittance = vec4(mix(vec3(1.0), tone_encode(own_color) * (1.0 - opacity), alpha), 0.0);
    alpha *= opacity;
#endif
#ifdef PAINT_ONLY
    color = paint.rgb / max(paint.a, 1e-4);
    alpha = paint.a;
#endif
    pixel = vec4(tone_encode(color), alpha);
#ifdef PAINT_DEPTH
    if (paint.a < 0.98)
        discard;
#endif
#ifdef MASK
    if (base.a * tint.a < emission_cutoff.w)
        discard;
#endif
}
