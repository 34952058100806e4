// Lays each region flat: unrolled where it bends only one way, as paper does, and otherwise projected.
#pragma once

#include "unwrap/chart_mesh.h"

// Sets the mesh's UVs, given each chart's direction. A chart may still overlap itself. False when out of memory.
bool chart_flatten_all(chart_mesh *mesh, const vec3s *axes);
