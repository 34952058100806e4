// A model file as assimp read it, with what differs between the formats worked out.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "geometry/vector.h"

#include <assimp/scene.h>
#include <cJSON.h>

typedef enum source_format {
    SOURCE_GLTF,
    SOURCE_OBJ,
    SOURCE_FBX,
    SOURCE_DAE,
    SOURCE_PLY,
    SOURCE_STL,
    SOURCE_3DS
} source_format;

typedef struct model_file {
    const char *path;
    char *folder;
    source_format format;
    const warner *warner;
    const struct aiScene *scene; // no face has more than three corners, or an index out of range
    mat4s root;                  // the root node's transform, into metres with Y up
    cJSON *gltf;                 // a glTF file's JSON, for what assimp drops; otherwise NULL
    char extra_byte;             // if not 0, assimp reads the file rightly only with this put in,
    size_t extra_at;             // at this offset
} model_file;

// Errors do not name the file. Always close it.
sb_result source_open(model_file *source, const char *path, const warner *warner, sb_error *error);
void source_close(model_file *source);

mat4s source_matrix(const struct aiMatrix4x4 *matrix);

static inline vec3s source_vector(struct aiVector3D v) {
    return v3(v.x, v.y, v.z);
}
