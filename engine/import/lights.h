// A document's punctual lights, its sun, and the camera that a walk starts from.
#pragma once

#include "import/nodes.h"

// False when out of memory.
bool lights_read(const node_tree *tree, model *model);
