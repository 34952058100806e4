// The objects of a world, their shapes and their look. No GL and no paint.
#pragma once

#include "base/error.h"
#include "geometry/clusters.h"
#include "geometry/dynamic_bvh.h"
#include "geometry/surface.h"
#include "scene/model.h"

#include <spraybake/world.h>

#define SCENE_NONE UINT32_MAX

// A surface, with what its instances share. Its address and content never change.
typedef struct shape {
    surface surface;
    bvh triangles;
    clusters clusters;
    box bounds;
    sb_geometry geometry;
    uint64_t hash;         // of the positions and triangles that it was made from
    uint32_t index;        // in the scene's list
    float density;         // its factor on the scene's
    uint64_t key;          // of the mesh, scale and density that it was made with
    struct shape *sibling; // the next in its bucket
} shape;

// Its address never changes.
typedef struct object {
    sb_object_info info; // its name, its index, and its pose as it was given
    const shape *shape;
    pose pose;
    sb_pose first_pose;
    bool removed;
    property_list properties;
    source_link source;
    uint32_t namesakes; // how many later objects asked for this one's name
} object;

// The lists only grow, so an index stays good.
typedef struct scene {
    ARRAY(mesh) meshes; // each is empty once a loaded scene has made its shapes
    ARRAY(shape *) shapes;
    shape **shape_buckets; // by key
    ARRAY(object *) objects;
    model_look look; // if it has no materials, every part is model_plain_material
    source source;   // its document is empty unless the scene was loaded
    animation animation;
    box bounds; // of the objects as they were added
    uint64_t fingerprint;
    uint64_t triangle_count;
    uint32_t *names; // a hash table of object indices
    size_t name_slots;
    size_t removed_count;
    dynamic_bvh bvh; // the objects' bounds as they stand now; empty for removed ones
} scene;

// How canvases are sized.
typedef struct scene_rules {
    sb_uv_policy policy;
    float density;
    int texture_size, max_size;
    uint64_t min_texels, budget;
    warner warner;
} scene_rules;

void scene_free(scene *scene);

// Takes the mesh, whatever the result.
sb_result scene_add_mesh(scene *scene, mesh *taken, sb_error *error);
// Takes the node's properties.
sb_result scene_add_object(scene *scene, model_node *node, float density, const scene_rules *rules, sb_error *error);
// Takes it out of searches and frees its name for others. Its shape stays.
void scene_remove(scene *scene, uint32_t index);

uint32_t scene_find(const scene *scene, const char *name);
void scene_move(scene *scene, uint32_t index, sb_pose to);

// With mipmaps.
static inline uint64_t scene_canvas_bytes(int width, int height) {
    return (uint64_t)width * (uint64_t)height * 8 * 4 / 3;
}
