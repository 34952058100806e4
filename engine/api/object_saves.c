// The public calls that save, restore and copy one object's paint.
#include "api/world.h"

#include "base/memory.h"
#include "formats/object_paint.h"

sb_result sb_paint_save(sb_world *world, sb_object handle, void **bytes, size_t *size, sb_error *error) {
    object *object;
    if (!bytes || !size)
        return error_set(error, SB_ERROR_ARGUMENT, "saving needs places for the bytes and their size");
    *bytes = NULL;
    *size = 0;
    TRY(world_need_gl(world, error));
    TRY(painting_find_object(&world->painting, handle, &object, error));
    TRY(world_update_for_reading(world, object, BAKER_ALL_PAGES, error));
    byte_stream stream = {0};
    sb_result result;
    WITH_GL(&world->gl, result, object_paint_write(world->baker, object, &stream, error));
    if (result != SB_OK || stream.failed) {
        memory_free(stream.bytes.items);
        return result != SB_OK ? result : error_memory(error);
    }
    *bytes = stream.bytes.items;
    *size = stream.bytes.count;
    return world_changed(world, SB_OK);
}

// It is a stroke of its own.
static sb_result apply_chunks(sb_world *world, sb_object handle, const page_chunks *chunks, uint32_t author,
                              sb_error *error) {
    for (size_t i = 0; i < chunks->count + 3; i++) {
        const page_chunk *chunk = i - 2 < chunks->count ? &chunks->items[i - 2] : NULL;
        sb_event event = painting_event_now(&world->painting, chunk    ? SB_OP_PAGES
                                                              : i == 1 ? SB_OP_CLEAR
                                                                       : SB_OP_STROKE);
        event.author = author;
        event.object = handle;
        if (chunk)
            event.layer = chunk->layer, event.data = chunk->data.bytes.items, event.data_size = chunk->data.bytes.count;
        TRY(sb_apply(world, &event, error));
    }
    return SB_OK;
}

static sb_result restore(sb_world *world, const object *to, const object *from, float reach, const void *bytes,
                         size_t size, uint32_t author, sb_error *error) {
    page_chunks chunks = {0};
    sb_result result = object_paint_read(&world->painting.scene, bytes, size, to, from, reach, &chunks, error);
    if (result == SB_OK)
        result = apply_chunks(world, painting_handle(&world->painting, to), &chunks, author, error);
    object_paint_free(&chunks);
    return result;
}

sb_result sb_paint_restore(sb_world *world, sb_object handle, const void *bytes, size_t size, uint32_t author,
                           sb_error *error) {
    object *object;
    if (!world || (!bytes && size > 0))
        return error_set(error, SB_ERROR_ARGUMENT, "restoring needs a world and the saved bytes");
    TRY(painting_find_object(&world->painting, handle, &object, error));
    return restore(world, object, NULL, 0, bytes, size, author, error);
}

sb_result sb_paint_copy(sb_world *world, sb_object from_handle, sb_object to_handle, float reach, uint32_t author,
                        sb_error *error) {
    object *from, *to;
    void *bytes;
    size_t size;
    TRY(world_need_gl(world, error));
    TRY(painting_find_object(&world->painting, from_handle, &from, error));
    TRY(painting_find_object(&world->painting, to_handle, &to, error));
    if (!(reach >= 0 && reach <= 1e15f))
        return error_set(error, SB_ERROR_ARGUMENT, "reach: %g is not from 0 to 1e15", reach);
    TRY(sb_paint_save(world, from_handle, &bytes, &size, error));
    bool by_position = !object_paint_shares_mesh(&world->painting.scene, from, to);
    sb_result result = restore(world, to, by_position ? from : NULL, reach, bytes, size, author, error);
    memory_free(bytes);
    return result;
}
