// Cuts apart the charts that overlap themselves, as a spiral ramp does when seen from above, and those in which places
// that are far apart on the model come close enough for paint to bleed between them.
#pragma once

#include "unwrap/chart_mesh.h"

// `gutter` is about what the packer will leave between charts, in the mesh's units. False when out of memory.
bool chart_split_all(chart_mesh *mesh, double gutter);
