#include "painting/posing.h"

#include "api/world.h"
#include "base/memory.h"
#include "events/check.h"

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
    *posing = (struct posing){0};
}

static bool commit(sb_world *world, object *object) {
    object->unheard = false;
    return state_log_commit(&world->history.states, object->info.index);
}

// A name still finds its clip after others are added to the file or taken out. NULL if the clip has no name of its own.
static const char *unique_clip_name(const animation *animation, uint32_t clip) {
    const char *name = animation->clips.items[clip].name;
    return *name && animation_find_clip(animation, name) == clip ? name : NULL;
}

// Every object that they posed is logged too, so that the log knows what another world has.
static bool announce_clips(sb_world *world, double time) {
    posing *posing = &world->posing;
    for (size_t i = 0; i < posing->held.count; i++) {
        sb_event event = sb_make_event(SB_OP_ANIMATE);
        event.time = time;
        event.clip = posing->held.items[i].clip;
        event.text = unique_clip_name(&world->scene.animation, event.clip);
        event.at = posing->held.items[i].at;
        event.partial = posing->held.items[i].partial;
        world_announce(world, &event);
    }
    posing->held.count = 0;
    bool room = true;
    for (size_t i = 0; i < posing->animated.count; i++) {
        object *object = world->scene.objects.items[posing->animated.items[i]];
        if (object->unheard && object->posed_by_clip)
            room &= commit(world, object);
    }
    return room;
}

bool posing_commit(sb_world *world, object *object, double time) {
    if (object->unheard && object->posed_by_clip)
        return announce_clips(world, time);
    if (object->unheard && !object->removed) {
        sb_event event = sb_make_event(SB_OP_BEND);
        event.time = time;
        event.object = world_handle(world, object);
        event.name = object->info.name;
        event.data = object->bend ? object->bend->values : NULL;
        event.data_size = object->bend ? object->bend->count * sizeof(float) : 0;
        world_announce(world, &event);
    }
    return commit(world, object);
}

bool posing_commit_event(sb_world *world, const sb_event *event) {
    if (event->op == SB_OP_ANIMATE)
        return world->posing.held.count == 0 || announce_clips(world, event->time);
    object *object = world_object(world, sb_object_find(world, event->name));
    return !object || !object->unheard || posing_commit(world, object, event->time);
}

sb_result sb_flush_poses(sb_world *world, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    for (size_t i = 0; i < world->scene.objects.count; i++)
        if (world->scene.objects.items[i]->unheard &&
            !posing_commit(world, world->scene.objects.items[i], world->info.time))
            return error_memory(error);
    return SB_OK;
}

static sb_result make_bend(sb_world *world, const object *object, const void *values, bend **made, sb_error *error) {
    sb_result result = bend_create(&object->shape->basis, values, ++world->scene.serials, made, error);
    if (result != SB_OK)
        error_prefix(error, "%s", object->info.name);
    return result;
}

// A clip that is held back would overwrite this bend if it were heard later, so it is heard first.
sb_result posing_bend(sb_world *world, object *object, const sb_event *event, sb_error *error) {
    size_t wanted = bend_value_count(&object->shape->basis) * sizeof(float);
    if (wanted == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: its mesh has no joints or morph targets, and is not cloth",
                         object->info.name);
    if (event->data_size != 0 && event->data_size != wanted)
        return error_set(error, SB_ERROR_ARGUMENT, "data: %zu bytes, and a bend of %s takes %zu", event->data_size,
                         object->info.name, wanted);
    bend *made = NULL;
    if (event->data_size > 0)
        TRY(make_bend(world, object, event->data, &made, error));
    if (object->unheard && object->posed_by_clip && !announce_clips(world, event->time)) {
        bend_release(made);
        return error_memory(error);
    }
    scene_bend(&world->scene, object->info.index, made);
    object->posed_by_clip = false;
    object->unheard = world->listener != NULL;
    state_log_note(&world->history.states, object->info.index);
    return SB_OK;
}

static sb_result check_bending(sb_world *world, sb_object handle, bool cloth, object **found, sb_error *error) {
    TRY(world_need_object(world, handle, found, error));
    const bend_basis *basis = &(*found)->shape->basis;
    if (cloth ? !basis->cloth : !basis->deform)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: its mesh %s", (*found)->info.name,
                         cloth ? "is not cloth" : "has no joints or morph targets");
    return SB_OK;
}

static sb_result apply_bend(sb_world *world, sb_object handle, const float *values, size_t count, sb_error *error) {
    sb_event event = world_event_now(world, SB_OP_BEND);
    event.object = handle;
    event.data = values;
    event.data_size = count * sizeof *values;
    return sb_apply(world, &event, error);
}

