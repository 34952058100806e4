#version 450 core

layout(location = 2) uniform float light;
layout(location = 3) uniform float opacity;
layout(binding = 0) uniform sampler2D holes; // top row first
layout(binding = 1) uniform sampler2D face;

in vec2 uv;
out vec4 result;

void main() {
    float solid = 1.0 - texture(holes, vec2(uv.x, 1.0 - uv.y)).r;
    // The cut edge is dark, which sets the sheet off from paint of the same colour beside it.
    vec3 card = texture(face, uv).rgb * light * solid * solid;
    result = vec4(card, solid * (2.0 - solid)) * opacity;
}
