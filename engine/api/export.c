// The public calls that write files: they give the exporter its canvases.
#include "api/world.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/png.h"
#include "canvas/page_reader.h"
#include "export/exporter.h"

struct sb_export {
    sb_world *world;
    exporter *exporter; // NULL once it has failed
    sb_error failure;
    // Frozen when it began, or NULL. Each object has its combined canvas, and then its layers if those are wanted.
    ARRAY(canvas *) canvases;
    size_t canvases_each;
};

static bool freeze_canvases(sb_export *job, bool layers) {
    size_t objects = job->world->painting.scene.objects.count;
    job->canvases_each = 1 + (layers ? SB_MAX_LAYERS : 0);
    if (!array_reserve(&job->canvases, objects * job->canvases_each))
        return false;
    for (uint32_t object = 0; object < objects; object++)
        for (uint32_t i = 0; i < job->canvases_each; i++) {
            canvas *live = canvas_store_find(&job->world->baker->store, object, i == 0 ? LAYERS_COMBINED : i - 1);
            canvas *frozen = job->canvases.items[job->canvases.count++] = live ? canvas_freeze(live) : NULL;
            if (live && !frozen)
                return false;
        }
    return true;
}

static const canvas *canvas_of(const sb_export *job, uint32_t object, int layer) {
    return job->canvases.items[object * job->canvases_each + (layer == CANVAS_COMBINED ? 0 : 1 + (size_t)layer)];
}

static void find_canvas(void *user, uint32_t object, int layer, bool *paint, bool *finish) {
    const canvas *canvas = canvas_of(user, object, layer);
    *paint = canvas && canvas->painted > 0;
    *finish = canvas && canvas->finished > 0;
}

static sb_result read_canvas(void *user, const canvas_request *request, sb_error *error) {
    const canvas *canvas = canvas_of(user, request->object, request->layer);
    texel_rect rect = {request->x, request->y, request->width, request->height};
    return page_reader_copy(canvas, request->level, rect, request->paint, request->finish, error);
}

static sb_result check_def(const sb_export_def *def, sb_error *error) {
    if (def->max_size < 1 || def->atlas < 0 || def->preset > SB_PRESET_HDRP)
        return error_set(error, SB_ERROR_ARGUMENT, "an export's largest size, its atlas or its preset is out of range");
    if (def->atlas > 0 && !def->model_glb)
        return error_set(error, SB_ERROR_ARGUMENT, "an atlas needs model.glb, which holds its UVs");
    if (def->max_size > SB_MAX_IMAGE_SIZE || def->atlas > SB_MAX_IMAGE_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "images of %d pixels a side; the limit is %d",
                         def->atlas > def->max_size ? def->atlas : def->max_size, SB_MAX_IMAGE_SIZE);
    return SB_OK;
}

sb_result sb_export_begin_with(sb_world *world, const char *folder, const sb_export_def *given, sb_export **job,
                               sb_error *error) {
    if (job)
        *job = NULL;
    if (!world || !folder || !*folder || !job)
        return error_set(error, SB_ERROR_ARGUMENT, "an export needs a world, a folder and a place for its job");
    if (given)
        TRY(error_check_def(given, error));
    exporter_def def = {given ? *given : sb_make_export_def(),
                        {NULL, find_canvas, read_canvas},
                        world->painting.rules.warner,
                        &world->inputs,
                        world->painting.rules.texture_size};
    TRY(check_def(&def.options, error));
    TRY(world_need_gl(world, error));
    TRY(world_update_for_reading(world, NULL, BAKER_ALL_PAGES, error));
    sb_export *made = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    world->painting.exports++;
    def.source.user = made;
    sb_result result = freeze_canvases(made, def.options.layers)
                           ? exporter_begin(&world->painting.scene, folder, &def, &made->exporter, error)
                           : error_memory(error);
    if (result == SB_OK)
        *job = made;
    else
        sb_export_end(made);
    return result;
}

sb_result sb_export_step(sb_export *job, bool wait, float *progress, sb_error *error) {
    if (!job)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no export to go on with");
    float unwanted;
    if (job->exporter)
        WITH_GL(&job->world->gl, job->failure.code,
                exporter_step(job->exporter, wait, progress ? progress : &unwanted, &job->failure));
    if (job->failure.code != SB_OK) {
        exporter_end(job->exporter);
        job->exporter = NULL;
        if (error)
            *error = job->failure;
    }
    return job->failure.code;
}

void sb_export_end(sb_export *job) {
    if (!job)
        return;
    exporter_end(job->exporter);
    for (size_t i = 0; i < job->canvases.count; i++)
        canvas_destroy(job->canvases.items[i]);
    memory_free(job->canvases.items);
    job->world->painting.exports--;
    memory_free(job);
}

sb_result sb_world_export(sb_world *world, const char *folder, sb_error *error) {
    sb_export *job;
    sb_result result = sb_export_begin_with(world, folder, NULL, &job, error);
    for (float progress = 0; result == SB_OK && progress < 1;)
        result = sb_export_step(job, true, &progress, error);
    sb_export_end(job);
    return result;
}

sb_result sb_world_check_output(const sb_world *world, const char *path, sb_error *error) {
    if (!world || !path)
        return error_set(error, SB_ERROR_ARGUMENT, "checking an output needs a world and a path");
    return inputs_check_output(&world->inputs, path, error);
}

sb_result sb_write_png(const char *path, const uint8_t *pixels, int width, int height, int channels, sb_error *error) {
    if (!path || !pixels || width < 1 || height < 1 || channels < 1 || channels > 4)
        return error_set(error, SB_ERROR_ARGUMENT, "a PNG needs a path, pixels, a size and 1 to 4 channels");
    if (width > SB_MAX_IMAGE_SIZE || height > SB_MAX_IMAGE_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "%s: %d x %d; the limit is %d a side", path, width, height,
                         SB_MAX_IMAGE_SIZE);
    staged_file file;
    sb_result result = platform_stage(&file, path, error);
    if (result == SB_OK)
        result = png_write(file.stream, path, pixels, width, height, channels, error);
    if (result == SB_OK)
        result = platform_commit(&file, error);
    platform_discard(&file);
    return result;
}
