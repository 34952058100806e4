#version 450 core
// Draws a cube, as a strip of 14 vertices, around everything that the contact shadow can reach.
#include "render/contact_shadow.glsl"
#include "render/frame.glsl"

void main() {
    vec3 corner = vec3(ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID & 1) * 2.0 - 1.0;
    gl_Position = clip_from_offset * offset_from_box * vec4(corner * (half_size_reach.xyz + half_size_reach.w), 1.0);
}
