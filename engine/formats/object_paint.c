#include "formats/object_paint.h"

#include "base/memory.h"
#include "formats/resample.h"
#include "formats/save.h"
#include "painting/page_list.h"
#include "scene/mesh_def.h"

// An event ends at about this many bytes, so that it fits a recording's line, and an update can stop between two.
enum { VERSION = 1, CHUNK_BYTES = 256 << 10 };

typedef struct header {
    char magic[sizeof OBJECT_PAINT_MAGIC];
    uint32_t version, width, height, mirrored;
    uint64_t mesh_hash, uv_hash;
} header;

static uint64_t mesh_hash_of(const scene *scene, const object *object) {
    return mesh_def_hash(&scene->meshes.items[object->shape->mesh].mesh);
}

static header header_of(const scene *scene, const object *object) {
    const surface *surface = &object->shape->surface;
    return (header){OBJECT_PAINT_MAGIC,        VERSION,           (uint32_t)surface->width,
                    (uint32_t)surface->height, surface->mirrored, mesh_hash_of(scene, object),
                    object->shape->uv_hash};
}

bool object_paint_shares_mesh(const scene *scene, const object *one, const object *other) {
    return one->shape->mesh == other->shape->mesh || mesh_hash_of(scene, one) == mesh_hash_of(scene, other);
}

sb_result object_paint_write(baker *baker, const object *object, byte_stream *stream, sb_error *error) {
    const scene *scene = &baker->painting->scene;
    header header = header_of(scene, object);
    uint32_t *numbers = memory_alloc(scene->objects.count * sizeof *numbers);
    for (size_t i = 0; numbers && i < scene->objects.count; i++)
        numbers[i] = i == object->info.index ? 0 : SCENE_NONE;
    STREAM_WRITE(stream, header);
    sb_result result = numbers && save_write_layout(&object->shape->surface, stream)
                           ? page_file_write(baker, stream, false, numbers, error)
                           : error_memory(error);
    memory_free(numbers);
    return result;
}

typedef struct chunker {
    page_chunks *chunks;
    const shape *shape;
    uint32_t layer;
    bool open; // the last chunk can take more pages
    deflater *compressor;
    ARRAY(page_record) pages;
    surface layout;
} chunker;

static sb_result add_packed(chunker *chunker, uint32_t number, const uint8_t *texels, size_t size, sb_error *error) {
    if (!chunker->open && !array_push(chunker->chunks, (page_chunk){.layer = chunker->layer}))
        return error_memory(error);
    byte_stream *data = &chunker->chunks->items[chunker->chunks->count - 1].data;
    if (!chunker->open)
        page_list_write_header(data, chunker->shape);
    stream_write_number(data, number);
    stream_write_run(data, texels, size);
    chunker->open = data->bytes.count < CHUNK_BYTES && number != texel_map_count(&chunker->shape->texel_map);
    return SB_OK;
}

static sb_result add_texels(void *user, uint32_t number, const page_texels *texels, sb_error *error) {
    chunker *chunker = user;
    uint8_t packed[PAGE_CODEC_MOST_BYTES];
    texel_rect whole = {0, 0, PAGE_SIDE, PAGE_SIDE};
    return add_packed(chunker, number, packed,
                      page_codec_pack(chunker->compressor, whole, page_view_of(texels), packed), error);
}

// The background goes first.
static sb_result add_exactly(chunker *chunker, const page_record *pages, size_t count, sb_error *error) {
    size_t first = pages[count - 1].number == texel_map_count(&chunker->shape->texel_map) ? count - 1 : 0;
    for (size_t i = first; i < first + count; i++)
        TRY(add_packed(chunker, pages[i % count].number, pages[i % count].texels, pages[i % count].texel_bytes, error));
    return SB_OK;
}

