// Baking ambient light into a grid of probes, on the CPU. Surfaces close the links between neighbouring probes. Light
// is then swept through the grid in 24 directions, once for each bounce: the discrete ordinates method, whose cost
// does not depend on the triangles and whose result has no noise.
#pragma once

#include "render/environment.h"

// Both arrays of six are for a surface that faces +x, -x, +y, -y, +z and -z.
typedef struct probe {
    struct probe_wall {
        vec3s color; // summed over the crossings
        float sunlit, crossings;
    } walls[6];
    uint8_t closed[3]; // which of the four lines to the previous probe along each axis are crossed
} probe;

typedef struct probes {
    vec3s origin;
    float spacing;
    int size[3];
    size_t count;
    probe *items;
    vec4s *light; // six grids, one after the other; alpha is the share of the sky that is seen
} probes;

// How much of the sun a surface at this place gets, from 0 to 1.
typedef float probes_sunlight(const void *user, vec3s place, vec3s normal);

// Starts a grid of about `wanted` probes around the box, with no occluders. False when out of memory.
bool probes_start(probes *probes, box bounds, int wanted);
void probes_add_triangle(probes *probes, const vec3s corners[3], vec3s color, bool two_sided, probes_sunlight *sunlight,
                         const void *user);
// Fills in `light`. False when out of memory.
bool probes_light(probes *probes, const environment *environment);
void probes_free(probes *probes);
