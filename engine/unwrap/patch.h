// Cuts a sheet into patches: connected triangles that all face roughly one way, so that a projection lays them flat.
#pragma once

#include "unwrap/sheet.h"

// Sets the links and lists the patches as the sheet's charts. Returns each one's direction, which no normal is further
// from than the stretch allows; free it. NULL when out of memory.
vec3s *patch_cut(sheet *sheet);
