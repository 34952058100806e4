#include "paint/painter.h"

#include <stdlib.h>

painter *painter_create(const gpu *gl, const scene *scene, uint64_t paint_limit, uint64_t undo_budget) {
    painter *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->scene = scene;
    made->store = (canvas_store){.gl = gl, .limit = paint_limit};
    made->undo_tiles = (undo_tiles){.gl = gl, .budget = undo_budget};
    made->batch.gl = gl;
    made->clear_texture = gpu_texture(gl, GL_RGBA16, 1, 1, 1);
    if (!made->clear_texture) {
        painter_destroy(made);
        return NULL;
    }
    gl->ClearTexImage(made->clear_texture, 0, GL_RGBA, GL_UNSIGNED_SHORT, NULL);
    return made;
}

void painter_destroy(painter *painter) {
    if (!painter)
        return;
    painter_reset(painter);
    undo_tiles_free(&painter->undo_tiles);
    batch_free(&painter->batch);
    mipmaps_free(&painter->mipmapper, painter->store.gl);
    cull_jobs_free(&painter->cull_jobs);
    footprint_free(&painter->footprint);
    gpu_drop_texture(painter->store.gl, &painter->clear_texture);
    free(painter->canvases.items);
    free(painter->made.items);
    free(painter);
}

canvas *painter_find_canvas(const painter *painter, uint32_t object) {
    return object < painter->canvases.count ? painter->canvases.items[object] : NULL;
}

sb_result painter_need_canvas(painter *painter, uint32_t object, canvas **found, sb_error *error) {
    while (painter->canvases.count <= object)
        if (!array_push(&painter->canvases, NULL))
            return error_memory(error);
    *found = painter->canvases.items[object];
    if (*found)
        return SB_OK;
    *found =
        array_reserve(&painter->made, 1) ? canvas_create(painter->scene->objects.items[object], &painter->store) : NULL;
    if (!*found)
        return error_memory(error);
    painter->canvases.items[object] = painter->made.items[painter->made.count++] = *found;
    return SB_OK;
}

static void drop_canvas(painter *painter, size_t place) {
    canvas *canvas = painter->made.items[place];
    painter->canvases.items[canvas->object->info.index] = NULL;
    painter->made.items[place] = painter->made.items[--painter->made.count];
    canvas_destroy(canvas);
}

sb_result painter_open_stroke(painter *painter, bool save, sb_error *error) {
    if (!undo_tiles_open_stroke(&painter->undo_tiles, save))
        return error_memory(error);
    return save ? batch_flush(&painter->batch, error) : SB_OK;
}

static bool may_paint(const painter *painter, const ray *ray, const object *object) {
    const canvas *canvas = painter_find_canvas(painter, object->info.index);
    if (object->removed || (ray->op == SB_OP_SPRAY && ray->amount == 0) ||
        (painter->rebaking && !(canvas && canvas->rebaking)))
        return false;
    return ray->finish != SB_FINISH_BUFF || (canvas && canvas->layers[CANVAS_PAINT]);
}

// Drops the cells that the ray is to leave alone, and readies the tiles of the others.
static sb_result claim_cells(painter *painter, canvas *canvas, const ray *ray, cell_list *cells, sb_error *error) {
    bool buff = ray->finish == SB_FINISH_BUFF, finished = !buff && ray->finish != SB_FINISH_MATTE;
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const canvas_tile *tile = &canvas->tiles[canvas_tile_of(canvas, cells->items[i])];
        if ((!painter->rebaking || tile->rebaking) && (!buff || tile->used[CANVAS_PAINT]))
            cells->items[kept++] = cells->items[i];
    }
    cells->count = kept;
    if (kept > 0)
        TRY(canvas_need_layer(canvas, CANVAS_PAINT, error));
    if (kept > 0 && finished)
        TRY(canvas_need_layer(canvas, CANVAS_FINISH, error));
    for (size_t i = 0; i < kept; i++) {
        uint32_t tile = canvas_tile_of(canvas, cells->items[i]);
        if (!painter->rebaking && !undo_tiles_note(&painter->undo_tiles, canvas, tile))
            return error_memory(error);
        canvas_use_tile(canvas, tile, CANVAS_PAINT);
        if (finished)
            canvas_use_tile(canvas, tile, CANVAS_FINISH);
        canvas_touch(canvas, cells->items[i]);
        if (!buff)
            canvas_wet(canvas, cells->items[i], ray->time);
    }
    return SB_OK;
}

