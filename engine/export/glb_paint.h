// Puts objects' paint on their meshes in model.glb. Each painted primitive gets a copy of its material with the baked
// maps, its object's or shared ones, and their UVs as set 0 if they are not that already. The others are left alone.
#pragma once

#include "export/glb.h"

// Whether any of the object's primitives has paint that would show.
bool glb_paint_shows(const export_images *images);

// Set `glb` and zero the rest. Free it after the last mesh.
typedef struct glb_painter {
    glb *glb;
    ARRAY(struct painted_material) materials; // the copies so far
    hash_table by_maps;
} glb_painter;

// `mesh` is the JSON of the object's mesh, or of a copy, which no other node uses. `images` is in the export's list.
sb_result glb_paint_mesh(glb_painter *all, const export_images *images, cJSON *mesh, const warner *warner,
                         sb_error *error);
void glb_paint_free(glb_painter *all);
