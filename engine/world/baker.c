#include "world/baker.h"

#include "base/platform.h"

#include <stdlib.h>

// When catching up, only this many of the last strokes save their tiles.
enum { QUICK_UNDOS = 32 };

// While catching up, mipmaps get one part in this of the time.
#define SETTLE_SHARE 25

baker *baker_create(history *history, const gpu *gl, const sb_world_def *def) {
    baker *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->history = history;
    made->undo_to = HISTORY_NONE;
    made->painter = painter_create(gl, history->scene, def->paint_limit, def->undo_budget);
    if (made->painter)
        return made;
    baker_destroy(made);
    return NULL;
}

void baker_destroy(baker *baker) {
    if (!baker)
        return;
    painter_destroy(baker->painter);
    poses_free(&baker->stage);
    free(baker);
}

// Sets the object or the stencil that `subject` is about as `state` has it, or takes it away if that is NULL.
static void set_stage(baker *baker, const entry *subject, const entry *state) {
    const history *history = baker->history;
    if (subject->kind == ENTRY_PLACE)
        poses_place(&baker->stage, history->scene->objects.items[subject->placing.object],
                    state && state->placing.present ? &state->placing.pose : NULL);
    if (subject->kind != ENTRY_STENCIL)
        return;
    const stencilling *up = state && state->stencilling.picture != HISTORY_NONE ? &state->stencilling : NULL;
    baker->stage.stencil =
        up ? (stencil){history->pictures.items[up->picture].picture, pose_in(up->pose), up->width, up->height}
           : (stencil){0};
}

static void rewind_to(baker *baker, uint32_t cursor) {
    const entry *entries = baker->history->entries.items;
    while (baker->cursor > cursor) {
        const entry *entry = &entries[--baker->cursor];
        set_stage(baker, entry, entry->previous == HISTORY_NONE ? NULL : &entries[entry->previous]);
    }
}

void baker_follow_undo(baker *baker) {
    const history *history = baker->history;
    rewind_to(baker, history->end);
    if (baker->baked > history->end) {
        baker->baked = history->end;
        baker->undo_to = history->stroke_end;
    }
}

void baker_reset(baker *baker) {
    poses_free(&baker->stage);
    baker->must_reset |= baker->painter->made.count > 0 || baker->painter->undo_tiles.starts.count > 0;
    baker->cursor = baker->baked = 0;
    baker->undo_to = HISTORY_NONE;
    baker->missed_paint = false;
}

void baker_start_over(baker *baker) {
    baker_reset(baker);
    painter_reset(baker->painter);
    baker->must_reset = false;
}

uint64_t baker_waiting(const baker *baker) {
    return (uint64_t)baker->history->end - baker->cursor + (baker->must_reset || baker->undo_to != HISTORY_NONE);
}

// Paints the ray that the cursor has just passed, and as many after it in its stroke as the painter wants.
static sb_result bake_rays(baker *baker, const entry *first, sb_error *error) {
    const ray *rays[CULL_JOBS] = {&first->ray};
    int count = 1, wanted = painter_rays_wanted(baker->painter);
    for (; count < wanted && baker->cursor < baker->history->end && first[count].kind == ENTRY_RAY &&
           first[count].stroke == first->stroke;
         count++, baker->cursor++)
        rays[count] = &first[count].ray;
    return painter_paint(baker->painter, &baker->stage, rays, count, error);
}

static sb_result bake_next(baker *baker, sb_error *error) {
    painter *painter = baker->painter;
    const entry *entry = &baker->history->entries.items[baker->cursor++];
    set_stage(baker, entry, entry);
    while (baker->history->kept && entry->stroke >= painter->undo_tiles.starts.count)
        TRY(painter_open_stroke(painter, entry->stroke + QUICK_UNDOS >= baker->history->stroke_end, error));
    if (entry->kind == ENTRY_CLEAR)
        return painter_clear(painter, entry->cleared, error);
    return entry->kind == ENTRY_RAY ? bake_rays(baker, entry, error) : SB_OK;
}

static sb_result take_back(baker *baker, sb_error *error) {
    if (baker->must_reset)
        painter_reset(baker->painter);
    baker->must_reset = false;
    if (baker->undo_to == HISTORY_NONE)
        return SB_OK;
    sb_result result = painter_undo(baker->painter, baker->undo_to, error);
    baker->undo_to = HISTORY_NONE;
    if (baker->painter->rebaking)
        rewind_to(baker, 0);
    return result;
}

static sb_result settle(baker *baker, sb_error *error) {
    double start = platform_seconds();
    if (baker_waiting(baker) > 0 && start < baker->settle_at)
        return SB_OK;
    sb_result result = painter_settle(baker->painter, error);
    baker->settle_at = start + SETTLE_SHARE * (platform_seconds() - start);
    return result;
}

sb_result baker_run(baker *baker, double seconds, sb_error *error) {
    history *history = baker->history;
    double deadline = platform_seconds() + seconds;
    if (!poses_grow(&baker->stage, history->scene->objects.count))
        return error_memory(error);
    sb_result result = take_back(baker, error);
    for (bool in_time = true;; in_time = platform_seconds() < deadline) {
        if (baker->cursor >= baker->baked) {
            painter_stop_rebaking(baker->painter);
            baker->baked = baker->cursor;
        }
        if (baker->cursor == history->end || !in_time)
            break;
        result = error_first(result, bake_next(baker, result == SB_OK ? error : NULL));
    }
    result = error_first(result, painter_flush(baker->painter, result == SB_OK ? error : NULL));
    result = error_first(result, settle(baker, result == SB_OK ? error : NULL));
    baker->missed_paint |= result != SB_OK;
    if (!history->kept && baker->cursor == history->end) {
        history_drop_entries(history);
        baker->cursor = baker->baked = 0;
    }
    return result;
}

sb_result baker_skip(baker *baker, uint32_t count, sb_error *error) {
    if (!poses_grow(&baker->stage, baker->history->scene->objects.count))
        return error_memory(error);
    for (const entry *entries = baker->history->entries.items; baker->cursor < count; baker->cursor++)
        set_stage(baker, &entries[baker->cursor], &entries[baker->cursor]);
    baker->baked = count;
    return SB_OK;
}
