// The highest mip level that each part of a canvas can be sampled at without reading another chart's texels. Gutters
// keep charts apart up to level 2. Each further level needs twice the distance from the chart's border.
#pragma once

#include "geometry/topology.h"

// For each page, row by row, 3 bits for each of its quarters, likewise. NULL when out of memory; free it.
uint16_t *mip_limits_find(const surface *surface, const bvh *tree, const topology *topology);
