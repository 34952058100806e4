// Cone culling: the objects and triangles that one cone reaches, as the nozzle sees them. No GL.
//
// A triangle that is large, on the canvas or in the window, is clipped to a polygon. The others are tested only by
// their bounding spheres, and stay together as what is left of their cluster.
#pragma once

#include "paint/cone_clip.h"
#include "paint/sphere_cull.h"
#include "painting/poses.h"

// As a share of the nearness, a gap that is surely wider than the depth test's bias.
#define CONE_SURELY_BEHIND 1e-3f

enum { FACING_FRONT = 1, FACING_BACK = 2 };

// A polygon, or the small triangles of one cluster.
typedef struct cull_item {
    uint32_t target;
    union {
        struct {
            uint32_t first, count; // a polygon's corners
        };
        struct {
            uint32_t members,
                receivers; // a bit for each of a cluster's triangles that is left, and that may take paint
        };
    };
    uint32_t place; // a polygon's triangle among the items of its shape's tree, or a cluster's node
    float least_w, most_w;
    vec2s slope;    // of a polygon's nearness, along u and v
    uint8_t facing; // both bits where a triangle is seen edge-on
    bool is_polygon;
    bool is_whole; // a polygon that is all of its triangle, and lies well inside the cone
    bool active;   // it is in the view, and no shortcut has dropped it
    bool receives; // some of it may take paint
    bool blocks;
    bool open; // the surface may end at it within the view: at an open edge, or at the cone's range
    // One line through the view, the probe, meets this many of its triangles. Fronts add to the winding number, and
    // backs take from it. If the probe grazes an edge, the item counts as open.
    uint8_t hits;
    int8_t winding;
} cull_item;

typedef struct cull_target {
    const object *object;
    object_pose pose;
    const clusters *clusters; // in that pose, or NULL until the search comes to it
    cone cone;                // in the object's space
    float slack;              // metres: what rounding may have moved a point by
    bool passes_shells;       // all but `enclosing_shell` are left out
    uint32_t enclosing_shell;
    uint32_t first_item, item_count;
} cull_target;

typedef struct cull_query {
    cone cone;
    uint32_t ignored;       // an object, or SCENE_NONE
    uint32_t ignored_group; // or 0
    bool any_side;          // triangles take paint whichever way they face
    uint32_t level;         // of detail. Above 0 only that level takes paint, and it stands in for level 0
} cull_query;

// The search of one target's tree.
typedef struct target_search {
    pyramid pyramid;
    sphere_query spheres;
    float corner_slack; // what rounding may move a corner by, against the pyramid's planes
    bvh_walk walk;
} target_search;

// It keeps its memory from one cone to the next. A zeroed one is empty.
typedef struct cone_cull {
    ARRAY(cull_target) targets; // in the scene's order
    ARRAY(cull_item) items;
    ARRAY(polygon_corner) corners;
    bool touches_nozzle; // a triangle does, and was left out, so no surface is known to be closed
    uint32_t levels;     // a bit for each level of detail that the things near the cone have
    cull_query query;
    size_t searched; // how many targets have all their items
    target_search search;
} cone_cull;

// These are false when out of memory. The first finds the targets, and each step then adds a few thousand triangles at
// most.
bool cone_cull_begin(cone_cull *cull, const scene *scene, const poses *poses, const cull_query *query);
bool cone_cull_step(cone_cull *cull);
// Call it before going on with a cull if a ray cast or a drawing may have asked for an object in another bend.
bool cone_cull_restore_bends(const cone_cull *cull);

static inline bool cone_cull_is_done(const cone_cull *cull) {
    return cull->searched == cull->targets.count;
}

void cone_cull_free(cone_cull *cull);

static inline const triangle_info *cull_triangle_info(const cull_target *target, uint32_t place) {
    return &target->object->shape->topology.triangles[place];
}

static inline bool cull_triangle_is_passed(const cull_target *target, uint32_t place) {
    return target->passes_shells && topology_is_passed(&target->object->shape->topology,
                                                       target->clusters->tree.items[place], target->enclosing_shell);
}

// The place of a cluster's first triangle.
static inline uint32_t cull_cluster_start(const cull_target *target, const cull_item *cluster) {
    return target->clusters->tree.nodes[cluster->place].first;
}

// A triangle's corners in cone space.
void cull_triangle_points(const cull_target *target, uint32_t place, vec3s points[3]);

// The nearness of a polygon's plane, anywhere in the window.
static inline float cull_plane_w(const cone_cull *cull, const cull_item *polygon, float u, float v) {
    const polygon_corner *anchor = &cull->corners.items[polygon->first];
    return anchor->w + polygon->slope.x * (u - anchor->u) + polygon->slope.y * (v - anchor->v);
}

// The rectangle of the window that holds an item.
void cull_item_bounds(const cone_cull *cull, const cull_item *item, vec2s *low, vec2s *high);
// The same for a node of a target's tree. Node 0 holds the whole target.
void cull_node_bounds(const cull_target *target, uint32_t node, vec2s *low, vec2s *high);
