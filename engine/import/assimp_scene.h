// What the parts of the conversion from assimp's scene share: the scene, and its nodes as a flat list.
#pragma once

#include "import/assimp_file.h"

// Its place in the list is its index in the document.
typedef struct assimp_node {
    const struct aiNode *node;
    uint32_t parent, end;    // the root is its own parent; the nodes below this one follow it, up to `end`
    const fbx_object *model; // in an FBX file, or NULL
} assimp_node;

// Each number is an index in the document plus 1, or 0 until it is used.
typedef struct assimp_material {
    uint32_t index;
    unsigned tiled;  // a bit for each kind of map that has UDIM tiles
    uint32_t *tiles; // if any has, these stand in for `index`
} assimp_material;

typedef struct assimp_scene {
    model_file *file;
    document *document;
    const struct aiScene *scene;
    assimp_extras extras;
    material_writer writer;
    assimp_material *materials; // by assimp's number
    ARRAY(assimp_node) nodes;
    const assimp_node **by_name;
    bool has_bones;
} assimp_scene;

// Fills in the list of nodes, and adds each to the document with its name, transform and children.
sb_result assimp_scene_add_nodes(assimp_scene *scene, sb_error *error);

// The node of this name that is the closest relative of `near`, or -1.
int assimp_scene_find(const assimp_scene *scene, const char *name, uint32_t near);

// Adds a node to the document alone, as the last child of another. Returns its index.
int assimp_scene_add_child(const assimp_scene *scene, int parent, const char *name, mat4s matrix);

static inline cJSON *assimp_scene_json(const assimp_scene *scene, int64_t node) {
    return document_at(scene->document, DOCUMENT_NODES, node);
}

// Gives a node NODES_CORRECTED.
void assimp_scene_mark_corrected(const assimp_scene *scene, int node);

mat4s assimp_matrix(const struct aiMatrix4x4 *matrix);

static inline vec3s assimp_vector(struct aiVector3D v) {
    return v3(v.x, v.y, v.z);
}
