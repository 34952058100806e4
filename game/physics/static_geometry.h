// The objects that never move, as ODE triangle meshes, and a cache of their triangles around a body.
#pragma once

#include "physics/spatial.h"

#include <spraybake/world.h>

typedef struct static_mesh {
    const sb_object_info *info;
    rigid_transform at;
    aabb bounds;
    bool ladder;
    dTriMeshDataID data; // both are made when a body first comes near
    dGeomID mesh;
} static_mesh;

typedef struct static_geometry {
    static_mesh *parts;
    uint32_t count;
    dGeomID query_box;
    float bottom;       // the height of the scene's lowest point
    bool floored;       // an endless floor lies there, for a scene that has no ground of its own
    uint32_t revision;  // caches gathered before it changed are stale
    bool out_of_memory; // a cache lacks some triangles
} static_geometry;

typedef struct static_triangle {
    vec3s corners[3];
    aabb bounds;
} static_triangle;

// One that is all zero is empty; free `triangles` when done.
typedef struct static_geometry_cache {
    static_triangle *triangles;
    size_t count, capacity;
    aabb covered;
    uint32_t revision;
} static_geometry_cache;

// Whether the scene gives the object that property, in any case of letters.
bool static_geometry_has_property(const sb_world *world, sb_object object, const char *key, const char *value);

// Leaves out objects that their file hides, or whose "collider" is "none". False when out of memory. Free it either
// way.
bool static_geometry_init(static_geometry *statics, const sb_world *world);
void static_geometry_free(static_geometry *statics);
// Takes the poses again, since a recording may move any object, and passes over those that are not visible now.
void static_geometry_sync(static_geometry *statics);
// Moves one object, such as a part of a train, ahead of the world. One that is not solid is passed over.
void static_geometry_place(static_geometry *statics, const sb_object_info *info, rigid_transform at);
// Lays the endless floor if the world has nothing beneath `eye`, and otherwise takes it away.
void static_geometry_ensure_ground(static_geometry *statics, const sb_world *world, sb_vec3 eye);
// True for a point so far below the scene that nothing can stop its fall.
bool static_geometry_lost(const static_geometry *statics, vec3s point);

// Makes the cache hold every triangle that reaches into `area`. It gathers more than that, to last for some steps.
void static_geometry_gather(static_geometry *statics, aabb area, static_geometry_cache *nearby);
// Whether the line between two points passes through one of the cache's triangles.
bool static_geometry_crossed(const static_geometry_cache *nearby, vec3s from, vec3s to);
