// An object's surface seen as the glTF primitives that it came from, and their attributes at the surface's corners.
#pragma once

#include "scene/load.h"

typedef struct source_primitive {
    const cJSON *json;     // NULL for an object that a host added
    const cJSON *material; // NULL if it has none
    source_run run;
    uint32_t first, count; // its triangles in the surface; there may be none
    uint32_t texture_set;  // in the surface's list, if that has any
} source_primitive;

typedef struct source_mesh {
    const document *document;
    const surface *surface;
    source_primitive *primitives; // in the order of their triangles
    uint32_t count;
} source_mesh;

// It reads no vertex data. False when out of memory; always free it.
bool source_mesh_start(source_mesh *mesh, const source *source, const source_link *link, const surface *surface);
void source_mesh_free(source_mesh *mesh);

// A primitive's list of the materials that it has in the model's variants, or NULL.
cJSON *source_mesh_mappings(const cJSON *primitive);
// The material in one place of that list, from 0. Past its end, it is the primitive's own.
const cJSON *source_mesh_mapped(const source_mesh *mesh, const source_primitive *primitive, uint32_t place);

// The number of the primitive that a triangle of the surface belongs to.
uint32_t source_mesh_find(const source_mesh *mesh, uint32_t triangle);

// Which of the primitive's corners, counting three a triangle in the file's order, a corner of the surface is.
static inline uint32_t source_mesh_corner(const source_mesh *mesh, const source_primitive *primitive, uint32_t corner) {
    uint32_t within = mesh->surface->mirrored ? (3 - corner % 3) % 3 : corner % 3;
    uint32_t triangle = mesh->surface->source_triangles[corner / 3] - primitive->run.first;
    return triangle * 3 + (primitive->run.reversed ? 2 - within : within);
}

// The accessor of an attribute such as "NORMAL", or of one of a numbered kind such as "TEXCOORD"; -1 if there is none.
int64_t source_mesh_attribute(const cJSON *primitive, const char *name);
int64_t source_mesh_numbered(const cJSON *primitive, const char *kind, int number);

// Writes `width` floats for each of the primitive's corners in the surface, starting at `to`. Without the accessor they
// are left as they were.
sb_result source_mesh_read(const source_mesh *mesh, const source_primitive *primitive, int64_t index, int width,
                           float *to, sb_error *error);

// A corner's paint UV in the primitive's own images: those of its texture set, or else of the whole canvas.
vec2s source_mesh_paint_uv(const source_mesh *mesh, const source_primitive *primitive, uint32_t corner);

// The tangent frames at a primitive's corners in the surface, in the file's own space.
typedef struct source_frames {
    vec3s *normals;   // flat, if the file has none
    vec4s *original;  // the tangents that the file's normal maps go with; NULL unless asked for
    vec4s *repainted; // those that go with the paint UVs
} source_frames;

// `uv_set` is the one that the original tangents follow if the file has none, or -1 to leave them out. Always free the
// frames.
sb_result source_mesh_frames(const source_mesh *mesh, const source_primitive *primitive, int uv_set,
                             source_frames *frames, sb_error *error);
void source_frames_free(source_frames *frames);
