#include "scene/model.h"

#include "base/memory.h"

void model_drop_default_weights(model *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        const deform *deform = model->meshes.items[i].deform;
        if (deform && deform->rest)
            memset(deform->rest + 16 * (size_t)deform->joint_count, 0, deform->morph_count * sizeof *deform->rest);
    }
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
    inputs_free(&model->inputs);
    animation_free(&model->animation);
    *model = (struct model){0};
}
