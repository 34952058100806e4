// Objects as the engine holds them: each a node with its scale applied, and with paint UVs as TEXCOORD_0. All of
// scene.glb is made of these, and so are the objects of model.glb that came from no file.
#pragma once

#include "export/glb_materials.h"

typedef struct glb_scene {
    glb *glb;
    const scene *scene;
    glb_materials materials;
    struct shared_shape *shapes;
} glb_scene;

// False when out of memory. Always free it.
bool glb_scene_start(glb_scene *writer, glb *glb, const scene *scene, const export_images *objects, size_t count);
void glb_scene_free(glb_scene *writer);

// Adds a node with no transform to the default scene, which is made if need be.
cJSON *glb_scene_add(glb_scene *writer, const export_images *images);

// Writes and seals scene.glb. The objects' image files must be written, and not yet in place.
sb_result glb_scene_write(const scene *scene, const export_images *objects, size_t count, staged_file *file,
                          sb_error *error);
