// A quick pass over a model file, to refuse one that is past a limit, empty, in UTF-16 or cut short, before any time
// and memory go into reading it.
#pragma once

#include "import/model_file.h"

// It counts the triangles and objects of OBJ and STL files. The glTF and PLY readers count from their headers.
sb_result prescan_file(model_file *model, sb_error *error);

// The size of a binary STL file without the few bytes that may follow its triangles, or 0 if it is no such file. It
// reads the first 84 bytes.
size_t prescan_stl_size(const void *start, size_t size);
