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
    return world_changed(world, saves_hand_over(&stream, result, bytes, size, error));
}

// It is a stroke of its own.
static sb_result apply_chunks(sb_world *world, sb_object handle, bool clears, const page_chunks *chunks,
                              uint32_t author, sb_error *error) {
    sb_event stroke = painting_event_now(&world->painting, SB_OP_STROKE);
    sb_event clear = painting_event_now(&world->painting, SB_OP_CLEAR);
    sb_event pages = painting_event_now(&world->painting, SB_OP_PAGES);
    stroke.author = clear.author = pages.author = author;
    clear.object = pages.object = handle;
    TRY(sb_apply(world, &stroke, error));
    if (clears)
        TRY(sb_apply(world, &clear, error));
    for (size_t i = 0; i < chunks->count; i++) {
        const page_chunk *chunk = &chunks->items[i];
        pages.layer = chunk->layer, pages.data = chunk->data.bytes.items, pages.data_size = chunk->data.bytes.count;
        TRY(sb_apply(world, &pages, error));
    }
    return sb_apply(world, &stroke, error);
}

// A `clear` would reach the object's lower levels of detail too, so one that has any is given bare pages instead.
static sb_result restore(sb_world *world, const object *to, const object *from, float reach, const void *bytes,
                         size_t size, uint32_t author, sb_error *error) {
    page_chunks chunks = {0};
    bool has_followers = !to->lod.leader && to->lod.next;
    sb_result result = SB_OK;
    for (uint32_t layer = 0; has_followers && layer < SB_MAX_LAYERS && result == SB_OK; layer++)
        if (layer_is(&world->painting.layers[layer], LAYER_USED))
            result = object_paint_add_bare(&chunks, to, layer, error);
    if (result == SB_OK)
        result = object_paint_read(&world->painting.scene, bytes, size, to, from, reach, &chunks, error);
    if (result == SB_OK)
        result = apply_chunks(world, painting_handle(&world->painting, to), !has_followers, &chunks, author, error);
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
