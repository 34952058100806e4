#include "export/exporter.h"

#include "base/workers.h"
#include "export/folder.h"
#include "export/glb_scene.h"
#include "scene/image.h"

#include <stdlib.h>

// In texels. The first bounds a step's time, the others the export's memory; one canvas or strip may pass them alone.
enum { READ_PER_STEP = 1 << 20, MAX_IN_STRIPS = 1 << 21, MAX_OPEN = 1 << 23 };

// How far one object has come.
typedef struct object_state {
    bool opened, painted;
    int rows_read, rows_converted, outputs_pending;
} object_state;

typedef struct image_use {
    size_t users; // parts of objects that are still to be converted
    bool asked, decoded;
} image_use;

struct exporter {
    canvas_source source;
    folder folder;
    workers workers;
    material_library library;
    image_use *image_uses;
    export_images *exports;
    object_state *states;
    size_t count;
    size_t next_to_open, next_to_read;
    size_t open_texels, strip_texels;
    double work, work_done; // each texel counts when it is converted, and again when it is written
    bool closing, done;
};

typedef struct job {
    task task;
    // Runs on the owner's thread, when the task is back.
    sb_result (*then)(struct job *job, sb_error *error);
    exporter *exporter;
    size_t index; // of a object or an image
    output_kind output;
    canvas_strip strip;
} job;

static void free_job(job *job) {
    free(job->strip.paint);
    free(job);
}

// Takes the strip's memory, whatever the result.
static sb_result give(exporter *exporter, job wanted, sb_error *error) {
    job *copy = malloc(sizeof *copy);
    if (!copy) {
        free(wanted.strip.paint);
        return error_memory(error);
    }
    *copy = wanted;
    copy->exporter = exporter;
    workers_give(&exporter->workers, &copy->task);
    return SB_OK;
}

// Walks the images that lie under a object's paint, once for each use: start `place` at 0. -1 is the end.
static int next_image(const exporter *exporter, size_t index, size_t *place) {
    const mesh *mesh = &exporter->exports[index].object->shape->surface.mesh;
    while (*place < (size_t)mesh->part_count * 3) {
        const material *material = material_bake_material(&exporter->library, &mesh->parts[*place / 3]);
        const int images[3] = {material->color_map.image, material->emission_map.image, material->finish_map.image};
        int image = images[(*place)++ % 3];
        if (image >= 0)
            return image;
    }
    return -1;
}

// A damaged image counts as white, as it does on the screen.
static sb_result run_decode(task *task, sb_error *error) {
    job *job = (struct job *)task;
    const image *image = &job->exporter->library.look.images.items[job->index];
    decoded_image *to = &job->exporter->library.decoded[job->index];
    bool failed = image_decode(image->bytes, image->size, &to->pixels, &to->width, &to->height, error) != SB_OK;
    return failed && strstr(error->message, "outofmem") ? error_memory(error) : SB_OK;
}

static sb_result after_decode(job *job, sb_error *error) {
    (void)error;
    job->exporter->image_uses[job->index].decoded = true;
    return SB_OK;
}

static sb_result run_open(task *task, sb_error *error) {
    job *job = (struct job *)task;
    return export_images_open(&job->exporter->exports[job->index]) ? SB_OK : error_memory(error);
}

static sb_result after_open(job *job, sb_error *error) {
    (void)error;
    job->exporter->states[job->index].opened = true;
    return SB_OK;
}

static sb_result open_objects(exporter *exporter, sb_error *error) {
    for (; exporter->next_to_open < exporter->count; exporter->next_to_open++) {
        size_t index = exporter->next_to_open, texels = export_images_texels(&exporter->exports[index]), place = 0;
        if (!export_images_painted(&exporter->exports[index]))
            continue;
        if (exporter->open_texels > 0 && exporter->open_texels + texels > MAX_OPEN)
            break;
        exporter->open_texels += texels;
        if (!folder_name_outputs(&exporter->folder, &exporter->exports[index]))
            return error_memory(error);
        TRY(give(exporter, (job){.task.run = run_open, .then = after_open, .index = index}, error));
        for (int image; (image = next_image(exporter, index, &place)) >= 0; exporter->image_uses[image].asked = true)
            if (!exporter->image_uses[image].asked)
                TRY(give(exporter, (job){.task.run = run_decode, .then = after_decode, .index = (size_t)image}, error));
    }
    return SB_OK;
}