static sb_result read_pages(chunker *chunker, byte_stream *stream, const header *found, sb_error *error) {
    page_record page;
    bool good;
    while ((good = page_file_read(stream, NULL, 0, NULL, &page)) && page.object == 0) {
        TRY(page_file_check(&page, (int)found->width, (int)found->height, error));
        if (!array_push(&chunker->pages, page))
            return error_memory(error);
    }
    good = good && page.object == SCENE_NONE && stream->at == stream->size &&
           page_file_sort(chunker->pages.items, chunker->pages.count);
    return good ? SB_OK : error_set(error, SB_ERROR_FORMAT, "the saved paint is damaged or cut short");
}

// A scale that mirrors has the last two corners of each triangle the other way round.
static sb_result read_layout(chunker *chunker, byte_run run, const header *found, sb_error *error) {
    mesh *mesh = &chunker->layout.mesh;
    chunker->layout.width = (int)found->width, chunker->layout.height = (int)found->height;
    TRY(save_read_layout(run, chunker->shape->source_triangles, &chunker->layout, error));
    for (uint32_t i = 0; i < mesh->triangle_count && !found->mirrored == chunker->shape->surface.mirrored; i++) {
        uint32_t second = mesh->triangles[i][1];
        mesh->triangles[i][1] = mesh->triangles[i][2];
        mesh->triangles[i][2] = second;
    }
    return SB_OK;
}

static sb_result read_all(chunker *chunker, const scene *scene, byte_stream stream, resampling task, sb_error *error) {
    header found, wanted = header_of(scene, task.to);
    byte_run layout;
    if (!STREAM_READ(&stream, found) || memcmp(found.magic, wanted.magic, sizeof found.magic) != 0 ||
        found.width - 1 >= SB_MAX_PAGED_SIZE || found.height - 1 >= SB_MAX_PAGED_SIZE)
        return error_set(error, SB_ERROR_FORMAT, "the bytes are not an object's saved paint");
    if (found.version > VERSION)
        return error_set(error, SB_ERROR_VERSION,
                         "the saved paint is of format version %u, and this release reads version %d", found.version,
                         VERSION);
    layout.bytes = stream_take_run(&stream, &layout.size);
    TRY(read_pages(chunker, &stream, &found, error));
    if (!task.from && found.mesh_hash != wanted.mesh_hash)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: the paint was saved from another mesh", task.to->info.name);
    bool exact = !task.from && memcmp(&found, &wanted, sizeof found) == 0;
    if (!exact && !task.from)
        TRY(read_layout(chunker, layout, &found, error));
    const page_record *pages = chunker->pages.items;
    for (size_t first = 0, end = 0; first < chunker->pages.count; first = end) {
        while (end < chunker->pages.count && pages[end].layer == pages[first].layer)
            end++;
        chunker->layer = pages[first].layer;
        chunker->open = false;
        TRY(exact ? add_exactly(chunker, pages + first, end - first, error)
                  : resample_layer(&task, pages + first, end - first, error));
    }
    for (size_t i = 0; i < chunker->chunks->count; i++) {
        stream_write_checksum(&chunker->chunks->items[i].data);
        if (chunker->chunks->items[i].data.failed)
            return error_memory(error);
    }
    return SB_OK;
}

sb_result object_paint_read(const scene *scene, const void *bytes, size_t size, const object *to, const object *from,
                            float reach, page_chunks *chunks, sb_error *error) {
    chunker chunker = {.chunks = chunks, .shape = to->shape, .compressor = deflate_create()};
    resampling task = {from ? &from->shape->surface : &chunker.layout, to, from, reach, add_texels, &chunker};
    sb_result result = chunker.compressor
                           ? read_all(&chunker, scene, (byte_stream){.source = bytes, .size = size}, task, error)
                           : error_memory(error);
    deflate_destroy(chunker.compressor);
    memory_free(chunker.pages.items);
    surface_free(&chunker.layout);
    return result;
}

sb_result object_paint_add_bare(page_chunks *chunks, const object *to, uint32_t layer, sb_error *error) {
    chunker chunker = {.chunks = chunks, .shape = to->shape, .layer = layer};
    return add_packed(&chunker, texel_map_count(&to->shape->texel_map), NULL, 0, error);
}

void object_paint_free(page_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++)
        memory_free(chunks->items[i].data.bytes.items);
    memory_free(chunks->items);
}
