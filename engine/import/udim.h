// UDIM textures: a picture for each unit square of the UVs, whose tile is numbered 1001 + u + 10 v. glTF has no such
// thing, so each tile gets a material, and a part of the mesh.
#pragma once

#include "geometry/mesh.h"
#include "import/model_file.h"

enum { UDIM_FIRST = 1001, UDIM_TILES = 1000, UDIM_NAME_SIZE = 1100 };

// Whether the name has a mark such as <UDIM>, or is that of the first tile and a second is there too.
bool udim_is_tiled(const model_file *file, const char *name);
// Writes the name of one tile's file. `name` must be tiled.
void udim_name(const char *name, int tile, char written[UDIM_NAME_SIZE]);

// Orders the triangles of the mesh's last part by their tiles, and counts those of each. False when out of memory.
bool udim_sort(mesh *mesh, int uv_set, uint32_t counts[UDIM_TILES]);
