#version 450 core

layout(location = 0) uniform mat4 to_clip;

out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = to_clip * vec4(uv - 0.5, 0.0, 1.0);
}
