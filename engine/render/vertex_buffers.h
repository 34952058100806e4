// The scene's shapes on the GPU.
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

typedef struct vertex_buffer {
    GLuint buffer; // the indices, then the vertices
    GLuint array;
    uint64_t shape;   // its serial number, or 0
    bool has_map_uvs; // some of its maps have UVs of their own
    float rounding;   // the corner radius of the rounded box that casts the shape's contact shadow
} vertex_buffer;

// The positions and normals of an object that is bent.
typedef struct bent_buffer {
    GLuint buffer;
    uint64_t bend; // its serial number, or 0
} bent_buffer;

// A zeroed one is empty. Both lists go by index.
typedef struct vertex_buffers {
    ARRAY(vertex_buffer) shapes;
    ARRAY(bent_buffer) objects;
} vertex_buffers;

// Uploads the shapes and the bends that the scene has gained, and frees those that it has lost.
sb_result vertex_buffers_sync(vertex_buffers *sets, const gpu *gl, const scene *scene, sb_error *error);
// Binds the vertex array of the object as it is bent.
void vertex_buffers_bind(const vertex_buffers *sets, const gpu *gl, const object *object);
void vertex_buffers_free(vertex_buffers *sets, const gpu *gl);
