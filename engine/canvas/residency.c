// Bringing tiles into the pool, to be drawn or painted.
#include "canvas/canvas.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "base/workers.h"

enum { LEAST_FOR_A_THREAD = 8, MOST_UPLOADS = 1024 };

// A tile on its way from the archive. Both offsets are in buffers that all the uploads share.
typedef struct upload {
    tile *tile;
    int level;
    size_t source, source_size, target;
} upload;

typedef struct uploads {
    upload items[MOST_UPLOADS];
    size_t count, source_size, target_size;
    uint8_t *sources, *targets;
} uploads;

uint32_t tiles_most_pinned(const tiles *tiles) {
    return tiles->pool.most_slots / 4;
}

static size_t bytes_at(int level) {
    return (size_t)(PAGE_VALUES >> 2 * level) * sizeof(uint16_t);
}

static sb_result decode(void *user, size_t first, size_t end, sb_error *error) {
    const uploads *uploads = user;
    page_texels texels;
    for (const upload *upload = uploads->items + first; upload < uploads->items + end; upload++) {
        const uint8_t *source = uploads->sources + upload->source;
        bool preview = upload->level >= PREVIEW_LEVEL;
        if (!preview)
            TRY(page_codec_unpack(source, upload->source_size, &texels, error));
        for (page_channel channel = 0; channel <= (page_channel)upload->tile->has_finish; channel++) {
            if (preview)
                page_codec_read_preview(source + channel * PREVIEW_BYTES, texels.channels[channel]);
            for (int level = preview ? PREVIEW_LEVEL : 0; level < upload->level; level++)
                page_codec_halve(texels.channels[channel], PAGE_SIDE >> level, texels.channels[channel]);
            memcpy(uploads->targets + upload->target + channel * bytes_at(upload->level), texels.channels[channel],
                   bytes_at(upload->level));
        }
    }
    return SB_OK;
}

// There is room for it.
static void give_places(tiles *tiles, tile *tile, int level) {
    pool_place places[CHANNELS] = {0};
    for (page_channel channel = 0; channel <= (page_channel)tile->has_finish; channel++)
        places[channel] = pool_take(&tiles->pool, level, tile);
    tile_move(tiles, tile, level, places);
}

static sb_result send(tiles *tiles, uploads *uploads, sb_error *error) {
    const gpu *gl = tiles->pool.gl;
    size_t slow = 0;
    for (const upload *upload = uploads->items; upload < uploads->items + uploads->count; upload++) {
        size_t offset = upload->level >= PREVIEW_LEVEL ? 0 : upload->tile->record.size - upload->source_size;
        TRY(archive_read(&tiles->archive, &upload->tile->record, offset, upload->source_size,
                         uploads->sources + upload->source, error));
        slow += upload->level < PREVIEW_LEVEL;
    }
    TRY(workers_share(uploads->count, (int)(slow / LEAST_FOR_A_THREAD), decode, uploads, error));
    GLuint buffer = gpu_buffer(gl, uploads->targets, uploads->target_size, GL_STREAM_DRAW);
    if (!buffer)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory while loading paint");
    for (const upload *upload = uploads->items; upload < uploads->items + uploads->count; upload++) {
        give_places(tiles, upload->tile, upload->level);
        for (page_channel channel = 0; channel <= (page_channel)upload->tile->has_finish; channel++)
            pool_upload(&tiles->pool, upload->tile->places[channel], buffer,
                        upload->target + channel * bytes_at(upload->level));
        tile_mark(tiles, upload->tile);
    }
    pool_flush(&tiles->pool);
    gl->DeleteBuffers(1, &buffer);
    return SB_OK;
}

// Loads the requests from `*next` on, as many as go to the GPU together.
static sb_result load_some(tiles *tiles, const tile_request *requests, size_t count, size_t *next, uploads *uploads,
                           sb_error *error) {
    uploads->count = uploads->source_size = uploads->target_size = 0;
    for (; *next < count && uploads->count < MOST_UPLOADS &&
           uploads->target_size < tiles->transfer_size / 4 * bytes_at(0);
         ++*next) {
        tile *tile = requests[*next].tile;
        int level = requests[*next].level;
        if (tile->flat || tile->level <= level)
            continue;
        size_t channels = 1 + (size_t)tile->has_finish, previews = channels * PREVIEW_BYTES;
        size_t size = level >= PREVIEW_LEVEL ? previews : tile->record.size - previews;
        uploads->items[uploads->count++] = (upload){tile, level, uploads->source_size, size, uploads->target_size};
        uploads->source_size += size;
        uploads->target_size += channels * bytes_at(level);
    }
    if (uploads->count == 0)
        return SB_OK;
    if (!(uploads->targets = memory_alloc(uploads->target_size + uploads->source_size)))
        return error_memory(error);
    uploads->sources = uploads->targets + uploads->target_size;
    sb_result result = send(tiles, uploads, error);
    memory_free(uploads->targets);
    return result;
}

static void pin(tiles *tiles, tile *tile) {
    tile->pin = tiles->pin;
    tile_reorder(tiles, tile, false);
}

