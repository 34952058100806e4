// Rays that wait to go to the GPU together: one depth pass, then one UV pass, whatever their kinds and objects.
#pragma once

#include "paint/uv_pass.h"

typedef struct batch {
    const gpu *gl;
    uint64_t serial; // rises with each flush, from 1
    bool failed;     // the last flush did
    batch_lists lists;
    atlas atlas;
    picture_cache pictures;
    texture_heap ray_heap;
    uv_pass uv_pass;
} batch;

void batch_start(batch *batch, const gpu *gl);
void batch_free(batch *batch);

bool batch_is_empty(const batch *batch);
// True once it should be flushed. It can still take more.
bool batch_is_full(const batch *batch);
// Says that the ray, which is in the batch, paints these cells of a page that has texels. False when out of memory.
bool batch_add(batch *batch, page *page, const page_triangles *triangles, uint32_t ray, uint16_t cells);
// The lists are empty afterwards. The atlas keeps its squares, for a ray that is not finished. After a failure no page
// has changed, and the next flush tries it all again.
sb_result batch_flush(batch *batch, const gpu_meshes *meshes, sb_error *error);
// Forgets all that waits.
void batch_drop(batch *batch);
