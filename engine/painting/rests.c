// Rests: where the model had each object when the next events were made.
//
// A rest changes only the pose in which rays meet an object. The object is drawn and exported where the model has it
// now, so before a painter aims at that, the rests are renewed.
#include "painting/painting.h"

#include "base/memory.h"
#include "geometry/rigid.h"
#include "scene/signature.h"

#include <stdlib.h>

// As a share of an object's size: a smaller move is only a file's rounding.
#define LEAST_MOVE 1e-3f

static void mark_new(painting *painting, object *object) {
    if (object->info.in_level && !object->rest.given) {
        object->info.change = SB_CHANGE_NEW;
        state_log_note(&painting->history.states, object->info.index);
    }
}

void rests_begin(painting *painting) {
    for (size_t i = 0; i < painting->scene.objects.count && !painting->has_rests; i++)
        mark_new(painting, painting->scene.objects.items[i]);
    painting->has_rests = painting->rests_stale = true;
}

void rests_follow_addition(painting *painting, object *object) {
    if (painting->has_rests)
        mark_new(painting, object);
    painting->rests_stale = painting->has_rests;
}

sb_result rests_apply(painting *painting, object *object, const sb_event *event, sb_error *error) {
    signature earlier;
    if (event->data_size > 0 && !signature_read(event->data, event->data_size, &earlier))
        return error_set(error, SB_ERROR_ARGUMENT, "data: it does not describe a shape");
    signature_match match =
        event->data_size > 0 ? signature_compare(&earlier, object->shape) : (signature_match){RIGID_NONE, false};
    rests_begin(painting);
    object->rest = (rest){rigid_compose(event->pose, match.shift), match.shift, true};
    box bounds = object->shape->bounds;
    bool moved = rigid_distance(object->rest.pose, object->first_pose, bounds) >
                 LEAST_MOVE * glms_vec3_distance(bounds.low, bounds.high);
    object->info.change = match.reshaped ? SB_CHANGE_RESHAPED : moved ? SB_CHANGE_MOVED : SB_CHANGE_NONE;
    state_log_note(&painting->history.states, object->info.index);
    return SB_OK;
}

static bool is_stale(const object *object) {
    const rest *rest = &object->rest;
    return !object->removed && (object->info.in_level || rest->given) &&
           (!rest->given || object->info.change != SB_CHANGE_NONE || !rigid_is_same(rest->pose, object->first_pose) ||
            !rigid_is_same(rest->shift, RIGID_NONE));
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(object *const *)a)->info.name, (*(object *const *)b)->info.name);
}

// They go in the order of their names, as objects' numbers may differ between worlds that agree.
sb_result rests_renew(painting *painting, double time, sb_error *error) {
    const scene *scene = &painting->scene;
    signature *signatures = memory_calloc(scene->shapes.count + 1, sizeof *signatures);
    object **stale = signatures ? memory_calloc(scene->objects.count + 1, sizeof(object *)) : NULL;
    size_t count = 0;
    if (!stale) {
        memory_free(signatures);
        return error_memory(error);
    }
    for (size_t i = 0; i < scene->objects.count; i++)
        count += is_stale(stale[count] = scene->objects.items[i]);
    qsort(stale, count, sizeof(object *), compare_names);
    sb_event event = sb_make_event(SB_OP_REST);
    event.time = time;
    event.from_start = !painting->has_rests && painting->events > 0 ? SB_ON : SB_KEEP;
    event.data_size = sizeof(signature);
    for (size_t i = 0; i < count; i++) {
        object *object = stale[i];
        signature *known = &signatures[object->shape->index];
        *known = known->triangle_count ? *known : signature_of(object->shape);
        event.object = painting_handle(painting, object);
        event.name = object->info.name;
        event.pose = object->first_pose;
        event.data = known;
        rests_apply(painting, object, &event, NULL);
        painting_announce(painting, &event);
    }
    painting->rests_stale = false;
    memory_free(signatures);
    memory_free(stale);
    return SB_OK;
}
