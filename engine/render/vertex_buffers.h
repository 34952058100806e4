// The scene's shapes on the GPU.
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

typedef struct vertex_buffer {
    GLuint buffer; // the indices, then the vertices
    GLuint array;
    bool has_map_uvs; // some of its maps have UVs of their own
    float rounding;   // the corner radius of the rounded box that casts the shape's contact shadow
} vertex_buffer;

// One for each shape, by its index.
typedef ARRAY(vertex_buffer) vertex_buffers;

// Uploads the shapes that the scene has gained.
sb_result vertex_buffers_sync(vertex_buffers *sets, const gpu *gl, const scene *scene, sb_error *error);
void vertex_buffers_free(vertex_buffers *sets, const gpu *gl);
