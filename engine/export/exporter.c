#include "export/exporter.h"

#include "base/memory.h"
#include "base/workers.h"
#include "export/folder.h"
#include "export/glb_model.h"
#include "export/glb_scene.h"
#include "export/image_files.h"
#include "export/manifest.h"
#include "scene/image.h"

// All in texels. A single strip or object may pass them alone.
enum {
    READ_PER_STEP = 1 << 20,        // bounds a step's time
    MAX_IN_STRIPS = 1 << 21,        // read, and not yet converted
    MAX_OPEN = 1 << 23,             // in the objects whose images are in memory
    MAX_ENCODED_TOGETHER = 1 << 24, // a larger object's maps are encoded one at a time, since each needs a copy
};

// How far one object has come.
typedef struct object_state {
    bool opened, painted;
    int rows_read, rows_converted;
    int next_map, maps_pending;
} object_state;

// One of the source document's images.
typedef struct image_use {
    size_t users; // inputs of objects that are still to be converted
    bool asked, decoded;
} image_use;

struct exporter {
    exporter_def def;
    const scene *scene;
    folder folder;
    staged_file model_file, scene_file;
    workers workers;
    bake_library library;
    image_use *image_uses;
    size_t image_count;
    ARRAY(export_images) objects; // each is followed by its paint layers, if those are wanted
    object_state *states;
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
    size_t index; // of an object or an image
    int map;
    canvas_strip strip;
    bool painted;
    cJSON *warnings; // an array, for the owner's thread to pass on; NULL until there is one
} job;

static void free_job(job *job) {
    canvas_strip_free(&job->strip);
    cJSON_Delete(job->warnings);
    memory_free(job);
}

static void keep_warning(void *user, const char *message) {
    job *job = user;
    if (job->warnings || (job->warnings = cJSON_CreateArray()))
        cJSON_AddItemToArray(job->warnings, cJSON_CreateString(message));
}

// Takes the strip's memory, whatever the result.
static sb_result give(exporter *exporter, job wanted, sb_error *error) {
    job *copy = memory_alloc(sizeof *copy);
    if (!copy) {
        canvas_strip_free(&wanted.strip);
        return error_memory(error);
    }
    *copy = wanted;
    copy->exporter = exporter;
    workers_give(&exporter->workers, &copy->task);
    return SB_OK;
}

// Walks the images that an object's maps are drawn from, once for each use: start `place` at 0. -1 is the end.
static int next_image(const exporter *exporter, size_t index, size_t *place) {
    const export_images *images = &exporter->objects.items[index];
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
    job *job = (struct job *)task;
    const document *document = &load_source_of(job->exporter->scene)->document;
    const cJSON *image = document_at(document, DOCUMENT_IMAGES, (int64_t)job->index);
    document_view file = document->views.items[document_index(document_member(image, "bufferView"))];
    decoded_image *to = &job->exporter->library.images[job->index];
    sb_error cause;
    if (image_decode(file.bytes, file.size, &to->pixels, &to->width, &to->height, &cause) == SB_OK)
        return SB_OK;
    if (cause.code == SB_ERROR_MEMORY)
        return error_memory(error);
    const char *name = document_text(image, "name");
    error_warn(&(warner){keep_warning, job}, "the painted maps are drawn without image %zu%s%s: %s", job->index,
               *name ? ", " : "", name, cause.message);
    return SB_OK;
}

static sb_result after_decode(job *job, sb_error *error) {
    job->exporter->image_uses[job->index].decoded = true;
    return SB_OK;
}

static sb_result run_open(task *task, sb_error *error) {
    job *job = (struct job *)task;
    export_images *images = &job->exporter->objects.items[job->index];
    sb_result result = export_images_open(images, error);
    if (result != SB_OK)
        error_prefix(error, "%s", images->object->info.name);
    return result;
}

static sb_result after_open(job *job, sb_error *error) {
    job->exporter->states[job->index].opened = true;
    return SB_OK;
}

