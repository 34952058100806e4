#include "bake/baker.h"

#include "base/memory.h"
#include "base/platform.h"
#include "painting/peer.h"

// Seconds for one cell of one ray, until they have been measured: on a software renderer, and on a slow GPU.
#define FIRST_SOFTWARE_CELL 2e-5
#define FIRST_GPU_CELL 6e-7

// An update with a deadline writes back this many tiles at a time, as compressing each takes a part of a millisecond.
enum { TIMED_WRITE_BACK = 8 };
// Even with no time, an update takes this many steps, or paints this many cells.
enum { LEAST_STEPS = 4, LEAST_CELLS = 48 };

baker *baker_create(painting *painting, const gpu *gl, uint64_t budget, uint64_t archive_budget) {
    baker *made = memory_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->painting = painting;
    made->history = &painting->history;
    made->current = HISTORY_NONE;
    made->software = gpu_is_software(gl);
    made->cell_seconds = made->software ? FIRST_SOFTWARE_CELL : FIRST_GPU_CELL;
    made->gpu_cell_seconds = made->software ? 0 : FIRST_GPU_CELL;
    if (canvas_store_start(&made->store, gl, budget, archive_budget))
        made->painter = painter_create(&made->store, &painting->scene);
    made->copies = (texture_copies){.store = &made->store};
    made->logs = (page_logs){
        .history = made->history, .painter = made->painter, .tiles = &made->store.memory.tiles, .budget = budget / 4};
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
    baker->store.memory.tiles.pool.gl->DeleteQueries(2, baker->timestamps);
    memory_free(baker->streaming.loads.items);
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

static layer_stack stack_of(const layer *layers) {
    layer_stack stack;
    layers_stack(layers, stack.layers);
    for (int i = 0; i < SB_MAX_LAYERS; i++)
        stack.opacities[i] = layers[i].settings[LAYER_VISIBLE] * layers[i].settings[LAYER_OPACITY];
    return stack;
}

static void follow_layers(baker *baker) {
    layer_stack stack = stack_of(baker->painting->layers);
    canvas_store_set_stack(&baker->store, &stack);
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
    const peer *peer = baker->painting->peer;
    return (peer && peer->unsettled) + baker->history->entries.count - baker->cursor + baker->logs.queue.count +
           baker->history->switched.count + (baker->current != HISTORY_NONE) + baker->must_reset +
           painter_flush_failed(baker->painter);
}

bool baker_is_idle(const baker *baker) {
    layer_stack stack = stack_of(baker->painting->layers);
    for (int i = 0; i < SB_MAX_LAYERS; i++)
        if (baker->store.stack.opacities[i] != stack.opacities[i] || baker->store.stack.layers[i] != stack.layers[i])
            return false;
    return baker_waiting(baker) == 0 && canvas_store_is_settled(&baker->store) && !baker->copies.must_balance &&
           !baker->painting->must_collect && tiles_are_tidy(&baker->store.memory.tiles);
}

static void queue_redone(baker *baker, uint32_t index) {
    const history *history = baker->history;
    const stroke *stroke = &history->strokes.items[index];
    for (uint32_t entry = stroke->first; entry < stroke->end && entry < baker->cursor; entry++)
        if (history->entries.items[entry].stroke == index)
            bit_queue_add(&baker->logs.queue, entry);
}

// The entries that now come before one that has been baked are baked in the past. The queue has room for them.
static void follow_order(baker *baker, const reordering *order) {
    bit_queue *queue = &baker->logs.queue;
    uint32_t seen = baker->cursor;
    interrupt(baker);
    for (uint32_t i = order->first; i < seen; i++)
        baker->cursor = reordering_place(order, i) + 1 > baker->cursor ? reordering_place(order, i) + 1 : baker->cursor;
    // No entry that the baker has seen moves forward, so the last go first.
    for (uint32_t i = seen; i-- > order->first;) {
        bool waits = bit_queue_has(queue, i) || bit_queue_has(&order->changed, i);
        bit_queue_remove(queue, i);
        if (waits)
            bit_queue_add(queue, reordering_place(order, i));
    }
    for (uint32_t i = seen > order->first ? seen : order->first; i < baker->history->entries.count; i++)
        if (reordering_place(order, i) < baker->cursor)
            bit_queue_add(queue, reordering_place(order, i));
    page_logs_reorder(&baker->logs, order);
}

// Puts the history in the server's order, and sends back the pages that this changes. False when out of memory.
static bool follow_peer(baker *baker) {
    peer *peer = baker->painting->peer;
    if (!peer || !peer->unsettled)
        return true;
    if ((painter_flush_failed(baker->painter) && !baker->must_reset) || !peer_find_order(peer) ||
        !bit_queue_reserve(&baker->logs.queue, baker->history->entries.count) || !peer_settle(peer))
        return false;
    if (!baker->must_reset)
        follow_order(baker, &peer->order);
    while (peer->order.changed.count > 0)
        bit_queue_take(&peer->order.changed);
    return true;
}

// No page can be sent back from under a batch that failed, and flushing that needs GL.
void baker_leave_peer(baker *baker) {
    if (baker->painting->peer->unsettled && painter_flush_failed(baker->painter) && !baker->must_reset)
        page_logs_drop_batch(&baker->logs);
    follow_peer(baker);
}

// The erasures after this entry have not been logged on the pages that it is the first to reach.
static void queue_erasures(baker *baker, uint32_t entry) {
    const history *history = baker->history;
    for (size_t i = history->erasures.count; i-- > 0 && history->erasures.items[i] > entry;)
        if (history->erasures.items[i] < baker->cursor)
            bit_queue_add(&baker->logs.queue, history->erasures.items[i]);
}

static void follow_switches(baker *baker) {
    history *history = baker->history;
    if (history->switched.count == 0)
        return;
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
    queue_erasures(baker, earliest_redone);
    history->switched.count = 0;
}

// Makes the entry the current one, if it has pages to paint.
static sb_result begin_entry(baker *baker, uint32_t index, bool in_order, sb_error *error) {
    const history *history = baker->history;
    const entry *entry = &history->entries.items[index];
    if (entry->generation == HISTORY_NONE || entry->ray.kind == RAY_LAYER ||
        (ray_erases(&entry->ray) && entry->ray.flags & RAY_ALPHA_LOCKED))
        return SB_OK;
    bool has_cone = ray_has_cone(&entry->ray);
    const object *subject =
        !has_cone && entry->object != SCENE_NONE ? history->states.scene->objects.items[entry->object] : NULL;
    if (history_is_undone(history, index) ||
        (subject && (subject->removed || subject->generation != entry->generation)))
        return SB_OK;
    baker->current = index;
    if (!ray_is_drawn(&entry->ray)) {
        TRY(page_ops_run(baker, error));
        baker->current = HISTORY_NONE;
        return SB_OK;
    }
    TRY(painter_begin(baker->painter, history, index, in_order, &baker->poses, error));
    const page *coming[PAINTER_MOST_COMING];
    page_logs_prefetch(&baker->logs, coming, painter_coming_pages(baker->painter, coming));
    baker->current = painter_is_finished(baker->painter) ? HISTORY_NONE : index;
    return SB_OK;
}

// A background that is new to an entry in the past has missed the erasures that came after it.
page *baker_need_page(baker *baker, canvas *canvas, uint32_t number) {
    bool had_background = canvas->background;
    page *page = page_logs_need_page(&baker->logs, canvas, number);
    if (canvas->background && !had_background)
        queue_erasures(baker, baker->current);
    return page;
}

static sb_result paint_page(baker *baker, canvas *canvas, uint32_t number, sb_error *error) {
    bool now;
    page *page = baker_need_page(baker, canvas, number);
    if (!page)
        return error_memory(error);
    TRY(page_logs_admit(&baker->logs, page, baker->current, &now, error));
    if (now)
        TRY(painter_prepare_page(baker->painter, page, &now, error));
    if (!now)
        return SB_OK;
    TRY(page_logs_prepare(&baker->logs, page, error));
    TRY(painter_paint_page(baker->painter, page, error));
    page_logs_done(&baker->logs, page);
    return SB_OK;
}

// A fill reaches the page in focus through the background, if that page is not there yet.
static sb_result paint_next_page(baker *baker, sb_error *error) {
    canvas *canvas;
    uint32_t number;
    TRY(painter_next_page(baker->painter, &canvas, &number, error));
    if (canvas && baker->focus && baker->focus_page != BAKER_ALL_PAGES && number == canvas_background_number(canvas) &&
        !canvas_find_page(canvas, baker->focus_page))
        number = baker->focus_page;
    if (canvas && baker_is_in_focus(baker, canvas, number))
        TRY(paint_page(baker, canvas, number, error));
    baker->current = painter_is_finished(baker->painter) ? HISTORY_NONE : baker->current;
    return SB_OK;
}

// It takes the earliest entry that waits.
static sb_result step(baker *baker, sb_error *error) {
    if (baker->current != HISTORY_NONE)
        return paint_next_page(baker, error);
    bool in_order = baker->logs.queue.count == 0;
    return begin_entry(baker, in_order ? baker->cursor++ : (uint32_t)bit_queue_take(&baker->logs.queue), in_order,
                       error);
}

static bool has_begun_entries(const baker *baker) {
    return baker->current != HISTORY_NONE || baker->logs.queue.count > 0;
}

static double learn(double earlier, double measured) {
    return fmin(fmax(measured, 0.8 * earlier), 2 * FIRST_SOFTWARE_CELL);
}

static void read_timestamps(baker *baker, const gpu *gl) {
    GLuint64 ready = 0, times[2];
    if (baker->timed_cells > 0)
        gl->GetQueryObjectui64v(baker->timestamps[1], GL_QUERY_RESULT_AVAILABLE, &ready);
    for (int i = 0; i < 2 && ready; i++)
        gl->GetQueryObjectui64v(baker->timestamps[i], GL_QUERY_RESULT, &times[i]);
    if (!ready)
        return;
    baker->gpu_cell_seconds =
        learn(baker->gpu_cell_seconds, 1e-9 * (double)(times[1] - times[0]) / (double)baker->timed_cells);
    baker->timed_cells = 0;
}

// Sends the batch and makes it ready to draw, and learns from that what a cell costs. A software renderer draws on
// threads that share the processor, so their time counts.
static sb_result finish_batch(baker *baker, bool timed, sb_error *error) {
    const gpu *gl = baker->store.memory.tiles.pool.gl;
    uint64_t cells = painter_waiting_cells(baker->painter);
    read_timestamps(baker, gl);
    bool stamped = timed && !baker->software && cells >= LEAST_CELLS && baker->timed_cells == 0;
    if (stamped && !baker->timestamps[0])
        gl->CreateQueries(GL_TIMESTAMP, 2, baker->timestamps);
    if (stamped)
        gl->QueryCounter(baker->timestamps[0], GL_TIMESTAMP);
    double start = platform_seconds();
    TRY(painter_flush(baker->painter, error));
    sb_result result = canvas_store_settle(&baker->store, error);
    if (stamped) {
        gl->QueryCounter(baker->timestamps[1], GL_TIMESTAMP);
        baker->timed_cells = cells;
    }
    if (timed && baker->software && cells > 0)
        gl->Finish();
    if (cells >= 16)
        baker->cell_seconds = learn(baker->cell_seconds, (platform_seconds() - start) / (double)cells);
    return result;
}

// With a deadline, a batch ends when it would take most of the time that is left. A GPU works on after that, so the
// time that it needs comes off the deadline.
static sb_result bake_until(baker *baker, double deadline, sb_error *error) {
    for (int steps = 1; has_begun_entries(baker) || baker->cursor < baker->history->entries.count; steps++) {
        TRY(step(baker, error));
        if (isinf(deadline) || (steps < LEAST_STEPS && painter_waiting_cells(baker->painter) < LEAST_CELLS))
            continue;
        double cells = (double)painter_waiting_cells(baker->painter), on_gpu = cells * baker->gpu_cell_seconds;
        double due = fmax(cells * baker->cell_seconds, on_gpu);
        if (platform_seconds() + 1.25 * due < deadline)
            continue;
        TRY(finish_batch(baker, true, error));
        deadline -= on_gpu;
        if (platform_seconds() + 0.5 * due >= deadline)
            break;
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

static void collect(baker *baker) {
    spawn_collect(baker->painting, &(spawn_follower){follow_removal, follow_freed_shape, baker});
}

// Follows all but the new entries. A batch that failed goes first, as it may use removed objects.
static sb_result catch_up(baker *baker, sb_error *error) {
    if (baker->must_reset) {
        empty_canvases(baker);
        pool_clear_if_empty(&baker->store.memory.tiles.pool);
    }
    TRY(painter_flush(baker->painter, error));
    collect(baker);
    follow_layers(baker);
    if (!follow_peer(baker) || !poses_grow(&baker->poses, baker->painting->scene.objects.count) ||
        !bit_queue_reserve(&baker->logs.queue, baker->history->entries.count))
        return error_memory(error);
    follow_switches(baker);
    return baker->current != HISTORY_NONE ? painter_resume(baker->painter, error) : SB_OK;
}

static sb_result finish_run(baker *baker, bool timed, sb_result result, sb_error *error) {
    painter_pause(baker->painter);
    result = error_first(result, finish_batch(baker, timed, result == SB_OK ? error : NULL));
    if (result == SB_OK)
        result = tiles_tidy(&baker->store.memory.tiles, timed ? TIMED_WRITE_BACK : TILES_MOST_COPYING / 4, error);
    page_tables_upload(&baker->store.memory);
    if (result != SB_OK) {
        interrupt(baker);
        baker->copies.must_balance = true;
        return result;
    }
    TRY(texture_copies_update(&baker->copies, error));
    trim_history(baker);
    collect(baker);
    return SB_OK;
}

sb_result baker_run(baker *baker, double seconds, sb_error *error) {
    double deadline = platform_seconds() + seconds;
    TRY(catch_up(baker, error));
    return finish_run(baker, !isinf(seconds), bake_until(baker, deadline, error), error);
}

// It errs only towards true.
static bool may_reach_focus(baker *baker, const entry *entry, texel_bounds page) {
    const object *object = baker->focus;
    if (object->lod.leader)
        return true;
    if (!ray_has_cone(&entry->ray))
        return entry->object == object->info.index || entry->object == SCENE_NONE;
    poses_seek(&baker->poses, &baker->history->states, entry->changes);
    const object_pose *posed = &baker->poses.objects.items[object->info.index];
    box bounds = baker->poses.bvh.boxes.items[object->info.index];
    if (box_is_empty(bounds))
        return false;
    if (baker->focus_page != BAKER_ALL_PAGES && !posed->bend) {
        vec3s center = pose_point(&posed->pose, page.center);
        bounds = (box){glms_vec3_subs(center, 2 * page.radius), glms_vec3_adds(center, 2 * page.radius)};
    }
    cone cone = ray_cone(&entry->ray);
    pyramid pyramid = pyramid_around(&cone);
    return pyramid_touches(&pyramid, &bounds);
}

// The entries stay where they are. When their turn comes, they pass over the pages that have them.
static sb_result bake_focus(baker *baker, sb_error *error) {
    const object *object = baker->focus;
    texel_bounds bounds = {0};
    for (uint32_t layer = 0; layer < SB_MAX_LAYERS && baker->focus_page != BAKER_ALL_PAGES; layer++) {
        canvas *canvas = canvas_store_find(&baker->store, object->info.index, layer);
        if (canvas && canvas->background && !page_logs_need_page(&baker->logs, canvas, baker->focus_page))
            return error_memory(error);
    }
    if (baker->focus_page != BAKER_ALL_PAGES)
        bounds = texel_map_bounds(&object->shape->texel_map, baker->focus_page);
    for (uint32_t index = baker->cursor; index < baker->history->entries.count; index++) {
        if (may_reach_focus(baker, &baker->history->entries.items[index], bounds))
            TRY(begin_entry(baker, index, false, error));
        while (baker->current != HISTORY_NONE)
            TRY(paint_next_page(baker, error));
    }
    return SB_OK;
}

static sb_result bake_begun_entries(baker *baker, sb_error *error) {
    while (has_begun_entries(baker))
        TRY(step(baker, error));
    return SB_OK;
}

// As much time again goes to the other entries, so that a host that only asks questions does not build up a backlog.
sb_result baker_run_for(baker *baker, const object *object, uint32_t page, sb_error *error) {
    double start = platform_seconds();
    TRY(catch_up(baker, error));
    sb_result result = bake_begun_entries(baker, error);
    if (result == SB_OK) {
        baker->focus = object, baker->focus_page = page;
        result = bake_focus(baker, error);
        baker->focus = NULL;
        baker->current = HISTORY_NONE;
    }
    if (result == SB_OK)
        result = bake_until(baker, 2 * platform_seconds() - start, error);
    // An earlier clear may just have rewound a page in focus.
    if (result == SB_OK)
        result = bake_begun_entries(baker, error);
    return finish_run(baker, false, result, error);
}
