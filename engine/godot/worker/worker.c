#include "godot/worker/worker.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "godot/binding/gd.h"

worker_object *worker_find(const worker *worker, sb_object handle) {
    const sb_object_info *info = sb_object_get_info(worker->world, handle);
    return info ? worker->objects.items[info->index] : NULL;
}

static void *copy_of(const void *items, size_t count, size_t size) {
    return memcpy(gd_alloc(count, size), items, count * size);
}

void worker_copy_layout(const worker *worker, const worker_object *object) {
    const sb_geometry *from = sb_object_get_info(worker->world, object->handle)->geometry;
    if (!object->mesh->layout.uvs)
        object->mesh->layout = (layout){from->vertex_count, from->triangle_count,
                                        copy_of(from->paint_uvs, from->vertex_count, sizeof(float[2])),
                                        copy_of(from->sources, from->vertex_count, sizeof(uint32_t)),
                                        copy_of(from->indices, from->triangle_count, sizeof(uint32_t[3]))};
}

static void add_sheet(worker *worker, worker_object *object) {
    const sb_object_info *info = sb_object_get_info(worker->world, object->handle);
    object->sheet = display_add_sheet(&worker->display, object->handle, info->width, info->height);
    if (!object->sheet) {
        gd_error("%s: its paint cannot be shown, as the painted meshes are too large for the video memory. Raise "
                 "video_memory, or lower density.",
                 object->name);
        object->lacks_table = true;
        return;
    }
    worker_copy_layout(worker, object);
    pthread_mutex_lock(&worker->lock);
    gd_need(array_push(&worker->canvases,
                       (canvas_news){object->node, object->placing, info->width, info->height, object->sheet->table}));
    pthread_mutex_unlock(&worker->lock);
}

static void take_page(void *user, const sb_page_change *change) {
    worker *worker = user;
    worker_object *object = worker_find(worker, change->object);
    if (!object->sheet && !object->lacks_table && change->paint)
        add_sheet(worker, object);
    if (object->sheet)
        display_write(&worker->display, object->sheet, change);
}

static void warn(void *user, const char *message) {
    gd_warn("Spraybake: %s", message);
}

static sb_result open_world(worker *worker, bool bakes, sb_error *error) {
    sb_world_def def = sb_make_world_def(bakes ? sb_context_loader : NULL);
    def.density = worker->def.density;
    def.paint_budget = worker->def.video_bytes / 2;
    def.undo_depth = worker->def.undo_depth;
    def.keep_history = worker->def.undo_depth > 0;
    def.uv_policy = SB_UV_GENERATE; // an artist's UVs may leave no gutter, and spread texels unevenly
    def.warn = warn;
    if (bakes)
        TRY(sb_context_create(false, &worker->context, error));
    TRY(sb_world_create(&def, &worker->world, error));
    sb_end_level(worker->world);
    if (bakes && worker->def.draws)
        TRY(sb_readback_create(worker->world, take_page, worker, &worker->readback, error));
    return bakes ? sb_warm_up(worker->world, error) : SB_OK;
}

static void close_world(worker *worker) {
    for (size_t i = 0; i < worker->cans.count; i++)
        sb_can_destroy(worker->cans.items[i].can);
    sb_score_destroy(worker->cover_score);
    sb_score_destroy(worker->color_score);
    sb_sampler_destroy(worker->sampler);
    sb_readback_destroy(worker->readback);
    sb_world_destroy(worker->world);
    sb_context_destroy(worker->context);
    worker->readback = NULL;
    worker->world = NULL;
    worker->context = NULL;
}

static sb_result count_paint(worker *worker, sb_error *error) {
    TRY(sb_score_update(worker->cover_score, true, error));
    if (worker->color_score)
        TRY(sb_score_update(worker->color_score, true, error));
    for (size_t i = 0; i < worker->objects.count; i++) {
        worker_object *object = worker->objects.items[i];
        if (!object)
            continue;
        sb_tally any = sb_score_get(worker->cover_score, object->handle),
                 each = worker->color_score ? sb_score_get(worker->color_score, object->handle) : (sb_tally){0};
        pthread_mutex_lock(&worker->lock);
        object->tally = (tally){.total = any.total, .covered = any.areas[0]};
        memcpy(object->tally.colors, each.areas, sizeof each.areas);
        pthread_mutex_unlock(&worker->lock);
    }
    return SB_OK;
}

