#version 450 core
// An object's triangles again, or a square, for a mark that is drawn over the scene.

layout(location = 0) in vec3 position;
layout(location = 0) uniform mat4 to_clip;
layout(location = 1) uniform mat4 to_mark; // for a picture, the projector's space: it looks along -Z, with Y up

out vec3 place;

void main() {
    place = (to_mark * vec4(position, 1.0)).xyz;
    gl_Position = to_clip * vec4(position, 1.0);
}
