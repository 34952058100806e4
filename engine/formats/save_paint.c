// A save's paint, and the UVs that it was painted in.
//
// A layout is a run of bytes: the counts of its vertices and triangles, and then a zlib stream of each vertex's UV,
// each triangle's three vertices, and each triangle's number in the mesh. Version 1 has no layouts, so those are found
// by unwrapping again as release 1.1 did.
#include "formats/save.h"

#include "base/memory.h"
#include "formats/resample.h"
#include "scene/shape.h"

#include <stdlib.h>

// Release 1.1 held a canvas to this size, unless it was paged. To fit a budget it multiplied the density by 0.95
// several times, and then by 0.98 several times.
enum { OLD_MAX_SIZE = 8192, MOST_COARSE_STEPS = 200, MOST_FINE_STEPS = 40 };
// These bound the search for such a density.
enum { MOST_TRIES = 400, MOST_TRIANGLES_UNWRAPPED = 20 * SB_MAX_TRIANGLES };

static size_t layout_bytes(const mesh *mesh) {
    return mesh->vertex_count * sizeof(vec2s) + mesh->triangle_count * sizeof(uint32_t[4]);
}

bool save_write_layout(const surface *surface, byte_stream *stream) {
    const mesh *mesh = &surface->mesh;
    const uint32_t counts[] = {mesh->vertex_count, mesh->triangle_count};
    size_t size = layout_bytes(mesh), room = deflate_bound(size);
    uint8_t *plain = memory_alloc(size + sizeof counts + room), *next = plain;
    deflater *compressor = deflate_create();
    if (plain && compressor) {
        const byte_run parts[] = {{(const uint8_t *)surface->paint_uvs, counts[0] * sizeof(vec2s)},
                                  {(const uint8_t *)mesh->triangles, counts[1] * sizeof *mesh->triangles},
                                  {(const uint8_t *)surface->source_triangles, counts[1] * sizeof(uint32_t)},
                                  {(const uint8_t *)counts, sizeof counts}};
        for (size_t i = 0; i < COUNT_OF(parts); next += parts[i++].size)
            memcpy(next, parts[i].bytes, parts[i].size);
        stream_write_run(stream, plain + size, sizeof counts + deflate_pack(compressor, plain, size, next, room));
    }
    deflate_destroy(compressor);
    memory_free(plain);
    return next != plain;
}

static void *copy_next(const uint8_t **next, size_t size) {
    void *copy = memory_alloc(size);
    *next += size;
    return copy ? memcpy(copy, *next - size, size) : NULL;
}

sb_result save_read_layout(byte_run run, uint32_t source_triangles, surface *made, sb_error *error) {
    mesh *mesh = &made->mesh;
    byte_stream stream = {.source = run.bytes, .size = run.size};
    mesh->vertex_count = stream_read_number(&stream);
    mesh->triangle_count = stream_read_number(&stream);
    if (mesh->triangle_count - 1 >= source_triangles || mesh->vertex_count - 1 >= 3 * source_triangles)
        return save_damaged(error);
    uint8_t *plain = memory_alloc(layout_bytes(mesh));
    const uint8_t *next = plain;
    sb_result result = plain ? deflate_unpack(run.bytes + stream.at, run.size - stream.at, plain, layout_bytes(mesh))
                             : SB_ERROR_MEMORY;
    if (result == SB_OK && !((made->paint_uvs = copy_next(&next, mesh->vertex_count * sizeof(vec2s))) &&
                             (mesh->triangles = copy_next(&next, mesh->triangle_count * sizeof *mesh->triangles)) &&
                             (made->source_triangles = copy_next(&next, mesh->triangle_count * sizeof(uint32_t)))))
        result = SB_ERROR_MEMORY;
    memory_free(plain);
    for (uint32_t i = 0; result == SB_OK && i < 3 * mesh->triangle_count; i++) {
        uint32_t vertex = mesh->triangles[i / 3][i % 3];
        if (made->source_triangles[i / 3] >= source_triangles || vertex >= mesh->vertex_count ||
            !(fabsf(made->paint_uvs[vertex].x) + fabsf(made->paint_uvs[vertex].y) < 16))
            result = SB_ERROR_FORMAT;
    }
    return result == SB_OK ? SB_OK : result == SB_ERROR_MEMORY ? error_memory(error) : save_damaged(error);
}

