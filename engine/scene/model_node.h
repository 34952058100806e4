// A node of a model: what a scene makes an object from.
#pragma once

#include "base/array.h"
#include "geometry/vector.h"

// Where an object came from. All zero is an object that a host added.
typedef struct source_link {
    bool loaded;
    uint32_t node;                 // in the document
    int instance;                  // in the node's EXT_mesh_gpu_instancing, or -1
    uint32_t first_run, run_count; // in the source's list
    uint32_t binding;              // in the scene's animation
} source_link;

typedef struct property {
    char *key, *value;
} property;

typedef ARRAY(property) property_list;

enum { LOD_LEVELS = 32 };

// An object's place among the levels of detail of one thing. Level 0 is shown, and the others take the same paint
// unseen. Objects are given by their index plus 1. All zero is an object with no such levels.
typedef struct lod_link {
    uint32_t level;
    uint32_t levels; // a bit for each that the thing has
    uint32_t leader; // above level 0: the object of level 0 whose moves and settings this one follows
    uint32_t next;   // a leader's first follower, or a follower's next
} lod_link;

// One object to be. A sheared node gets a mesh of its own with the shear applied.
typedef struct model_node {
    char *name; // valid UTF-8; it may be empty or repeated
    uint32_t mesh;
    sb_pose pose;
    vec3s scale; // a mirror is a negative x
    bool prop;
    const char *hidden_note; // a string literal: why it is not shown and takes no paint; or NULL
    bool corrected;          // releases 1.0 and 1.1 misplaced it
    bool late;               // releases 1.0 and 1.1 left it out
    property_list properties;
    source_link source;
    lod_link lod;
} model_node;

// The value of this key, or NULL.
const char *model_property(const property_list *properties, const char *key);

void model_free_properties(property_list *properties);
