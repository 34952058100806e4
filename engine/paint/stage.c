#include "paint/stage.h"

#include <stdlib.h>

void stage_free(stage *stage) {
    free(stage->poses.items);
    crowd_free(&stage->crowd);
    *stage = (struct stage){0};
}

bool stage_grow(stage *stage, size_t count) {
    return array_reserve(&stage->poses, count) && crowd_grow(&stage->crowd, count);
}

void stage_place(stage *stage, const object *object, const sb_pose *at) {
    pose *pose = &stage->poses.items[object->info.index];
    if (at)
        *pose = pose_in(*at);
    crowd_set(&stage->crowd, object->info.index, at ? box_placed(object->shape->bounds, pose) : box_empty());
}
