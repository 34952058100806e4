// The `set` event: whether an object is shown, blocks and takes paint, and its group.
#include "painting/painting.h"

static bool switched(sb_switch setting, bool was) {
    return setting == SB_KEEP ? was : setting == SB_ON;
}

// The object's parts that have a material of this name, as bits.
static sb_result find_parts(const scene *scene, const object *object, const char *name, uint64_t *parts,
                            sb_error *error) {
    const mesh *mesh = &object->shape->surface.mesh;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const char *own = scene_material_name(scene, object, i);
        if (!own || strcmp(own, name) != 0)
            continue;
        if (i >= SCENE_LOCKABLE_PARTS)
            return error_set(error, SB_ERROR_LIMIT,
                             "material: only those of an object's first %d primitives can be locked",
                             SCENE_LOCKABLE_PARTS);
        *parts |= (uint64_t)1 << i;
    }
    return *parts ? SB_OK
                  : error_set(error, SB_ERROR_NOT_FOUND, "material: %s has none named \"%s\"", object->info.name, name);
}

sb_result object_flags_apply(painting *painting, object *object, const sb_event *event, sb_error *error) {
    sb_object_info *info = &object->info;
    uint64_t parts = 0;
    if (event->material)
        TRY(find_parts(&painting->scene, object, event->material, &parts, error));
    if (event->takes_paint != SB_KEEP)
        object->locks = event->takes_paint == SB_ON ? object->locks & ~parts : object->locks | parts;
    info->takes_paint = switched(event->material ? SB_KEEP : event->takes_paint, info->takes_paint);
    info->blocks = switched(event->blocks, info->blocks);
    info->visible = switched(event->visible, info->visible);
    if (event->group != SB_KEEP_GROUP) {
        painting->last_group = info->group = event->group;
        painting->groups_indexed = false;
    }
    state_log_note(&painting->history.states, info->index);
    return SB_OK;
}
