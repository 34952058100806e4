#version 450 core
// A bright core with a wide, faint skirt. It is blended as a screen, so it only brightens.

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec3 color;
layout(location = 0) out vec4 pixel;

void main() {
    float distance2 = dot(corner, corner), fade = max(1.0 - sqrt(distance2), 0.0);
    pixel = vec4(color * min(fade * fade * (0.3 + 0.012 / (distance2 + 0.008)), 1.0), 0.0);
}
