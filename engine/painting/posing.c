// Bending objects and playing clips.
//
// A host poses its objects in every frame, and few of those poses matter to any paint. So a bend or an animate event
// changes the scene at once, but is held back from the listener until a ray comes near what it posed. Rays always meet
// the announced pose, and so every world that gets the announced events bakes the same paint.
#include "painting/painting.h"

#include "base/memory.h"
#include "events/schema.h"
#include "geometry/rigid.h"

#include <stdlib.h>

static const animation_binding *binding_of(const scene *scene, const object *object) {
    const animation *animation = &scene->animation;
    bool bound = object->source.loaded && object->source.binding < animation->bindings.count;
    return bound && animation->bindings.items[object->source.binding].animated
               ? &animation->bindings.items[object->source.binding]
               : NULL;
}

// `taken` has room for every node, and starts all false.
static void find_alternatives(const animation *animation, bool *taken, bool *alternatives) {
    for (size_t i = 0; i < animation->clips.count; i++) {
        const animation_clip *clip = &animation->clips.items[i];
        for (size_t track = 0; track < clip->tracks.count; track++)
            alternatives[i] |= taken[clip->tracks.items[track].node];
        for (size_t track = 0; track < clip->tracks.count; track++)
            taken[clip->tracks.items[track].node] = true;
    }
}

bool posing_start(posing *posing, const scene *scene) {
    posing_free(posing);
    if (scene->animation.clips.count == 0)
        return true;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): posing_free zeroes what it frees
        if (binding_of(scene, object) && (!array_push(&posing->animated, i) ||
                                          !array_reserve(&posing->values, bend_value_count(&object->shape->basis))))
            return false;
    }
    posing->driven = memory_calloc(scene->animation.nodes.count + 1, sizeof *posing->driven);
    posing->alternatives = memory_calloc(scene->animation.clips.count, sizeof *posing->alternatives);
    if (!posing->driven || !posing->alternatives)
        return false;
    find_alternatives(&scene->animation, posing->driven, posing->alternatives);
    return animation_state_start(&posing->state, &scene->animation) &&
           array_reserve(&posing->held, scene->animation.clips.count + 1);
}

void posing_free(posing *posing) {
    animation_state_free(&posing->state);
    memory_free(posing->animated.items);
    memory_free(posing->values.items);
    memory_free(posing->driven);
    memory_free(posing->alternatives);
    memory_free(posing->held.items);
    memory_free(posing->due.items);
    *posing = (struct posing){0};
}

// A name still finds its clip after others are added to the file or taken out. NULL if the clip has no name of its own.
static const char *unique_clip_name(const animation *animation, uint32_t clip) {
    const char *name = animation->clips.items[clip].name;
    return *name && animation_find_clip(animation, name) == clip ? name : NULL;
}

bool posing_reserve(painting *painting, size_t objects) {
    return array_reserve(&painting->history.states.changes, objects + painting->posing.animated.count);
}

// It is logged at once, as it is in a world that gets the event. Both then have the same history, and so can share a
// cache. A peer's own pose counts only when it comes back from the server.
static void mark_announced(painting *painting, object *object) {
    if ((object->sent = painting->predicting))
        return;
    scene_announce_pose(object);
    state_log_commit(&painting->history.states, object->info.index);
}

static void announce_clips(painting *painting, double time) {
    posing *posing = &painting->posing;
    for (size_t i = 0; i < posing->held.count; i++) {
        sb_event event = sb_make_event(SB_OP_ANIMATE);
        event.time = time;
        event.clip = posing->held.items[i].clip;
        event.text = unique_clip_name(&painting->scene.animation, event.clip);
        event.at = posing->held.items[i].at;
        event.partial = posing->held.items[i].partial;
        painting_announce(painting, &event);
    }
    posing->held.count = 0;
    for (size_t i = 0; i < posing->animated.count; i++) {
        object *object = painting->scene.objects.items[posing->animated.items[i]];
        if (object->held && object->posed_by_clip)
            mark_announced(painting, object);
    }
}

