// A document's animations as clips.
#pragma once

#include "import/nodes.h"

#define CLIPS_MAX_VALUES (1u << 28) // the floats in all the keys of a file

// Fills in the clips of the model's animation, and marks the nodes that they move. A damaged channel is a warning.
sb_result clips_read(model_file *file, model *model, node_tree *tree, sb_error *error);
