#include "bake/baker.h"

#include "base/memory.h"
#include "base/platform.h"

// Seconds for one cell of one ray. A GPU's time cannot be measured without waiting for it, so a slow one's is assumed.
#define FIRST_SOFTWARE_CELL 2e-5
#define LEAST_CELL 1e-7

// Even with no time, an update takes this many steps, or paints this many cells.
enum { LEAST_STEPS = 4, LEAST_CELLS = 48 };

baker *baker_create(painting *painting, const gpu *gl, uint64_t budget) {
    baker *made = memory_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->painting = painting;
    made->history = &painting->history;
    made->current = HISTORY_NONE;
    made->software = gpu_is_software(gl);
    made->cell_seconds = made->software ? FIRST_SOFTWARE_CELL : LEAST_CELL;
    if (canvas_store_start(&made->store, gl, budget))
        made->painter = painter_create(&made->store, &painting->scene);
    made->copies = (texture_copies){.store = &made->store, .budget = budget / 4};
    made->logs = (page_logs){.history = made->history, .painter = made->painter, .budget = budget / 16};
    if (made->painter)
        return made;
    baker_destroy(made);
    return NULL;
}

static void drop_canvases(baker *baker, uint32_t object) {
    for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++)
        page_logs_drop_canvas(&baker->logs, canvas_store_find(&baker->store, object, layer));
    canvas_store_drop(&baker->store, object);
    painter_drop_object(baker->painter, object);
}

static void empty_canvases(baker *baker) {
    painter_drop_all(baker->painter);
    for (uint32_t object = 0; object < baker->store.objects.count; object++)
        if (baker->store.objects.items[object])
            drop_canvases(baker, object);
    page_logs_reset(&baker->logs);
    baker->must_reset = false;
}

void baker_destroy(baker *baker) {
    if (!baker)
        return;
    if (baker->painter)
        empty_canvases(baker);
    page_logs_free(&baker->logs);
    painter_destroy(baker->painter);
    texture_copies_free(&baker->copies);
    canvas_store_free(&baker->store);
    poses_free(&baker->poses);
    memory_free(baker);
}

void baker_reset(baker *baker) {
    poses_free(&baker->poses);
    bit_queue_clear(&baker->logs.queue);
    baker->must_reset |= baker->store.canvas_count > 0;
    baker->cursor = 0;
    baker->current = HISTORY_NONE;
    baker->has_bases = false;
}

static float opacity_of(const layer *layer) {
    return layer->visible ? layer->opacity : 0;
}

static void follow_layers(baker *baker) {
    for (uint32_t i = 0; i < SB_MAX_LAYERS; i++)
        canvas_store_set_opacity(&baker->store, i, opacity_of(&baker->painting->layers[i]));
}

void baker_start_over(baker *baker) {
    baker_reset(baker);
    empty_canvases(baker);
    follow_layers(baker);
}

void baker_skip(baker *baker, uint32_t count) {
    baker->cursor = count;
    baker->history->switched.count = 0;
}

// The ray in progress will start again, and pass over the pages that have it.
static void interrupt(baker *baker) {
    if (baker->current != HISTORY_NONE)
        bit_queue_add(&baker->logs.queue, baker->current);
    baker->current = HISTORY_NONE;
}

static void follow_removal(void *user, uint32_t object) {
    baker *baker = user;
    if (baker->current != HISTORY_NONE && baker->history->entries.items[baker->current].object == object)
        interrupt(baker);
    drop_canvases(baker, object);
    texture_copies_drop(&baker->copies, object);
}

static void follow_freed_shape(void *user, uint32_t shape) {
    painter_drop_shape(((baker *)user)->painter, shape);
}

uint64_t baker_waiting(const baker *baker) {
    return baker->history->entries.count - baker->cursor + baker->logs.queue.count + baker->history->switched.count +
           (baker->current != HISTORY_NONE) + (baker->must_reset || baker->logs.waiting.count > 0) +
           painter_flush_failed(baker->painter);
}

bool baker_is_idle(const baker *baker) {
    for (int i = 0; i < SB_MAX_LAYERS; i++)
        if (baker->store.opacities[i] != opacity_of(&baker->painting->layers[i]))
            return false;
    return baker_waiting(baker) == 0 && canvas_store_is_settled(&baker->store) && !baker->copies.must_balance &&
           !baker->painting->must_collect;
}

uint64_t baker_paint_bytes(const baker *baker) {
    return baker->store.memory.bytes + painter_bytes(baker->painter) + baker->copies.bytes;
}

bool baker_has_all_paint(const baker *baker, uint32_t object) {
    const page_logs *logs = &baker->logs;
    for (size_t i = 0; i < logs->waiting.count; i++)
        if (object == SCENE_NONE || logs->logs.items[logs->waiting.items[i]].page->canvas->object->info.index == object)
            return false;
    return true;
}

