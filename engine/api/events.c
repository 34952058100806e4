// The one function that every change to a painting goes through, and its short forms.
#include "api/world.h"

#include "base/hash.h"
#include "events/check.h"
#include "events/schema.h"
#include "scene/search.h"

// A splat's paint spans about this share of its cone's width, not counting its long, thin streaks.
#define SPLAT_SHARE 0.45f

// Fills in both ways of naming an object. `found` is NULL if neither names one.
static sb_result resolve(const sb_world *world, const char *field, sb_object *handle, const char **name, object **found,
                         sb_error *error) {
    *found = NULL;
    if (handle->id == 0 && !*name)
        return SB_OK;
    if (handle->id == 0)
        *handle = sb_object_find(world, *name);
    if (handle->id == 0)
        return error_set(error, SB_ERROR_NOT_FOUND, "%s: the scene has none named \"%s\"", field, *name);
    TRY(world_need_object(world, *handle, found, error));
    *name = (*found)->info.name;
    return SB_OK;
}

// Finds the object that the event acts on or ignores, and takes out the names that its op does not read.
static sb_result resolve_objects(const sb_world *world, sb_event *event, object **found, sb_error *error) {
    bool names = schema_names_object(event->op), ignores = schema_ignores_object(event->op);
    event->name = names || event->op == SB_OP_ADD ? event->name : NULL;
    event->ignore_name = ignores ? event->ignore_name : NULL;
    *found = NULL;
    if (names)
        return resolve(world, "object", &event->object, &event->name, found, error);
    return ignores ? resolve(world, "ignore", &event->ignore, &event->ignore_name, found, error) : SB_OK;
}

// A splat that meets nothing along its axis is sized for the end of its range.
static void size_splat(const sb_world *world, sb_event *event, const object *ignored) {
    sb_hit hit = {.distance = event->range};
    search_line(&world->scene, v3_in(event->from), v3_unit(v3_in(event->dir)), event->range,
                (line_filter){ignored ? ignored->info.index : SCENE_NONE, OBJECT_BLOCKS}, &hit);
    event->angle = glm_clamp(glm_deg(atan2f(event->splat_size / (2 * SPLAT_SHARE), hit.distance)), 0.05f, 60);
    event->splat_size = 0;
}

static sb_result add_paint(sb_world *world, sb_event *event, const object *subject, sb_error *error) {
    state_log *states = &world->history.states;
    if (event->op == SB_OP_SPLAT && event->splat_size > 0)
        size_splat(world, event, subject);
    if (schema_ignores_object(event->op) && states->pending_count > 0) {
        ray ray = ray_from_event(event, 0);
        cone cone = ray_cone(&ray);
        state_log_find_reached(states, &cone);
        for (size_t i = 0; i < states->reached.count; i++)
            if (!posing_commit(world, world->scene.objects.items[states->reached.items[i]], event->time))
                return error_memory(error);
    }
    if (subject && !schema_ignores_object(event->op) && event->op != SB_OP_CLEAR && !subject->info.takes_paint)
        return error_set(error, SB_ERROR_ARGUMENT, "object: %s is set not to take paint", subject->info.name);
    TRY(history_add_paint(&world->history, event, subject, error));
    if (event->op != SB_OP_CLEAR)
        world->layers[event->layer].used = true;
    return SB_OK;
}

static bool switched(sb_switch setting, bool was) {
    return setting == SB_KEEP ? was : setting == SB_ON;
}

// A clip that is held back would overwrite a move if it were heard later, so it is heard first.
static sb_result change_object(sb_world *world, const sb_event *event, object *object, sb_error *error) {
    if (object->unheard && object->posed_by_clip && !posing_commit(world, object, event->time))
        return error_memory(error);
    if (event->op == SB_OP_MOVE)
        scene_move(&world->scene, object->info.index, object->moved_pose = event->pose);
    if (event->op == SB_OP_SET) {
        object->info.blocks = switched(event->blocks, object->info.blocks);
        object->info.takes_paint = switched(event->takes_paint, object->info.takes_paint);
    }
    if (event->op == SB_OP_REMOVE)
        world_remove_object(world, object);
    state_log_note(&world->history.states, object->info.index);
    return SB_OK;
}

