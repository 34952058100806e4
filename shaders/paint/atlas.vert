#version 450
// Polygons, or with DISC a splat's discs, in the atlas's pixels. engine/paint/atlas.h lays out their values.
#include "paint/constants.glsl"

#ifdef DISC
layout(binding = 9) uniform usamplerBuffer discs;
#else
layout(location = 0) in vec4 values[4];
#endif
layout(location = 0) flat out vec4 flat_values[4];

void main() {
#ifdef DISC
    // Each disc gets the right triangle around it. Where that leaves its square it blends in 0, which changes nothing.
    vec4 disc = uintBitsToFloat(texelFetch(discs, gl_VertexID / 3));
    vec2 at = disc.xy + (disc.z + 0.02) * mix(vec2(-1.0), vec2(2.42), equal(ivec2(gl_VertexID % 3), ivec2(1, 2)));
    flat_values[0] = disc;
#else
    vec2 at = values[0].xy;
    flat_values = values;
#endif
    gl_Position = vec4(at * (2.0 / ATLAS_SIZE) - 1.0, 0.0, 1.0);
}
