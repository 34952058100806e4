#version 450 core
// Copies the picture. With SMOOTH it blurs along edges, which hides their steps.

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 pixel;

vec3 look(vec2 pixels) {
    return textureLod(picture, place + pixels / vec2(textureSize(picture, 0)), 0.0).rgb;
}

void main() {
#ifdef SMOOTH
    const vec3 luma = vec3(0.3, 0.55, 0.15);
    float rising = dot(look(vec2(0.5, 0.5)) - look(vec2(-0.5, -0.5)), luma);
    float falling = dot(look(vec2(0.5, -0.5)) - look(vec2(-0.5, 0.5)), luma);
    vec2 edge = vec2(falling - rising, rising + falling);
    // Faint slopes are texture, and stay sharp.
    float contrast = max(abs(edge.x), abs(edge.y));
    vec2 along = edge * (clamp(contrast * 9.0 - 0.45, 0.0, 0.85) / (contrast + 1e-5));
    pixel = vec4((look(along) + look(-along)) * 0.5, 1.0);
#else
    pixel = vec4(look(vec2(0.0)), 1.0);
#endif
}