// Puts the objects that the held clips posed back as they were announced.
static void drop_clips(painting *painting) {
    posing *posing = &painting->posing;
    for (size_t i = 0; i < posing->animated.count && posing->held.count > 0; i++) {
        object *object = painting->scene.objects.items[posing->animated.items[i]];
        if (!object->held || !object->posed_by_clip)
            continue;
        scene_move(&painting->scene, object->info.index, object->announced_pose);
        scene_bend(&painting->scene, object->info.index, bend_retain(object->announced_bend));
        object->held = false;
    }
    posing->held.count = 0;
}

// A held clip would overwrite this event if it were announced later. Another world's event must not make this one
// announce poses that the other will never have, so the clips are then dropped.
static void settle_clips(painting *painting, const object *object, const sb_event *event) {
    if (object->held && object->posed_by_clip && event->relayed)
        drop_clips(painting);
    else if (object->held && object->posed_by_clip)
        announce_clips(painting, event->time);
}

void posing_announce(painting *painting, object *object, double time) {
    if (object->held && object->posed_by_clip)
        announce_clips(painting, time);
    if (!object->held || object->removed || object->sent)
        return;
    sb_event event = sb_make_event(SB_OP_BEND);
    event.time = time;
    event.object = painting_handle(painting, object);
    event.name = object->info.name;
    event.data = object->bend ? object->bend->values : NULL;
    event.data_size = object->bend ? object->bend->count * sizeof(float) : 0;
    mark_announced(painting, object);
    painting_announce(painting, &event);
}

static int compare_names(const void *one, const void *other) {
    const object *a = *(object *const *)one, *b = *(object *const *)other;
    return a->removed || b->removed ? a->removed - b->removed : strcmp(a->info.name, b->info.name);
}

// They go by name. An object's index depends on when the baker let go of removed ones, and the events must not.
bool posing_announce_all(painting *painting, const uint32_t *indices, size_t count, double time) {
    posing *posing = &painting->posing;
    posing->due.count = 0;
    for (size_t i = 0; i < count; i++) {
        object *object = painting->scene.objects.items[indices ? indices[i] : i];
        if (object->held && (object->posed_by_clip || !object->removed) && !array_push(&posing->due, object))
            return false;
    }
    if (posing->due.count > 1)
        qsort(posing->due.items, posing->due.count, sizeof(object *), compare_names);
    for (size_t i = 0; i < posing->due.count; i++)
        posing_announce(painting, posing->due.items[i], time);
    return true;
}

void posing_move(painting *painting, object *object, const sb_event *event) {
    settle_clips(painting, object, event);
    object->moved_pose = object->announced_pose = rigid_compose(event->pose, object->rest.shift);
    object->placed_by_move = true;
    scene_move(&painting->scene, object->info.index, object->moved_pose);
    state_log_note(&painting->history.states, object->info.index);
    painting_announce(painting, event);
}

sb_result posing_bend(painting *painting, object *object, const sb_event *event, sb_error *error) {
    const bend_basis *basis = &object->shape->basis;
    size_t wanted = bend_value_count(basis) * sizeof(float);
    if (wanted == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: its mesh has no joints or morph targets, and is not cloth",
                         object->info.name);
    if (event->data_size != 0 && event->data_size != wanted)
        return error_set(error, SB_ERROR_ARGUMENT, "data: %zu bytes, and a bend of %s takes %zu", event->data_size,
                         object->info.name, wanted);
    bend *made = NULL;
    sb_result result =
        event->data_size > 0 ? bend_create(basis, event->data, ++painting->scene.serials, &made, error) : SB_OK;
    if (result != SB_OK) {
        error_prefix(error, "%s", object->info.name);
        return result;
    }
    settle_clips(painting, object, event);
    scene_bend(&painting->scene, object->info.index, made);
    object->posed_by_clip = object->sent = false;
    object->held = true;
    if (event->relayed)
        posing_announce(painting, object, event->time);
    state_log_note(&painting->history.states, object->info.index);
    return SB_OK;
}

static sb_result find_clip(const animation *animation, const sb_event *event, uint32_t *clip, sb_error *error) {
    *clip = event->text ? animation_find_clip(animation, event->text) : event->clip;
    if (*clip < animation->clips.count)
        return SB_OK;
    if (event->text)
        return error_set(error, SB_ERROR_NOT_FOUND, "clip: the scene has none named \"%s\"", event->text);
    return error_set(error, SB_ERROR_NOT_FOUND, "clip: the scene has %zu, and none numbered %u", animation->clips.count,
                     *clip);
}

