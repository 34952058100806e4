// Occlusion culling: drops what a cone surely cannot paint, and proves for most rays that no depth pass is needed.
// Each shortcut acts only on a proof, so it can cost time but never paint. No GL.
#pragma once

#include "paint/coarse_depth.h"

// For tests, which compare the shortcuts with the plain way.
typedef struct occlusion_options {
    bool no_shortcuts;  // every triangle is kept, and every ray gets a depth pass
    int depth_size;     // above 0: the side of every depth map
    bool always_sheets; // curved occluders are used even where they save too little
} occlusion_options;

// A zeroed one is ready. Free `coarse`.
typedef struct occlusion_cull {
    occlusion_options options;
    coarse_depth coarse;
    int depth_size; // the side of the depth map that the ray needs, or 0
    // No receiver lies beyond this depth. The UV pass stops there, since a cell may hold texels of dropped triangles.
    float farthest;
} occlusion_cull;

// False when out of memory.
bool occlusion_cull_run(occlusion_cull *occlusion, cone_cull *cull);
// For paint that nothing blocks.
void occlusion_cull_skip(occlusion_cull *occlusion);

// How many texels wide the window is on the receivers, at the most that is worth resolving.
float occlusion_window_texels(const cone_cull *cull);

// Splits what a cone sees into slices, at the gaps in its depth, and finds the nearest slice that covers the whole
// view.
//
// Triangles that share an edge in the view share a depth there, and so a slice. If no item of a slice is open, the
// surface has no border in the view, and its winding number is the same along every line from the nozzle. Where the
// probe finds a number other than 0, every line meets the slice. No GL.
// Drops the items behind that slice. True if it is the first, and one sheet with no fold, so that nothing is in shadow.
bool depth_slices_cull(cone_cull *cull);
