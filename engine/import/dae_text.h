// Restating the controllers of a DAE file that assimp 5.2 to 6.0 cannot read. It takes a skin's missing bind shape
// matrix for zeros, so one is added. It refuses any file that has a morph controller, so those become plain nodes.
//
// A node whose mesh has morph targets gets one child for each. The child's mesh is the target, its X translation is the
// weight, and the weight's animation drives that. Its name is DAE_TEXT_MORPH_PREFIX, then 'R' if the target holds
// deltas or else 'N', then a number, a space and the target's name.
#pragma once

#include "import/model_file.h"

#define DAE_TEXT_MORPH_PREFIX "$morph$"

// Replaces the text, which comes from memory_alloc and is followed by a zero byte, if it has controllers or animations.
sb_result dae_text_restate(model_file *file, char **text, size_t *size, sb_error *error);
