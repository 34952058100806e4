// A skin on a skeleton, which the meshes of one character share.
#pragma once

#include "godot/binding/gd.h"

typedef struct rig {
    uint64_t skin_reference, skeleton; // ids
    size_t users;
    uint32_t count;
    int *bones;
    mat4s *binds, *joints;
    float scale; // how much the joints enlarge a mesh at rest, as a power of two
} rig;

rig *rig_create(variant skin_reference, variant skeleton);
void rig_destroy(rig *rig);
// Call it during the skeleton's `skeleton_updated` signal: only then do its poses hold what its modifiers have done.
void rig_read(rig *rig);
