// The scene as a ray of the history met it, worked out from the state log.
#pragma once

#include "painting/state_log.h"

typedef struct object_pose {
    pose pose;
    uint32_t flags;
    const bend *bend;
    uint32_t group;
    uint64_t locks;
} object_pose;

// How the objects stand at one point of the log, which may be long before the scene's present. A zeroed one is at the
// start of a log that has never been trimmed.
typedef struct poses {
    ARRAY(object_pose) objects;
    dynamic_bvh bvh;  // an absent object has an empty box
    uint32_t changes; // how many of the log's it has
} poses;

void poses_free(poses *poses);
// Makes room for this many objects; new ones are absent. False when out of memory.
bool poses_grow(poses *poses, size_t count);
void poses_seek(poses *poses, const state_log *log, uint32_t changes);
