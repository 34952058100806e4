#include "painting/state_log.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

void state_log_drop_changes(state_log *log) {
    while (log->changes.count > 0) {
        state_change *change = &log->changes.items[--log->changes.count];
        bend_release(change->before.bend);
        bend_release(change->after.bend);
        log->objects.items[change->object].uses = 0;
    }
}

static void set_pending(state_log *log, uint32_t object, box bounds) {
    logged_object *logged = &log->objects.items[object];
    bool pending = !box_is_empty(bounds);
    if (!pending && !logged->pending)
        return;
    log->pending_count = log->pending_count - logged->pending + pending;
    logged->pending = pending;
    dynamic_bvh_set(&log->pending, object, bounds);
}

void state_log_forget(state_log *log, uint32_t object) {
    bend_release(log->objects.items[object].state.bend);
    log->objects.items[object].state = (object_state){0};
    set_pending(log, object, box_empty());
}

void state_log_reset(state_log *log) {
    state_log_drop_changes(log);
    for (uint32_t i = 0; i < log->objects.count; i++) {
        state_log_forget(log, i);
        if (i < log->scene->objects.count)
            state_log_note(log, i);
    }
}

void state_log_free(state_log *log) {
    state_log_drop_changes(log);
    for (size_t i = 0; i < log->objects.count; i++)
        bend_release(log->objects.items[i].state.bend);
    memory_free(log->changes.items);
    memory_free(log->objects.items);
    memory_free(log->reached.items);
    dynamic_bvh_free(&log->pending);
}

bool state_log_reserve(state_log *log, size_t objects) {
    log->reached.count = 0;
    if (!dynamic_bvh_grow(&log->pending, objects) || !array_reserve(&log->reached, objects))
        return false;
    while (log->objects.count < objects)
        if (!array_push(&log->objects, (logged_object){0}))
            return false;
    return true;
}

// The box also holds the logged bend in the present pose. That is how another world has the object, if it has heard
// the moves but not yet the bend.
void state_log_note(state_log *log, uint32_t index) {
    const object *object = log->scene->objects.items[index];
    const object_state *logged = &log->objects.items[index].state;
    box before = logged->bend ? logged->bend->bounds : object->shape->bounds, bounds = box_empty();
    if (logged->flags) {
        pose pose = pose_in(logged->pose);
        bounds = box_placed(before, &pose);
    }
    if (!object->removed)
        bounds = box_join(bounds, box_placed(box_join(before, scene_object_bounds(object)), &object->pose));
    set_pending(log, index, bounds);
}

typedef struct reach_search {
    pyramid pyramid; // first, so that this is a query for pyramid_touches
    state_log *log;
} reach_search;

static void add_reached(void *user, uint32_t object) {
    state_log *log = ((reach_search *)user)->log;
    log->reached.items[log->reached.count++] = object;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

void state_log_find_reached(state_log *log, const cone *cone) {
    log->reached.count = 0;
    if (log->pending_count == 0)
        return;
    dynamic_bvh_rebuild(&log->pending);
    reach_search search = {pyramid_around(cone), log};
    dynamic_bvh_search(&log->pending, pyramid_touches, add_reached, &search);
    if (log->reached.count > 1)
        qsort(log->reached.items, log->reached.count, sizeof *log->reached.items, compare_numbers);
}

bool state_log_add(state_log *log, uint32_t object, object_state state) {
    logged_object *logged = &log->objects.items[object];
    if (!array_push(&log->changes, (state_change){object, logged->state, state}))
        return false;
    bend_retain(bend_retain(state.bend)); // for the change, and for the latest state
    logged->state = state;
    logged->uses++;
    return true;
}

bool state_log_commit(state_log *log, uint32_t index) {
    if (!log->objects.items[index].pending)
        return true;
    const object *object = log->scene->objects.items[index];
    object_state now = {0};
    if (!object->removed)
        now = (object_state){object->info.pose, scene_object_flags(object), object->bend};
    if (!state_log_add(log, index, now))
        return false;
    set_pending(log, index, box_empty());
    return true;
}

void state_log_seek(const state_log *log, poses *poses, uint32_t *at, uint32_t to) {
    for (; *at < to; ++*at)
        poses_set(poses, log->scene, log->changes.items[*at].object, &log->changes.items[*at].after);
    for (; *at > to; --*at)
        poses_set(poses, log->scene, log->changes.items[*at - 1].object, &log->changes.items[*at - 1].before);
    dynamic_bvh_rebuild(&poses->bvh);
}

static uint64_t hash_state(const state_log *log, uint32_t index, const object_state *state) {
    if (!state->flags)
        return 0;
    const object *object = log->scene->objects.items[index];
    uint64_t hash =
        hash_mix(hash_bytes(state->flags, object->info.name, strlen(object->info.name)), object->shape->bake_hash);
    hash = hash_bytes(hash, &state->pose, sizeof state->pose);
    return state->bend ? hash_bytes(hash, state->bend->values, state->bend->count * sizeof(float)) : hash;
}

uint64_t state_log_hash(const state_log *log, uint32_t index) {
    const state_change *change = &log->changes.items[index];
    return hash_state(log, change->object, &change->after) - hash_state(log, change->object, &change->before);
}
