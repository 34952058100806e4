#include "export/exporter.h"

#include "base/memory.h"
#include "export/glb_model.h"
#include "export/glb_scene.h"
#include "export/manifest.h"
#include "export/shared_writer.h"

// Each takes as long to export as the object does.
enum { MOST_VARIANTS = 64 };

// How far one object has come.
typedef struct object_state {
    bool opened, painted;
    int rows_read, rows_converted;
    map_writing writing;
} object_state;

struct exporter {
    exporter_def def;
    const scene *scene;
    folder folder;
    staged_file model_file, scene_file;
    export_jobs jobs;
    shared_writer shared;
    ARRAY(export_images) objects; // each is followed by its variants, and by its paint layers if those are wanted
    object_state *states;
    size_t next_to_open, next_to_read;
    size_t open_texels, strip_texels;
    double work, work_done; // each texel counts when it is converted, and again when it is written
    bool closing, done;
};

// Takes the strip's memory, whatever the result.
static sb_result give(exporter *exporter, export_job wanted, sb_error *error) {
    wanted.user = exporter;
    return export_jobs_give(&exporter->jobs, wanted, error);
}

static sb_result run_open(task *task, sb_error *error) {
    export_images *images = ((export_job *)task)->images;
    sb_result result = export_images_open(images, error);
    if (result != SB_OK)
        error_prefix(error, "%s", images->object->info.name);
    return result;
}

static sb_result after_open(export_job *job, sb_error *error) {
    exporter *exporter = job->user;
    exporter->states[job->index].opened = true;
    return SB_OK;
}

static sb_result open_objects(exporter *exporter, sb_error *error) {
    for (; exporter->next_to_open < exporter->objects.count; exporter->next_to_open++) {
        size_t index = exporter->next_to_open;
        export_images *images = &exporter->objects.items[index];
        size_t texels = export_images_texels(images);
        if (!export_images_painted(images))
            continue;
        if (exporter->open_texels > 0 && exporter->open_texels + texels > EXPORT_MAX_OPEN)
            break;
        exporter->open_texels += texels;
        // Names are given out in the objects' order, so that they do not depend on which worker finishes first.
        if (!folder_name_images(&exporter->folder, images))
            return error_memory(error);
        TRY(give(exporter, (export_job){.task.run = run_open, .then = after_open, .index = index, .images = images},
                 error));
        TRY(export_jobs_decode_images(&exporter->jobs, images, error));
    }
    return SB_OK;
}

static void close_object(exporter *exporter, size_t index) {
    export_images *images = &exporter->objects.items[index];
    (exporter->states[index].painted ? export_images_close : export_images_clear)(images);
    exporter->open_texels -= export_images_texels(images);
    exporter->work_done += (double)export_images_texels(images);
}

static sb_result after_map(export_job *job, sb_error *error);

// Starts as many of an object's maps as may be encoded together, or closes it when none is left.
static sb_result write_maps(exporter *exporter, size_t index, sb_error *error) {
    object_state *state = &exporter->states[index];
    export_job like = {.then = after_map,
                       .user = exporter,
                       .index = index,
                       .images = &exporter->objects.items[index],
                       .folder = exporter->folder.path};
    if (state->painted)
        TRY(export_jobs_write_maps(&exporter->jobs, &state->writing, like, error));
    if (state->writing.pending == 0)
        close_object(exporter, index);
    return SB_OK;
}

static sb_result after_map(export_job *job, sb_error *error) {
    exporter *exporter = job->user;
    exporter->states[job->index].writing.pending--;
    return write_maps(exporter, job->index, error);
}

static sb_result run_strip(task *task, sb_error *error) {
    export_job *job = (export_job *)task;
    exporter *exporter = job->user;
    if (!canvas_strip_resample(&job->strip))
        return error_memory(error);
    job->painted = export_images_convert(&exporter->objects.items[job->index], &exporter->jobs.library, &job->strip);
    canvas_strip_free(&job->strip); // an enlarged one is more than was counted as read
    return SB_OK;
}

static sb_result after_strip(export_job *job, sb_error *error) {
    exporter *exporter = job->user;
    object_state *state = &exporter->states[job->index];
    exporter->strip_texels -= canvas_request_texels(&job->strip.request);
    exporter->work_done += (double)job->strip.rows * job->strip.width;
    state->painted |= job->painted;
    state->rows_converted += job->strip.rows;
    if (state->rows_converted < job->strip.height)
        return SB_OK;
    export_jobs_release_images(&exporter->jobs, &exporter->objects.items[job->index]);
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
    exporter->strip_texels += canvas_request_texels(&strip.request);
    exporter->next_to_read += state->rows_read == images->height;
    return give(exporter, (export_job){.task.run = run_strip, .then = after_strip, .index = index, .strip = strip},
                error);
}

static bool ready_to_read(const exporter *exporter, size_t index) {
    return exporter->states[index].opened && export_jobs_has_images(&exporter->jobs, &exporter->objects.items[index]);
}

