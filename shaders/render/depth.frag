#version 450 core
// Goes with surface.vert, for shadow maps and for the depth that live mode and occlusion start from.
#include "render/draw.glsl"
#include "render/material_map.glsl"

#ifdef MASK
layout(location = 2) in vec4 material_uvs;
layout(location = 3) in vec4 tint;
layout(binding = 0) uniform sampler2D color_map;
#endif

void main() {
#ifdef MASK
    if (material_map_read(color_map, material_uvs.xy).a * tint.a < emission_cutoff.w)
        discard;
#endif
}
