// Joins flat charts along straight seams, as a cardboard box is opened out, where the result packs about as well. This
// makes strips of barrels, pipes and boxes.
#pragma once

#include "unwrap/chart_mesh.h"

// The longest chart that suits a square canvas, over the root of the area.
#define CHART_MERGE_SQUARE 1.13

// `gutter` is about what the packer will leave between charts, and no join makes a chart longer than `longest`; both
// are in the mesh's units. Lists the charts afresh. False when out of memory.
bool chart_merge_all(chart_mesh *mesh, double gutter, double longest);
