#version 450 core
// Sums every lamp's light, with its shadow, into the grid that the low preset reads.
#include "render/lamps.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0, rgba8) writeonly uniform image3D grid;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID), size = ivec3(lamp_grid_size.xyz);
    if (any(greaterThanEqual(cell, size)))
        return;
    vec3 place = lamp_grid_origin.xyz + vec3(cell) * lamp_grid_origin.w;
    vec3 sum = vec3(0.0), direction = vec3(0.0), to_lamp;
    // The outermost cells stay dark, since everything beyond the grid reads them.
    bool inner = all(greaterThan(cell, ivec3(0))) && all(lessThan(cell, size - 1));
    for (int i = 0; inner && i < int(lamp_grid_size.w); i++) {
        vec3 light = lamp_light(i, place, to_lamp);
        if (light == vec3(0.0))
            continue;
        float direct = lamp_visibility(i, place, 0.25 * lamp_grid_origin.w);
        sum += light * (direct + 2.0 * LAMP_BOUNCE);
        direction += to_lamp * (direct * (light.r + light.g + light.b));
    }
    direction /= sum.r + sum.g + sum.b + 1e-9;
    sum /= max(max(sum.r, max(sum.g, sum.b)), LAMP_GRID_RANGE);
    imageStore(grid, cell, vec4(sqrt(sum), 1.0));
    imageStore(grid, cell + ivec3(0, 0, size.z), vec4(direction * 0.5 + 0.5, 1.0));
}
