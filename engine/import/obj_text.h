// Restating an OBJ file in the plain form that every version of assimp reads rightly. It silently skips a vertex with a
// number such as ".5" or with more numbers than it expects, which shifts every later index.
#pragma once

#include "import/model_file.h"

// Gives a new text. Free it.
sb_result obj_text_restate(model_file *file, const char *text, size_t size, char **plain, size_t *plain_size,
                           sb_error *error);
