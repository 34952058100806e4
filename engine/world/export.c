// The public calls that write files: they give the exporter its canvases.
#include "world/world.h"

#include "base/platform.h"
#include "base/png.h"
#include "base/version.h"
#include "export/exporter.h"
#include "gpu/state.h"

#include <stdlib.h>

struct sb_export {
    sb_world *world;
    exporter *exporter; // NULL once it has failed
    sb_error failure;
};

// All paint is in layer 0.
static void find_canvas(void *user, uint32_t object, int layer, bool *paint, bool *finish) {
    canvas_view canvas = world_canvas(user, object);
    *paint = canvas.paint != 0 && layer <= 0;
    *finish = canvas.finish != 0 && layer <= 0;
}

// Reads the rectangle's texels at level 0, and box-filters them. A canvas that has gone reads as clear.
static bool read_texture(const gpu *gl, GLuint texture, const sb_object_info *info, const canvas_request *request,
                         uint16_t *to) {
    int step = 1 << request->level, left = request->x * step, top = request->y * step;
    int width = (int)fmin(request->width * step, info->width - left),
        height = (int)fmin(request->height * step, info->height - top);
    memset(to, 0, (size_t)request->width * (size_t)request->height * 4 * sizeof *to);
    if (!texture || step == 1)
        return !texture || gpu_read_texels(gl, texture, left, top, width, height, to);
    uint16_t *fine = malloc((size_t)width * (size_t)height * 4 * sizeof *fine);
    bool ok = fine && gpu_read_texels(gl, texture, left, top, width, height, fine);
    for (int i = 0; ok && i < request->width * request->height * 4; i++) {
        int first_x = i / 4 % request->width * step, first_y = i / 4 / request->width * step, sum = 0, count = 0;
        for (int y = first_y; y < first_y + step && y < height; y++)
            for (int x = first_x; x < first_x + step && x < width; x++, count++)
                sum += fine[((size_t)y * (size_t)width + (size_t)x) * 4 + (size_t)i % 4];
        to[i] = (uint16_t)(count ? (sum + count / 2) / count : 0);
    }
    free(fine);
    return ok;
}

static sb_result read_canvas(void *user, const canvas_request *request, sb_error *error) {
    const sb_world *world = user;
    const sb_object_info *info = &world->scene.objects.items[request->object]->info;
    canvas_view canvas = world_canvas(world, request->object);
    if (!read_texture(&world->gl, canvas.paint, info, request, request->paint) ||
        (request->finish && !read_texture(&world->gl, canvas.finish, info, request, request->finish)))
        return error_set(error, SB_ERROR_MEMORY, "%s: out of memory while reading its paint", info->name);
    return SB_OK;
}

static sb_result check_def(const sb_export_def *def, sb_error *error) {
    if (def->max_size < 1 || def->preset > SB_PRESET_HDRP)
        return error_set(error, SB_ERROR_ARGUMENT, "an export's largest size or its preset is out of range");
    if (def->max_size > SB_MAX_IMAGE_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "images of %d pixels a side; the limit is %d", def->max_size,
                         SB_MAX_IMAGE_SIZE);
    return SB_OK;
}

static sb_result begin(sb_world *world, const char *folder, const sb_export_def *given, bool model_optional,
                       sb_export **job, sb_error *error) {
    if (job)
        *job = NULL;
    if (!world || !folder || !*folder || !job)
        return error_set(error, SB_ERROR_ARGUMENT, "an export needs a world, a folder and a place for its job");
    exporter_def def = {sb_make_export_def(), model_optional, {world, find_canvas, read_canvas}, world->rules.warner};
    TRY(version_read_def(&def.options, given, error));
    TRY(check_def(&def.options, error));
    TRY(world_need_gl(world, error));
    TRY(sb_update(world, error));
    sb_export *made = calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    sb_result result = exporter_begin(&world->scene, folder, &def, &made->exporter, error);
    if (result == SB_OK)
        *job = made;
    else
        sb_export_end(made);
    return result;
}

sb_result sb_export_begin_with(sb_world *world, const char *folder, const sb_export_def *def, sb_export **job,
                               sb_error *error) {
    return begin(world, folder, def, false, job, error);
}

// A program that was written before there was a model.glb must not fail for one.
sb_result sb_export_begin(sb_world *world, const char *folder, sb_export **job, sb_error *error) {
    sb_export_def def = sb_make_export_def();
    def.keep_paint = false;
    return begin(world, folder, &def, true, job, error);
}

sb_result sb_export_step(sb_export *job, bool wait, float *progress, sb_error *error) {
    if (!job)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no export to go on with");
    if (job->exporter) {
        host_state host;
        float unwanted;
        state_borrow(&job->world->gl, &host);
        job->world->gl.MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
        job->failure.code = exporter_step(job->exporter, wait, progress ? progress : &unwanted, &job->failure);
        state_return(&job->world->gl, &host);
    }
    if (job->failure.code != SB_OK) {
        exporter_end(job->exporter);
        job->exporter = NULL;
        if (error)
            *error = job->failure;
    }
    return job->failure.code;
}

void sb_export_end(sb_export *job) {
    if (job)
        exporter_end(job->exporter);
    free(job);
}

sb_result sb_world_export(sb_world *world, const char *folder, sb_error *error) {
    sb_export *job;
    sb_result result = sb_export_begin(world, folder, &job, error);
    for (float progress = 0; result == SB_OK && progress < 1;)
        result = sb_export_step(job, true, &progress, error);
    sb_export_end(job);
    return result;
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
