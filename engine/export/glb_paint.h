// Puts one object's paint on its mesh in model.glb. Each painted primitive gets a copy of its material with the baked
// maps, and the paint UVs as set 0 if they are not that already. The others are left alone.
#pragma once

#include "export/glb.h"

// Whether any of the object's primitives has paint that would show.
bool glb_paint_shows(const export_images *images);

// `mesh` is the JSON of the object's mesh, or of a copy, which no other node uses.
sb_result glb_paint_mesh(glb *glb, const export_images *images, cJSON *mesh, const warner *warner, sb_error *error);
