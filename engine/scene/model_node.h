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

// One object to be. A sheared node gets a mesh of its own with the shear applied.
typedef struct model_node {
    char *name; // valid UTF-8; it may be empty or repeated
    uint32_t mesh;
    sb_pose pose;
    vec3s scale; // a mirror is a negative x
    bool prop;
    const char *hidden_note; // a string literal: why it is not shown and takes no paint; or NULL
    bool late;               // releases 1.0 and 1.1 left it out
    property_list properties;
    source_link source;
} model_node;

// The value of this key, or NULL.
const char *model_property(const property_list *properties, const char *key);

void model_free_properties(property_list *properties);