static void close_object(exporter *exporter, size_t index) {
    export_images *images = &exporter->exports[index];
    (exporter->states[index].painted ? export_images_close : export_images_clear)(images);
    exporter->open_texels -= export_images_texels(images);
    exporter->work_done += (double)export_images_texels(images);
}

static sb_result run_output(task *task, sb_error *error) {
    job *job = (struct job *)task;
    return export_images_write(&job->exporter->exports[job->index], job->output, job->exporter->folder.path, error);
}

static sb_result after_output(job *job, sb_error *error) {
    (void)error;
    if (--job->exporter->states[job->index].outputs_pending == 0)
        close_object(job->exporter, job->index);
    return SB_OK;
}

// Follows a object's last strip.
static sb_result write_outputs(exporter *exporter, size_t index, sb_error *error) {
    size_t place = 0;
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        if (--exporter->image_uses[image].users == 0) {
            free(exporter->library.decoded[image].pixels);
            exporter->library.decoded[image].pixels = NULL;
        }
    if (!exporter->states[index].painted) {
        close_object(exporter, index);
        return SB_OK;
    }
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (exporter->exports[index].outputs[kind].channels == 0)
            continue;
        exporter->states[index].outputs_pending++;
        TRY(give(exporter, (job){.task.run = run_output, .then = after_output, .index = index, .output = kind}, error));
    }
    return SB_OK;
}

static sb_result run_strip(task *task, sb_error *error) {
    (void)error;
    job *job = (struct job *)task;
    export_images_convert(&job->exporter->exports[job->index], &job->exporter->library, &job->strip);
    return SB_OK;
}

static sb_result after_strip(job *job, sb_error *error) {
    exporter *exporter = job->exporter;
    const surface *surface = &exporter->exports[job->index].object->shape->surface;
    object_state *state = &exporter->states[job->index];
    size_t texels = (size_t)job->strip.rows * (size_t)surface->width;
    exporter->strip_texels -= texels;
    exporter->work_done += (double)texels;
    state->painted |= job->strip.painted;
    state->rows_converted += job->strip.rows;
    return state->rows_converted == surface->height ? write_outputs(exporter, job->index, error) : SB_OK;
}

static sb_result read_strip(exporter *exporter, size_t index, sb_error *error) {
    const export_images *images = &exporter->exports[index];
    const surface *surface = &images->object->shape->surface;
    object_state *state = &exporter->states[index];
    int left = surface->height - state->rows_read;
    canvas_strip strip = {.top = state->rows_read, .rows = left < TEXEL_TILE ? left : TEXEL_TILE};
    size_t texels = (size_t)strip.rows * (size_t)surface->width;
    strip.paint = malloc(texels * 4 * sizeof *strip.paint * (images->has_finish_canvas ? 2 : 1));
    if (!strip.paint)
        return error_memory(error);
    strip.finish = images->has_finish_canvas ? strip.paint + texels * 4 : NULL;
    sb_result result = exporter->source.read(exporter->source.user, images->object, &strip, error);
    if (result != SB_OK) {
        free(strip.paint);
        return result;
    }
    state->rows_read += strip.rows;
    exporter->strip_texels += texels;
    exporter->next_to_read += state->rows_read == surface->height;
    return give(exporter, (job){.task.run = run_strip, .then = after_strip, .index = index, .strip = strip}, error);
}

static bool ready_to_read(const exporter *exporter, size_t index) {
    size_t place = 0;
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        if (!exporter->image_uses[image].decoded)
            return false;
    return exporter->states[index].opened;
}