static sb_result open_objects(exporter *exporter, sb_error *error) {
    for (; exporter->next_to_open < exporter->objects.count; exporter->next_to_open++) {
        size_t index = exporter->next_to_open, texels = export_images_texels(&exporter->objects.items[index]),
               place = 0;
        if (!export_images_painted(&exporter->objects.items[index]))
            continue;
        if (exporter->open_texels > 0 && exporter->open_texels + texels > MAX_OPEN)
            break;
        exporter->open_texels += texels;
        // Names are given out in the objects' order, so that they do not depend on which worker finishes first.
        if (!folder_name_images(&exporter->folder, &exporter->objects.items[index]))
            return error_memory(error);
        TRY(give(exporter, (job){.task.run = run_open, .then = after_open, .index = index}, error));
        for (int image; (image = next_image(exporter, index, &place)) >= 0; exporter->image_uses[image].asked = true)
            if (!exporter->image_uses[image].asked)
                TRY(give(exporter, (job){.task.run = run_decode, .then = after_decode, .index = (size_t)image}, error));
    }
    return SB_OK;
}

static void close_object(exporter *exporter, size_t index) {
    export_images *images = &exporter->objects.items[index];
    (exporter->states[index].painted ? export_images_close : export_images_clear)(images);
    exporter->open_texels -= export_images_texels(images);
    exporter->work_done += (double)export_images_texels(images);
}

static sb_result run_map(task *task, sb_error *error) {
    job *job = (struct job *)task;
    return image_files_write(&job->exporter->objects.items[job->index], job->map, job->exporter->folder.path, error);
}

static sb_result after_map(job *job, sb_error *error);

// Starts as many of an object's maps as may be encoded together, or closes it when none is left.
static sb_result write_maps(exporter *exporter, size_t index, sb_error *error) {
    const export_images *images = &exporter->objects.items[index];
    object_state *state = &exporter->states[index];
    int most = export_images_texels(images) > MAX_ENCODED_TOGETHER ? 1 : MAP_MAX;
    for (; state->painted && state->next_map < images->slots->count && state->maps_pending < most; state->next_map++) {
        if (!(images->sets[0].maps >> state->next_map & 1))
            continue;
        state->maps_pending++;
        TRY(give(exporter, (job){.task.run = run_map, .then = after_map, .index = index, .map = state->next_map},
                 error));
    }
    if (state->maps_pending == 0)
        close_object(exporter, index);
    return SB_OK;
}

static sb_result after_map(job *job, sb_error *error) {
    job->exporter->states[job->index].maps_pending--;
    return write_maps(job->exporter, job->index, error);
}

static sb_result run_strip(task *task, sb_error *error) {
    job *job = (struct job *)task;
    if (!canvas_strip_resample(&job->strip))
        return error_memory(error);
    job->painted =
        export_images_convert(&job->exporter->objects.items[job->index], &job->exporter->library, &job->strip);
    return SB_OK;
}

static size_t texels_read(const canvas_strip *strip) {
    return (size_t)strip->request.width * (size_t)strip->request.height;
}

static sb_result after_strip(job *job, sb_error *error) {
    exporter *exporter = job->exporter;
    object_state *state = &exporter->states[job->index];
    exporter->strip_texels -= texels_read(&job->strip);
    exporter->work_done += (double)job->strip.rows * job->strip.width;
    state->painted |= job->painted;
    state->rows_converted += job->strip.rows;
    if (state->rows_converted < job->strip.height)
        return SB_OK;
    size_t place = 0;
    for (int image; (image = next_image(exporter, job->index, &place)) >= 0;)
        if (--exporter->image_uses[image].users == 0) {
            memory_free(exporter->library.images[image].pixels);
            exporter->library.images[image].pixels = NULL;
        }
    export_images_find_painted(&exporter->objects.items[job->index]);
    return write_maps(exporter, job->index, error);
}