// One ray on its way through its cone_cull's targets. It joins the batch when the first turns out to take paint.
typedef struct ray_progress {
    const cull_job *cull_job;
    bool batched;
    depth_square square;
} ray_progress;

static sb_result paint_target(painter *painter, ray_progress *ray_progress, const cone_cull_target *target,
                              sb_error *error) {
    const cull_job *cull_job = ray_progress->cull_job;
    cell_list *cells = &painter->footprint.cells;
    if (!footprint_find(&painter->footprint, &cull_job->cone_cull, &cull_job->coarse_depth, target))
        return error_memory(error);
    if (cells->count == 0)
        return SB_OK;
    canvas *canvas;
    TRY(painter_need_canvas(painter, target->object->info.index, &canvas, error));
    TRY(claim_cells(painter, canvas, cull_job->ray, cells, error));
    if (cells->count == 0)
        return SB_OK;
    if (!ray_progress->batched) {
        TRY(batch_open_ray(&painter->batch, cull_job->ray, &cull_job->stage->stencil, cull_job->depth_size, error));
        if (cull_job->depth_size > 0 &&
            !depth_add(&painter->batch.depth, &cull_job->cone_cull, cull_job->depth_size, &ray_progress->square))
            return error_memory(error);
        ray_progress->batched = true;
    }
    gpu_ray gpu_ray = gpu_ray_make(cull_job->ray, target, cull_job->stage, ray_progress->square);
    return batch_add(&painter->batch, canvas, &gpu_ray, cells) ? SB_OK : error_memory(error);
}

static sb_result paint_targets(painter *painter, const cull_job *cull_job, sb_error *error) {
    ray_progress ray_progress = {.cull_job = cull_job};
    sb_result result = SB_OK;
    painter->last_facets = cull_job->cone_cull.facets.count;
    for (size_t i = 0; i < cull_job->cone_cull.targets.count; i++) {
        const cone_cull_target *target = &cull_job->cone_cull.targets.items[i];
        if (target->facet_count > 0 && may_paint(painter, cull_job->ray, target->object))
            result = error_first(result, paint_target(painter, &ray_progress, target, result == SB_OK ? error : NULL));
    }
    return result;
}

static sb_result cull_job_and_paint(painter *painter, cull_job *cull_job, sb_error *error) {
    if (!cull_job_find_objects(cull_job))
        return error_memory(error);
    for (size_t i = 0; i < cull_job->cone_cull.targets.count; i++)
        if (may_paint(painter, cull_job->ray, cull_job->cone_cull.targets.items[i].object))
            return cull_job_find_facets(cull_job) ? paint_targets(painter, cull_job, error) : error_memory(error);
    return SB_OK;
}

// Below the first, waking a thread costs more than it saves. Above the second, many surveys would take much memory.
int painter_rays_wanted(const painter *painter) {
    return painter->last_facets >= 150 && painter->last_facets <= 20000 && !painter->rebaking ? CULL_JOBS : 1;
}

