// The shapes that are not a cone's own: stencils, splats, drips, balls and pictures.
#include "paint/visibility.glsl"

layout(binding = 4) uniform sampler2D stencil_mask;
layout(binding = 5) uniform sampler2D picture; // linear and premultiplied

// The share of the paint that gets past the stencil. Air spreads it on the way from the card to the surface, so the
// gap sets the blur.
float stencil_opening(Ray ray, vec3 offset, uint chance) {
    const float spreading = 0.22;
    float nozzle_side = ray.stencil[2].w, closing = dot(ray.stencil[2].xyz, offset);
    float along = -nozzle_side / closing, gap = abs(nozzle_side + closing);
    // A card that lies on a surface may be a little under it.
    if (!(along > 0.0 && (along < 1.0 || gap < 0.01 * ray.stencil_size.x)))
        return 1.0;
    vec2 uv = vec2(ray.stencil[0].w, ray.stencil[1].w) +
              min(along, 1.0) * vec2(dot(ray.stencil[0].xyz, offset), dot(ray.stencil[1].xyz, offset));
    float blur = max(gap * spreading, 0.5 * ray.texel_size);
    // Turning the pair of taps from texel to texel hides the squares of the mipmap.
    float turn = float(int(chance & 255u)) * (3.14159265 / 256.0);
    vec2 aside = vec2(cos(turn), sin(turn)) * (0.3 * gap * spreading) / ray.stencil_size;
    float level = log2(blur / ray.stencil_pixel);
    float open = 0.5 * (textureLod(stencil_mask, uv + aside, level).r + textureLod(stencil_mask, uv - aside, level).r);
    vec2 on_card = clamp((0.5 - abs(uv - 0.5)) * ray.stencil_size / blur + 0.5, 0.0, 1.0);
    return mix(1.0, open, on_card.x * on_card.y);
}

float range_fade(Ray ray, float z) {
    return z > 0.0 ? clamp((ray.range - z) * (4.0 / ray.range), 0.0, 1.0) : 0.0;
}

float splat_cover(Ray ray, float z, vec2 seen_at) {
    vec3 square = ray.shape[0].xyz;
    vec2 within, pixel = clamp((seen_at * 0.5 + 0.5) * square.z - 0.5, 0.0, square.z - 1.001);
    vec4 opacities = atlas_gather(square.xy, pixel, within);
    return dot(seen_at, seen_at) < 1.0 ? atlas_blend(opacities, within) * range_fade(ray, z) : 0.0;
}

// A line with round ends, seen along the axis. One that is thinner than a texel is drawn fainter instead.
float drip_cover(Ray ray, vec3 offset, float z) {
    vec3 from = offset - ray.shape[0].xyz, way = ray.shape[1].xyz;
    from -= ray.axis * dot(from, ray.axis);
    way -= ray.axis * dot(way, ray.axis);
    float away = length(from - way * clamp(dot(from, way) / max(dot(way, way), 1e-30), 0.0, 1.0));
    float radius = ray.shape[0].w, soft = min(ray.texel_size, 2.5 * radius);
    float share = clamp((radius - away) / soft + 0.5, 0.0, 1.0);
    return z > 0.0 && z < ray.range ? 0.97 * share : 0.0;
}

// It fades from its middle to its rim, or with an `edge` of 1 only over the last texel.
float ball_cover(Ray ray, vec3 offset, vec3 face) {
    float radius = ray.shape[0].w, soft = max(radius * (1.0 - ray.edge), ray.texel_size);
    float inside = smoothstep(0.0, 1.0, (radius - distance(offset, ray.shape[0].xyz)) / soft);
    return dot(face, ray.shape[1].xyz) <= 1e-3 ? inside * ray.amount : 0.0;
}

// A decal's colour at a point of the cone, or a picture's at a texel of the canvas. `shape[0]` holds the scale from
// those to the picture's UVs, and the picture's pixels for each texel, which for a decal holds at a depth of 1.
vec4 picture_color(Ray ray, vec2 texel, vec2 seen_at, float z) {
    bool decal = ray.kind == RAY_DECAL;
    vec2 uv = decal ? seen_at * ray.shape[0].xy + 0.5 : texel * ray.shape[0].xy;
    vec4 color = textureLod(picture, uv, log2(ray.shape[0].z / (decal ? max(z, 1e-12) : 1.0)));
    return !decal || (abs(uv.x - 0.5) < 0.5 && abs(uv.y - 0.5) < 0.5) ? color : vec4(0.0);
}
