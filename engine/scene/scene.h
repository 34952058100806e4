// The objects of a world, their shapes and their look. No GL and no paint.
#pragma once

#include "animation/animation.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "geometry/clusters.h"
#include "geometry/dynamic_bvh.h"
#include "geometry/texel_map.h"
#include "geometry/topology.h"
#include "scene/bend.h"
#include "scene/model_look.h"
#include "scene/model_node.h"

#include <spraybake/world.h>

#define SCENE_NONE UINT32_MAX

// A mesh as it was added.
typedef struct scene_mesh {
    mesh mesh;
    uint32_t number;   // by which events name it; 0 for a loaded mesh
    uint32_t place;    // among the meshes that a host added to the level, from 1, or 0. Events may name it by this too
    uint64_t serial;   // no other mesh of the scene has had it
    uint64_t hash;     // of its SB_OP_MESH's data
    uint64_t added_at; // how many events the painting had
    bool cloth, double_sided;
    bool removed;
    bool in_level;          // sb_reset brings it back
    uint32_t shapes;        // how many are made from it
    struct shape *prepared; // one that was made beforehand and is not in the scene yet, or NULL
} scene_mesh;

// A surface, with what its instances share. Its address and its geometry never change.
typedef struct shape {
    surface surface;
    clusters clusters; // in the still pose
    topology topology;
    uint8_t *part_flags; // TRIANGLE_DOUBLE_SIDED and TRIANGLE_CUTOUT for each part
    bool *part_shells;   // for each part, whether it has triangles of a shell. NULL if none has
    bool has_cutouts;
    box bounds;
    sb_geometry geometry;
    bend_basis basis;
    uint64_t hash;             // of the positions and triangles that it was made from
    uint64_t uv_hash;          // of its paint UVs and normals
    uint64_t bake_hash;        // of all of it that a bake depends on, apart from its materials
    uint64_t key;              // of the mesh, scale and density that it was made with
    uint64_t serial;           // no other shape of the scene has had it
    uint32_t index;            // in the scene's list
    uint32_t mesh;             // likewise
    uint32_t objects, present; // how many use it, and how many of those are not removed
    uint32_t source_triangles;
    bool counted; // against the limit on triangles
    bool idle;    // it is in the scene's list of those that no object may use
    vec3s scale;
    float density; // the factor on the scene's that it was asked for with
    texel_map texel_map;
    uint16_t *mip_limits;
} shape;

enum { OBJECT_PRESENT = 1, OBJECT_BLOCKS = 2, OBJECT_TAKES_PAINT = 4 };

// Only this many of an object's parts can be locked against paint, as each has a bit.
enum { SCENE_LOCKABLE_PARTS = 64 };

// What an object's last SB_OP_REST said.
typedef struct rest {
    sb_pose pose;  // where rays meet it, in place of its first pose
    sb_pose shift; // within the pose that an event gives it, as its vertices have been moved since
    bool given;
} rest;

// Its address never changes. Once it is freed it has an empty shape and no name, until another takes its place.
typedef struct object {
    sb_object_info info; // its name, its index, and its pose as it was given
    const shape *shape;
    pose pose;
    sb_pose first_pose, moved_pose; // as it was added, and as the last move event left it
    bend *bend;                     // NULL in its still pose
    bent_mesh *bent;                // its vertices in the bend that was last asked for
    // While a bend or a clip's pose is held back, these are how a listener has the object. Otherwise they are as above.
    sb_pose announced_pose;
    bend *announced_bend;
    bool held;
    bool posed_by_clip;  // an animate event posed it last, and not a move or a bend
    bool placed_by_move; // its announced pose is a move's, and not its first or a clip's
    bool sent;           // a peer has sent what is held back to its server
    rest rest;
    uint64_t locks; // a bit for each part that takes no paint
    bool removed;
    bool listed;         // among the removed objects that the painting has yet to free
    uint64_t added_at;   // how many events the painting had
    uint32_t generation; // how many objects had this index before it
    property_list properties;
    source_link source;
    lod_link lod;
    bool late;             // as in model_node, so a save of those releases does not list it
    uint32_t name_repeats; // how many later objects asked for this one's name
} object;