static sb_result read_strip(exporter *exporter, size_t index, sb_error *error) {
    const export_images *images = &exporter->objects.items[index];
    object_state *state = &exporter->states[index];
    int left = images->height - state->rows_read;
    canvas_strip strip = {images->mesh.surface->width,
                          images->mesh.surface->height,
                          images->width,
                          images->height,
                          state->rows_read,
                          left < TEXEL_TILE ? left : TEXEL_TILE,
                          {.object = images->object->info.index, .layer = images->layer}};
    if (!canvas_strip_prepare(&strip, images->has_finish))
        return error_memory(error);
    sb_result result = exporter->def.source.read(exporter->def.source.user, &strip.request, error);
    if (result != SB_OK) {
        canvas_strip_free(&strip);
        return result;
    }
    state->rows_read += strip.rows;
    exporter->strip_texels += texels_read(&strip);
    exporter->next_to_read += state->rows_read == images->height;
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
    while (exporter->next_to_read < exporter->objects.count && exporter->strip_texels < stop &&
           exporter->strip_texels < MAX_IN_STRIPS) {
        if (!export_images_painted(&exporter->objects.items[exporter->next_to_read]))
            exporter->next_to_read++;
        else if (ready_to_read(exporter, exporter->next_to_read))
            TRY(read_strip(exporter, exporter->next_to_read, error));
        else
            break;
    }
    return SB_OK;
}

static void warn_of_reduced(const exporter *exporter, const warner *warner) {
    const export_images *first = NULL;
    size_t count = 0;
    for (const export_images *images = exporter->objects.items;
         images < exporter->objects.items + exporter->objects.count; images++)
        if (export_images_painted(images) && images->layer == CANVAS_COMBINED &&
            (images->width < images->mesh.surface->width || images->height < images->mesh.surface->height) &&
            count++ == 0)
            first = images;
    char more[64] = "";
    if (count > 1)
        snprintf(more, sizeof more, ", and so are %zu more", count - 1);
    if (first)
        error_warn(warner, "%s: its canvas of %d x %d is reduced to %d x %d%s; the export's largest size is %d a side",
                   first->object->info.name, first->mesh.surface->width, first->mesh.surface->height, first->width,
                   first->height, more, exporter->def.options.max_size);
}

static void warn_of_coarse(const exporter *exporter, const warner *warner) {
    for (size_t i = 0; i < exporter->objects.count; i++) {
        const export_images *images = &exporter->objects.items[i];
        if (export_images_painted(images) && images->layer == CANVAS_COMBINED &&
            images->mesh.surface->coarser_than_textures)
            error_warn(
                warner,
                "%s: its textures repeat so often that the painted maps are coarser; a higher density gives finer ones",
                images->object->info.name);
    }
}

static sb_result run_closing(task *task, sb_error *error) {
    exporter *exporter = ((job *)task)->exporter;
    export_images *objects = exporter->objects.items;
    size_t count = exporter->objects.count;
    folder *folder = &exporter->folder;
    warner warner = {keep_warning, task};
    bool painted = false;
    for (size_t i = 0; i < count; i++) {
        painted |= export_images_painted(&objects[i]);
        if (export_images_painted(&objects[i]) && !folder_add_images(folder, &objects[i]))
            return error_memory(error);
    }
    if (!painted && exporter->def.options.keep_paint && folder_has_paint(folder))
        return error_set(error, SB_ERROR_ARGUMENT,
                         "%s: there is no paint to export, so the painted export in this folder is left as it is",
                         folder->path);
    warn_of_reduced(exporter, &warner);
    warn_of_coarse(exporter, &warner);
    if (exporter->model_file.stream)
        TRY(glb_model_write(exporter->scene, objects, count, &exporter->model_file, &warner, error));
    if (exporter->scene_file.stream)
        TRY(glb_scene_write(exporter->scene, objects, count, &exporter->scene_file, error));
    json manifest = folder_start_manifest(folder);
    manifest_describe(&manifest, objects, count, exporter->scene, &exporter->def.options);
    return folder_write_manifest(folder, &manifest, error);
}

static sb_result after_closing(job *job, sb_error *error) {
    TRY(folder_commit(&job->exporter->folder, error));
    job->exporter->done = true;
    return SB_OK;
}

