// Cut-outs: the holes in masked and blended materials, which neither take paint nor block it.
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

// One material's alpha, for the CPU and the GPU.
typedef struct cutout {
    uint8_t *alphas; // NULL until it is first needed
    int width, height;
    wrap_mode wraps[2];
    float factor, cutoff; // a hole is where the map's alpha × the vertices' × `factor` is below `cutoff`
    GLuint texture;       // R8
} cutout;

// One for each of the scene's materials. A zeroed list is ready.
typedef ARRAY(cutout) cutout_list;

// Decodes the material's map if that is still to do. The address lasts until cutouts_free.
sb_result cutouts_need(cutout_list *cutouts, const gpu *gl, const scene *scene, uint32_t index, const cutout **found,
                       sb_error *error);
void cutouts_free(cutout_list *cutouts, const gpu *gl);

// The material's u and v and the vertices' alpha at each corner of a triangle.
void cutout_corners(const mesh *mesh, uint32_t triangle, vec3s corners[3]);
// Takes those three at one point.
bool cutout_is_hole(const cutout *cutout, vec3s at);