sb_result painter_paint(painter *painter, stage *stage, const ray *const *rays, int count, sb_error *error) {
    cull_jobs *cull_jobs = &painter->cull_jobs;
    dynamic_bvh_rebuild(&stage->bvh);
    for (int i = 0; i < count; i++) {
        cull_jobs->all[i].scene = painter->scene;
        cull_jobs->all[i].stage = stage;
        cull_jobs->all[i].ray = rays[i];
    }
    bool ahead = count > 1;
    if (ahead)
        cull_jobs_send(cull_jobs, count);
    sb_result result = SB_OK;
    for (cull_job *cull_job = cull_jobs->all; cull_job < cull_jobs->all + count; cull_job++) {
        sb_error *first = result == SB_OK ? error : NULL;
        if (!ahead)
            result = error_first(result, cull_job_and_paint(painter, cull_job, first));
        else
            result = error_first(result, cull_jobs_wait(cull_jobs, cull_job) ? paint_targets(painter, cull_job, first)
                                                                             : error_memory(first));
    }
    return result;
}

sb_result painter_clear(painter *painter, uint32_t object, sb_error *error) {
    TRY(batch_flush(&painter->batch, error));
    for (size_t i = 0; i < painter->made.count; i++) {
        canvas *canvas = painter->made.items[i];
        if (object != SCENE_NONE && object != canvas->object->info.index)
            continue;
        for (uint32_t tile = 0; tile < canvas_tile_count(canvas); tile++) {
            if (!canvas->tiles[tile].used[CANVAS_PAINT] || (painter->rebaking && !canvas->tiles[tile].rebaking))
                continue;
            if (!painter->rebaking && !undo_tiles_note(&painter->undo_tiles, canvas, tile))
                return error_memory(error);
            canvas_wipe_tile(canvas, tile);
        }
        canvas_trim(canvas);
    }
    return SB_OK;
}

sb_result painter_undo(painter *painter, size_t stroke, sb_error *error) {
    undo_tiles *undo_tiles = &painter->undo_tiles;
    if (stroke >= undo_tiles->starts.count)
        return SB_OK;
    sb_result result = SB_OK;
    painter->rebaking |= stroke < undo_tiles->first_saved;
    for (size_t i = undo_tiles->entries.count; i-- > undo_tiles->starts.items[stroke];) {
        const undo_tiles_entry *entry = &undo_tiles->entries.items[i];
        canvas *canvas = painter_find_canvas(painter, entry->object);
        if (canvas && painter->rebaking)
            canvas->rebaking = canvas->tiles[entry->tile].rebaking = true;
        else if (canvas)
            result = error_first(result, undo_tiles_restore(undo_tiles, entry, canvas, result == SB_OK ? error : NULL));
    }
    undo_tiles_cut(undo_tiles, stroke);
    return painter->rebaking ? painter_clear(painter, SCENE_NONE, error) : result;
}

void painter_stop_rebaking(painter *painter) {
    for (size_t i = 0; i < painter->made.count && painter->rebaking; i++) {
        canvas *canvas = painter->made.items[i];
        for (uint32_t tile = 0; tile < canvas_tile_count(canvas) && canvas->rebaking; tile++)
            canvas->tiles[tile].rebaking = false;
        canvas->rebaking = false;
    }
    painter->rebaking = false;
}

void painter_reset(painter *painter) {
    while (painter->made.count > 0)
        drop_canvas(painter, 0);
    undo_tiles_cut(&painter->undo_tiles, 0);
    painter->rebaking = false;
}

sb_result painter_flush(painter *painter, sb_error *error) {
    sb_result result = batch_flush(&painter->batch, error);
    for (size_t i = painter->made.count; i-- > 0;)
        if (painter->made.items[i]->object->removed)
            drop_canvas(painter, i);
        else
            canvas_trim(painter->made.items[i]);
    return result;
}

sb_result painter_settle(painter *painter, sb_error *error) {
    for (size_t i = 0; i < painter->made.count; i++) {
        canvas *canvas = painter->made.items[i];
        if (canvas->stale.count > 0 && canvas->layers[CANVAS_PAINT])
            TRY(mipmaps_update(&painter->mipmapper, canvas, error));
        canvas_settle(canvas);
    }
    return SB_OK;
}