// An index stays good until its mesh, shape or object is freed. A free shape is NULL.
typedef struct scene {
    ARRAY(scene_mesh) meshes;
    ARRAY(shape *) shapes;
    ARRAY(object *) objects;
    ARRAY(uint32_t) free_meshes, free_shapes, free_objects;
    ARRAY(uint32_t) idle_shapes;                // oldest first
    hash_table mesh_numbers, shape_keys, names; // of the meshes and objects that are not removed, and of all shapes
    model_look look;                            // if it has no materials, every part is model_plain_material
    struct source *source;                      // NULL unless the scene was loaded
    void (*free_source)(struct source *source); // the loader sets it, so that the core needs no JSON
    animation animation;
    box bounds; // of the level's objects as they were added
    uint64_t fingerprint;
    uint64_t triangle_count; // in the shapes of the objects that are there
    size_t present;          // objects that are not removed
    uint64_t serials;        // given so far to meshes, shapes and bends
    uint64_t revision;       // rises when an object is added or freed
    dynamic_bvh bvh;         // the objects' bounds as they stand now; empty for removed ones
} scene;

// How canvases are sized.
typedef struct scene_rules {
    sb_uv_policy policy;
    float density;
    int texture_size, max_size;
    uint64_t min_texels;
    warner warner;
    float backdrop_density;
} scene_rules;

// The factor on the density that a node gets, for the one that it asks for.
static inline float scene_density_factor(const scene_rules *rules, float asked) {
    return asked > rules->backdrop_density && asked < 1 ? 1 : asked;
}

void scene_free(scene *scene);

// Takes the mesh and its prepared shape, whatever the result, and zeroes `taken`.
sb_result scene_add_mesh(scene *scene, scene_mesh *taken, uint32_t *index, sb_error *error);
// For one that is in no scene.
void scene_free_mesh(scene_mesh *mesh);
// The mesh that is there and has this number, or else this place in the level. SCENE_NONE if there is none.
uint32_t scene_find_mesh(const scene *scene, uint32_t number);
// Unless it is in the level, it is freed with its last shape.
void scene_remove_mesh(scene *scene, uint32_t index);
// Brings back a removed mesh of the level.
void scene_restore_mesh(scene *scene, uint32_t index);

// Takes the node's properties.
sb_result scene_add_object(scene *scene, model_node *node, float density, const scene_rules *rules, object **added,
                           sb_error *error);
// Makes an object that was just added part of the level, and so of the bounds and the fingerprint.
void scene_add_to_level(scene *scene, object *object);
// Takes it out of searches and frees its name for others. Its shape stays.
void scene_remove(scene *scene, uint32_t index);
// Puts an object back as it was added, removed or not. No other may have its name.
void scene_restore(scene *scene, uint32_t index);
// Frees a removed object. Its shape stays for a while, in case another like it is added.
void scene_free_object(scene *scene, uint32_t index);
// Frees one shape that no object uses, if it is not worth keeping, and returns its index. Otherwise SCENE_NONE.
uint32_t scene_free_idle_shape(scene *scene);

uint32_t scene_find(const scene *scene, const char *name);
void scene_move(scene *scene, uint32_t index, sb_pose to);
// Takes the reference to the bend, which may be NULL.
void scene_bend(scene *scene, uint32_t index, bend *bend);
// Takes it that the object's bend has been announced, and its pose too if a clip gave it that.
void scene_announce_pose(object *object);

// NULL for an object that a host added.
const char *scene_material_name(const scene *scene, const object *object, uint32_t part);
// The pose in which rays meet it: the announced one, carried to its rest.
sb_pose scene_met_pose(const object *object);
// Those of an object's parts that have the material of one of the `locks` of another.
uint64_t scene_share_locks(const object *from, uint64_t locks, const object *to);

// Where a lower level of detail stands when its leader stands at `leader`.
pose scene_follower_pose(const scene *scene, const object *follower, const pose *leader);

// In its own space, as it is bent now.
static inline box scene_object_bounds(const object *object) {
    return object->bend ? object->bend->bounds : object->shape->bounds;
}

static inline bool scene_object_is_shown(const object *object) {
    return !object->removed && object->info.visible && !*object->info.hidden_note;
}

static inline uint32_t scene_object_flags(const object *object) {
    const sb_object_info *info = &object->info;
    return object->removed
               ? 0u
               : OBJECT_PRESENT | (info->blocks ? OBJECT_BLOCKS : 0u) | (info->takes_paint ? OBJECT_TAKES_PAINT : 0u);
}

// It is neither hidden, nor newer than the painting's rests.
static inline bool scene_object_is_met(const object *object) {
    return object->info.visible && object->info.change != SB_CHANGE_NEW;
}

// Where a material's alpha is below this, it has a hole. 0 for an opaque one.
static inline float scene_hole_cutoff(const material *material) {
    return material->alpha == ALPHA_MASK ? material->alpha_cutoff : material->alpha == ALPHA_BLEND ? 0.02f : 0;
}

// With mipmaps.
static inline uint64_t scene_canvas_bytes(int width, int height) {
    return (uint64_t)width * (uint64_t)height * 8 * 4 / 3;
}