static sb_result read_strips(exporter *exporter, sb_error *error) {
    size_t stop = exporter->strip_texels + READ_PER_STEP;
    while (exporter->next_to_read < exporter->count && exporter->strip_texels < stop &&
           exporter->strip_texels < MAX_IN_STRIPS) {
        if (!export_images_painted(&exporter->exports[exporter->next_to_read]))
            exporter->next_to_read++;
        else if (ready_to_read(exporter, exporter->next_to_read))
            TRY(read_strip(exporter, exporter->next_to_read, error));
        else
            break;
    }
    return SB_OK;
}

static sb_result run_closing(task *task, sb_error *error) {
    exporter *exporter = ((job *)task)->exporter;
    TRY(glb_scene_write(exporter->exports, exporter->count, &exporter->library, &exporter->folder.scene, error));
    return folder_write_manifest(&exporter->folder, exporter->exports, exporter->count, error);
}

static sb_result after_closing(job *job, sb_error *error) {
    exporter *exporter = job->exporter;
    TRY(folder_commit(&exporter->folder, exporter->exports, exporter->count, error));
    exporter->done = true;
    return SB_OK;
}

static sb_result take_back(exporter *exporter, bool wait, sb_error *error) {
    for (job *back; (back = (job *)workers_take(&exporter->workers, wait)); wait = false) {
        sb_result result = back->task.error.code;
        if (result == SB_OK)
            result = back->then(back, error);
        else if (error)
            *error = back->task.error;
        free_job(back);
        TRY(result);
    }
    return SB_OK;
}

sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error) {
    TRY(take_back(exporter, wait, error));
    TRY(open_objects(exporter, error));
    TRY(read_strips(exporter, error));
    if (!exporter->closing && exporter->workers.out == 0 && exporter->next_to_read == exporter->count) {
        exporter->closing = true;
        TRY(give(exporter, (job){.task.run = run_closing, .then = after_closing}, error));
    }
    *progress = exporter->done ? 1 : (float)(0.97 * exporter->work_done / (exporter->work + 1));
    return SB_OK;
}

static void add_object(exporter *exporter, const object *object) {
    size_t index = exporter->count++, place = 0;
    export_images *images = &exporter->exports[index];
    *images = (struct export_images){.object = object, .pose = object->info.pose};
    bool has_canvas;
    exporter->source.find(exporter->source.user, object->info.index, &has_canvas, &images->has_finish_canvas);
    if (!has_canvas)
        return;
    export_images_plan(images, &exporter->library);
    exporter->work += 2 * (double)export_images_texels(images);
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        exporter->image_uses[image].users++;
}

sb_result exporter_begin(const scene *scene, const char *path, canvas_source source, exporter **made, sb_error *error) {
    exporter *exporter = *made = calloc(1, sizeof *exporter);
    if (!exporter)
        return error_memory(error);
    exporter->source = source;
    material_bake_fill_library(&exporter->library, &scene->look);
    exporter->library.decoded = calloc(scene->look.images.count + 1, sizeof(decoded_image));
    exporter->image_uses = calloc(scene->look.images.count + 1, sizeof(image_use));
    exporter->exports = calloc(scene->objects.count + 1, sizeof(export_images));
    exporter->states = calloc(scene->objects.count + 1, sizeof(object_state));
    if (!exporter->library.decoded || !exporter->image_uses || !exporter->exports || !exporter->states)
        return error_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->removed)
            add_object(exporter, scene->objects.items[i]);
    TRY(folder_open(&exporter->folder, path, error));
    return workers_start(&exporter->workers, false, error);
}

void exporter_end(exporter *exporter) {
    if (!exporter)
        return;
    for (task *left = workers_stop(&exporter->workers), *next; left; left = next) {
        next = left->next;
        free_job((job *)left);
    }
    for (size_t i = 0; i < exporter->count; i++)
        export_images_clear(&exporter->exports[i]);
    for (size_t i = 0; exporter->library.decoded && i < exporter->library.look.images.count; i++)
        free(exporter->library.decoded[i].pixels);
    folder_close(&exporter->folder);
    free(exporter->library.decoded);
    free(exporter->image_uses);
    free(exporter->exports);
    free(exporter->states);
    free(exporter);
}
