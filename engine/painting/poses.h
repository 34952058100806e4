// How the objects stand for the ray that is being baked, which may be long before the scene's present.
#pragma once

#include "scene/scene.h"

// What a ray needs to know of an object. Unused bytes are 0, so that it hashes.
typedef struct object_state {
    sb_pose pose;
    uint32_t flags; // such as OBJECT_BLOCKS; 0 where the object is absent
    bend *bend;     // NULL is its still pose
} object_state;

typedef struct object_pose {
    pose pose;
    uint32_t flags;
    const bend *bend;
} object_pose;

// A zeroed one has no objects.
typedef struct poses {
    ARRAY(object_pose) objects;
    dynamic_bvh bvh; // an absent object has an empty box
} poses;

void poses_free(poses *poses);
// Makes room for this many objects; new ones are absent. False when out of memory.
bool poses_grow(poses *poses, size_t count);
// The object and its bend are read only if the state has flags.
void poses_set(poses *poses, const scene *scene, uint32_t object, const object_state *state);
