#include "export/exporter.h"

#include "base/workers.h"
#include "export/folder.h"
#include "export/glb_scene.h"
#include "scene/image.h"

#include <stdlib.h>

// In texels. The first bounds a step's time, the others the export's memory; one canvas or band may pass them alone.
enum { READ_PER_STEP = 1 << 20, MOST_IN_BANDS = 1 << 21, MOST_OPEN = 1 << 23 };

// How far one sheet has come.
typedef struct course {
    bool opened, painted;
    int rows_read, rows_converted, layers_out;
} course;

typedef struct image_use {
    size_t users; // parts of sheets that are still to be converted
    bool asked, decoded;
} image_use;

struct exporter {
    canvas_source source;
    folder folder;
    workers workers;
    palette palette;
    image_use *images;
    sheet *sheets;
    course *courses;
    size_t count;
    size_t next_to_open, next_to_read;
    size_t open_texels, band_texels;
    double work, work_done; // each texel counts when it is converted, and again when it is written
    bool closing, done;
};

typedef struct chore {
    task task;
    // Runs on the owner's thread, when the task is back.
    sb_result (*then)(struct chore *chore, sb_error *error);
    exporter *exporter;
    size_t index; // of a sheet or an image
    layer_kind layer;
    band band;
} chore;

static void free_chore(chore *chore) {
    free(chore->band.paint);
    free(chore);
}

// Takes the band's memory, whatever the result.
static sb_result give(exporter *exporter, chore wanted, sb_error *error) {
    chore *copy = malloc(sizeof *copy);
    if (!copy) {
        free(wanted.band.paint);
        return error_memory(error);
    }
    *copy = wanted;
    copy->exporter = exporter;
    workers_give(&exporter->workers, &copy->task);
    return SB_OK;
}

// Walks the images that lie under a sheet's paint, once for each use: start `place` at 0. -1 is the end.
static int next_image(const exporter *exporter, size_t index, size_t *place) {
    const mesh *mesh = &exporter->sheets[index].object->shape->surface.mesh;
    while (*place < (size_t)mesh->part_count * 3) {
        const material *material = underlay_material(&exporter->palette, &mesh->parts[*place / 3]);
        const int images[3] = {material->color_map.image, material->emission_map.image, material->finish_map.image};
        int image = images[(*place)++ % 3];
        if (image >= 0)
            return image;
    }
    return -1;
}

// A damaged picture counts as white, as it does on the screen.
static sb_result run_decode(task *task, sb_error *error) {
    chore *chore = (struct chore *)task;
    const image *image = &chore->exporter->palette.look.images.items[chore->index];
    picture *to = &chore->exporter->palette.pictures[chore->index];
    bool failed = image_decode(image->bytes, image->size, &to->pixels, &to->width, &to->height, error) != SB_OK;
    return failed && strstr(error->message, "outofmem") ? error_memory(error) : SB_OK;
}

static sb_result after_decode(chore *chore, sb_error *error) {
    (void)error;
    chore->exporter->images[chore->index].decoded = true;
    return SB_OK;
}

static sb_result run_open(task *task, sb_error *error) {
    chore *chore = (struct chore *)task;
    return sheet_open(&chore->exporter->sheets[chore->index]) ? SB_OK : error_memory(error);
}

static sb_result after_open(chore *chore, sb_error *error) {
    (void)error;
    chore->exporter->courses[chore->index].opened = true;
    return SB_OK;
}

static sb_result open_sheets(exporter *exporter, sb_error *error) {
    for (; exporter->next_to_open < exporter->count; exporter->next_to_open++) {
        size_t index = exporter->next_to_open, texels = sheet_texels(&exporter->sheets[index]), place = 0;
        if (!sheet_painted(&exporter->sheets[index]))
            continue;
        if (exporter->open_texels > 0 && exporter->open_texels + texels > MOST_OPEN)
            break;
        exporter->open_texels += texels;
        if (!folder_name_layers(&exporter->folder, &exporter->sheets[index]))
            return error_memory(error);
        TRY(give(exporter, (chore){.task.run = run_open, .then = after_open, .index = index}, error));
        for (int image; (image = next_image(exporter, index, &place)) >= 0; exporter->images[image].asked = true)
            if (!exporter->images[image].asked)
                TRY(give(exporter, (chore){.task.run = run_decode, .then = after_decode, .index = (size_t)image},
                         error));
    }
    return SB_OK;
}

