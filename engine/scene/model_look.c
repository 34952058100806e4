#include "scene/model_look.h"

#include "base/memory.h"

material model_plain_material(void) {
    texture_slot none = {.image = -1, .along_u.x = 1, .along_v.y = 1};
    return (material){.color = {{1, 1, 1, 1}},
                      .roughness = 0.9f,
                      .normal_scale = 1,
                      .alpha_cutoff = 0.5f,
                      .emission_strength = 1,
                      .occlusion_strength = 1,
                      .ior = 1.5f,
                      .source = -1,
                      .color_map = none,
                      .emission_map = none,
                      .normal_map = none,
                      .finish_map = none,
                      .occlusion_map = none,
                      .transmission_map = none};
}

void model_free_look(model_look *look) {
    for (size_t i = 0; i < look->materials.count; i++)
        memory_free(look->materials.items[i].name);
    for (size_t i = 0; i < look->images.count; i++) {
        memory_free(look->images.items[i].name);
        memory_free(look->images.items[i].bytes);
    }
    memory_free(look->materials.items);
    memory_free(look->images.items);
    memory_free(look->lights.items);
    *look = (model_look){0};
}
