#include "godot/worker/tasks.h"

#include "base/error.h"
#include "base/memory.h"
#include "godot/binding/gd.h"

// Copied and loaded paint has an author whose strokes no script can undo.
#define OWN_AUTHOR UINT32_MAX
#define COPY_REACH 0.05f // metres
#define LEAST_GAP 0.05f  // metres; paint cannot reach into a narrower one

static sb_event event_now(const worker *worker, sb_op op) {
    sb_event event = sb_make_event(op);
    event.time = sb_world_get_info(worker->world)->time;
    return event;
}

static void free_arrays(sb_mesh_def *def) {
    const void *arrays[] = {def->positions, def->normals,         def->indices,      def->joints,
                            def->weights,   def->morph_positions, def->morph_normals};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        memory_free((void *)arrays[i]);
    *def = (sb_mesh_def){.joint_count = def->joint_count, .morph_count = def->morph_count};
}

static sb_result add_object(worker *worker, worker_mesh *mesh, sb_pose pose, sb_object *added, sb_error *error) {
    if (!mesh->handle.id) {
        TRY(sb_mesh_add(worker->world, &mesh->def, &mesh->handle, error));
        free_arrays(&mesh->def);
    }
    sb_object_def def = sb_make_object_def(mesh->handle);
    def.name = "mesh";
    def.pose = pose;
    def.scale = mesh->scale;
    def.density = mesh->density;
    return sb_object_add(worker->world, &def, added, error);
}

static sb_result remove_object(worker *worker, worker_object *object, sb_error *error) {
    sb_object handle = object->handle;
    if (object->sheet)
        gd_need(array_push(&worker->retired, object->sheet));
    object->sheet = NULL;
    object->lacks_table = false;
    object->handle = (sb_object){0};
    if (!handle.id)
        return SB_OK;
    worker->objects.items[sb_object_get_info(worker->world, handle)->index] = NULL;
    return sb_object_remove(worker->world, handle, error);
}

static sb_result start_own_stroke(worker *worker, sb_error *error) {
    sb_event stroke = event_now(worker, SB_OP_STROKE);
    stroke.author = OWN_AUTHOR;
    return sb_apply(worker->world, &stroke, error);
}

// The two stand in the same place, so each point takes the paint of the same point of the node.
static sb_result copy_paint(worker *worker, sb_object from, sb_object to, sb_error *error) {
    TRY(start_own_stroke(worker, error));
    return sb_paint_copy(worker->world, from, to, COPY_REACH, OWN_AUTHOR, error);
}

sb_result task_place(worker *worker, const task *task, sb_error *error) {
    worker_object *object = task->object;
    const sb_object_info *old = sb_object_get_info(worker->world, object->handle);
    sb_object added = {0};
    sb_result result = add_object(worker, task->mesh, old ? old->pose : task->event.pose, &added, error);
    if (result == SB_OK && object->handle.id && !worker->broken)
        result = copy_paint(worker, object->handle, added, error);
    result = error_first(result, remove_object(worker, object, result == SB_OK ? error : NULL));
    object->mesh = task->mesh;
    object->placing = task->asker;
    object->handle = added;
    const sb_object_info *info = sb_object_get_info(worker->world, added);
    while (info && worker->objects.count <= info->index)
        gd_need(array_push(&worker->objects, NULL));
    if (info)
        worker->objects.items[info->index] = object;
    return result;
}

// The object is gone before a failure could be told with its name.
sb_result task_remove(worker *worker, const task *task, sb_error *error) {
    if (remove_object(worker, task->object, error) != SB_OK)
        gd_error("%s: %s", task->object->name, error->message);
    memory_free(task->object->name);
    memory_free(task->object);
    return SB_OK;
}

sb_result task_remove_mesh(worker *worker, const task *task, sb_error *error) {
    worker_mesh *mesh = task->mesh;
    sb_result result = mesh->handle.id ? sb_mesh_remove(worker->world, mesh->handle, error) : SB_OK;
    free_arrays(&mesh->def);
    memory_free(mesh->layout.uvs);
    memory_free(mesh->layout.sources);
    memory_free(mesh->layout.indices);
    memory_free(mesh);
    return result;
}

sb_result task_copy_layout(worker *worker, const task *task, sb_error *error) {
    if (task->object->handle.id)
        worker_copy_layout(worker, task->object);
    return SB_OK;
}

