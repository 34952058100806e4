// The scene's shapes on the GPU.
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

typedef struct vertex_set {
    GLuint buffer; // the indices, then the vertices
    GLuint array;
    float rounding; // the radius of the upright edges of the box that fits the shape best
} vertex_set;

// One for each shape, by its index.
typedef ARRAY(vertex_set) vertex_sets;

// Uploads the shapes that the scene has gained.
sb_result vertices_sync(vertex_sets *sets, const gpu *gl, const scene *scene, sb_error *error);
void vertices_free(vertex_sets *sets, const gpu *gl);
