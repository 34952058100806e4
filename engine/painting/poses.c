#include "painting/poses.h"

#include "base/memory.h"

void poses_free(poses *poses) {
    memory_free(poses->objects.items);
    dynamic_bvh_free(&poses->bvh);
    *poses = (struct poses){0};
}

bool poses_grow(poses *poses, size_t count) {
    return array_reserve(&poses->objects, count) && dynamic_bvh_grow(&poses->bvh, count);
}

static void set_pose(poses *poses, const scene *scene, uint32_t object, const object_state *state) {
    const shape *shape = state->flags ? scene->objects.items[object]->shape : NULL;
    object_pose *posed = &poses->objects.items[object];
    *posed = shape ? (object_pose){pose_in(state->pose), state->flags, state->bend, state->group, state->locks}
                   : (object_pose){0};
    dynamic_bvh_set(&poses->bvh, object,
                    shape ? box_placed(posed->bend ? posed->bend->bounds : shape->bounds, &posed->pose) : box_empty());
}

void poses_seek(poses *poses, const state_log *log, uint32_t changes) {
    while (poses->changes < changes) {
        const state_change *change = &log->changes.items[poses->changes++];
        set_pose(poses, log->scene, change->object, &change->after);
    }
    while (poses->changes > changes) {
        const state_change *change = &log->changes.items[--poses->changes];
        set_pose(poses, log->scene, change->object, &change->before);
    }
    dynamic_bvh_rebuild(&poses->bvh);
}
