// The binary glTF container: lists of JSON items, and the bytes that they refer to.
//
// assimp's exporter is not used. It wants a copy of every mesh and image in memory, and gives no cause when it fails;
// this streams them from where they are.
#pragma once

#include "base/array.h"
#include "base/json.h"
#include "base/platform.h"

typedef enum glb_list {
    GLB_SCENES,
    GLB_NODES,
    GLB_MESHES,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_BUFFERS,
    GLB_LISTS
} glb_list;

// Some of the binary chunk: bytes in memory, or a whole file's. They must last until the container is written.
typedef struct glb_piece {
    const void *bytes;
    const char *path;
    size_t size;
    bool owned; // the container frees the bytes
} glb_piece;

// Running out of memory while filling it is reported when it is written.
typedef struct glb {
    json json;
    cJSON *lists[GLB_LISTS];
    int counts[GLB_LISTS];
    ARRAY(glb_piece) pieces;
    size_t size;
} glb;

void glb_start(glb *glb);
// Appends an empty item to a list, and returns its number.
int glb_add(glb *glb, glb_list list, cJSON **item);

// Each returns the number of what it added.
int glb_add_image(glb *glb, glb_piece file, const char *mime_type);
// An accessor of 2 to 4 floats for each vertex.
int glb_add_vertices(glb *glb, const void *values, uint32_t count, int width, cJSON **accessor);
int glb_add_triangles(glb *glb, const uint32_t *indices, uint32_t triangle_count);

// Writes the file, and frees the container whatever the result.
sb_result glb_finish(glb *glb, staged_file *file, sb_error *error);