static sb_result read_strips(exporter *exporter, sb_error *error) {
    size_t stop = exporter->strip_texels + EXPORT_READ_PER_STEP;
    while (exporter->next_to_read < exporter->objects.count && exporter->strip_texels < stop &&
           exporter->strip_texels < EXPORT_MAX_READ) {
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
        if (export_images_painted(images) && export_images_are_main(images) &&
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
        if (export_images_painted(images) && export_images_are_main(images) &&
            images->mesh.surface->coarser_than_textures)
            error_warn(
                warner,
                "%s: its textures repeat so often that the painted maps are coarser; a higher density gives finer ones",
                images->object->info.name);
    }
}

static sb_result run_closing(task *task, sb_error *error) {
    exporter *exporter = ((export_job *)task)->user;
    export_images *objects = exporter->objects.items;
    size_t count = exporter->objects.count;
    folder *folder = &exporter->folder;
    warner warner = export_jobs_warner((export_job *)task);
    bool painted = false;
    for (size_t i = 0; i < count; i++) {
        painted |= export_images_painted(&objects[i]);
        if (export_images_painted(&objects[i]) && objects[i].variant == 0 && !folder_add_images(folder, &objects[i]))
            return error_memory(error);
    }
    const shared_maps_list *shared = &exporter->shared.sets;
    for (size_t i = 0; i < shared->count; i++)
        if (!folder_add_images(folder, &shared->items[i]->images))
            return error_memory(error);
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
    manifest_describe_shared(&manifest, shared, &exporter->def.options);
    return folder_write_manifest(folder, &manifest, error);
}

static sb_result after_closing(export_job *job, sb_error *error) {
    exporter *exporter = job->user;
    TRY(folder_commit(&exporter->folder, error));
    exporter->done = true;
    return SB_OK;
}

// Frees what is only needed while the export runs, and lets go of the folder.
static void release_files(exporter *exporter) {
    shared_writer_clear(&exporter->shared);
    for (size_t i = 0; i < exporter->objects.count; i++)
        export_images_clear(&exporter->objects.items[i]);
    platform_discard(&exporter->model_file);
    platform_discard(&exporter->scene_file);
    folder_close(&exporter->folder);
}

sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error) {
    TRY(export_jobs_take_back(&exporter->jobs, wait, &exporter->def.warner, error));
    TRY(open_objects(exporter, error));
    TRY(read_strips(exporter, error));
    if (exporter->next_to_read == exporter->objects.count && exporter->open_texels == 0)
        TRY(shared_writer_step(&exporter->shared, error));
    if (!exporter->closing && exporter->shared.stage == SHARED_DONE) {
        exporter->closing = true;
        TRY(give(exporter, (export_job){.task.run = run_closing, .then = after_closing}, error));
    }
    if (exporter->done)
        release_files(exporter);
    // Whether there are other shared maps than an atlas is not known at the start.
    double share = exporter->def.options.atlas > 0 ? 0.4 : 0.1;
    double own = exporter->work_done / (exporter->work + 1);
    *progress = exporter->done ? 1 : (float)(0.97 * (own * (1 - share) + exporter->shared.progress * share));
    return SB_OK;
}

// Adds the object's combined paint, a variant of that, or one of its layers if that has any. False when out of memory.
static bool add_images(exporter *exporter, const object *object, int layer, uint32_t variant) {
    const exporter_def *def = &exporter->def;
    bool has_paint = false, has_finish = false;
    if (!object->removed)
        def->source.find(def->source.user, object->info.index, layer, &has_paint, &has_finish);
    if (!has_paint && layer != CANVAS_COMBINED)
        return true;
    if (!array_push(&exporter->objects, export_images_start(exporter->scene, object, layer, def->options.max_size)))
        return false;
    export_images *images = &exporter->objects.items[exporter->objects.count - 1];
    images->has_finish = has_finish && layer == CANVAS_COMBINED;
    images->variant = variant;
    if (export_images_are_main(images) && !export_images_take_bend(images, object))
        return false;
    if (!has_paint)
        return true;
    if (!export_images_plan(images, load_source_of(exporter->scene), &def->options))
        return false;
    exporter->work += 2 * (double)export_images_texels(images);
    export_jobs_reserve_images(&exporter->jobs, images);
    return true;
}

static bool has_other_materials(const source_mesh *mesh, uint32_t place) {
    for (uint32_t i = 0; i < mesh->count; i++)
        if (source_mesh_mapped(mesh, &mesh->primitives[i], place) != mesh->primitives[i].material)
            return true;
    return false;
}

// A variant's maps lie on the object's paint UVs, which model.glb lacks if it has an atlas. False when out of memory.
static bool add_object(exporter *exporter, const object *object) {
    const sb_export_def *options = &exporter->def.options;
    size_t first = exporter->objects.count;
    bool room = add_images(exporter, object, CANVAS_COMBINED, 0);
    for (uint32_t place = 0; room && options->model_glb && options->atlas == 0 && place < MOST_VARIANTS; place++)
        if (has_other_materials(&exporter->objects.items[first].mesh, place)) {
            exporter->objects.items[first].variant_count++;
            room = add_images(exporter, object, CANVAS_COMBINED, place + 1);
        }
    for (int layer = 0; room && options->layers && layer < CANVAS_SOURCE_LAYERS; layer++)
        room = add_images(exporter, object, layer, 0);
    return room;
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
    if (!export_jobs_begin(&exporter->jobs, &load_source_of(scene)->document, def->options.preset))
        return error_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!add_object(exporter, scene->objects.items[i]))
            return error_memory(error);
    if (!(exporter->states = memory_calloc(exporter->objects.count + 1, sizeof(object_state))))
        return error_memory(error);
    exporter->shared = (shared_writer){&exporter->def, &exporter->jobs, &exporter->folder, exporter->objects.items,
                                       .object_count = exporter->objects.count};
    TRY(open_folder(exporter, path, error));
    return workers_start(&exporter->jobs.workers, false, error);
}

void exporter_end(exporter *exporter) {
    if (!exporter)
        return;
    export_jobs_end(&exporter->jobs);
    release_files(exporter);
    for (size_t i = 0; i < exporter->objects.count; i++)
        memory_free(exporter->objects.items[i].bent);
    memory_free(exporter->objects.items);
    memory_free(exporter->states);
    memory_free(exporter);
}
