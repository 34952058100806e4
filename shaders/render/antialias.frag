#version 450 core
// Post-process anti-aliasing in the manner of FXAA: it blurs along edges, which hides their steps.

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 pixel;

vec3 look(vec2 pixels) {
    return textureLod(picture, place + pixels / vec2(textureSize(picture, 0)), 0.0).rgb;
}

void main() {
    // Each pixel of a 2 x 2 quad reads its outer corner, so one look-up each gives the slope over 4 x 4 pixels.
    vec2 outwards = vec2(ivec2(gl_FragCoord.xy) & 1) - 0.5;
    float luma = dot(look(outwards), vec3(0.3, 0.55, 0.15));
    vec2 slope = vec2(dFdxFine(luma), dFdyFine(luma));
    slope += slope - vec2(dFdyFine(slope.x), dFdxFine(slope.y)) * outwards.yx * 2.0;
    // Faint slopes are texture, and stay sharp.
    float contrast = max(abs(slope.x), abs(slope.y));
    vec2 along = vec2(-slope.y, slope.x) * (clamp(contrast * 6.0 - 0.4, 0.0, 0.8) / (contrast + 1e-5));
    pixel = vec4((look(along) + look(-along)) * 0.5, 1.0);
}
