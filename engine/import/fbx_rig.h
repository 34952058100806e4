// The transforms of an FBX file's Models, as their authoring program works them out.
//
// A Model may inherit its parent's scale along its own axes, or not at all, as Maya's joints do. glTF knows neither, so
// such a Model gets a node above it, its compensator, which has the Model's translation and undoes the parent's scale.
#pragma once

#include "animation/animation.h"
#include "import/assimp_scene.h"
#include "import/fbx_take.h"

typedef struct fbx_model {
    const fbx_object *object;       // NULL for a node that is no Model
    const struct fbx_model *parent; // NULL for the root
    vec3s rest[FBX_MODEL_PROPERTIES];
    int order;
    bool has_rotation_space; // its order, pre-rotation and post-rotation count
    enum { FBX_OWN_AXES, FBX_PLAIN, FBX_NO_PARENT_SCALE } inheritance;
    bool unscaled, even, inherits_even; // in every take: its scale is 1; is uniform; what it inherits is uniform

    // Nodes of the document. `frame` takes the whole transform: it is the top of the chain, or a new node above that.
    uint32_t top;
    int frame, compensator; // the second is -1 if it needs none
} fbx_model;

// Gives a Model for each of the scene's nodes, or NULL when out of memory; free it. It adds the nodes that they need to
// the document, and corrects the transforms that assimp got wrong. The others stay, since paintings depend on their
// rounding.
fbx_model *fbx_rig_read(const assimp_scene *scene);

// Adds the times that the Model's transform needs. False if the take does not change it.
bool fbx_rig_add_times(const fbx_model *model, fbx_take *take);

typedef struct fbx_pose {
    animation_transform frame, compensator;
} fbx_pose;

fbx_pose fbx_rig_sample(const fbx_model *model, const fbx_take *take, double time);

// What a node of the Model's chain, other than its frame, holds once the frame has the whole transform.
mat4s fbx_rig_remainder(const assimp_scene *scene, uint32_t node);
