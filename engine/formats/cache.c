#include "formats/cache.h"

#include "base/hash.h"
#include "base/memory.h"

typedef struct header {
    char magic[16];
    uint64_t setting; // of all that the texels depend on, besides the events
    uint64_t entries, history;
} header;

// Only a cut-out's material matters to a bake.
static uint64_t hash_cutouts(uint64_t hash, const model_look *look) {
    bool textured = false;
    for (size_t i = 0; i < look->materials.count; i++) {
        const material *material = &look->materials.items[i];
        const texture_slot *map = &material->color_map;
        const float values[] = {scene_hole_cutoff(material), material->color.w,  (float)map->image,
                                (float)map->wrap_u,          (float)map->wrap_v, map->nearest};
        hash = hash_bytes(hash, values, values[0] > 0 ? sizeof values : 0);
        textured |= values[0] > 0 && map->image >= 0;
    }
    for (size_t i = 0; textured && i < look->images.count; i++)
        hash = hash_bytes(hash, look->images.items[i].bytes, look->images.items[i].size);
    return hash;
}

// The pages of a history with no strokes stand for all of its entries so far, whose hash it has carried along.
static header header_for(const baker *baker, uint64_t entries) {
    const scene *scene = &baker->painting->scene;
    const history *history = baker->history;
    const gpu *gl = baker->store.memory.tiles.pool.gl;
    uint64_t hash = hash_text(hash_mix(painter_fingerprint(), history->depth), sb_version());
    hash =
        hash_text(hash_text(hash, (const char *)gl->GetString(GL_RENDERER)), (const char *)gl->GetString(GL_VERSION));
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->removed)
            hash = hash_mix(hash_mix(hash, scene->objects.items[i]->shape->bake_hash), i);
    hash = hash_cutouts(hash, &scene->look);
    return (header){"spraybake cache", hash, entries, history_hash(history, (uint32_t)(entries - history->trimmed))};
}

static sb_result check_depth(const history *history, sb_error *error) {
    return history->depth == 0 || history->depth == HISTORY_UNLIMITED
               ? SB_OK
               : error_set(error, SB_ERROR_ARGUMENT, "a world with an undo_depth cannot have a cache");
}

sb_result cache_write(baker *baker, byte_stream *stream, sb_error *error) {
    TRY(check_depth(baker->history, error));
    header header = header_for(baker, baker->history->trimmed + baker->history->entries.count);
    STREAM_WRITE(stream, header);
    return page_file_write(baker, stream, baker->history->depth > 0, NULL, error);
}

static sb_result read_pages(baker *baker, byte_stream *stream, uint32_t entries, uint8_t *room, sb_error *error) {
    const scene *scene = &baker->painting->scene;
    for (page_record record; page_file_read(stream, baker->history, entries, room, &record);) {
        if (record.object == SCENE_NONE)
            return SB_OK;
        if (record.object >= scene->objects.count)
            break;
        if (!scene->objects.items[record.object]->removed)
            TRY(page_file_load(baker, scene->objects.items[record.object], &record, error));
    }
    return error_set(error, SB_ERROR_FORMAT, "it is damaged");
}

sb_result cache_read(baker *baker, byte_stream *stream, sb_error *error) {
    const history *history = baker->history;
    TRY(check_depth(history, error));
    if (history->trimmed > 0 || baker->has_bases)
        return error_set(error, SB_ERROR_ARGUMENT, "the world has paint that it could not bake again");
    header found;
    bool fits = STREAM_READ(stream, found) && found.entries <= history->entries.count;
    header wanted = header_for(baker, fits ? found.entries : 0);
    if (!fits || memcmp(&found, &wanted, sizeof found) != 0)
        return error_set(error, SB_ERROR_FORMAT, "it is not of this painting, scene and driver");
    baker_start_over(baker);
    uint8_t *room = memory_alloc(page_file_room((uint32_t)found.entries));
    sb_result result = room ? read_pages(baker, stream, (uint32_t)found.entries, room, error) : error_memory(error);
    memory_free(room);
    if (result == SB_OK)
        baker_skip(baker, (uint32_t)found.entries);
    else
        baker_start_over(baker);
    return result;
}
