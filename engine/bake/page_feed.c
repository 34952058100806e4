#include "bake/page_feed.h"

#include "base/memory.h"
#include "canvas/page_reader.h"

// An object whose pages could not be told is told again from its start.
static sb_result collect(page_feed *feed, sb_error *error) {
    const gpu *gl = feed->store->memory.tiles.pool.gl;
    const uint16_t *texels = NULL;
    sb_result mapped = feed->asked_count > 0 ? download_map(&feed->download, gl, &texels, error) : SB_OK,
              result = mapped;
    for (const feed_page *asked = feed->asked; asked < feed->asked + feed->asked_count; asked++) {
        const canvas *canvas = canvas_store_find(feed->store, asked->object, LAYERS_COMBINED);
        page_view view = result == SB_OK ? page_reader_next(&texels, asked->has_finish) : (page_view){0};
        if (!canvas || canvas->created != asked->canvas)
            continue;
        bool present = !canvas->object->removed;
        if (result == SB_OK && present &&
            !feed->listener.tell(feed->listener.user, canvas->pages.items[asked->place], view))
            result = error_memory(error);
        if (result != SB_OK || !present)
            feed->objects.items[asked->object].revision = 0;
    }
    if (feed->asked_count > 0 && mapped == SB_OK)
        download_unmap(&feed->download, gl);
    feed->asked_count = 0;
    return result;
}

// The buffer is no larger than the changes of the first canvas need, unless others may follow.
static sb_result ask_for(page_feed *feed, const page *page, bool alone, sb_error *error) {
    pool *pool = &feed->store->memory.tiles.pool;
    if (feed->asked_count == 0) {
        uint32_t channels = alone ? 0 : feed->left;
        for (const struct page *next = page; next && channels < feed->left; next = next->newer)
            channels += CHANNELS;
        TRY(download_begin(&feed->download, pool->gl, channels * sizeof(uint16_t[PAGE_VALUES]), error));
    }
    page_reader_download(&feed->download, pool, page->tile);
    feed->asked[feed->asked_count++] =
        (feed_page){page->canvas->object->info.index, page->place, page->canvas->created, page->tile->has_finish};
    return SB_OK;
}

// Goes through the object's changed pages, oldest first, as far as this update may.
static sb_result follow(page_feed *feed, const object *object, bool alone, sb_error *error) {
    const canvas *canvas = canvas_store_find(feed->store, object->info.index, LAYERS_COMBINED);
    feed_object *followed = &feed->objects.items[object->info.index],
                now = {object->generation, canvas ? canvas->created : 0, 0};
    if (followed->canvas != now.canvas || followed->generation != now.generation) {
        feed->listener.restart(feed->listener.user, object, canvas,
                               followed->canvas != 0 && followed->generation == now.generation);
        *followed = now;
    }
    page_texels texels;
    for (const page *page = canvas ? canvas_first_change(canvas, followed->revision) : NULL;
         page && feed->left >= CHANNELS; page = page->newer) {
        const tile *tile = page->tile;
        if (tile && tile->level == 0) {
            TRY(ask_for(feed, page, alone, error));
        } else {
            if (tile)
                TRY(tile_unpack(&feed->store->memory.tiles, tile, &texels, error));
            if (!feed->listener.tell(feed->listener.user, page, tile ? page_view_of(&texels) : (page_view){0}))
                return error_memory(error);
        }
        feed->left -= tile && !tile->flat ? 1u + tile->has_finish : 0;
        followed->revision = page->revision;
    }
    return SB_OK;
}

sb_result page_feed_update(page_feed *feed, uint32_t only, bool wait, sb_error *error) {
    tiles *tiles = &feed->store->memory.tiles;
    size_t count = feed->scene->objects.count;
    while (feed->objects.count < count)
        if (!array_push(&feed->objects, (feed_object){0}))
            return error_memory(error);
    if (!wait && !download_is_ready(&feed->download, tiles->pool.gl))
        return SB_OK;
    do {
        TRY(collect(feed, error));
        feed->left = tiles->transfer_size;
        sb_result result = SB_OK;
        for (size_t i = 0; i < (only == SCENE_NONE ? count : 1) && feed->left >= CHANNELS && result == SB_OK; i++) {
            const object *object = feed->scene->objects.items[only == SCENE_NONE ? feed->first_object++ % count : only];
            if (!object->removed)
                result = follow(feed, object, only != SCENE_NONE, error);
        }
        pool_flush(&tiles->pool);
        TRY(result);
    } while (wait && feed->left < tiles->transfer_size);
    if (feed->asked_count > 0)
        download_fence(&feed->download, tiles->pool.gl);
    else if (feed->download.capacity > tiles->transfer_size / 8 * sizeof(uint16_t[PAGE_VALUES]) && wait)
        download_free(&feed->download, tiles->pool.gl);
    return SB_OK;
}

void page_feed_free(page_feed *feed) {
    download_free(&feed->download, feed->store->memory.tiles.pool.gl);
    memory_free(feed->objects.items);
}
