// The public calls on saves and caches.
#include "api/world.h"

#include "base/memory.h"
#include "base/platform.h"
#include "formats/cache.h"
#include "formats/save.h"

typedef enum content { SAVE, SAVE_WITH_HISTORY, CACHE } content;

static sb_result write_stream(sb_world *world, content content, byte_stream *stream, sb_error *error) {
    TRY(world_update_for_reading(world, NULL, BAKER_ALL_PAGES, error));
    sb_result result;
    WITH_GL(&world->gl, result,
            content == CACHE ? cache_write(world->baker, stream, error)
                             : save_write(world->baker, content == SAVE_WITH_HISTORY, stream, error));
    return world_changed(world, result);
}

sb_result saves_hand_over(byte_stream *stream, sb_result result, void **bytes, size_t *size, sb_error *error) {
    if (result != SB_OK || stream->failed) {
        memory_free(stream->bytes.items);
        return result != SB_OK ? result : error_memory(error);
    }
    *bytes = stream->bytes.items;
    *size = stream->bytes.count;
    return SB_OK;
}

sb_result sb_save_to_memory(sb_world *world, bool history, void **bytes, size_t *size, sb_error *error) {
    if (!bytes || !size)
        return error_set(error, SB_ERROR_ARGUMENT, "saving needs places for the bytes and their size");
    *bytes = NULL;
    *size = 0;
    TRY(world_need_gl(world, error));
    byte_stream stream = {0};
    sb_result result = write_stream(world, history ? SAVE_WITH_HISTORY : SAVE, &stream, error);
    return saves_hand_over(&stream, result, bytes, size, error);
}

void sb_save_free(void *bytes) {
    memory_free(bytes);
}

// Committing the file tells of any write that failed.
static sb_result write_file(sb_world *world, content content, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!path)
        return error_set(error, SB_ERROR_ARGUMENT, "saving needs a path");
    TRY(inputs_check_output(&world->inputs, path, error));
    staged_file file = {0};
    sb_result result = platform_stage(&file, path, error);
    if (result == SB_OK && (result = write_stream(world, content, &(byte_stream){.file = file.stream}, error)) != SB_OK)
        error_prefix(error, "%s", path);
    if (result == SB_OK)
        result = platform_commit(&file, error);
    platform_discard(&file);
    return result;
}

sb_result sb_save_to_file(sb_world *world, bool history, const char *path, sb_error *error) {
    return write_file(world, history ? SAVE_WITH_HISTORY : SAVE, path, error);
}

sb_result sb_cache_save(sb_world *world, const char *path, sb_error *error) {
    return write_file(world, CACHE, path, error);
}

sb_result sb_cache_load(sb_world *world, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!path)
        return error_set(error, SB_ERROR_ARGUMENT, "a cache needs a path");
    FILE *file = platform_open(path);
    if (!file)
        return platform_error(error, path);
    sb_result result;
    WITH_GL(&world->gl, result, cache_read(world->baker, &(byte_stream){.file = file}, error));
    fclose(file);
    if (result != SB_OK)
        error_prefix(error, "%s", path);
    return world_changed(world, result);
}

static sb_result adopt(sb_world *world, save_reader *save, sb_error *error) {
    bool loses_strokes = !save->strokes && save->saved.history.entries.count > 0;
    sb_result result = painting_adopt(&world->painting, &save->saved, save->strokes, error);
    baker_start_over(world->baker);
    if (result == SB_OK)
        result = save_load_paint(save, world->baker, error);
    if (result != SB_OK)
        sb_reset(world);
    else if (loses_strokes)
        error_warn(&world->painting.rules.warner, "the save's history is left out, as %s",
                   world->def.keep_history ? "it gives an object a picture or pages in other paint UVs"
                                           : "this world does not keep one");
    return result;
}

sb_result sb_load_from_memory(sb_world *world, const void *bytes, size_t size, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!bytes && size > 0)
        return error_set(error, SB_ERROR_ARGUMENT, "loading needs a save's bytes");
    save_reader save;
    sb_result result = save_read(&world->painting, bytes, size, &save, error);
    if (result == SB_OK)
        WITH_GL(&world->gl, result, adopt(world, &save, error));
    save_free(&save);
    return result == SB_OK ? world_update_for_reading(world, NULL, BAKER_ALL_PAGES, error) : result;
}

sb_result sb_load_from_file(sb_world *world, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!path)
        return error_set(error, SB_ERROR_ARGUMENT, "loading needs a path");
    uint8_t *bytes;
    size_t size;
    TRY(platform_read_file(path, SIZE_MAX / 4, &bytes, &size, error));
    sb_result result = sb_load_from_memory(world, bytes, size, error);
    memory_free(bytes);
    if (result != SB_OK)
        error_prefix(error, "%s", path);
    return result;
}