static void close_sheet(exporter *exporter, size_t index) {
    sheet *sheet = &exporter->sheets[index];
    (exporter->courses[index].painted ? sheet_close : sheet_clear)(sheet);
    exporter->open_texels -= sheet_texels(sheet);
    exporter->work_done += (double)sheet_texels(sheet);
}

static sb_result run_layer(task *task, sb_error *error) {
    chore *chore = (struct chore *)task;
    return sheet_write_layer(&chore->exporter->sheets[chore->index], chore->layer, chore->exporter->folder.path, error);
}

static sb_result after_layer(chore *chore, sb_error *error) {
    (void)error;
    if (--chore->exporter->courses[chore->index].layers_out == 0)
        close_sheet(chore->exporter, chore->index);
    return SB_OK;
}

// Follows a sheet's last band.
static sb_result write_layers(exporter *exporter, size_t index, sb_error *error) {
    size_t place = 0;
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        if (--exporter->images[image].users == 0) {
            free(exporter->palette.pictures[image].pixels);
            exporter->palette.pictures[image].pixels = NULL;
        }
    if (!exporter->courses[index].painted) {
        close_sheet(exporter, index);
        return SB_OK;
    }
    for (layer_kind kind = 0; kind < LAYER_KINDS; kind++) {
        if (exporter->sheets[index].layers[kind].channels == 0)
            continue;
        exporter->courses[index].layers_out++;
        TRY(give(exporter, (chore){.task.run = run_layer, .then = after_layer, .index = index, .layer = kind}, error));
    }
    return SB_OK;
}

static sb_result run_band(task *task, sb_error *error) {
    (void)error;
    chore *chore = (struct chore *)task;
    sheet_convert(&chore->exporter->sheets[chore->index], &chore->exporter->palette, &chore->band);
    return SB_OK;
}

static sb_result after_band(chore *chore, sb_error *error) {
    exporter *exporter = chore->exporter;
    const surface *surface = &exporter->sheets[chore->index].object->shape->surface;
    course *course = &exporter->courses[chore->index];
    size_t texels = (size_t)chore->band.rows * (size_t)surface->width;
    exporter->band_texels -= texels;
    exporter->work_done += (double)texels;
    course->painted |= chore->band.painted;
    course->rows_converted += chore->band.rows;
    return course->rows_converted == surface->height ? write_layers(exporter, chore->index, error) : SB_OK;
}

static sb_result read_band(exporter *exporter, size_t index, sb_error *error) {
    const sheet *sheet = &exporter->sheets[index];
    const surface *surface = &sheet->object->shape->surface;
    course *course = &exporter->courses[index];
    int left = surface->height - course->rows_read;
    band band = {.top = course->rows_read, .rows = left < TEXEL_TILE ? left : TEXEL_TILE};
    size_t texels = (size_t)band.rows * (size_t)surface->width;
    band.paint = malloc(texels * 4 * sizeof *band.paint * (sheet->has_finish_canvas ? 2 : 1));
    if (!band.paint)
        return error_memory(error);
    band.finish = sheet->has_finish_canvas ? band.paint + texels * 4 : NULL;
    sb_result result = exporter->source.read(exporter->source.user, sheet->object, &band, error);
    if (result != SB_OK) {
        free(band.paint);
        return result;
    }
    course->rows_read += band.rows;
    exporter->band_texels += texels;
    exporter->next_to_read += course->rows_read == surface->height;
    return give(exporter, (chore){.task.run = run_band, .then = after_band, .index = index, .band = band}, error);
}

static bool ready_to_read(const exporter *exporter, size_t index) {
    size_t place = 0;
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        if (!exporter->images[image].decoded)
            return false;
    return exporter->courses[index].opened;
}

