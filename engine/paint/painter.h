// The painter owns a world's canvases, and takes each ray from its cone to their texels. Call it only while the GL
// state is borrowed.
//
// A stroke that has no saved tiles is undone by rebaking: the tiles that it touched are wiped, and the earlier rays
// are given again, to paint those tiles alone.
#pragma once

#include "paint/batch.h"
#include "paint/cull_jobs.h"
#include "paint/mipmaps.h"
#include "paint/undo_tiles.h"

typedef struct painter {
    const scene *scene;
    canvas_store store;
    ARRAY(canvas *) canvases; // by object; NULL until a ray reaches it
    ARRAY(canvas *) made;     // those that are not NULL
    undo_tiles undo_tiles;
    batch batch;
    mipmapper mipmapper;
    cull_jobs cull_jobs;
    size_t last_facets; // in the latest cone_cull
    footprint footprint;
    GLuint clear_texture;
    bool rebaking;
} painter;

// NULL when out of memory. It changes no GL state, and neither does its end.
painter *painter_create(const gpu *gl, const scene *scene, uint64_t paint_limit, uint64_t undo_budget);
void painter_destroy(painter *painter);

// NULL if no ray has reached the object.
canvas *painter_find_canvas(const painter *painter, uint32_t object);
sb_result painter_need_canvas(painter *painter, uint32_t object, canvas **found, sb_error *error);

// With `save`, undoing the stroke will be quick.
sb_result painter_open_stroke(painter *painter, bool save, sb_error *error);
// How many rays it would best be given together next: 1, or up to CULL_JOBS on a dense mesh.
int painter_rays_wanted(const painter *painter);
// If one object's canvas cannot be made, the others are still painted.
sb_result painter_paint(painter *painter, stage *stage, const ray *const *rays, int count, sb_error *error);
// SCENE_NONE clears every object.
sb_result painter_clear(painter *painter, uint32_t object, sb_error *error);

// Takes back this stroke and all after it. If it starts rebaking, give all the earlier rays and clears again.
sb_result painter_undo(painter *painter, size_t stroke, sb_error *error);
void painter_stop_rebaking(painter *painter);
// Frees every canvas and forgets every stroke.
void painter_reset(painter *painter);

// Sends all that waits to the GPU, and frees the canvases of removed objects.
sb_result painter_flush(painter *painter, sb_error *error);
// After a flush: brings the mipmaps up to date.
sb_result painter_settle(painter *painter, sb_error *error);