sb_result task_bend(worker *worker, const task *task, sb_error *error) {
    const sb_mesh_def *def = &task->object->mesh->def;
    const float *values = task->data;
    if (!task->object->handle.id)
        return SB_OK;
    return sb_bend(worker->world, task->object->handle, values, def->joint_count,
                   values + (size_t)16 * def->joint_count, def->morph_count, error);
}

static bool ignores(const task *task, sb_object handle) {
    for (size_t i = 0; i < task->object_count; i++)
        if (task->objects[i]->handle.id == handle.id)
            return true;
    return false;
}

// The first surface along the task's ray that it does not ignore.
static sb_hit cast(const worker *worker, const task *task) {
    const float step = 1e-4f;
    vec3s from = v3_in(task->event.from), dir = v3_unit(v3_in(task->event.dir));
    sb_hit hit = {0};
    float gone = 0;
    while (gone < task->event.range) {
        hit = sb_raycast(worker->world, v3_out(v3_step(from, dir, gone)), v3_out(dir), task->event.range - gone,
                         hit.object);
        hit.distance += gone;
        if (!hit.object.id || !ignores(task, hit.object))
            return hit;
        gone = hit.distance + step * (1 + hit.distance);
    }
    return (sb_hit){0};
}

// Runs `paint` while the task's objects neither block paint nor take it.
static sb_result ignoring(worker *worker, const task *task, task_function *paint, sb_error *error) {
    sb_event *restores = gd_alloc(task->object_count, sizeof *restores);
    size_t count = 0;
    sb_result result = SB_OK;
    for (size_t i = 0; i < task->object_count && result == SB_OK; i++) {
        const sb_object_info *info = sb_object_get_info(worker->world, task->objects[i]->handle);
        if (!info)
            continue;
        sb_event set = event_now(worker, SB_OP_SET);
        set.object = task->objects[i]->handle;
        set.blocks = info->blocks ? SB_ON : SB_OFF;
        set.takes_paint = info->takes_paint ? SB_ON : SB_OFF;
        restores[count++] = set;
        set.blocks = set.takes_paint = SB_OFF;
        result = sb_apply(worker->world, &set, error);
    }
    if (result == SB_OK)
        result = paint(worker, task, error);
    for (size_t i = 0; i < count; i++) {
        restores[i].time = sb_world_get_info(worker->world)->time;
        result = error_first(result, sb_apply(worker->world, &restores[i], result == SB_OK ? error : NULL));
    }
    memory_free(restores);
    return result;
}

static sb_result apply(worker *worker, const task *task, sb_error *error) {
    sb_event event = task->event;
    event.time = sb_world_get_info(worker->world)->time;
    if (task->object && !(event.object = task->object->handle).id)
        return SB_OK;
    if (event.op == SB_OP_UNDO || event.op == SB_OP_REDO) {
        sb_author_info author = sb_author_get_info(worker->world, event.author);
        if ((event.op == SB_OP_UNDO ? author.undos : author.redos) == 0)
            return SB_OK;
    }
    if (event.op == SB_OP_UNDO || event.op == SB_OP_REDO || event.op == SB_OP_CLEAR)
        for (size_t i = 0; i < worker->cans.count; i++)
            sb_can_dry(worker->cans.items[i].can);
    if (event.op == SB_OP_DECAL) {
        sb_hit hit = cast(worker, task);
        if (!hit.object.id)
            return SB_OK;
        event.angle = glm_clamp(glm_deg(atan2f(hypotf(event.width, event.height) / 2, hit.distance)), 0.05f, 60);
    }
    bool about_paint = event.op == SB_OP_FILL || event.op == SB_OP_FADE || event.op == SB_OP_CLEAR;
    if (!about_paint || !task->object || sb_object_get_info(worker->world, event.object)->takes_paint)
        return sb_apply(worker->world, &event, error);

    // A hidden mesh takes no rays, but it does take what is meant for it by name.
    sb_event set = event_now(worker, SB_OP_SET);
    set.object = event.object;
    set.takes_paint = SB_ON;
    TRY(sb_apply(worker->world, &set, error));
    sb_result result = sb_apply(worker->world, &event, error);
    set.takes_paint = SB_OFF;
    return error_first(result, sb_apply(worker->world, &set, result == SB_OK ? error : NULL));
}

