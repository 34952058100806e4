// Making the shapes of a scene's meshes.
#pragma once

#include "scene/scene.h"

// Finds the mesh's shape at this scale and factor on the density, or makes it.
// SB_ERROR_FORMAT if no triangle has an area.
sb_result shape_get(scene *scene, uint32_t mesh, vec3s scale, float density, const scene_rules *rules,
                    const shape **found, sb_error *error);

// Frees every shape. No object may be using one.
void shape_free_all(scene *scene);