// Unwraps the object at a density of release 1.1's. `made` is left empty unless that is the layout that was saved.
// `texels` gets the size of its canvas either way.
static sb_result try_density(save_reader *save, size_t place, float density, surface *made, double *texels,
                             sb_error *error) {
    const saved_object *object = &save->saved.objects.items[place];
    const object_record *record = &save->records.items[place];
    const scene *scene = &save->level->scene;
    const saved_mesh *added = object->index == SCENE_NONE ? &save->saved.meshes.items[object->source.mesh] : NULL;
    const scene_mesh *mesh = added && added->index == SCENE_NONE
                                 ? &added->mesh
                                 : &scene->meshes.items[added ? added->index : object->shape->mesh];
    scene_rules rules = save->level->rules;
    rules.density = density;
    rules.max_size = OLD_MAX_SIZE;
    uint64_t hash;
    TRY(shape_unwrap(mesh, object->shape->scale, object->shape->density, &rules, &scene->look, made, &hash, error));
    save->triangles_unwrapped += mesh->mesh.triangle_count;
    *texels = (double)made->width * made->height;
    if (hash == record->uv_hash && (uint32_t)made->width == record->width && (uint32_t)made->height == record->height) {
        save->old_density = density;
    } else {
        surface_free(made);
        *made = (surface){0};
    }
    return SB_OK;
}

typedef struct candidate {
    float density, distance;
} candidate;

static int compare_candidates(const void *a, const void *b) {
    float first = ((const candidate *)a)->distance, second = ((const candidate *)b)->distance;
    return (first > second) - (first < second);
}

// Tries the densities that release 1.1 could have reached, starting with those that give about the saved canvas's size.
static sb_result find_old_layout(save_reader *save, size_t place, surface *made, sb_error *error) {
    const object_record *record = &save->records.items[place];
    double likely = save->old_density, texels, coarse = save->level->rules.density;
    for (int i = 0; i < 3 && !made->paint_uvs; i++) {
        TRY(try_density(save, place, (float)likely, made, &texels, error));
        likely *= sqrt((double)record->width * record->height / texels);
    }
    candidate candidates[MOST_COARSE_STEPS * MOST_FINE_STEPS], *next = candidates;
    for (int i = 0; i < MOST_COARSE_STEPS && !made->paint_uvs; i++, coarse *= 0.95) {
        float density = (float)coarse;
        for (int fine = 0; fine < MOST_FINE_STEPS; fine++, density *= 0.98f)
            *next++ = (candidate){density,
                                  fabsf(logf(density / (float)likely)) * (fine == 0 ? 0.1f : 1) + 1e-3f * (float)fine};
    }
    qsort(candidates, (size_t)(next - candidates), sizeof *next, compare_candidates);
    for (int i = 0; i < MOST_TRIES && !made->paint_uvs && save->triangles_unwrapped < MOST_TRIANGLES_UNWRAPPED; i++)
        TRY(try_density(save, place, candidates[i].density, made, &texels, error));
    const saved_object *object = &save->saved.objects.items[place];
    return made->paint_uvs
               ? SB_OK
               : save_does_not_fit(error,
                                   "%s had a canvas of %u × %u texels, with UVs that this world's settings do not give",
                                   object->name, record->width, record->height);
}

static sb_result need_old_layout(save_reader *save, size_t place, sb_error *error) {
    object_record *record = &save->records.items[place];
    if (record->old_layout)
        return SB_OK;
    if (!(record->old_layout = memory_calloc(1, sizeof *record->old_layout)))
        return error_memory(error);
    if (save->version == 1)
        return find_old_layout(save, place, record->old_layout, error);
    record->old_layout->width = (int)record->width;
    record->old_layout->height = (int)record->height;
    return record->layout < save->layouts.count
               ? save_read_layout(save->layouts.items[record->layout],
                                  save->saved.objects.items[place].shape->source_triangles, record->old_layout, error)
               : save_damaged(error);
}

