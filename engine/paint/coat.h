// The UV pass: it lays shots into a canvas. A work group takes one cell, and goes through the shots that reach it in
// their order, so a batch reads and writes each texel once.
#pragma once

#include "paint/canvas.h"
#include "paint/shot.h"
#include "paint/sites.h"

enum { COAT_MOST_SHOTS = 256 }; // as in shaders/paint/shot.glsl

// The shots that wait for one canvas.
typedef struct coat {
    canvas *canvas;
    ARRAY(shot) shots;
    ARRAY(uint32_t) marks; // from coat_mark
} coat;

// One work group's task, as shaders/paint/coat.comp reads it.
typedef struct coat_job {
    uint32_t texel, site; // the cell's first texel in the canvas and among the sites, with y in the upper half
    uint32_t marks;       // the first, above 9 bits of count
    uint32_t turn;        // jobs of one turn run together; its remainder by SHOT_KINDS is their kind
} coat_job;

// A zeroed one is ready; its GL objects are made on first use.
typedef struct coater {
    GLuint programs[SHOT_KINDS];
    GLuint shot_buffer, job_buffer, mark_buffer;
    sites sites;
    ARRAY(coat_job) jobs;
    ARRAY(uint32_t) sorted;
} coater;

// What shots read besides the canvas. The masks may be 0 if no shot uses them.
typedef struct coat_inputs {
    GLuint depth, stencil, splat;
} coat_inputs;

// Says that the coat's next shot reaches this cell. Marks sort by tile, then by cell, then by shot.
static inline uint32_t coat_mark(const coat *coat, cell_id cell) {
    uint32_t in_tile = (uint32_t)(cell_y(cell) % 4 * 4 + cell_x(cell) % 4);
    return (canvas_tile_of(coat->canvas, cell) << 4 | in_tile) << 8 | (uint32_t)coat->shots.count;
}

sb_result coat_lay(coater *coater, coat *coat, coat_inputs inputs, sb_error *error);
// Changes when the shader does.
uint64_t coat_fingerprint(void);
void coat_free(coater *coater, const gpu *gl);
