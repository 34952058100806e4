// The public calls that treat a group of objects as one.
#include "api/world.h"

#include "events/schema.h"
#include "geometry/rigid.h"

static sb_result find_member(sb_world *world, sb_object handle, object **found, sb_error *error) {
    if (!world)
        return world_missing(error);
    TRY(painting_find_object(&world->painting, handle, found, error));
    return groups_index(&world->painting) ? SB_OK : error_memory(error);
}

sb_result sb_group(sb_world *world, const sb_object *objects, uint32_t count, sb_error *error) {
    object *object;
    if (!objects || count == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "a group needs at least one object");
    for (uint32_t i = 0; i < count; i++)
        TRY(find_member(world, objects[i], &object, error));
    sb_event event = painting_event_now(&world->painting, SB_OP_SET);
    event.group = groups_free_number(&world->painting);
    for (uint32_t i = 0; i < count; i++) {
        event.object = objects[i];
        TRY(sb_apply(world, &event, error));
    }
    return SB_OK;
}

sb_result sb_group_move(sb_world *world, sb_object handle, sb_pose pose, sb_error *error) {
    object *leader;
    TRY(find_member(world, handle, &leader, error));
    TRY(schema_check_pose(pose, error));
    for (const object *member = NULL; (member = groups_next(&world->painting, leader, member));)
        TRY(sb_move(world, painting_handle(&world->painting, member),
                    rigid_carry(leader->first_pose, pose, member->first_pose), error));
    return SB_OK;
}

// A mesh with morph targets alone has one joint, which the host never sees.
static const deform *skin_of(const object *object) {
    const deform *deform = object->shape->basis.deform;
    return deform && !(deform->joint_count == 1 && deform->morph_count > 0) ? deform : NULL;
}

sb_result sb_group_bend(sb_world *world, sb_object handle, const float *joints, uint32_t joint_count, sb_error *error) {
    static const float no_weights[SB_MAX_MORPHS] = {0};
    object *leader;
    TRY(find_member(world, handle, &leader, error));
    for (const object *member = NULL; (member = groups_next(&world->painting, leader, member));)
        if (skin_of(member) && skin_of(member)->joint_count > joint_count)
            return error_set(error, SB_ERROR_ARGUMENT, "%s: %u joints were given, and its mesh has %u",
                             member->info.name, joint_count, skin_of(member)->joint_count);
    for (const object *member = NULL; (member = groups_next(&world->painting, leader, member));) {
        const deform *skin = skin_of(member);
        if (skin)
            TRY(sb_bend(world, painting_handle(&world->painting, member), joints, skin->joint_count,
                        member->bend ? member->bend->values + 16 * (size_t)skin->joint_count : no_weights,
                        skin->morph_count, error));
    }
    return SB_OK;
}
