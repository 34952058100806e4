#version 450 core
// One triangle over the whole picture, at the far plane.

layout(location = 0) out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, 1.0, 1.0);
}
