// Splits a cone's facets into layers, at the gaps in their depth, and finds the nearest that closes the whole cone.
//
// A layer closes the cone if no border of it crosses the cone and it winds around the axis. Borders are found by
// summing a hash of each edge, in which two facets that share an edge cancel. No GL.
#pragma once

#include "paint/cone_cull.h"

// Empties the facets behind that layer. True if it is the first, and a single skin, so that nothing is in shadow.
bool depth_slices_drop_hidden(cone_cull *cone_cull);
