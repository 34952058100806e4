// Segments a mesh into charts by region growing. A region is a set of connected triangles that all face roughly one
// way, so that a projection lays them flat.
#pragma once

#include "unwrap/chart_mesh.h"

// Sets the links and lists the regions as the mesh's charts. Returns each one's direction, which no normal is further
// from than the stretch allows; free it. NULL when out of memory.
vec3s *chart_grow_all(chart_mesh *mesh);
