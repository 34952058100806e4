// A quick pass over a model file, to refuse one that is past a limit before any time and memory go into reading it.
#pragma once

#include "import/model_file.h"

// It counts the triangles and objects of OBJ and STL files. The glTF and PLY readers count from their headers.
sb_result prescan_file(model_file *model, sb_error *error);
