// Joining the primitives of a document's mesh into one engine mesh.
#pragma once

#include "import/materials.h"
#include "import/skinning.h"

#define MESH_JOIN_MAX_VERTICES (3 * (size_t)SB_MAX_TRIANGLES)

typedef struct mesh_join_def {
    const cJSON *mesh;
    const char *name; // of the object, for warnings
    const skin *skin; // the joints that carry it
    // If not NULL, the joints are applied to the vertices, and the mesh is left relative to this pose.
    const sb_pose *frame;
    bool bends; // the mesh gets a deform block
} mesh_join_def;

// Appends the mesh's runs to the source's. `joined` is empty if no primitive has a triangle. Always free it.
sb_result mesh_join(material_table *materials, const mesh_join_def *def, source *source, mesh *joined, sb_error *error);
