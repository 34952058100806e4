#version 450
// Polygons arrive in the atlas's pixels. Each carries its values at its last vertex: see engine/paint/atlas.h.
#include "paint/constants.glsl"

layout(location = 0) in vec4 values[4];
layout(location = 0) flat out vec4 flat_values[4];

void main() {
    flat_values = values;
    gl_Position = vec4(values[0].xy * (2.0 / ATLAS_SIZE) - 1.0, 0.0, 1.0);
}
