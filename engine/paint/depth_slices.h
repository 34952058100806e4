// Splits what a cone sees into slices, at the gaps in its depth, and finds the nearest slice that covers the whole
// view.
//
// Triangles that share an edge in the view share a depth there, and so a slice. If no item of a slice is open, the
// surface has no border in the view, and its winding number is the same along every line from the nozzle. Where the
// probe finds a number other than 0, every line meets the slice. No GL.
#pragma once

#include "paint/cone_cull.h"

// Drops the items behind that slice. True if it is the first, and one sheet with no fold, so that nothing is in shadow.
bool depth_slices_cull(cone_cull *cull);
