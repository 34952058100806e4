// Making and freeing the shapes of a scene's meshes.
#pragma once

#include "scene/scene.h"

// The surface that such a shape would have, and the hash of its paint UVs and normals.
sb_result shape_unwrap(const scene_mesh *source, vec3s scale, float density, const scene_rules *rules,
                       const model_look *look, surface *made, uint64_t *uv_hash, sb_error *error);
// Makes a shape that is in no scene. Threads may call it together.
sb_result shape_create(const scene_mesh *source, vec3s scale, float density, const scene_rules *rules,
                       const model_look *look, shape **made, sb_error *error);
// For one that is in no scene. NULL is allowed.
void shape_destroy(shape *shape);

// The mesh's shape at this scale and factor on the density, or NULL.
const shape *shape_find(const scene *scene, uint32_t mesh, vec3s scale, float density);
// Makes it if need be. SB_ERROR_FORMAT if no triangle has an area.
sb_result shape_get(scene *scene, uint32_t mesh, vec3s scale, float density, const scene_rules *rules,
                    const shape **found, sb_error *error);

// Sets whether its triangles count against the limit.
void shape_count_triangles(scene *scene, shape *shape, bool counted);

// No object may be using the shapes.
void shape_free(scene *scene, shape *shape);
void shape_free_all(scene *scene);
