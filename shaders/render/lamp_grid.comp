#version 450 core
// Sums every lamp's light, with its shadow, into the grid that the low preset reads.
#include "render/lamps.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0, rgba8) writeonly uniform image3D grid;

float peak_of(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID), size = ivec3(lamp_grid_size.xyz);
    if (any(greaterThanEqual(cell, size)))
        return;
    vec3 place = lamp_grid_origin.xyz + vec3(cell) * lamp_grid_origin.w;
    vec3 hue = vec3(0.0), direction = vec3(0.0), to_lamp;
    float level = 0.0;
    uint reaching = 0u;
    for (int i = 0; i < int(lamp_grid_size.w); i++) {
        vec3 light = lamp_light(i, place, to_lamp), offset = lamps[i].position_range.xyz - place;
        // A vertex that no lamp reaches may belong to a triangle that one does, so it takes the hue of the nearest.
        hue += light + lamps[i].color_scale.rgb * (0.01 / (dot(offset, offset) + 1e-12));
        reaching |= light == vec3(0.0) ? 0u : 1u << i;
    }
    // Shadows have a loop of their own, because a software renderer would not skip them in a branch.
    for (; reaching != 0u; reaching &= reaching - 1u) {
        int i = findLSB(reaching);
        vec3 light = lamp_light(i, place, to_lamp);
        float direct = lamp_visibility(i, place, 0.25 * lamp_grid_origin.w);
        level += peak_of(light) * (direct + 2.0 * LAMP_BOUNCE);
        direction += to_lamp * (peak_of(light) * direct);
    }
    // The outermost cells stay dark, since everything beyond the grid reads them.
    bool inner = all(greaterThan(cell, ivec3(0))) && all(lessThan(cell, size - 1));
    imageStore(grid, cell, vec4(direction / (level + 1e-9) * 0.5 + 0.5, inner ? sqrt(level / LAMP_GRID_RANGE) : 0.0));
    imageStore(grid, cell + ivec3(0, 0, size.z), vec4(hue / (peak_of(hue) + 1e-30), 1.0));
}
