// The public calls on cache files, and the header that says which painting one holds.
#include "api/world.h"

#include "base/hash.h"
#include "base/platform.h"
#include "formats/page_file.h"
#include "gpu/state.h"

typedef struct header {
    char magic[16];
    uint64_t setting; // of all that the texels depend on, besides the events
    uint64_t entries, history;
} header;

static uint64_t hash_text(uint64_t hash, const void *text) {
    return hash_bytes(hash, text, strlen(text));
}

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

// The pages of a history that is not kept stand for all of its entries so far, whose hash it has carried along.
static header header_for(const sb_world *world, uint64_t entries) {
    const scene *scene = &world->scene;
    const history *history = &world->history;
    uint64_t hash = hash_text(hash_mix(painter_fingerprint(), history->kept), sb_version());
    hash = hash_text(hash_text(hash, world->gl.GetString(GL_RENDERER)), world->gl.GetString(GL_VERSION));
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->removed)
            hash = hash_mix(hash_mix(hash, scene->objects.items[i]->shape->bake_hash), i);
    hash = hash_cutouts(hash, &scene->look);
    return (header){"spraybake cache", hash, entries, history_hash(history, (uint32_t)(entries - history->dropped))};
}

static sb_result check_call(const sb_world *world, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    return path ? SB_OK : error_set(error, SB_ERROR_ARGUMENT, "a cache needs a path");
}

static sb_result write_file(sb_world *world, staged_file *file, sb_error *error) {
    header header = header_for(world, world->history.dropped + world->history.entries.count);
    byte_stream stream = {.file = file->stream};
    STREAM_WRITE(&stream, header);
    host_state host;
    state_borrow(&world->gl, &host);
    sb_result result = page_file_write(world->baker, &stream, world->history.kept, NULL, error);
    state_return(&world->gl, &host);
    return result == SB_OK ? platform_commit(file, error) : result;
}

sb_result sb_cache_save(sb_world *world, const char *path, sb_error *error) {
    TRY(check_call(world, path, error));
    TRY(inputs_check_output(&world->inputs, path, error));
    sb_result result = world_update_for_reading(world, SCENE_NONE, error);
    if (result != SB_OK) {
        error_prefix(error, "%s: not saved, as the canvases lack some of the paint", path);
        return result;
    }
    staged_file file;
    result = platform_stage(&file, path, error);
    if (result == SB_OK)
        result = write_file(world, &file, error);
    platform_discard(&file);
    return result;
}

static sb_result read_file(sb_world *world, FILE *file, sb_error *error) {
    const history *history = &world->history;
    if (history->dropped > 0 || world->baker->has_bases)
        return error_set(error, SB_ERROR_ARGUMENT, "the world has paint that it could not bake again");
    byte_stream stream = {.file = file};
    header found;
    bool fits = STREAM_READ(&stream, found) && found.entries <= history->entries.count;
    header wanted = header_for(world, fits ? found.entries : 0);
    if (!fits || memcmp(&found, &wanted, sizeof found) != 0)
        return error_set(error, SB_ERROR_FORMAT, "it is not of this painting, scene and driver");
    host_state host;
    state_borrow(&world->gl, &host);
    baker_start_over(world->baker);
    page_file_reading reading = {.entries = (uint32_t)found.entries,
                                 .object_count = (uint32_t)world->scene.objects.count};
    sb_result result = page_file_read(world->baker, &stream, &reading, error);
    if (result == SB_OK)
        baker_skip(world->baker, reading.entries);
    else
        baker_start_over(world->baker);
    state_return(&world->gl, &host);
    return result;
}

sb_result sb_cache_load(sb_world *world, const char *path, sb_error *error) {
    TRY(check_call(world, path, error));
    FILE *stream = platform_open(path);
    if (!stream)
        return platform_error(error, path);
    sb_result result = read_file(world, stream, error);
    fclose(stream);
    if (result != SB_OK)
        error_prefix(error, "%s", path);
    world_refresh(world);
    return result;
}