static sb_result read_bands(exporter *exporter, sb_error *error) {
    size_t stop = exporter->band_texels + READ_PER_STEP;
    while (exporter->next_to_read < exporter->count && exporter->band_texels < stop &&
           exporter->band_texels < MOST_IN_BANDS) {
        if (!sheet_painted(&exporter->sheets[exporter->next_to_read]))
            exporter->next_to_read++;
        else if (ready_to_read(exporter, exporter->next_to_read))
            TRY(read_band(exporter, exporter->next_to_read, error));
        else
            break;
    }
    return SB_OK;
}

static sb_result run_closing(task *task, sb_error *error) {
    exporter *exporter = ((chore *)task)->exporter;
    TRY(glb_scene_write(exporter->sheets, exporter->count, &exporter->palette, &exporter->folder.scene, error));
    return folder_write_manifest(&exporter->folder, exporter->sheets, exporter->count, error);
}

static sb_result after_closing(chore *chore, sb_error *error) {
    exporter *exporter = chore->exporter;
    TRY(folder_commit(&exporter->folder, exporter->sheets, exporter->count, error));
    exporter->done = true;
    return SB_OK;
}

static sb_result take_back(exporter *exporter, bool wait, sb_error *error) {
    for (chore *back; (back = (chore *)workers_take(&exporter->workers, wait)); wait = false) {
        sb_result result = back->task.error.code;
        if (result == SB_OK)
            result = back->then(back, error);
        else if (error)
            *error = back->task.error;
        free_chore(back);
        TRY(result);
    }
    return SB_OK;
}

sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error) {
    TRY(take_back(exporter, wait, error));
    TRY(open_sheets(exporter, error));
    TRY(read_bands(exporter, error));
    if (!exporter->closing && exporter->workers.out == 0 && exporter->next_to_read == exporter->count) {
        exporter->closing = true;
        TRY(give(exporter, (chore){.task.run = run_closing, .then = after_closing}, error));
    }
    *progress = exporter->done ? 1 : (float)(0.97 * exporter->work_done / (exporter->work + 1));
    return SB_OK;
}

static void add_sheet(exporter *exporter, const object *object) {
    size_t index = exporter->count++, place = 0;
    sheet *sheet = &exporter->sheets[index];
    *sheet = (struct sheet){.object = object, .pose = object->info.pose};
    bool has_canvas;
    exporter->source.find(exporter->source.user, object->info.index, &has_canvas, &sheet->has_finish_canvas);
    if (!has_canvas)
        return;
    sheet_plan(sheet, &exporter->palette);
    exporter->work += 2 * (double)sheet_texels(sheet);
    for (int image; (image = next_image(exporter, index, &place)) >= 0;)
        exporter->images[image].users++;
}

sb_result exporter_begin(const scene *scene, const char *path, canvas_source source, exporter **made, sb_error *error) {
    exporter *exporter = *made = calloc(1, sizeof *exporter);
    if (!exporter)
        return error_memory(error);
    exporter->source = source;
    underlay_fill_palette(&exporter->palette, &scene->look);
    exporter->palette.pictures = calloc(scene->look.images.count + 1, sizeof(picture));
    exporter->images = calloc(scene->look.images.count + 1, sizeof(image_use));
    exporter->sheets = calloc(scene->objects.count + 1, sizeof(sheet));
    exporter->courses = calloc(scene->objects.count + 1, sizeof(course));
    if (!exporter->palette.pictures || !exporter->images || !exporter->sheets || !exporter->courses)
        return error_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->removed)
            add_sheet(exporter, scene->objects.items[i]);
    TRY(folder_open(&exporter->folder, path, error));
    return workers_start(&exporter->workers, false, error);
}

void exporter_end(exporter *exporter) {
    if (!exporter)
        return;
    for (task *left = workers_stop(&exporter->workers), *next; left; left = next) {
        next = left->next;
        free_chore((chore *)left);
    }
    for (size_t i = 0; i < exporter->count; i++)
        sheet_clear(&exporter->sheets[i]);
    for (size_t i = 0; exporter->palette.pictures && i < exporter->palette.look.images.count; i++)
        free(exporter->palette.pictures[i].pixels);
    folder_close(&exporter->folder);
    free(exporter->palette.pictures);
    free(exporter->images);
    free(exporter->sheets);
    free(exporter->courses);
    free(exporter);
}