static void queue_redone(baker *baker, uint32_t index) {
    const history *history = baker->history;
    const stroke *stroke = &history->strokes.items[index];
    for (uint32_t entry = stroke->first; entry < stroke->end && entry < baker->cursor; entry++)
        if (history->entries.items[entry].stroke == index)
            bit_queue_add(&baker->logs.queue, entry);
}

// A clear or a fade that came later has not been logged on the pages that only a redone stroke reaches.
static void queue_erasures_after(baker *baker, uint32_t entry) {
    const history *history = baker->history;
    for (size_t i = history->erasures.count; i-- > 0 && history->erasures.items[i] > entry;)
        if (history->erasures.items[i] < baker->cursor)
            bit_queue_add(&baker->logs.queue, history->erasures.items[i]);
}

static void follow_switches(baker *baker) {
    history *history = baker->history;
    if (history->switched.count > 0)
        interrupt(baker);
    uint32_t earliest_redone = HISTORY_NONE;
    for (size_t i = 0; i < history->switched.count; i++) {
        uint32_t stroke = history->switched.items[i];
        if (!history->strokes.items[stroke].undone && history->strokes.items[stroke].first < earliest_redone)
            earliest_redone = history->strokes.items[stroke].first;
        if (history->strokes.items[stroke].undone)
            page_logs_undo(&baker->logs, stroke);
        else
            queue_redone(baker, stroke);
    }
    queue_erasures_after(baker, earliest_redone);
    history->switched.count = 0;
}

static sb_result clear_canvas(baker *baker, const canvas *canvas, uint32_t entry, sb_error *error) {
    for (size_t i = 0; canvas && i < canvas->pages.count; i++) {
        page *page = canvas->pages.items[i];
        bool now;
        TRY(page_logs_admit(&baker->logs, page, entry, &now, error));
        if (!now)
            continue;
        if (page->batched)
            TRY(painter_flush(baker->painter, error));
        TRY(page_logs_prepare(&baker->logs, page, entry, error));
        canvas_release(page);
        page_logs_done(&baker->logs, page, entry);
    }
    return SB_OK;
}

static sb_result clear(baker *baker, uint32_t entry, sb_error *error) {
    uint32_t only = baker->history->entries.items[entry].object;
    size_t end = only == SCENE_NONE ? baker->store.objects.count : (size_t)only + 1;
    for (uint32_t object = only == SCENE_NONE ? 0 : only; object < end; object++)
        for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++)
            TRY(clear_canvas(baker, canvas_store_find(&baker->store, object, layer), entry, error));
    return SB_OK;
}

// Takes the earliest entry that waits, and makes it the current one if it has pages to paint.
static sb_result begin_entry(baker *baker, sb_error *error) {
    const history *history = baker->history;
    uint32_t index = baker->logs.queue.count > 0 ? (uint32_t)bit_queue_take(&baker->logs.queue) : baker->cursor++;
    const entry *entry = &history->entries.items[index];
    if (entry->generation == HISTORY_NONE)
        return SB_OK;
    bool has_cone = ray_has_cone(&entry->ray);
    const object *subject =
        !has_cone && entry->object != SCENE_NONE ? history->states.scene->objects.items[entry->object] : NULL;
    if (history_is_undone(history, index) ||
        (subject && (subject->removed || subject->generation != entry->generation)))
        return SB_OK;
    baker->current = index;
    if (entry->ray.kind == RAY_CLEAR) {
        TRY(clear(baker, index, error));
        baker->current = HISTORY_NONE;
        return SB_OK;
    }
    if (has_cone)
        poses_seek(&baker->poses, &history->states, entry->changes);
    return painter_begin(baker->painter, entry, &baker->poses, error);
}

// A page with no room is left for later, and the rest of the ray goes on.
static sb_result paint_next_page(baker *baker, sb_error *error) {
    page *page;
    bool now;
    TRY(painter_next_page(baker->painter, &page, error));
    if (!page)
        return SB_OK;
    TRY(page_logs_admit(&baker->logs, page, baker->current, &now, error));
    if (now)
        TRY(painter_prepare_page(baker->painter, page, &now, error));
    if (!now)
        return SB_OK;
    TRY(page_logs_prepare(&baker->logs, page, baker->current, error));
    bool first_shortage = baker->logs.waiting.count == 0;
    if (painter_allocate_page(baker->painter, page, first_shortage ? &baker->shortage : NULL) != SB_OK) {
        page_logs_wait(&baker->logs, page);
        baker->bytes_at_shortage = baker->store.memory.bytes;
        return SB_OK;
    }
    TRY(painter_paint_page(baker->painter, page, error));
    page_logs_done(&baker->logs, page, baker->current);
    return SB_OK;
}

static sb_result step(baker *baker, sb_error *error) {
    TRY(baker->current == HISTORY_NONE ? begin_entry(baker, error) : paint_next_page(baker, error));
    if (painter_is_finished(baker->painter))
        baker->current = HISTORY_NONE;
    return SB_OK;
}

