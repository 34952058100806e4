// The public calls on saves.
#include "formats/save.h"

#include "base/memory.h"
#include "base/platform.h"
#include "gpu/state.h"

static sb_result write_stream(sb_world *world, bool history, byte_stream *stream, sb_error *error) {
    sb_result result = world_update_for_reading(world, SCENE_NONE, error);
    if (result != SB_OK) {
        error_prefix(error, "not saved, as the canvases lack some of the paint");
        return result;
    }
    host_state host;
    state_borrow(&world->gl, &host);
    result = save_write(world, history && world->history.kept, stream, error);
    state_return(&world->gl, &host);
    return result;
}

sb_result sb_save_to_memory(sb_world *world, bool history, void **bytes, size_t *size, sb_error *error) {
    if (!bytes || !size)
        return error_set(error, SB_ERROR_ARGUMENT, "saving needs places for the bytes and their size");
    *bytes = NULL;
    *size = 0;
    TRY(world_need_gl(world, error));
    byte_stream stream = {0};
    sb_result result = write_stream(world, history, &stream, error);
    if (result != SB_OK || stream.failed) {
        memory_free(stream.bytes.items);
        return result != SB_OK ? result : error_memory(error);
    }
    *bytes = stream.bytes.items;
    *size = stream.bytes.count;
    return SB_OK;
}

void sb_save_free(void *bytes) {
    memory_free(bytes);
}

// Committing the file tells of any write that failed.
static sb_result write_file(sb_world *world, bool history, staged_file *file, const char *path, sb_error *error) {
    TRY(platform_stage(file, path, error));
    sb_result result = write_stream(world, history, &(byte_stream){.file = file->stream}, error);
    if (result != SB_OK)
        error_prefix(error, "%s", path);
    return result == SB_OK ? platform_commit(file, error) : result;
}

sb_result sb_save_to_file(sb_world *world, bool history, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!path)
        return error_set(error, SB_ERROR_ARGUMENT, "saving needs a path");
    TRY(inputs_check_output(&world->inputs, path, error));
    staged_file file = {0};
    sb_result result = write_file(world, history, &file, path, error);
    platform_discard(&file);
    return result;
}

sb_result sb_load_from_memory(sb_world *world, const void *bytes, size_t size, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!bytes && size > 0)
        return error_set(error, SB_ERROR_ARGUMENT, "loading needs a save's bytes");
    saved_world saved;
    sb_result result = save_read(world, bytes, size, &saved, error);
    if (result == SB_OK)
        result = save_restore(world, &saved, error);
    save_release(world, &saved, result == SB_OK);
    return result == SB_OK ? sb_update(world, error) : result;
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
