// The UV pass: it lays a batch's rays into their pages. A work group takes one cell, and goes through the rays that
// reach it in their order, so a batch reads and writes each texel once. All canvases share a dispatch.
#pragma once

#include "canvas/canvas.h"
#include "gpu/buffer_texture.h"
#include "paint/gpu_mesh.h"
#include "paint/gpu_ray.h"

// A ray's `pass` packs what must be bound to paint it: the shader's variant, its two slots in the picture cache, and
// whether it has an alpha lock.
static inline uint32_t uv_pass_of(gpu_ray_variant variant, uint32_t mask_slot, uint32_t colors_slot, bool locked) {
    return variant | mask_slot << 3 | colors_slot << 7 | (uint32_t)locked << 11;
}

typedef struct batch_page {
    page *page;
    uint32_t cells[PAGE_CELLS]; // as page_triangles has them
    uint32_t mark_count;
    uint32_t mark_end;   // among the sorted marks
    uint16_t reached;    // the cells that are still to be painted
    bool finish, erased; // it has or gets a finish, and some ray takes paint off
    bool resident;
} batch_page;

// Says that a ray reaches some cells of a page. Both numbers are places in the batch.
typedef struct batch_mark {
    uint32_t page, ray;
    uint16_t cells;
} batch_mark;

typedef struct batch_lists {
    ARRAY(gpu_ray) rays;
    ARRAY(batch_page) pages;
    ARRAY(batch_mark) marks; // in the order of painting
    size_t cells;            // in all the marks
} batch_lists;

// One work group's task, as shaders/paint/uv_pass.comp reads it.
typedef struct uv_job {
    uint32_t place, texel; // the cell's first texel in the pool and in its canvas, with y in the upper half
    uint32_t first_mark, end_mark;
    uint32_t block, triangles, vertices; // addresses in the heaps
    uint32_t paint_place;                // that of the cell's paint, even if this job lays its finish
} uv_job;

// Jobs that run together. Where one cell has rays of several passes, each change of pass starts a later round.
typedef struct job_group {
    uint64_t key; // the round and the channel
    uint32_t first, count;
} job_group;

// Jobs that were made one after another, and are of one group.
typedef struct job_run {
    uint32_t group, count;
} job_run;

// A zeroed one is ready once `marks.words` is 1. Its GL objects are made on first use.
typedef struct uv_pass {
    bool software;                         // the shaders are those for a software renderer
    GLuint programs[2 * UV_PASS_VARIANTS]; // the second half have an alpha lock
    GLuint job_buffer;
    buffer_texture marks; // `cell_marks` on the GPU
    ARRAY(batch_mark) sorted_marks;
    ARRAY(uint32_t) cell_marks; // each job's rays
    ARRAY(uv_job) jobs, sorted_jobs;
    ARRAY(job_run) runs;
    ARRAY(job_group) groups;
    hash_table group_keys;
} uv_pass;

// Call it once for a batch, before it is run. False when out of memory.
bool uv_pass_sort_marks(uv_pass *pass, batch_lists *lists);
// Paints some of the batch's pages, whose tiles are writable. The heaps, the rays and the atlas must be bound. After a
// failure none of them has changed.
sb_result uv_pass_run(uv_pass *pass, const pool *pool, const batch_lists *lists, batch_page *const *pages, size_t count,
                      const picture_cache *pictures, sb_error *error);
// Changes when the shaders do.
uint64_t uv_pass_fingerprint(void);
void uv_pass_free(uv_pass *pass, const gpu *gl);
