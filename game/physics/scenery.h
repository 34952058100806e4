// The objects that never move, as ODE triangle meshes, and the patch of their triangles around a body.
#pragma once

#include "physics/space.h"

#include <spraybake/world.h>

typedef struct scenery_piece {
    const sb_object_info *info;
    placement at;
    extent bounds;
    dTriMeshDataID data; // both are made when a body first comes near
    dGeomID mesh;
} scenery_piece;

typedef struct scenery {
    scenery_piece *pieces;
    uint32_t count;
    dGeomID probe;
    float bottom;       // the height of the scene's lowest point
    bool floored;       // an endless floor lies there, for a scene that has no ground of its own
    uint32_t revision;  // patches gathered before it changed are stale
    bool out_of_memory; // a patch came out short
} scenery;

typedef struct scenery_triangle {
    vec3s corners[3];
    extent bounds;
} scenery_triangle;

// One that is all zero is empty; free `triangles` when done.
typedef struct scenery_patch {
    scenery_triangle *triangles;
    size_t count, capacity;
    extent covered;
    uint32_t revision;
} scenery_patch;

// Whether the scene gives the object that property, in any case of letters.
bool scenery_has_property(const sb_world *world, sb_object object, const char *key, const char *value);

// Leaves out objects whose "collider" is "none". False when out of memory. Free it either way.
bool scenery_init(scenery *scenery, const sb_world *world);
void scenery_free(scenery *scenery);
// Takes the poses again, since a recording may move any object.
void scenery_sync(scenery *scenery);
// Lays the endless floor if the world has nothing beneath `eye`, and otherwise takes it away.
void scenery_ensure_ground(scenery *scenery, const sb_world *world, sb_vec3 eye);
// True for a point so far below the scene that nothing can stop its fall.
bool scenery_lost(const scenery *scenery, vec3s point);

// Makes the patch hold every triangle that reaches into `area`. It gathers more than that, to last for some steps.
void scenery_cover(scenery *scenery, extent area, scenery_patch *patch);
// Whether the line between two points passes through one of the patch's triangles.
bool scenery_crossed(const scenery_patch *patch, vec3s from, vec3s to);
