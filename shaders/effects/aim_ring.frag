#version 450 core

layout(location = 50) uniform float opacity; // its location follows aim_ring.vert's rim

in float across;
out vec4 result;

void main() {
    float light = clamp(1.1 - abs(across), 0.0, 1.0);
    float dark = 0.55 * clamp(2.0 - abs(across), 0.0, 1.0);
    result = vec4(vec3(light), mix(dark, 1.0, light)) * opacity;
}