sb_result tiles_load(tiles *tiles, const tile_request *requests, size_t count, bool evict, bool wait, sb_error *error) {
    uint32_t places[POOL_LEVELS] = {0}, slots = 0;
    for (const tile_request *request = requests; request < requests + count; request++) {
        pin(tiles, request->tile);
        if (!request->tile->flat && request->tile->level > request->level)
            places[request->level] += 1u + request->tile->has_finish;
    }
    for (int level = 0; level < POOL_LEVELS; level++)
        slots += places[level] > 0 ? ((places[level] - 1) >> 2 * level) + 1 : 0;
    bool room = false;
    if (slots > 0)
        TRY(tiles_make_room(tiles, slots, evict, wait, &room, error));
    if (!room)
        return SB_OK;
    uploads *made = memory_alloc(sizeof *made);
    sb_result result = made ? SB_OK : error_memory(error);
    for (size_t next = 0; next < count && result == SB_OK;)
        result = load_some(tiles, requests, count, &next, made, error);
    memory_free(made);
    return result;
}

// The page keeps the place in the pool, with its mipmaps and its wetness. Its snapshots and frozen copies keep the
// tile, which gets a copy if that is all that there is of it.
static sb_result make_private(tiles *tiles, page *page, sb_error *error) {
    tile *shared = page->tile,
         *own = tile_create_flat(shared && shared->flat ? (const uint16_t(*)[4])shared->values : NULL,
                                 shared && shared->has_finish);
    if (!own)
        return error_memory(error);
    own->page = page;
    own->flat = false;
    if (!shared || shared->flat) {
        give_places(tiles, own, 0);
        for (page_channel channel = 0; channel <= (page_channel)own->has_finish; channel++)
            if (pool_fill(&tiles->pool, own->places[channel], own->values[channel]))
                tile_mark(tiles, own);
    } else {
        tile_move(tiles, own, 0, shared->places);
        memset(shared->places, 0, sizeof shared->places);
        if (!tile_is_dirty(shared))
            tile_move(tiles, shared, TILE_ABSENT, NULL);
        else
            give_places(tiles, shared, 0);
        for (page_channel channel = 0; channel < CHANNELS && shared->places[channel]; channel++)
            pool_copy(&tiles->pool, own->places[channel], shared->places[channel], NULL);
        tile_reorder(tiles, shared, true);
        shared->pin = 0;
    }
    canvas_replace_tile(page, own);
    return SB_OK;
}

static void make_dirty(tiles *tiles, page *page, bool finish) {
    tile *tile = page->tile;
    archive_remove(&tiles->archive, &tile->record);
    if (tile->copying)
        tiles->copying[tile->copying - 1] = NULL;
    tile->copying = 0;
    tile->painted_at = tiles->clock;
    pin(tiles, tile);
    if (!finish || tile->has_finish)
        return;
    tile->has_finish = true;
    page->canvas->finished++;
    tile->places[CHANNEL_FINISH] = pool_take(&tiles->pool, 0, tile);
    if (pool_fill(&tiles->pool, tile->places[CHANNEL_FINISH], (const uint16_t[4]){0}))
        tile_mark(tiles, tile);
    page_table_write(page);
}

// Each thing is fetched a few turns before the one whose address it holds.
static void prefetch_requests(const page_request *now, const page_request *end) {
    if (end - now <= 12)
        return;
    prefetch(now[12].page, sizeof(page));
    if (now[6].page->tile)
        prefetch(now[6].page->tile, sizeof(tile));
}

sb_result tiles_make_writable(tiles *tiles, const page_request *requests, size_t count, sb_error *error) {
    ARRAY(tile_request) absent = {0};
    uint32_t slots = 0;
    bool room = true;
    for (const page_request *request = requests; request < requests + count && room; request++) {
        prefetch_requests(request, requests + count);
        tile *tile = request->page->tile;
        bool new_places = !tile || tile->flat || (tile->references > 1 && tile_is_dirty(tile)),
             has_finish = tile && tile->has_finish;
        slots += (new_places ? 1u + has_finish : 0u) + (request->finish && !has_finish);
        if (tile)
            pin(tiles, tile);
        if (tile && !tile->flat && tile->level > 0)
            room = array_push(&absent, (tile_request){tile, 0});
    }
    sb_result result = room ? tiles_load(tiles, absent.items, absent.count, true, true, error) : error_memory(error);
    memory_free(absent.items);
    TRY(result);
    if (slots > 0)
        TRY(tiles_make_room(tiles, slots, true, true, &room, error));
    for (const page_request *request = requests; request < requests + count && result == SB_OK; request++) {
        prefetch_requests(request, requests + count);
        if (request + 4 < requests + count)
            page_table_prefetch(request[4].page);
        const tile *tile = request->page->tile;
        if (!tile || tile->flat || tile->references > 1)
            result = make_private(tiles, request->page, error);
        if (result == SB_OK)
            make_dirty(tiles, request->page, request->finish);
    }
    pool_flush(&tiles->pool);
    return result;
}
