// The public calls that load a model file and ask about its clips. The importer enters the library here alone.
#include "api/world.h"

#include "import/import.h"
#include "scene/load.h"

static sb_result take_model(sb_world *world, model *model, sb_error *error) {
    if (!inputs_add(&world->inputs, model->inputs.files.items, model->inputs.files.count))
        return error_memory(error);
    scene_rules rules = world->painting.rules;
    TRY(load_scene(&world->painting.scene, model, &rules, error));
    if (!painting_begin_scene(&world->painting))
        return error_memory(error);
    world->painting.rules = rules;
    world->info.has_camera = model->has_camera;
    world->info.camera_position = v3_out(model->camera_position);
    world->info.camera_forward = v3_out(model->camera_forward);
    return SB_OK;
}

sb_result sb_world_load(sb_world *world, const char *path, sb_error *error) {
    if (!world || !path)
        return error_set(error, SB_ERROR_ARGUMENT, "loading needs a world and a path");
    if (world->painting.scene.meshes.count > 0)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: a scene can only be loaded into an empty world", path);
    import_options options = {world->def.unit, world->def.up_axis, world->def.double_sided};
    model model;
    TRY(import_model(path, &options, &world->painting.rules.warner, &model, error));
    if (world->def.no_default_weights)
        model_drop_default_weights(&model);
    sb_result result = take_model(world, &model, error);
    model_free(&model);
    if (result != SB_OK) {
        scene_free(&world->painting.scene);
        error_prefix(error, "%s", path);
    }
    return world_changed(world, result);
}

uint32_t sb_clip_count(const sb_world *world) {
    return world ? (uint32_t)world->painting.scene.animation.clips.count : 0;
}

sb_clip_info sb_clip_at(const sb_world *world, uint32_t index) {
    if (index >= sb_clip_count(world))
        return (sb_clip_info){0};
    const animation_clip *clip = &world->painting.scene.animation.clips.items[index];
    return (sb_clip_info){clip->name, clip->duration, world->painting.posing.alternatives[index]};
}
