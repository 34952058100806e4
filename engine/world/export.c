// The public calls that write files: they give the exporter its canvases.
#include "world/world.h"

#include "base/png.h"
#include "export/exporter.h"
#include "gpu/state.h"

#include <stdlib.h>

struct sb_export {
    sb_world *world;
    exporter *exporter; // NULL once it has failed
    sb_error failure;
};

static void find_canvases(void *user, uint32_t object_index, bool *paint, bool *finish) {
    canvas_view canvas = world_canvas(user, object_index);
    *paint = canvas.paint != 0;
    *finish = canvas.finish != 0;
}

// A canvas that has gone since the export began reads as clear.
static bool read_rows(const gpu *gl, GLuint texture, int width, const canvas_strip *strip, uint16_t *to) {
    if (texture)
        return gpu_read_texels(gl, texture, 0, strip->top, width, strip->rows, to);
    memset(to, 0, (size_t)width * (size_t)strip->rows * 4 * sizeof *to);
    return true;
}

static sb_result read_canvases(void *user, const object *object, canvas_strip *strip, sb_error *error) {
    const sb_world *world = user;
    canvas_view canvas = world_canvas(world, object->info.index);
    if (!read_rows(&world->gl, canvas.paint, object->info.width, strip, strip->paint) ||
        (strip->finish && !read_rows(&world->gl, canvas.finish, object->info.width, strip, strip->finish)))
        return error_set(error, SB_ERROR_MEMORY, "%s: out of GPU memory while reading its paint", object->info.name);
    return SB_OK;
}

sb_result sb_export_begin(sb_world *world, const char *folder, sb_export **job, sb_error *error) {
    if (job)
        *job = NULL;
    if (!world || !folder || !*folder || !job)
        return error_set(error, SB_ERROR_ARGUMENT, "an export needs a world, a folder and a place for its job");
    TRY(world_need_gl(world, error));
    TRY(sb_update(world, error));
    sb_export *made = calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    sb_result result = exporter_begin(&world->scene, folder, (canvas_source){world, find_canvases, read_canvases},
                                      &made->exporter, error);
    if (result == SB_OK)
        *job = made;
    else
        sb_export_end(made);
    return result;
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
