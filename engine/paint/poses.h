// Where things stand for the ray that is being baked, which may be long before the scene's present.
#pragma once

#include "paint/stencil.h"
#include "scene/scene.h"

// A zeroed one has no objects and no stencil.
typedef struct stage {
    ARRAY(pose) poses;
    dynamic_bvh bvh; // an absent object has an empty box
    stencil stencil;
} stage;

void poses_free(stage *stage);
// Makes room for this many objects; new ones are absent. False when out of memory.
bool poses_grow(stage *stage, size_t count);
// NULL takes the object away.
void poses_place(stage *stage, const object *object, const sb_pose *at);