static sb_result take_back(exporter *exporter, bool wait, sb_error *error) {
    for (job *back; (back = (job *)workers_take(&exporter->workers, wait)); wait = false) {
        const cJSON *warning;
        cJSON_ArrayForEach(warning, back->warnings) error_warn(&exporter->def.warner, "%s", warning->valuestring);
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

// Frees what is only needed while the export runs, and lets go of the folder.
static void release_files(exporter *exporter) {
    for (size_t i = 0; i < exporter->objects.count; i++)
        export_images_clear(&exporter->objects.items[i]);
    platform_discard(&exporter->model_file);
    platform_discard(&exporter->scene_file);
    folder_close(&exporter->folder);
}

sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error) {
    TRY(take_back(exporter, wait, error));
    TRY(open_objects(exporter, error));
    TRY(read_strips(exporter, error));
    if (!exporter->closing && exporter->workers.out == 0 && exporter->next_to_read == exporter->objects.count) {
        exporter->closing = true;
        TRY(give(exporter, (job){.task.run = run_closing, .then = after_closing}, error));
    }
    if (exporter->done)
        release_files(exporter);
    *progress = exporter->done ? 1 : (float)(0.97 * exporter->work_done / (exporter->work + 1));
    return SB_OK;
}

// Adds the object's combined paint, or one of its layers if that has any. False when out of memory.
static bool add_object(exporter *exporter, const object *object, int layer) {
    const exporter_def *def = &exporter->def;
    bool has_paint = false, has_finish = false;
    if (!object->removed)
        def->source.find(def->source.user, object->info.index, layer, &has_paint, &has_finish);
    if (!has_paint && layer != CANVAS_COMBINED)
        return true;
    if (!array_push(&exporter->objects, export_images_start(exporter->scene, object, layer, def->options.max_size)))
        return false;
    size_t index = exporter->objects.count - 1, place = 0;
    export_images *images = &exporter->objects.items[index];
    images->has_finish = has_finish && layer == CANVAS_COMBINED;
    if (layer == CANVAS_COMBINED && !export_images_take_bend(images, object))
        return false;
    if (!has_paint)
        return true;
    if (!export_images_plan(images, load_source_of(exporter->scene), &def->options))
        return false;
    exporter->work += 2 * (double)export_images_texels(images);
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        exporter->image_uses[image].users++;
    return true;
}

static sb_result open_folder(exporter *exporter, const char *path, sb_error *error) {
    const exporter_def *def = &exporter->def;
    TRY(folder_open(&exporter->folder, path, def->inputs, error));
    if (def->options.model_glb)
        TRY(folder_stage(&exporter->folder, FOLDER_MODEL, &exporter->model_file, error));
    return def->options.scene_glb ? folder_stage(&exporter->folder, FOLDER_SCENE, &exporter->scene_file, error) : SB_OK;
}

sb_result exporter_begin(const scene *scene, const char *path, const exporter_def *def, exporter **made,
                         sb_error *error) {
    exporter *exporter = *made = memory_calloc(1, sizeof *exporter);
    if (!exporter)
        return error_memory(error);
    exporter->def = *def;
    exporter->scene = scene;
    exporter->library.preset = def->options.preset;
    material_bake_fill_library(&exporter->library);
    size_t images = load_source_of(scene)->document.lists[DOCUMENT_IMAGES].count;
    exporter->library.images = memory_calloc(images + 1, sizeof(decoded_image));
    exporter->image_uses = memory_calloc(images + 1, sizeof(image_use));
    if (!exporter->library.images || !exporter->image_uses)
        return error_memory(error);
    exporter->image_count = images;
    for (size_t i = 0; i < scene->objects.count; i++)
        for (int layer = CANVAS_COMBINED; layer < (def->options.layers ? CANVAS_SOURCE_LAYERS : 0); layer++)
            if (!add_object(exporter, scene->objects.items[i], layer))
                return error_memory(error);
    if (!(exporter->states = memory_calloc(exporter->objects.count + 1, sizeof(object_state))))
        return error_memory(error);
    TRY(open_folder(exporter, path, error));
    return workers_start(&exporter->workers, false, error);
}

void exporter_end(exporter *exporter) {
    if (!exporter)
        return;
    for (task *left = workers_stop(&exporter->workers), *next; left; left = next) {
        next = left->next;
        free_job((job *)left);
    }
    release_files(exporter);
    for (size_t i = 0; i < exporter->image_count; i++)
        memory_free(exporter->library.images[i].pixels);
    memory_free(exporter->library.images);
    memory_free(exporter->image_uses);
    for (size_t i = 0; i < exporter->objects.count; i++)
        memory_free(exporter->objects.items[i].bent);
    memory_free(exporter->objects.items);
    memory_free(exporter->states);
    memory_free(exporter);
}
