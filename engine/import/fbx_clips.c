#include "import/fbx_clips.h"

#include "animation/transform.h"
#include "base/memory.h"
#include "import/fbx_rig.h"
#include "import/fbx_shapes.h"

// The transforms are `stride` bytes apart, one for each of the take's first `count` times.
static void add_transforms(clip_writer *writer, const fbx_take *take, int node, const void *transforms, size_t stride,
                           size_t count) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    for (int part = 0; part < 3; part++) {
        for (size_t k = 0; k < count; k++) {
            const animation_transform *at = (const animation_transform *)((const char *)transforms + k * stride);
            clip_writer_add_key(writer, take->times.items[k] - take->start,
                                part == 0   ? at->translation.raw
                                : part == 1 ? at->rotation.raw
                                            : at->scale.raw,
                                part == 1 ? 4 : 3);
        }
        clip_writer_add_channel(writer, node, paths[part], part == 1 ? 4 : 3);
    }
}

static sb_result add_model(const assimp_scene *scene, const fbx_model *model, fbx_take *take, clip_writer *writer,
                           sb_error *error) {
    take->times.count = 0;
    if (!fbx_rig_add_times(model, take))
        return SB_OK;
    TRY(fbx_take_sort_times(take, error));
    for (uint32_t n = model->top; n < (uint32_t)model->object->node; n++) {
        animation_transform held = transform_split(fbx_rig_remainder(scene, n));
        if ((int)n != model->frame)
            add_transforms(writer, take, (int)n, &held, 0, 1);
    }
    fbx_pose *poses = memory_alloc(take->times.count * sizeof *poses);
    if (!poses)
        return error_memory(error);
    for (size_t k = 0; k < take->times.count; k++)
        poses[k] = fbx_rig_sample(model, take, take->times.items[k]);
    add_transforms(writer, take, model->frame, &poses->frame, sizeof *poses, take->times.count);
    if (model->compensator >= 0)
        add_transforms(writer, take, model->compensator, &poses->compensator, sizeof *poses, take->times.count);
    memory_free(poses);
    return SB_OK;
}

static sb_result add_clip(const assimp_scene *scene, const fbx_model *models, const fbx_object *stack,
                          size_t *sample_count, sb_error *error) {
    char *name = memory_strndup(stack->name.at, words_length(stack->name));
    clip_writer writer = {.document = scene->document, .name = name};
    fbx_take take = {.graph = &scene->extras.fbx, .sample_count = sample_count};
    sb_result result = name && fbx_take_read(&take, scene->file, stack) ? SB_OK : error_memory(error);
    for (uint32_t n = 1; n < scene->nodes.count && result == SB_OK; n++)
        if (models[n].object && (result = add_model(scene, &models[n], &take, &writer, error)) == SB_OK)
            result = fbx_shapes_add_keys(scene, n, &take, &writer, error);
    fbx_take_free(&take);
    clip_writer_finish(&writer);
    memory_free(name);
    return result;
}

sb_result fbx_clips_add(const assimp_scene *scene, sb_error *error) {
    const fbx_graph *graph = &scene->extras.fbx;
    fbx_model *models = fbx_rig_read(scene);
    if (!models)
        return error_memory(error);
    sb_result result = SB_OK;
    for (size_t i = 0, sample_count = 0; i < graph->objects.count && result == SB_OK; i++)
        if (words_equal(graph->objects.items[i].record.key, "AnimationStack"))
            result = add_clip(scene, models, &graph->objects.items[i], &sample_count, error);
    memory_free(models);
    return result;
}
