// A painting that has been read and checked apart from the live one, and making it the live one in one call.
#pragma once

#include "painting/painting.h"

// Saves hold these values.
enum {
    SAVED_IN_LEVEL = 1,
    SAVED_REMOVED = 2,
    SAVED_BLOCKS = 4,
    SAVED_TAKES_PAINT = 8,
    SAVED_POSED_BY_CLIP = 16,
    SAVED_HELD = 32,
    SAVED_CARRIED = 64, // it is of the level, but can be added to one that lacks it
    SAVED_HIDDEN = 128,
    SAVED_PLACED_BY_MOVE = 256,
    SAVED_RESTED = 512,
};

typedef struct saved_mesh {
    uint32_t flags;
    uint32_t index;  // in the scene, or SCENE_NONE while it is `mesh`
    scene_mesh mesh; // one that the level does not have
} saved_mesh;

typedef struct saved_pose {
    sb_pose pose;
    bend *bend;
} saved_pose;

typedef struct saved_object {
    const char *name;
    uint32_t flags;
    uint32_t index; // in the scene, or SCENE_NONE if it is yet to be added
    struct {
        uint32_t mesh; // its place among the saved ones
        sb_vec3 scale;
        float density;
    } source; // of one that is to be added
    const shape *shape;
    shape *made; // that shape, if the scene has none like it and this is the first object to need it
    uint32_t name_repeats;
    sb_pose first_pose, moved_pose;
    saved_pose present, announced;
    uint32_t group, change;
    uint64_t locks;
    sb_pose rest_pose, rest_shift;
} saved_object;

// It owns all but its objects' names. A zeroed one is empty.
typedef struct saved_painting {
    double time;
    uint32_t last_image;
    checksum checksum;
    bool has_rests;
    layer layers[SB_MAX_LAYERS];
    ARRAY(held_clip) clips;
    ARRAY(saved_mesh) meshes;
    ARRAY(saved_object) objects;
    history history;             // its entries name objects by their places in the list above, and it has no state log
    ARRAY(state_change) changes; // likewise; each holds the bend of its `after` alone
    uint64_t serials;            // the scene's, and then those that its bends took
} saved_painting;

void saved_painting_free(saved_painting *saved);
// Resets the painting and gives it the saved state, which it takes. Without `strokes`, or with no depth of undo, it
// takes no entry. It sets each object's index. After a failure the painting is left reset.
sb_result painting_adopt(painting *painting, saved_painting *saved, bool strokes, sb_error *error);
