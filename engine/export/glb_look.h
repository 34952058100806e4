// The materials and textures of scene.glb.
#pragma once

#include "export/glb.h"
#include "export/sheet.h"

// Paint UVs are TEXCOORD_0, a mesh's `color_uvs` TEXCOORD_1 and its `detail_uvs` TEXCOORD_2.
enum { GLB_PAINT_UVS, GLB_COLOR_UVS, GLB_DETAIL_UVS };

// What is in the file already. Each entry is an item's number plus 1, or 0.
typedef struct glb_look {
    glb *glb;
    const palette *palette;
    int *images;
    int (*materials)[2];   // unpainted ones, for meshes without and with `detail_uvs`
    int samplers[3][3][2]; // by wrap in U, wrap in V, and `nearest`
    const sheet *sheet;    // whose layers these are
    int layers[LAYER_KINDS];
} glb_look;

// False when out of memory. Always free it.
bool glb_look_start(glb_look *look, glb *glb, const palette *palette);
void glb_look_free(glb_look *look);

// The number of the material for one part of an object. Ask for all of an object's parts in a row.
int glb_look_material(glb_look *look, const sheet *sheet, const mesh_part *part);
