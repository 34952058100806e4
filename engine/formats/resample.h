// Moving saved paint from the UVs that it was painted in to those that its object has now.
#pragma once

#include "formats/page_file.h"

// The pages are those of one layer, in the order of their numbers, and have been checked. Of the old surface, only its
// size, UVs, triangles and their sources are read.
sb_result resample_canvas(canvas_store *store, const object *object, const surface *old, const page_record *pages,
                          size_t count, sb_error *error);
