// The public calls that change a painting: sb_apply, and its short forms.
#include "api/world.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/schema.h"
#include "painting/peer.h"

sb_result sb_apply(sb_world *world, const sb_event *event, sb_error *error) {
    if (!world)
        return world_missing(error);
    painting *painting = &world->painting;
    return world_changed(world, painting->peer ? peer_apply(painting->peer, event, error)
                                               : painting_apply(painting, event, error));
}

static sb_event event_now(const sb_world *world, sb_op op) {
    return world ? painting_event_now(&world->painting, op) : sb_make_event(op);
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

static sb_result check_bending(sb_world *world, sb_object handle, bool cloth, object **found, sb_error *error) {
    if (!world)
        return world_missing(error);
    TRY(painting_find_object(&world->painting, handle, found, error));
    const bend_basis *basis = &(*found)->shape->basis;
    if (cloth ? !basis->cloth : !basis->deform)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: its mesh %s", (*found)->info.name,
                         cloth ? "is not cloth" : "has no joints or morph targets");
    return SB_OK;
}

static sb_result apply_bend(sb_world *world, sb_object handle, const float *values, size_t count, sb_error *error) {
    sb_event event = event_now(world, SB_OP_BEND);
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

sb_result sb_flush_poses(sb_world *world, sb_error *error) {
    if (!world)
        return world_missing(error);
    painting *painting = &world->painting;
    if (painting->peer)
        return peer_flush_poses(painting->peer, error);
    if (!posing_reserve(painting, painting->scene.objects.count) ||
        !posing_announce_all(painting, NULL, painting->scene.objects.count, painting->time))
        return error_memory(error);
    return world_changed(world, SB_OK);
}

sb_result sb_foresee_rest(sb_world *world, const sb_event *rest, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "a rest needs a world");
    TRY(schema_check(rest, error));
    if (rest->op != SB_OP_REST)
        return error_set(error, SB_ERROR_ARGUMENT, "op: it is not a rest");
    sb_event resolved = *rest;
    object *object;
    TRY(painting_resolve(&world->painting, &resolved, &object, error));
    return world_changed(world, rests_apply(&world->painting, object, &resolved, error));
}

sb_result sb_record_rests(sb_world *world, sb_error *error) {
    if (world && world->painting.peer)
        return error_set(error, SB_ERROR_ARGUMENT, "rests must be recorded before the world has a peer");
    return world ? world_changed(world, rests_renew(&world->painting, world->painting.time, error))
                 : world_missing(error);
}

void sb_listen(sb_world *world, sb_listener *listener, void *user) {
    if (!world)
        return;
    world->painting.listener = listener;
    world->painting.listener_user = user;
}

void sb_end_level(sb_world *world) {
    if (world)
        world->info.level_ended = world->painting.level_ended = world->painting.level_ended_by_host = true;
}

void sb_reset(sb_world *world) {
    if (!world)
        return;
    if (world->baker)
        baker_reset(world->baker);
    painting_reset(&world->painting);
    world_changed(world, SB_OK);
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
