// Levels of detail: nodes that stand in one place for one thing. They are told by MSFT_lod, by a parent with the custom
// property `lod_group`, which FBX's LOD groups get, or by being siblings whose names differ only in the number after
// LOD.
#pragma once

#include "import/nodes.h"

// Links the objects of each such thing, and hides all but its finest level. False when out of memory.
bool lods_link(model_file *file, const node_tree *tree, model *model);
