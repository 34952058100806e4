// A canvas suits the largest that its object gets. A clip may grow a part or reveal it from no size, and so may its
// default morph weights, so such a mesh gets a layout to unwrap beside its still pose. See geometry/deform.h.
#pragma once

#include "import/skinning.h"

// Fills in the tree's largest transforms and weights, once the clips are read. False when out of memory.
bool layout_measure_clips(const animation *animation, node_tree *tree);

// Whether a clip makes one of the joints markedly larger than it is at rest.
bool layout_skin_grows(const skin *skin);

typedef struct layout_def {
    const skin *skin;
    vec3s scale;                                  // the object's
    const sb_pose *frame;                         // as in mesh_join_def
    const float *still_weights, *largest_weights; // the first is NULL for zeros
} layout_def;

// Gives a mesh that bends the layout and the rest values that it needs, if any. False when out of memory.
bool layout_add(const layout_def *def, mesh *mesh);
