// One primitive of a document's mesh, and where its vertices go in the mesh that joins them all.
#pragma once

#include "scene/accessor.h"

typedef struct primitive {
    const document *document;
    const cJSON *json;
    uint32_t number; // in its mesh
    uint32_t (*triangles)[3];
    uint32_t triangle_count;
    // The range of vertices that its triangles use. Several primitives may take ranges of one accessor.
    uint32_t lowest, vertex_count;
    uint32_t first;    // where that range starts in the joined mesh
    uint32_t material; // in the look
} primitive;

// Reads its triangles. Free those, whatever the result.
sb_result primitive_open(const document *document, const cJSON *json, uint32_t number, primitive *opened,
                         sb_error *error);

// The index of an attribute such as TEXCOORD_1, or NULL. With a `set` of -1, the name is the whole name.
const cJSON *primitive_attribute(const primitive *primitive, const char *name, int set);

// Writes `width` floats for each vertex of the range, from the accessor with this index. NULL leaves them as they are.
sb_result primitive_read(const primitive *primitive, const cJSON *index, int width, void *to, sb_error *error);
