#version 450 core
// A closed strip of even width through points that are given in pixels from the screen's centre.

const int POINTS = 48;
const float HALF_WIDTH = 2.0; // in line widths

layout(location = 0) uniform vec2 half_size;
layout(location = 1) uniform float line_pixels;
layout(location = 2) uniform vec2 rim[POINTS];

out float across; // in line widths

void main() {
    int point = gl_VertexID / 2;
    vec2 along = rim[(point + 1) % POINTS] - rim[(point + POINTS - 1) % POINTS];
    vec2 outward = vec2(along.y, -along.x) / max(length(along), 1e-9);
    across = (gl_VertexID & 1) == 0 ? -HALF_WIDTH : HALF_WIDTH;
    gl_Position = vec4((rim[point % POINTS] + outward * across * line_pixels) / half_size, 0.0, 1.0);
}
