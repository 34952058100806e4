// Moving saved paint from the UVs that it was painted in to those of an object.
#pragma once

#include "formats/page_file.h"

// Takes each new page. A background comes first.
typedef sb_result page_sink(void *user, uint32_t number, const page_texels *texels, sb_error *error);

typedef struct resampling {
    const surface *old; // only its size, UVs, triangles and their sources are read
    const object *to;
    // With this, `old` is its surface, and paint goes by position as sb_paint_copy has it. Otherwise `old` is of the
    // same mesh, and paint stays on its triangle.
    const object *from;
    float reach;
    page_sink *sink;
    void *user;
} resampling;

// The pages are those of one layer, in the order of their numbers, and have been checked.
sb_result resample_layer(const resampling *task, const page_record *pages, size_t count, sb_error *error);
