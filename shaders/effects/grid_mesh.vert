#version 450 core
// The points of a surface_grid. Each is moved along its line of sight, which changes its depth and not its place.

const int SIDE = 25;

layout(location = 0) in vec3 point;
layout(location = 0) uniform mat4 to_clip;
layout(location = 1) uniform vec4 eye; // w is the depth bias, in metres

out vec2 uv;

void main() {
    uv = vec2(gl_VertexID % SIDE, gl_VertexID / SIDE) / (SIDE - 1);
    vec4 clip = to_clip * vec4(point, 1.0);
    vec4 nearer = to_clip * vec4(mix(point, eye.xyz, min(eye.w / max(distance(point, eye.xyz), 1e-9), 0.5)), 1.0);
    gl_Position = clip.w > 0.0 ? vec4(clip.xy, nearer.z / nearer.w * clip.w, clip.w) : clip;
}