static bool has_entries(const baker *baker) {
    return baker->current != HISTORY_NONE || baker->logs.queue.count > 0 ||
           baker->cursor < baker->history->entries.count;
}

// Sends the batch and builds its mipmaps, and learns from that what a cell costs. A software renderer draws on threads
// that share the processor, so their time counts.
static sb_result finish_batch(baker *baker, bool timed, sb_error *error) {
    uint64_t cells = painter_waiting_cells(baker->painter);
    double start = platform_seconds();
    TRY(painter_flush(baker->painter, error));
    sb_result result = canvas_store_settle(&baker->store, error);
    if (timed && baker->software && cells > 0)
        baker->store.memory.pool.gl->Finish();
    if (cells >= 16) {
        double measured = (platform_seconds() - start) / (double)cells;
        baker->cell_seconds =
            fmax(fmin(fmax(measured, 0.8 * baker->cell_seconds), 2 * FIRST_SOFTWARE_CELL), LEAST_CELL);
    }
    return result;
}

// With a deadline, a batch ends when it would take most of the time that is left. A GPU works on after that, so the
// time that its work is taken to need comes off the deadline.
static sb_result bake_until(baker *baker, double deadline, sb_error *error) {
    for (int steps = 1; has_entries(baker); steps++) {
        TRY(step(baker, error));
        if (isinf(deadline) || (steps < LEAST_STEPS && painter_waiting_cells(baker->painter) < LEAST_CELLS))
            continue;
        double due = (double)painter_waiting_cells(baker->painter) * baker->cell_seconds;
        if (platform_seconds() + 1.25 * due < deadline)
            continue;
        TRY(finish_batch(baker, true, error));
        deadline -= baker->software ? 0 : due;
        if (platform_seconds() + 0.5 * due >= deadline)
            break;
    }
    return SB_OK;
}

// Below a limit, trying again is of use only once some memory has been freed. The driver may have room at any time.
static bool may_have_room(const baker *baker, bool first_try) {
    const canvas_memory *memory = &baker->store.memory;
    return baker->logs.waiting.count > 0 && !has_entries(baker) &&
           (memory->bytes < baker->bytes_at_shortage || (first_try && !memory->at_limit));
}

static sb_result bake(baker *baker, double deadline, sb_error *error) {
    follow_switches(baker);
    if (baker->current != HISTORY_NONE)
        TRY(painter_resume(baker->painter, error));
    TRY(bake_until(baker, deadline, error));
    for (bool first_try = true; may_have_room(baker, first_try); first_try = false) {
        baker->bytes_at_shortage = baker->store.memory.bytes;
        page_logs_retry(&baker->logs);
        TRY(bake_until(baker, deadline, error));
    }
    return SB_OK;
}

static void trim_history(baker *baker) {
    if (baker->logs.queue.count > 0)
        return;
    history_cut cut = history_find_cut(baker->history, baker->current != HISTORY_NONE ? baker->current : baker->cursor);
    if ((cut.entries == 0 && cut.changes == 0) || !page_logs_trim(&baker->logs, cut))
        return;
    if (baker->poses.changes < cut.changes)
        poses_seek(&baker->poses, &baker->history->states, cut.changes);
    baker->poses.changes -= cut.changes;
    baker->cursor -= cut.entries;
    baker->current -= baker->current == HISTORY_NONE ? 0 : cut.entries;
    painting_trim(baker->painting, cut);
}

// Removed objects go first, so that their room can be used, and again once the history has let go of them. A batch
// that failed may still use them.
sb_result baker_run(baker *baker, double seconds, sb_error *error) {
    double deadline = platform_seconds() + seconds;
    spawn_follower follower = {follow_removal, follow_freed_shape, baker};
    if (baker->must_reset)
        empty_canvases(baker);
    if (painter_flush_failed(baker->painter))
        TRY(painter_flush(baker->painter, error));
    spawn_collect(baker->painting, &follower);
    follow_layers(baker);
    if (!poses_grow(&baker->poses, baker->painting->scene.objects.count) ||
        !bit_queue_reserve(&baker->logs.queue, baker->history->entries.count))
        return error_memory(error);
    sb_result result = bake(baker, deadline, error);
    result = error_first(result, finish_batch(baker, !isinf(seconds), result == SB_OK ? error : NULL));
    if (result != SB_OK) {
        interrupt(baker);
        baker->copies.must_balance = true;
        return result;
    }
    TRY(texture_copies_update(&baker->copies, error));
    if (baker->logs.waiting.count > 0)
        return error_set(error, SB_ERROR_MEMORY, "%s",
                         baker->shortage.code ? baker->shortage.message : "some paint waits for room");
    trim_history(baker);
    spawn_collect(baker->painting, &follower);
    return SB_OK;
}
