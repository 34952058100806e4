// The materials of scene.glb: those that the engine draws, with baked maps in place of their own where there is paint.
#pragma once

#include "export/glb.h"

// What is in the file already. Each entry is an item's index plus 1, or 0.
typedef struct glb_materials {
    glb *glb;
    const model_look *look;
    int *images;
    struct glb_bare_material {
        int index;
        uint32_t uv_arrays; // a bit for each of the mesh's optional UV arrays, which decide the maps' UV sets
    } * bare;
} glb_materials;

// False when out of memory. Always free it.
bool glb_materials_start(glb_materials *materials, glb *glb, const model_look *look);
void glb_materials_free(glb_materials *materials);

enum { GLB_MATERIAL_UV_SETS = 2 + MESH_MAPS };

// Lists the mesh's own UV arrays, which follow the paint UVs as TEXCOORD_1 and up, and returns how many there are.
int glb_materials_uv_sets(const mesh *mesh, const vec2s *sets[GLB_MATERIAL_UV_SETS]);

// The index of the material for one part of an object. Ask for all of an object's parts in a row.
int glb_materials_find(glb_materials *materials, const export_images *images, const mesh_part *part);
