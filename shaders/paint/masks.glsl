// The shapes that are not a cone's own: stencils, splats and drips.
#include "paint/gpu_ray.glsl"

layout(binding = 4) uniform sampler2D stencil_mask;
layout(binding = 5) uniform sampler2D splat_mask;

// The share of the paint that gets past the stencil. Air spreads it on the way from the card to the surface, so the
// gap sets the blur.
float stencil_opening(Shot shot, vec3 offset, uint chance) {
    const float spreading = 0.22;
    float nozzle_side = shot.extras[2].w, closing = dot(shot.extras[2].xyz, offset);
    float along = -nozzle_side / closing, gap = abs(nozzle_side + closing);
    // A card that lies on a surface may be a little under it.
    if (!(along > 0.0 && (along < 1.0 || gap < 0.01 * shot.stencil_size.x)))
        return 1.0;
    vec2 uv = vec2(shot.extras[0].w, shot.extras[1].w) +
              min(along, 1.0) * vec2(dot(shot.extras[0].xyz, offset), dot(shot.extras[1].xyz, offset));
    float blur = max(gap * spreading, 0.5 * shot.texel_size);
    // Turning the pair of taps from texel to texel hides the squares of the mipmap.
    float turn = float(int(chance & 255u)) * (3.14159265 / 256.0);
    vec2 aside = vec2(cos(turn), sin(turn)) * (0.3 * gap * spreading) / shot.stencil_size;
    float level = log2(blur / shot.stencil_pixel);
    float open = 0.5 * (textureLod(stencil_mask, uv + aside, level).r + textureLod(stencil_mask, uv - aside, level).r);
    vec2 on_card = clamp((0.5 - abs(uv - 0.5)) * shot.stencil_size / blur + 0.5, 0.0, 1.0);
    return mix(1.0, open, on_card.x * on_card.y);
}

float splat_cover(Shot shot, float z, vec2 seen_at) {
    float fade = clamp((shot.range - z) * (4.0 / shot.range), 0.0, 1.0);
    return z > 0.0 ? textureLod(splat_mask, clamp(seen_at, -1.0, 1.0) * 0.5 + 0.5, 0.0).r * fade : 0.0;
}

// A line with round ends, seen along the axis. One that is thinner than a texel is drawn fainter instead.
float drip_cover(Shot shot, vec3 offset, float z) {
    vec3 from = offset - shot.extras[0].xyz, way = shot.extras[1].xyz;
    from -= shot.axis * dot(from, shot.axis);
    way -= shot.axis * dot(way, shot.axis);
    float away = length(from - way * clamp(dot(from, way) / max(dot(way, way), 1e-30), 0.0, 1.0));
    float radius = shot.extras[0].w, soft = min(shot.texel_size, 2.5 * radius);
    float share = clamp((radius - away) / soft + 0.5, 0.0, 1.0);
    return z > 0.0 && z < shot.range ? 0.97 * share : 0.0;
}
