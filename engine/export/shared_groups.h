// Decides which painted primitives share a set of maps.
#pragma once

#include "export/shared_maps.h"

// With an atlas they all do. Otherwise those of different objects do, if they have one material, and kept UVs that are
// fit for painting when taken together. The objects' own images must be done. False when out of memory.
bool shared_groups_find(shared_maps_list *found, export_images *objects, size_t count, const sb_export_def *def,
                        int texture_size);