// Lists the pages, in the order of their objects, layers and numbers.
static sb_result list_pages(save_reader *save, sb_error *error) {
    const history *history = &save->saved.history;
    page_record page;
    bool good;
    while ((good = page_file_read(&save->stream, history, (uint32_t)history->entries.count, NULL, &page)) &&
           page.object < save->records.count) {
        const object_record *record = &save->records.items[page.object];
        TRY(page_file_check(&page, (int)record->width, (int)record->height, error));
        if (!array_push(&save->pages, page))
            return error_memory(error);
    }
    good &= page_file_sort(save->pages.items, save->pages.count);
    return good && page.object == SCENE_NONE && save->stream.at == save->stream.size ? SB_OK : save_damaged(error);
}

// Rays can be baked again on any layout, but pages, and a picture that covers an object, are in its paint UVs. Each
// page is left with only what is to be loaded.
sb_result save_read_paint(save_reader *save, sb_error *error) {
    TRY(list_pages(save, error));
    const history *history = &save->saved.history;
    page_record *pages = save->pages.items;
    for (size_t i = 0; i < save->records.count; i++) {
        object_record *record = &save->records.items[i];
        const shape *shape = save->saved.objects.items[i].shape;
        record->other_layout = record->uv_hash != shape->uv_hash || record->width != (uint32_t)shape->surface.width ||
                               record->height != (uint32_t)shape->surface.height;
    }
    for (size_t i = 0; i < save->pages.count; i++)
        save->rebake |= save->records.items[pages[i].object].other_layout;
    save->strokes = save->has_history && save->level->history.depth > 0;
    for (const entry *entry = history->entries.items; entry < history->entries.items + history->entries.count; entry++)
        save->strokes &= (entry->ray.kind != RAY_PICTURE && entry->ray.kind != RAY_PAGES) ||
                         entry->generation == HISTORY_NONE || !save->records.items[entry->object].other_layout;
    save->rebake &= save->strokes;
    for (page_record *page = pages; page < pages + save->pages.count; page++) {
        if (save->rebake && page->entry_count > 0)
            page->texels = page->base, page->texel_bytes = page->base_bytes;
        if (save->rebake || !save->strokes)
            page->entry_count = 0;
        if (page->texel_bytes > 0 && save->records.items[page->object].other_layout)
            TRY(need_old_layout(save, page->object, error));
    }
    return SB_OK;
}

static sb_result write_page(void *canvas, uint32_t number, const page_texels *texels, sb_error *error) {
    page *page = canvas_need_page(canvas, number);
    return page ? canvas_write(page, texels, NULL, 0, error) : error_memory(error);
}

static sb_result resample_into(baker *baker, const object *object, const surface *old, const page_record *pages,
                               size_t count, sb_error *error) {
    resampling task = {old, object, NULL, 0, write_page, canvas_store_need(&baker->store, object, pages->layer)};
    return task.user ? resample_layer(&task, pages, count, error) : error_memory(error);
}

sb_result save_load_paint(save_reader *save, baker *baker, sb_error *error) {
    const page_record *pages = save->pages.items;
    for (size_t first = 0, end = 0; first < save->pages.count; first = end) {
        const object_record *record = &save->records.items[pages[first].object];
        const object *object =
            baker->painting->scene.objects.items[save->saved.objects.items[pages[first].object].index];
        for (; end < save->pages.count && pages[end].object == pages[first].object &&
               pages[end].layer == pages[first].layer;
             end++) {
            baker->has_bases |= pages[end].entry_count > 0 ? pages[end].base_bytes > 0 : pages[end].texel_bytes > 0;
            if (!object->removed && !record->other_layout)
                TRY(page_file_load(baker, object, &pages[end], error));
        }
        if (!object->removed && record->old_layout)
            TRY(resample_into(baker, object, record->old_layout, pages + first, end - first, error));
    }
    baker_skip(baker, save->rebake ? 0 : (uint32_t)baker->history->entries.count);
    return SB_OK;
}
