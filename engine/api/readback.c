// The public calls that tell a host which pages have changed, and give it their texels.
#include "api/world.h"

#include "bake/page_feed.h"
#include "base/memory.h"

_Static_assert(SB_PAGE_SIZE == PAGE_SIDE, "the public header has the size of a page");

struct sb_readback {
    sb_world *world;
    sb_page_listener *listener;
    void *user;
    page_feed feed;
};

static void send(const sb_readback *readback, const object *object, texel_rect rect, page_view texels) {
    sb_page_change change = {painting_handle(&readback->world->painting, object),
                             rect.x,
                             rect.y,
                             rect.width,
                             rect.height,
                             texels.channels[CHANNEL_PAINT],
                             texels.channels[CHANNEL_FINISH]};
    readback->listener(readback->user, &change);
}

static void restart(void *user, const object *object, const canvas *canvas, bool had_paint) {
    if (had_paint)
        send(user, object, (texel_rect){0, 0, object->info.width, object->info.height}, (page_view){0});
}

static bool tell(void *user, const page *page, page_view texels) {
    const canvas *canvas = page->canvas;
    if (page != canvas->background)
        send(user, canvas->object, canvas_page_rect(canvas, page->number), texels);
    for (uint32_t number = 0; page == canvas->background && number < page->number; number++)
        if (!canvas_find_page(canvas, number))
            send(user, canvas->object, canvas_page_rect(canvas, number), texels);
    return true;
}

sb_result sb_readback_create(sb_world *world, sb_page_listener *listener, void *user, sb_readback **made,
                             sb_error *error) {
    if (made)
        *made = NULL;
    if (!made || !listener)
        return error_set(error, SB_ERROR_ARGUMENT, "a readback needs a listener, and a place for its pointer");
    TRY(world_need_gl(world, error));
    if (!(*made = memory_alloc(sizeof **made)))
        return error_memory(error);
    **made = (sb_readback){
        world,
        listener,
        user,
        {.store = &world->baker->store, .scene = &world->painting.scene, .listener = {restart, tell, *made}}};
    return SB_OK;
}

void sb_readback_destroy(sb_readback *readback) {
    if (readback)
        page_feed_free(&readback->feed);
    memory_free(readback);
}

sb_result sb_readback_update(sb_readback *readback, bool wait, sb_error *error) {
    if (!readback)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no readback");
    if (wait)
        TRY(world_update_for_reading(readback->world, NULL, BAKER_ALL_PAGES, error));
    sb_result result;
    WITH_GL(&readback->world->gl, result, page_feed_update(&readback->feed, SCENE_NONE, wait, error));
    return result;
}
