#version 450 core

layout(location = 0) uniform mat4 lens;
layout(location = 1) uniform mat4 place;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 traits; // turns round the can, the light that reaches it, and its material

out vec3 view_normal, from_eye;
out vec2 on_label; // millimetres
out float light;
flat out int material;

void main() {
    mat3 axes = mat3(place);
    vec3 squared_scale = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    view_normal = normalize(axes * (normal / squared_scale));
    from_eye = vec3(place * vec4(position, 1.0));
    on_label = vec2(traits.x * 207.0, position.y * 1000.0);
    light = traits.y;
    material = int(traits.z);
    gl_Position = lens * vec4(from_eye, 1.0);
}
