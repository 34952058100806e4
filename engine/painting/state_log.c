#include "painting/state_log.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/rigid.h"

#include <stdlib.h>

void state_log_trim(state_log *log, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bend_release(log->changes.items[i].before.bend);
        bend_release(log->changes.items[i].after.bend);
        log->objects.items[log->changes.items[i].object].uses--;
    }
    array_drop_first(&log->changes, count);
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

void state_log_reset(state_log *log) {
    state_log_trim(log, log->changes.count);
    for (uint32_t i = 0; i < log->objects.count; i++) {
        bend_release(log->objects.items[i].state.bend);
        log->objects.items[i].state = (object_state){0};
        if (i < log->scene->objects.count)
            state_log_note(log, i);
    }
}

void state_log_free(state_log *log) {
    state_log_trim(log, log->changes.count);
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

static box bounds_at(const object *object, sb_pose given, const bend *bend) {
    pose pose = pose_in(given);
    return box_placed(bend ? bend->bounds : object->shape->bounds, &pose);
}

void state_log_note(state_log *log, uint32_t index) {
    const object *object = log->scene->objects.items[index];
    const object_state *logged = &log->objects.items[index].state;
    box bounds = log->scene->bvh.boxes.items[index];
    if (logged->flags)
        bounds = box_join(bounds, bounds_at(object, logged->pose, logged->bend));
    if (!object->removed && (object->held || !rigid_is_same(scene_met_pose(object), object->info.pose)))
        bounds = box_join(bounds, bounds_at(object, scene_met_pose(object), object->announced_bend));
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

// An object whose pose is held back stays pending, for the ray that will announce it.
bool state_log_commit(state_log *log, uint32_t index) {
    const object *object = log->scene->objects.items[index];
    const object_state *logged = &log->objects.items[index].state;
    object_state now = {0};
    if (!object->removed)
        now = (object_state){scene_met_pose(object),
                             scene_object_is_met(object) ? scene_object_flags(object) : OBJECT_PRESENT,
                             object->announced_bend, object->info.group, object->locks};
    bool same = now.flags == logged->flags && now.bend == logged->bend && rigid_is_same(now.pose, logged->pose) &&
                now.group == logged->group && now.locks == logged->locks;
    if (!same && !state_log_add(log, index, now))
        return false;
    if (!object->held || object->removed)
        set_pending(log, index, box_empty());
    return true;
}

bool state_log_touches(const state_log *log, uint32_t first, uint32_t end, const cone *cone) {
    pyramid pyramid = pyramid_around(cone);
    for (uint32_t i = 2 * first; i < 2 * end; i++) {
        const state_change *change = &log->changes.items[i / 2];
        const object_state *state = i % 2 ? &change->after : &change->before;
        const object *object = log->scene->objects.items[change->object];
        box bounds = state->flags ? bounds_at(object, state->pose, state->bend) : box_empty();
        if (state->flags && (object->lod.levels || pyramid_touches(&pyramid, &bounds)))
            return true;
    }
    return false;
}

static uint64_t hash_state(const state_log *log, uint32_t index, const object_state *state) {
    if (!state->flags)
        return 0;
    const object *object = log->scene->objects.items[index];
    uint64_t hash =
        hash_mix(hash_bytes(state->flags, object->info.name, strlen(object->info.name)), object->shape->bake_hash);
    hash = hash_bytes(hash_mix(hash_mix(hash, state->group), state->locks), &state->pose, sizeof state->pose);
    return state->bend ? hash_bytes(hash, state->bend->values, state->bend->count * sizeof(float)) : hash;
}

uint64_t state_log_hash(const state_log *log, uint32_t index) {
    const state_change *change = &log->changes.items[index];
    return hash_state(log, change->object, &change->after) - hash_state(log, change->object, &change->before);
}