static sb_result carry_out(sb_world *world, sb_event *event, object *object, sb_error *error) {
    history *history = &world->history;
    switch (event->op) {
    case SB_OP_STROKE:
        history_end_stroke(history, event->author);
        return SB_OK;
    case SB_OP_IMAGE:
        TRY(history_add_picture(history, event->image, event->png, event->png_size, error));
        world->info.last_image = event->image > world->info.last_image ? event->image : world->info.last_image;
        return SB_OK;
    case SB_OP_STENCIL:
        return history_set_stencil(history, event, error);
    case SB_OP_UNDO:
    case SB_OP_REDO:
        return (event->op == SB_OP_UNDO ? history_undo : history_redo)(history, event->author) ? SB_OK
                                                                                               : error_memory(error);
    case SB_OP_MOVE:
    case SB_OP_SET:
    case SB_OP_REMOVE:
        return object ? change_object(world, event, object, error) : SB_OK;
    case SB_OP_LAYER:
        return world_set_layer(world, event, error);
    case SB_OP_ANIMATE:
        return posing_animate(world, event, error);
    case SB_OP_BEND:
        return posing_bend(world, object, event, error);
    case SB_OP_MESH:
        return world_add_mesh(world, event, error);
    case SB_OP_ADD:
        TRY(world_add_object(world, event, error));
        event->object = sb_object_find(world, event->name);
        return SB_OK;
    case SB_OP_REMOVE_MESH:
        return world_remove_mesh(world, event, error);
    default:
        return add_paint(world, event, object, error);
    }
}

// A program of release 1.0 may copy the event into its own smaller struct, so the size that it hears is that struct's.
void world_announce(sb_world *world, const sb_event *event) {
    if (!world->listener || (world->release_1_0 && schema_op_version(event->op) > 1))
        return;
    sb_event heard = *event;
    heard.size = world->release_1_0 ? offsetof(sb_event, author) : sizeof heard;
    world->listener(world->listener_user, &heard);
}

sb_result sb_apply(sb_world *world, const sb_event *given, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    sb_event event;
    object *object;
    TRY(event_read(&event, given, error));
    TRY(resolve_objects(world, &event, &object, error));
    TRY(carry_out(world, &event, object, error));
    world->begun = true;
    world->info.time = event.time;
    world_refresh(world);
    if (event.op != SB_OP_BEND && event.op != SB_OP_ANIMATE)
        world_announce(world, &event);
    return SB_OK;
}

sb_event world_event_now(const sb_world *world, sb_op op) {
    sb_event event = sb_make_event(op);
    event.time = world ? world->info.time : 0;
    return event;
}

sb_result sb_spray(sb_world *world, sb_vec3 from, sb_vec3 dir, sb_color color, float angle, float amount,
                   sb_error *error) {
    sb_event event = world_event_now(world, SB_OP_SPRAY);
    event.from = from;
    event.dir = dir;
    event.color = color;
    event.angle = angle;
    event.amount = amount;
    return sb_apply(world, &event, error);
}

sb_result sb_move(sb_world *world, sb_object object, sb_pose pose, sb_error *error) {
    sb_event event = world_event_now(world, SB_OP_MOVE);
    event.object = object;
    event.pose = pose;
    return sb_apply(world, &event, error);
}

void sb_listen(sb_world *world, sb_listener *listener, void *user) {
    if (!world)
        return;
    world->listener = listener;
    world->listener_user = user;
}

void sb_reset(sb_world *world) {
    if (!world)
        return;
    if (world->baker)
        baker_reset(world->baker);
    world_reset_objects(world);
    world_reset_layers(world);
    history_reset(&world->history);
    world->posing.held.count = 0;
    world->begun = false;
    world->info.time = 0;
    world->info.last_image = 0;
    world_refresh(world);
}

sb_color sb_random_color(uint32_t seed) {
    const float saturation = 0.7f, lightness = 0.5f;
    uint64_t stream = seed;
    float twelfths = hash_random(&stream, 0, 12);
    sb_color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        float k = fmodf(twelfths + 12 - 4 * (float)channel, 12);
        float value = lightness - saturation * lightness * glm_clamp(fminf(k - 3, 9 - k), -1, 1);
        color = color << 8 | (sb_color)lroundf(value * 255);
    }
    return color;
}
