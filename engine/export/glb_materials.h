// The materials and textures of scene.glb.
#pragma once

#include "export/export_images.h"
#include "export/glb.h"

// Paint UVs are TEXCOORD_0, a mesh's `color_uvs` TEXCOORD_1 and its `detail_uvs` TEXCOORD_2.
enum { GLB_PAINT_UVS, GLB_COLOR_UVS, GLB_DETAIL_UVS };

// What is in the file already. Each entry is an item's number plus 1, or 0.
typedef struct glb_materials {
    glb *glb;
    const material_library *library;
    int *images;
    int (*materials)[2];          // unpainted ones, for meshes without and with `detail_uvs`
    int samplers[3][3][2];        // by wrap in U, wrap in V, and `nearest`
    const export_images *current; // whose images these are
    int outputs[OUTPUT_KINDS];
} glb_materials;

// False when out of memory. Always free it.
bool glb_materials_start(glb_materials *look, glb *glb, const material_library *library);
void glb_materials_free(glb_materials *look);

// The number of the material for one part of an object. Ask for all of an object's parts in a row.
int glb_materials_material(glb_materials *look, const export_images *images, const mesh_part *part);
