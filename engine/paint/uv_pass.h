// The UV pass: it lays shots into a canvas. A work group takes one cell, and goes through the shots that reach it in
// their order, so a batch reads and writes each texel once.
#pragma once

#include "paint/canvas.h"
#include "paint/gpu_ray.h"
#include "paint/texel_surface.h"

enum { UV_PASS_MOST_RAYS = 256 }; // as in shaders/paint/gpu_ray.glsl

// The shots that wait for one canvas.
typedef struct coat {
    canvas *canvas;
    ARRAY(gpu_ray) shots;
    ARRAY(uint32_t) marks; // from uv_pass_mark
} coat;

// One work group's task, as shaders/paint/uv_pass.comp reads it.
typedef struct uv_pass_job {
    uint32_t texel, site; // the cell's first texel in the canvas and among the texel_surface, with y in the upper half
    uint32_t marks;       // the first, above 9 bits of count
    uint32_t turn;        // jobs of one turn run together; its remainder by GPU_RAY_KINDS is their kind
} uv_pass_job;

// A zeroed one is ready; its GL objects are made on first use.
typedef struct uv_pass {
    GLuint programs[GPU_RAY_KINDS];
    GLuint gpu_ray_buffer, job_buffer, mark_buffer;
    texel_surface texel_surface;
    ARRAY(uv_pass_job) jobs;
    ARRAY(uint32_t) sorted;
} uv_pass;

// What shots read besides the canvas. The masks may be 0 if no gpu_ray uses them.
typedef struct uv_pass_inputs {
    GLuint depth, stencil, splat;
} uv_pass_inputs;

// Says that the coat's next gpu_ray reaches this cell. Marks sort by tile, then by cell, then by gpu_ray.
static inline uint32_t uv_pass_mark(const coat *coat, cell_id cell) {
    uint32_t in_tile = (uint32_t)(cell_y(cell) % 4 * 4 + cell_x(cell) % 4);
    return (canvas_tile_of(coat->canvas, cell) << 4 | in_tile) << 8 | (uint32_t)coat->shots.count;
}

sb_result uv_pass_lay(uv_pass *uv_pass, coat *coat, uv_pass_inputs inputs, sb_error *error);
// Changes when the shader does.
uint64_t uv_pass_fingerprint(void);
void uv_pass_free(uv_pass *uv_pass, const gpu *gl);
