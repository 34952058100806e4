// Rays that wait to go to the GPU together: one depth pass, then a UV pass for each canvas.
#pragma once

#include "paint/splat.h"
#include "paint/uv_pass.h"

// A zeroed one with `gl` set is empty.
typedef struct batch {
    const gpu *gl;
    ARRAY(coat) coats; // those from `uv_pass_count` on are spare
    size_t uv_pass_count, rays, marks;
    depth_atlas depth;
    uv_pass uv_pass;
    GLuint stencil_mask, splat_mask;
    uint64_t stencil_hash; // of the picture in the mask
    bool has_splat;
    uint8_t splat[SPLAT_SIZE * SPLAT_SIZE];
} batch;

// Call it before a ray's shots. It flushes if the ray would not fit, and prepares the masks that the ray needs.
sb_result batch_open_ray(batch *batch, const ray *ray, const stencil *stencil, int depth_size, sb_error *error);
// At most one for each canvas and ray. False when out of memory.
bool batch_add(batch *batch, canvas *canvas, const gpu_ray *gpu_ray, const cell_list *cells);
// The batch is empty afterwards, whatever the result.
sb_result batch_flush(batch *batch, sb_error *error);
void batch_free(batch *batch);
