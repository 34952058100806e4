#include "scene/model.h"

#include "base/memory.h"

#include <string.h>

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

const char *model_property(const property_list *properties, const char *key) {
    for (size_t i = 0; i < properties->count; i++)
        if (strcmp(properties->items[i].key, key) == 0)
            return properties->items[i].value;
    return NULL;
}

void model_free_properties(property_list *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        memory_free(properties->items[i].key);
        memory_free(properties->items[i].value);
    }
    memory_free(properties->items);
    *properties = (property_list){0};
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

void model_free_source(source *source) {
    document_free(&source->document);
    memory_free(source->runs.items);
    *source = (struct source){0};
}

void model_free(model *model) {
    for (size_t i = 0; i < model->meshes.count; i++)
        mesh_free(&model->meshes.items[i]);
    for (size_t i = 0; i < model->nodes.count; i++) {
        memory_free(model->nodes.items[i].name);
        model_free_properties(&model->nodes.items[i].properties);
    }
    memory_free(model->meshes.items);
    memory_free(model->nodes.items);
    model_free_look(&model->look);
    model_free_source(&model->source);
    animation_free(&model->animation);
    *model = (struct model){0};
}
