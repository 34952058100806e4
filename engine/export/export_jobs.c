#include "export/export_jobs.h"

#include "base/memory.h"
#include "export/image_files.h"
#include "scene/image.h"

// In texels. Larger maps are encoded one at a time, since each needs a copy.
enum { MAX_ENCODED_TOGETHER = 1 << 24 };

// One of the source document's images.
typedef struct image_use {
    size_t users; // inputs of objects that are still to be drawn
    bool asked, decoded, damaged;
} image_use;

bool export_jobs_begin(export_jobs *jobs, const document *document, sb_export_preset preset) {
    size_t images = document->lists[DOCUMENT_IMAGES].count;
    jobs->document = document;
    jobs->library.preset = preset;
    material_bake_fill_library(&jobs->library);
    jobs->library.images = memory_calloc(images + 1, sizeof(decoded_image));
    jobs->image_uses = memory_calloc(images + 1, sizeof(image_use));
    if (!jobs->library.images || !jobs->image_uses)
        return false;
    jobs->image_count = images;
    return true;
}

static void free_job(export_job *job) {
    canvas_strip_free(&job->strip);
    cJSON_Delete(job->warnings);
    memory_free(job);
}

void export_jobs_end(export_jobs *jobs) {
    for (task *left = workers_stop(&jobs->workers), *next; left; left = next) {
        next = left->next;
        free_job((export_job *)left);
    }
    for (size_t i = 0; i < jobs->image_count; i++)
        memory_free(jobs->library.images[i].pixels);
    memory_free(jobs->library.images);
    memory_free(jobs->image_uses);
}

sb_result export_jobs_give(export_jobs *jobs, export_job wanted, sb_error *error) {
    export_job *copy = memory_alloc(sizeof *copy);
    if (!copy) {
        canvas_strip_free(&wanted.strip);
        return error_memory(error);
    }
    *copy = wanted;
    workers_give(&jobs->workers, &copy->task);
    return SB_OK;
}

sb_result export_jobs_take_back(export_jobs *jobs, bool wait, const warner *warner, sb_error *error) {
    for (export_job *back; (back = (export_job *)workers_take(&jobs->workers, wait)); wait = false) {
        const cJSON *warning;
        cJSON_ArrayForEach(warning, back->warnings) error_warn(warner, "%s", warning->valuestring);
        sb_result result = back->task.error.code;
        if (result == SB_OK)
            result = back->lost_warning ? error_memory(error) : back->then(back, error);
        else if (error)
            *error = back->task.error;
        free_job(back);
        TRY(result);
    }
    return SB_OK;
}

static void keep_warning(void *user, const char *message) {
    export_job *job = user;
    job->warnings = job->warnings ? job->warnings : cJSON_CreateArray();
    job->lost_warning |= !job->warnings || !cJSON_AddItemToArray(job->warnings, cJSON_CreateString(message));
}

warner export_jobs_warner(export_job *job) {
    return (warner){keep_warning, job};
}

// Walks the images that an object's maps are drawn from, once for each use: start `place` at 0. -1 is the end.
static int next_image(const export_images *images, size_t *place) {
    size_t maps = (size_t)images->slots->count;
    while (*place < images->mesh.count * maps) {
        int image = images->primitives[*place / maps].inputs[*place % maps].texture.image;
        ++*place;
        if (image >= 0)
            return image;
    }
    return -1;
}

// A damaged image is left out, as it is on the screen.
static sb_result run_decode(task *task, sb_error *error) {
    export_job *job = (export_job *)task;
    export_jobs *jobs = job->user;
    document_view file = material_maps_file(jobs->document, (int64_t)job->index);
    decoded_image *to = &jobs->library.images[job->index];
    sb_error cause;
    if (image_decode(file.bytes, file.size, &to->pixels, &to->width, &to->height, &cause) == SB_OK)
        return SB_OK;
    if (cause.code == SB_ERROR_MEMORY)
        return error_memory(error);
    const char *name = document_text(document_at(jobs->document, DOCUMENT_IMAGES, (int64_t)job->index), "name");
    error_warn(&(warner){keep_warning, job}, "the painted maps are drawn without image %zu%s%s: %s", job->index,
               *name ? ", " : "", name, cause.message);
    return SB_OK;
}

static sb_result after_decode(export_job *job, sb_error *error) {
    export_jobs *jobs = job->user;
    jobs->image_uses[job->index].decoded = true;
    jobs->image_uses[job->index].damaged = !jobs->library.images[job->index].pixels;
    return SB_OK;
}

void export_jobs_reserve_images(export_jobs *jobs, const export_images *images) {
    size_t place = 0;
    for (int image; (image = next_image(images, &place)) >= 0;)
        jobs->image_uses[image].users++;
}

sb_result export_jobs_decode_images(export_jobs *jobs, const export_images *images, sb_error *error) {
    size_t place = 0;
    for (int image; (image = next_image(images, &place)) >= 0; jobs->image_uses[image].asked = true)
        if (!jobs->image_uses[image].asked)
            TRY(export_jobs_give(
                jobs, (export_job){.task.run = run_decode, .then = after_decode, .user = jobs, .index = (size_t)image},
                error));
    return SB_OK;
}

bool export_jobs_has_images(const export_jobs *jobs, const export_images *images) {
    size_t place = 0;
    for (int image; (image = next_image(images, &place)) >= 0;)
        if (!jobs->image_uses[image].decoded)
            return false;
    return true;
}

// A damaged image is not tried again, so it gives one warning.
void export_jobs_release_images(export_jobs *jobs, const export_images *images) {
    size_t place = 0;
    for (int image; (image = next_image(images, &place)) >= 0;)
        if (--jobs->image_uses[image].users == 0 && !jobs->image_uses[image].damaged) {
            memory_free(jobs->library.images[image].pixels);
            jobs->library.images[image].pixels = NULL;
            jobs->image_uses[image] = (image_use){0};
        }
}

static sb_result run_map(task *task, sb_error *error) {
    export_job *job = (export_job *)task;
    return image_files_write(job->images, job->map, job->folder, error);
}

sb_result export_jobs_write_maps(export_jobs *jobs, map_writing *writing, export_job like, sb_error *error) {
    const export_images *images = like.images;
    int most = export_images_texels(images) > MAX_ENCODED_TOGETHER ? 1 : MAP_MAX;
    like.task.run = run_map;
    for (; writing->next < images->slots->count && writing->pending < most; writing->next++) {
        if (!(images->sets[0].maps >> writing->next & 1))
            continue;
        writing->pending++;
        like.map = writing->next;
        TRY(export_jobs_give(jobs, like, error));
    }
    return SB_OK;
}
