// One set of maps that primitives of several objects share in model.glb. It is on their own UVs, or else it is an
// atlas, on new ones.
#pragma once

#include "export/export_images.h"
#include "unwrap/repack.h"

// A painted primitive of an object whose own images are done.
typedef struct shared_primitive {
    export_images *object;
    uint32_t number; // in its mesh
} shared_primitive;

// Primitives as one mesh, with a part for each object. They come object by object, each in its mesh's order.
typedef struct joined_mesh {
    surface surface;     // only the positions, triangles, parts, size and paint UVs, which are those of the maps
    vec2s *texels;       // for each vertex, its place on its object's canvas
    uint32_t *triangles; // for each triangle, its number in its object's surface
} joined_mesh;

// False when out of memory. Always free it.
bool shared_maps_join(joined_mesh *joined, const shared_primitive *primitives, size_t count);
void shared_maps_free_joined(joined_mesh *joined);

// One object's share.
typedef struct shared_member {
    // The object, with only its primitives that are in the set, and with `layout` as their surface. It borrows the
    // set's slots and files.
    export_images images;
    const surface *canvas; // the object's own
    surface layout;        // that one, with the maps' size and UVs
    vec2s *uvs;            // the layout's, unless it borrows the canvas's
    vec2s reduction;       // on kept UVs: how many of the canvas's texels lie along each side of one of the maps
} shared_member;

typedef struct shared_maps {
    export_images images; // the maps and their files. It has no mesh
    bool is_atlas;
    bool reduced; // the export's largest size held it back
    shared_primitive *primitives;
    size_t primitive_count;
    shared_member *members;
    uint32_t member_count;

    // While it is open.
    joined_mesh joined;
    repacking repacked; // an atlas's islands
} shared_maps;

typedef ARRAY(shared_maps *) shared_maps_list;

// Chooses the size and the maps, and points each primitive to its member. An atlas has the definition's size.
// `texture_size` is the side that every canvas was given, or 0. False when out of memory. Always free what it makes.
bool shared_maps_make(shared_maps **made, const shared_primitive *primitives, size_t count, const sb_export_def *def,
                      int texture_size);
// Lays the members out, maps the texels and allocates the images. False when out of memory.
bool shared_maps_open(shared_maps *shared);
// Frees what shared_maps_open made, but for the members' layouts.
void shared_maps_close(shared_maps *shared);
// Deletes the files that are not in place yet. NULL is allowed.
void shared_maps_free(shared_maps *shared);
