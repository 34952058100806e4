// Rays that wait to go to the GPU together: one depth pass, then one UV pass, whatever their kinds and objects.
#pragma once

#include "paint/uv_pass.h"

typedef struct batch {
    const gpu *gl;
    tiles *tiles;
    uint64_t serial;              // rises with each flush, from 1
    bool failed;                  // the last flush did
    size_t most_rays, most_cells; // at which it is full
    batch_lists lists;
    atlas atlas;
    picture_cache pictures;
    buffer_texture rays; // those of `lists`, on the GPU
    uv_pass uv_pass;
    // The pages that are being painted together.
    ARRAY(batch_page *) group;
    ARRAY(page_request) requests;
} batch;

void batch_start(batch *batch, tiles *tiles);
void batch_free(batch *batch);

bool batch_is_empty(const batch *batch);
// True once it should be flushed. It can still take a page, or a step of a depth map.
bool batch_is_full(const batch *batch);
// Says that a ray paints these cells of a page. `number` is its place in the batch. False when out of memory.
bool batch_add(batch *batch, page *page, const page_triangles *triangles, uint32_t number, uint16_t cells,
               const ray *ray);
// The lists are empty afterwards. The atlas keeps its squares, for a ray that is not finished. After a failure, the
// next flush tries again on the pages that are left.
sb_result batch_flush(batch *batch, const gpu_meshes *meshes, sb_error *error);
// Forgets all that waits.
void batch_drop(batch *batch);