static void find_driven(const animation *animation, uint32_t clip, bool *driven) {
    memset(driven, 0, animation->nodes.count * sizeof *driven);
    for (size_t i = 0; i < animation->clips.items[clip].tracks.count; i++)
        driven[animation->clips.items[clip].tracks.items[i].node] = true;
    for (size_t node = 0; node < animation->nodes.count; node++)
        driven[node] |=
            animation->nodes.items[node].parent != ANIMATION_NONE && driven[animation->nodes.items[node].parent];
}

static bool is_driven(const animation *animation, const animation_binding *binding, const bool *driven) {
    bool any = driven[binding->node];
    for (uint32_t i = 0; i < binding->joint_count; i++)
        any |= driven[animation->joints.items[binding->first_joint + i].node];
    return any;
}

// A clip may give values that no object can take, such as an infinite scale. The object then stays as it is, with a
// warning, so that the event is never half refused.
static sb_result pose_object(painting *painting, object *object, const animation_binding *binding, sb_error *error) {
    const animation *animation = &painting->scene.animation;
    posing *posing = &painting->posing;
    size_t joint_values = 16 * (size_t)binding->joint_count;
    sb_pose pose = animation_pose(animation, &posing->state, object->source.binding);
    bend *made = NULL;
    sb_error cause;
    sb_result result = schema_check_pose(pose, &cause);
    if (result == SB_OK && joint_values > 0 &&
        joint_values + binding->morph_count == bend_value_count(&object->shape->basis)) {
        animation_joint_matrices(animation, &posing->state, object->source.binding, (mat4s *)posing->values.items);
        if (binding->morph_count > 0)
            memcpy(posing->values.items + joint_values,
                   animation_morph_weights(animation, &posing->state, object->source.binding),
                   binding->morph_count * sizeof(float));
        result = bend_create(&object->shape->basis, posing->values.items, ++painting->scene.serials, &made, &cause);
    }
    if (result == SB_ERROR_MEMORY)
        return error_memory(error);
    if (result != SB_OK) {
        error_warn(&painting->rules.warner, "%s: the clip cannot pose it: %s", object->info.name, cause.message);
        return SB_OK;
    }
    scene_move(&painting->scene, object->info.index, pose);
    scene_bend(&painting->scene, object->info.index, made);
    object->posed_by_clip = true;
    object->sent = false;
    object->held = true;
    state_log_note(&painting->history.states, object->info.index);
    return SB_OK;
}

// A pose of the full scene replaces all that are held, and a partial one replaces an earlier one of its clip.
static void hold(posing *posing, held_clip added) {
    size_t kept = 0;
    for (size_t i = 0; i < posing->held.count && added.partial == SB_ON; i++)
        if (posing->held.items[i].clip != added.clip || posing->held.items[i].partial != SB_ON)
            posing->held.items[kept++] = posing->held.items[i];
    posing->held.items[kept] = added;
    posing->held.count = kept + 1;
}

sb_result posing_animate(painting *painting, const sb_event *event, sb_error *error) {
    const scene *scene = &painting->scene;
    posing *posing = &painting->posing;
    uint32_t clip;
    TRY(find_clip(&scene->animation, event, &clip, error));
    animation_evaluate(&scene->animation, clip, event->at, &posing->state);
    if (event->partial == SB_ON)
        find_driven(&scene->animation, clip, posing->driven);
    if (event->relayed)
        drop_clips(painting);
    hold(posing, (held_clip){clip, event->at, event->partial});
    for (size_t i = 0; i < posing->animated.count; i++) {
        object *object = scene->objects.items[posing->animated.items[i]];
        const animation_binding *binding = object->removed ? NULL : binding_of(scene, object);
        if (binding && (event->partial != SB_ON || is_driven(&scene->animation, binding, posing->driven)))
            TRY(pose_object(painting, object, binding, error));
    }
    if (event->relayed)
        announce_clips(painting, event->time);
    return SB_OK;
}
