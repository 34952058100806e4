// From a model to a scene.
#pragma once

#include "scene/model.h"
#include "scene/scene.h"

// Fills an empty scene, taking what it needs from the model, and sets `rules->density` to the one that it used.
// After a failure the scene may hold things to free.
sb_result load_scene(scene *scene, model *model, scene_rules *rules, sb_error *error);

// The file that the scene was loaded from. Its document is empty if a host built the scene.
const source *load_source_of(const scene *scene);