// Waiting for the GPU holds up only this thread, and brings the paint to the screen sooner.
static sb_result bake(worker *worker, sb_error *error) {
    TRY(sb_update(worker->world, error));
    if (worker->readback)
        TRY(sb_readback_update(worker->readback, true, error));
    if (worker->sampler)
        TRY(sb_sampler_update(worker->sampler, true, error));
    return worker->cover_score ? count_paint(worker, error) : SB_OK;
}

static void work(worker *worker, task_list *tasks) {
    sb_error error;
    for (size_t i = 0; i < tasks->count; i++) {
        task *task = &tasks->items[i];
        if (task->run(worker, task, &error) != SB_OK)
            gd_error("%s: %s", task->object ? task->object->name : "Spraybake", error.message);
        memory_free(task->data);
        memory_free(task->objects);
    }
    if (tasks->count > 0 && !worker->broken && bake(worker, &error) != SB_OK)
        gd_error("Spraybake could not bake: %s", error.message);
    tasks->count = 0;
    while (worker->retired.count > 0)
        display_remove_sheet(&worker->display, worker->retired.items[--worker->retired.count]);
}

static void *run(void *user) {
    worker *worker = user;
    sb_error error;
    bool broken = open_world(worker, true, &error) != SB_OK;
    if (broken) {
        gd_error("Spraybake cannot paint: %s", error.message);
        close_world(worker);
        gd_need(open_world(worker, false, NULL) == SB_OK);
    }
    task_list tasks = {0};
    pthread_mutex_lock(&worker->lock);
    worker->broken = broken;
    for (bool settling = false; !worker->stopping || worker->queue.count > 0;) {
        worker->busy = worker->queue.count > 0 || worker->eye_moved || settling;
        if (!worker->busy) {
            pthread_cond_broadcast(&worker->finished);
            pthread_cond_wait(&worker->wake, &worker->lock);
            continue;
        }
        task_list taken = worker->queue;
        worker->queue = tasks;
        tasks = taken;
        vec3s eye = worker->eye;
        worker->eye_moved = false;
        pthread_mutex_unlock(&worker->lock);
        work(worker, &tasks);
        settling = worker->def.draws && display_settle(&worker->display, worker->world, eye);
        pthread_mutex_lock(&worker->lock);
        worker->core_bytes = sb_world_get_info(worker->world)->video_bytes;
    }
    pthread_mutex_unlock(&worker->lock);
    memory_free(tasks.items);
    close_world(worker);
    return NULL;
}

static void free_worker(worker *worker) {
    if (worker->def.draws)
        display_free(&worker->display);
    pthread_cond_destroy(&worker->finished);
    pthread_cond_destroy(&worker->wake);
    pthread_mutex_destroy(&worker->lock);
    memory_free(worker->queue.items);
    memory_free(worker->canvases.items);
    memory_free(worker->findings.items);
    memory_free(worker->objects.items);
    memory_free(worker->cans.items);
    memory_free(worker->retired.items);
    memory_free(worker);
}

worker *worker_start(worker_def def) {
    worker *made = gd_alloc(1, sizeof *made);
    made->def = def;
    made->busy = true;
    if (def.draws)
        display_init(&made->display, def.video_bytes / 2);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->wake, NULL);
    pthread_cond_init(&made->finished, NULL);
    if (platform_start_thread(&made->thread, run, made))
        return made;
    free_worker(made);
    return NULL;
}

void worker_stop(worker *worker) {
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    free_worker(worker);
}

void worker_send(worker *worker, task_list *tasks) {
    if (tasks->count == 0)
        return;
    pthread_mutex_lock(&worker->lock);
    gd_need(array_reserve(&worker->queue, tasks->count));
    memcpy(worker->queue.items + worker->queue.count, tasks->items, tasks->count * sizeof(task));
    worker->queue.count += tasks->count;
    tasks->count = 0;
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->wake);
}

void worker_look_from(worker *worker, vec3s eye) {
    pthread_mutex_lock(&worker->lock);
    if (glms_vec3_distance(eye, worker->eye) > DISPLAY_EYE_STEP) {
        worker->eye = eye;
        worker->eye_moved = true;
        pthread_cond_signal(&worker->wake);
    }
    pthread_mutex_unlock(&worker->lock);
}

void worker_wait(worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (worker->busy || worker->queue.count > 0 || worker->eye_moved)
        pthread_cond_wait(&worker->finished, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

void worker_do(worker *worker, task task) {
    worker_send(worker, &(task_list){&task, 1, 1});
    worker_wait(worker);
}
