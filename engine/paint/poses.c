#include "paint/poses.h"

#include <stdlib.h>

void poses_free(stage *stage) {
    free(stage->poses.items);
    dynamic_bvh_free(&stage->bvh);
    *stage = (struct stage){0};
}

bool poses_grow(stage *stage, size_t count) {
    return array_reserve(&stage->poses, count) && dynamic_bvh_grow(&stage->bvh, count);
}

void poses_place(stage *stage, const object *object, const sb_pose *at) {
    pose *pose = &stage->poses.items[object->info.index];
    if (at)
        *pose = pose_in(*at);
    dynamic_bvh_set(&stage->bvh, object->info.index, at ? box_placed(object->shape->bounds, pose) : box_empty());
}
