#version 450 core
// The projector's picture. White paper is fainter than the drawing on it, or it would wash out the paint.

layout(location = 2) uniform float frame; // the opacity of a line round the picture, while it is being placed
layout(location = 3) uniform float opacity;
layout(binding = 0) uniform sampler2D picture; // top row first

in vec2 uv;
out vec4 result;

void main() {
    vec4 color = texture(picture, vec2(uv.x, 1.0 - uv.y), -0.5);
    color.a *= mix(0.2, 1.0, smoothstep(0.05, 0.45, 1.0 - min(color.r, min(color.g, color.b))));
    vec2 from_edge = min(uv, 1.0 - uv) / fwidth(uv);
    float line = frame * clamp(2.0 - min(from_edge.x, from_edge.y), 0.0, 1.0);
    result = mix(vec4(color.rgb, 1.0) * color.a * opacity, vec4(1.0, 0.82, 0.12, 1.0), line);
}
