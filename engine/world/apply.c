// The one function that every change to a painting goes through, and its short forms.
#include "world/world.h"

#include "base/hash.h"
#include "base/version.h"
#include "recording/event.h"

// Fills in both ways of naming the event's object. `found` is NULL if it names none.
static sb_result resolve_object(const sb_world *world, sb_event *event, object **found, sb_error *error) {
    *found = NULL;
    if ((event->op != SB_OP_MOVE && event->op != SB_OP_CLEAR) || (event->object.id == 0 && !event->name)) {
        event->name = NULL;
        return SB_OK;
    }
    if (event->object.id == 0)
        event->object = sb_object_find(world, event->name);
    if (event->object.id == 0)
        return error_set(error, SB_ERROR_NOT_FOUND, "object: the scene has none named \"%s\"", event->name);
    TRY(world_need_object(world, event->object, found, error));
    event->name = (*found)->info.name;
    return SB_OK;
}

static sb_result carry_out(sb_world *world, const sb_event *event, uint32_t object, sb_error *error) {
    history *history = &world->history;
    switch (event->op) {
    case SB_OP_STROKE:
        history->in_stroke = false;
        break;
    case SB_OP_SPRAY:
    case SB_OP_SPLAT:
    case SB_OP_DRIP:
    case SB_OP_CLEAR:
        return history_add_paint(history, event, object, error);
    case SB_OP_MOVE:
        scene_move(&world->scene, object, event->pose);
        history_note_change(history, object);
        break;
    case SB_OP_IMAGE:
        TRY(history_add_picture(history, event->image, event->png, event->png_size, error));
        world->info.last_image = event->image > world->info.last_image ? event->image : world->info.last_image;
        break;
    case SB_OP_STENCIL:
        return history_set_stencil(history, event, error);
    case SB_OP_UNDO:
        history_undo(history);
        live_rays_rewind(&world->live_rays, history);
        if (world->baker)
            baker_follow_undo(world->baker);
        break;
    case SB_OP_REDO:
        history_redo(history);
        break;
    }
    return SB_OK;
}

sb_result sb_apply(sb_world *world, const sb_event *given, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    sb_event event = sb_make_event(SB_OP_STROKE);
    object *object;
    TRY(version_read_def(&event, given, error));
    TRY(event_check(&event, error));
    TRY(resolve_object(world, &event, &object, error));
    TRY(carry_out(world, &event, object ? object->info.index : SCENE_NONE, error));
    world->info.time = event.time;
    world_refresh(world);
    if (world->listener)
        world->listener(world->listener_user, &event);
    return SB_OK;
}

static sb_event event_now(const sb_world *world, sb_op op) {
    sb_event event = sb_make_event(op);
    event.time = world ? world->info.time : 0;
    return event;
}

sb_result sb_spray(sb_world *world, sb_vec3 from, sb_vec3 dir, sb_color color, float angle, float amount,
                   sb_error *error) {
    sb_event event = event_now(world, SB_OP_SPRAY);
    event.from = from;
    event.dir = dir;
    event.color = color;
    event.angle = angle;
    event.amount = amount;
    return sb_apply(world, &event, error);
}

sb_result sb_move(sb_world *world, sb_object object, sb_pose pose, sb_error *error) {
    sb_event event = event_now(world, SB_OP_MOVE);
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
    history_reset(&world->history);
    live_rays_rewind(&world->live_rays, &world->history);
    for (uint32_t i = 0; i < world->scene.objects.count; i++) {
        const object *object = world->scene.objects.items[i];
        if (!object->removed)
            scene_move(&world->scene, i, object->first_pose);
    }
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
