#version 450 core
// Turns each particle that can be seen into a textured billboard.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

const float SPRITES = 3.0, DROP = 2.0;

in billboard {
    vec4 center;
    vec4 axes;
    vec4 color;
    float sprite;
} particle[];

noperspective out vec2 uv;
flat out vec4 color;
flat out float least_share; // of its opacity, over the line: droplets are too small to hide it

void corner(float x, float y) {
    gl_Position = particle[0].center + vec4(x * particle[0].axes.xy + y * particle[0].axes.zw, 0.0, 0.0);
    uv = vec2((particle[0].sprite + 0.5 + 0.5 * x) / SPRITES, 0.5 + 0.5 * y);
    color = particle[0].color;
    least_share = particle[0].sprite == DROP ? 1.0 : 0.06;
    EmitVertex();
}

void main() {
    if (particle[0].color.a < 0.012)
        return;
    corner(-1.0, -1.0);
    corner(1.0, -1.0);
    corner(-1.0, 1.0);
    corner(1.0, 1.0);
}
