// What a model file holds, in the engine's terms: plain data, which owns its arrays and strings.
#pragma once

#include "animation/animation.h"
#include "base/array.h"
#include "base/inputs.h"
#include "geometry/mesh.h"
#include "scene/model_look.h"
#include "scene/model_node.h"
#include "scene/source.h"

typedef struct model {
    ARRAY(mesh) meshes;
    ARRAY(model_node) nodes;
    model_look look;
    source source;
    inputs inputs;
    animation animation;
    bool has_camera; // the file has a camera named "start"
    vec3s camera_position, camera_forward;
} model;

// Puts every morph target of the still pose at 0. Releases 1.0 and 1.1 had them so, and their rays were aimed at that.
void model_drop_default_weights(model *model);

void model_free_source(source *source);
void model_free(model *model);
