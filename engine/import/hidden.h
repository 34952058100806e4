// The objects that a model's author does not see: those that the file hides, and collision meshes. They stay objects,
// so that the others keep their names and numbers.
#pragma once

#include "import/nodes.h"

// Gives each its note, with a warning. If that would leave nothing to paint, all are shown.
void hidden_mark(model_file *file, node_tree *tree, model *model);
