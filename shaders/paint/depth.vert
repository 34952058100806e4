#version 450
// Facets arrive in the atlas's pixels. Each carries its plane, anchored at its last vertex.

layout(location = 0) in vec4 at_and_slope;
layout(location = 1) in vec3 nearness_and_bounds;
layout(location = 0) uniform float pixel_size;

layout(location = 0) flat out vec4 anchor_and_slope;
layout(location = 1) flat out vec3 nearness;

void main() {
    anchor_and_slope = at_and_slope;
    nearness = nearness_and_bounds;
    gl_Position = vec4(at_and_slope.xy * pixel_size - 1.0, 0.0, 1.0);
}
