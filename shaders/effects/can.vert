#version 450 core

const int GLOVE = 4;

layout(location = 0) uniform mat4 lens;
layout(location = 1) uniform mat4 place;
layout(location = 2) uniform float cap_travel; // metres, which the forefinger follows

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 traits; // can_vertex's around, light and material, in game/effects/can_mesh.h

out vec3 view_normal, from_eye;
out vec2 on_label; // millimetres
out vec4 on_part; // the place in its own space, and how near it is to the fingertip
out float light;
flat out int material;

void main() {
    mat3 axes = mat3(place);
    vec3 squared_scale = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    view_normal = normalize(axes * (normal / squared_scale));
    material = int(traits.z);
    on_part = vec4(position, material == GLOVE ? traits.x : 0.0);
    from_eye = vec3(place * vec4(position - vec3(0.0, cap_travel * on_part.w, 0.0), 1.0));
    on_label = vec2(traits.x * 207.0, position.y * 1000.0);
    light = traits.y;
    gl_Position = lens * vec4(from_eye, 1.0);
}