// A mesh with morph targets alone has one joint, which the host never sees.
sb_result sb_bend(sb_world *world, sb_object handle, const float *joints, uint32_t joint_count,
                  const float *morph_weights, uint32_t morph_count, sb_error *error) {
    object *object;
    TRY(check_bending(world, handle, false, &object, error));
    const deform *deform = object->shape->basis.deform;
    bool unskinned = joint_count == 0 && deform->joint_count == 1 && deform->morph_count > 0;
    if ((joint_count != deform->joint_count && !unskinned) || morph_count != deform->morph_count)
        return error_set(error, SB_ERROR_ARGUMENT,
                         "%s: %u joints and %u morph weights were given, and its mesh has %u and %u", object->info.name,
                         joint_count, morph_count, deform->joint_count, deform->morph_count);
    if ((joint_count > 0 && !joints) || (morph_count > 0 && !morph_weights))
        return error_set(error, SB_ERROR_ARGUMENT, "%s: its joints or its morph weights are NULL", object->info.name);
    size_t joint_values = 16 * (size_t)deform->joint_count;
    if (morph_count == 0)
        return apply_bend(world, handle, joints, joint_values, error);
    float *values = memory_alloc((joint_values + morph_count) * sizeof *values);
    if (!values)
        return error_memory(error);
    memcpy(values, unskinned ? (const float *)glms_mat4_identity().raw : joints, joint_values * sizeof *values);
    memcpy(values + joint_values, morph_weights, morph_count * sizeof *values);
    sb_result result = apply_bend(world, handle, values, joint_values + morph_count, error);
    memory_free(values);
    return result;
}

sb_result sb_set_vertices(sb_world *world, sb_object handle, const float *positions, uint32_t vertex_count,
                          sb_error *error) {
    object *object;
    TRY(check_bending(world, handle, true, &object, error));
    if (!positions || vertex_count != object->shape->basis.mesh_vertices)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: %u positions were given, and its mesh has %u vertices",
                         object->info.name, positions ? vertex_count : 0, object->shape->basis.mesh_vertices);
    return apply_bend(world, handle, positions, 3 * (size_t)vertex_count, error);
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
static sb_result pose_object(sb_world *world, object *object, const animation_binding *binding, sb_error *error) {
    const animation *animation = &world->scene.animation;
    posing *posing = &world->posing;
    size_t joint_values = 16 * (size_t)binding->joint_count;
    sb_pose pose = animation_pose(animation, &posing->state, object->source.binding);
    bend *made = NULL;
    sb_error cause;
    sb_result result = event_check_pose(pose, &cause);
    if (result == SB_OK && joint_values > 0 &&
        joint_values + binding->morph_count == bend_value_count(&object->shape->basis)) {
        animation_joint_matrices(animation, &posing->state, object->source.binding, (mat4s *)posing->values.items);
        if (binding->morph_count > 0)
            memcpy(posing->values.items + joint_values,
                   animation_morph_weights(animation, &posing->state, object->source.binding),
                   binding->morph_count * sizeof(float));
        result = bend_create(&object->shape->basis, posing->values.items, ++world->scene.serials, &made, &cause);
    }
    if (result == SB_ERROR_MEMORY)
        return error_memory(error);
    if (result != SB_OK) {
        error_warn(&world->rules.warner, "%s: the clip cannot pose it: %s", object->info.name, cause.message);
        return SB_OK;
    }
    scene_move(&world->scene, object->info.index, pose);
    scene_bend(&world->scene, object->info.index, made);
    object->posed_by_clip = true;
    object->unheard = world->listener != NULL;
    state_log_note(&world->history.states, object->info.index);
    return SB_OK;
}

// A whole pose replaces all that are held, and a partial one replaces an earlier one of its clip.
static void hold(posing *posing, held_clip added) {
    size_t kept = 0;
    for (size_t i = 0; i < posing->held.count && added.partial == SB_ON; i++)
        if (posing->held.items[i].clip != added.clip || posing->held.items[i].partial != SB_ON)
            posing->held.items[kept++] = posing->held.items[i];
    posing->held.items[kept] = added;
    posing->held.count = kept + 1;
}

sb_result posing_animate(sb_world *world, const sb_event *event, sb_error *error) {
    const scene *scene = &world->scene;
    posing *posing = &world->posing;
    uint32_t clip;
    TRY(find_clip(&scene->animation, event, &clip, error));
    animation_evaluate(&scene->animation, clip, event->at, &posing->state);
    if (event->partial == SB_ON)
        find_driven(&scene->animation, clip, posing->driven);
    if (world->listener)
        hold(posing, (held_clip){clip, event->at, event->partial});
    for (size_t i = 0; i < posing->animated.count; i++) {
        object *object = scene->objects.items[posing->animated.items[i]];
        const animation_binding *binding = object->removed ? NULL : binding_of(scene, object);
        if (binding && (event->partial != SB_ON || is_driven(&scene->animation, binding, posing->driven)))
            TRY(pose_object(world, object, binding, error));
    }
    return SB_OK;
}