sb_result task_apply(worker *worker, const task *task, sb_error *error) {
    return ignoring(worker, task, apply, error);
}

static worker_can *find_can(const worker *worker, uint64_t asker) {
    for (size_t i = 0; i < worker->cans.count; i++)
        if (worker->cans.items[i].asker == asker)
            return &worker->cans.items[i];
    return NULL;
}

static sb_result hold_can(worker *worker, const task *task, sb_error *error) {
    if (!find_can(worker, task->asker)) {
        worker_can made = {task->asker, NULL};
        TRY(sb_can_create(worker->world, &made.can, error));
        gd_need(array_push(&worker->cans, made));
    }
    return sb_can_update(find_can(worker, task->asker)->can, task->data, error);
}

sb_result task_hold_can(worker *worker, const task *task, sb_error *error) {
    return ignoring(worker, task, hold_can, error);
}

sb_result task_drop_can(worker *worker, const task *task, sb_error *error) {
    worker_can *can = find_can(worker, task->asker);
    if (can) {
        sb_can_destroy(can->can);
        *can = worker->cans.items[--worker->cans.count];
    }
    return SB_OK;
}

static sb_result sample(worker *worker, const sb_hit *hit, sb_paint *paint, sb_error *error) {
    if (!worker->sampler) {
        TRY(sb_sampler_create(worker->world, &worker->sampler, error));
        TRY(sb_sampler_update(worker->sampler, true, error));
    }
    *paint = sb_sampler_get(worker->sampler, hit->object, hit->u, hit->v);
    return SB_OK;
}

sb_result task_probe(worker *worker, const task *task, sb_error *error) {
    sb_hit hit = cast(worker, task);
    finding found = {.asker = task->asker, .point = hit.point, .normal = hit.normal};
    if (hit.object.id)
        found.node = worker_find(worker, hit.object)->node;
    if (hit.object.id && !worker->broken)
        TRY(task->answer ? sb_paint_at(worker->world, hit.object, hit.u, hit.v, &found.paint, error)
                         : sample(worker, &hit, &found.paint, error));
    pthread_mutex_lock(&worker->lock);
    if (task->answer)
        *(finding *)task->answer = found;
    else
        gd_need(array_push(&worker->findings, found));
    pthread_mutex_unlock(&worker->lock);
    return SB_OK;
}

// What can be reached is judged once, and a character's still pose hides less of it than a pose in mid-stride.
static sb_result unbend_all(worker *worker, sb_error *error) {
    for (size_t i = 0; i < worker->objects.count; i++) {
        sb_event unbend = event_now(worker, SB_OP_BEND);
        unbend.object = worker->objects.items[i] ? worker->objects.items[i]->handle : (sb_object){0};
        if (unbend.object.id && sb_object_get_info(worker->world, unbend.object)->bends)
            TRY(sb_apply(worker->world, &unbend, error));
    }
    return SB_OK;
}

sb_result task_score(worker *worker, const task *task, sb_error *error) {
    const score_def *def = task->data;
    sb_score_destroy(worker->cover_score);
    sb_score_destroy(worker->color_score);
    worker->cover_score = worker->color_score = NULL;
    if (worker->broken)
        return SB_OK;
    TRY(unbend_all(worker, error));
    const sb_color any_color = 0;
    sb_score_def any = sb_make_score_def(&any_color, 1, 1),
                 each = sb_make_score_def(def->colors, def->color_count, def->tolerance);
    any.threshold = each.threshold = def->threshold;
    any.least_gap = each.least_gap = def->reachable_only ? LEAST_GAP : 0;
    TRY(sb_score_create_with(worker->world, &any, &worker->cover_score, error));
    return def->color_count > 0 ? sb_score_create_with(worker->world, &each, &worker->color_score, error) : SB_OK;
}

sb_result task_save(worker *worker, const task *task, sb_error *error) {
    paint_bytes *saved = task->answer;
    sb_paint_save(worker->world, task->object->handle, &saved->bytes, &saved->size, &saved->error);
    return SB_OK;
}

sb_result task_restore(worker *worker, const task *task, sb_error *error) {
    paint_bytes *saved = task->answer;
    if (start_own_stroke(worker, &saved->error) == SB_OK)
        sb_paint_restore(worker->world, task->object->handle, saved->bytes, saved->size, OWN_AUTHOR, &saved->error);
    return SB_OK;
}
