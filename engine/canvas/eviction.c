// Making room in the pool.
//
// A dirty tile is first written back: copied from the GPU, and compressed into the archive. A tile that is drawn then
// moves to a coarser level, and after the coarsest it shows as its mean colour, which its page table holds.
#include "canvas/canvas.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "base/workers.h"
#include "canvas/page_reader.h"

enum {
    SPARE_SLOTS = 4, // that a full pool keeps free, for tiles on their way to a coarser level
    LEAST_FOR_A_THREAD = 4,
    LEAST_LASTING_POOL = 256, // slots
};

typedef struct collection {
    page_view texels[TILES_MOST_COPYING];
    texel_rect rects[TILES_MOST_COPYING];
    tile_summary summaries[TILES_MOST_COPYING];
    uint32_t uneven[TILES_MOST_COPYING], uneven_count; // the places of those that are not flat
} collection;

static sb_result compress_uneven(void *user, size_t first, size_t end, sb_error *error) {
    collection *all = user;
    deflater *compressor = deflate_create();
    bool room = compressor;
    for (const uint32_t *i = all->uneven + first; i < all->uneven + end && room; i++)
        room = tile_summarise(all->texels[*i], all->rects[*i], NULL, 0, compressor, &all->summaries[*i]);
    deflate_destroy(compressor);
    return room ? SB_OK : error_memory(error);
}

// Finding the flat ones is too quick to share among threads.
static sb_result summarise(const tiles *tiles, const uint16_t *texels, bool compress, collection *all,
                           sb_error *error) {
    for (uint32_t i = 0; i < tiles->copying_count; i++) {
        const page *page = tiles->copying[i] ? tiles->copying[i]->page : NULL;
        all->texels[i] = page_reader_next(&texels, tiles->copied_finishes[i]);
        all->rects[i] = page ? canvas_page_rect(page->canvas, page->number) : (texel_rect){0};
    }
    for (uint32_t i = 0; i < tiles->copying_count; i++)
        if (tiles->copying[i] && tile_summarise(all->texels[i], all->rects[i], NULL, 0, NULL, &all->summaries[i]) &&
            !all->summaries[i].flat)
            all->uneven[all->uneven_count++] = i;
    return compress && all->uneven_count > 0
               ? workers_share(all->uneven_count, (int)all->uneven_count / LEAST_FOR_A_THREAD, compress_uneven, all,
                               error)
               : SB_OK;
}

// Each thing is fetched a few turns before the one whose address it holds.
static void prefetch_copying(const tiles *tiles, uint32_t now) {
    if (now + 9 >= tiles->copying_count)
        return;
    const tile *const *coming = (const tile *const *)tiles->copying + now;
    if (coming[9])
        prefetch(coming[9], sizeof(tile));
    if (coming[6]) {
        prefetch(coming[6]->page, sizeof(page));
        prefetch(pool_slot_of(&tiles->pool, coming[6]->places[CHANNEL_PAINT]), sizeof(pool_slot));
    }
    if (coming[3])
        page_table_prefetch(coming[3]->page);
}

// Waits for the write-back. A pinned tile stays dirty, since it must keep its places even if it is flat.
static sb_result collect(tiles *tiles, bool compress, sb_error *error) {
    const gpu *gl = tiles->pool.gl;
    collection all = {0};
    const uint16_t *texels;
    if (tiles->copying_count == 0)
        return SB_OK;
    pool_flush(&tiles->pool);
    TRY(download_map(&tiles->download, gl, &texels, error));
    sb_result result = summarise(tiles, texels, compress, &all, error);
    download_unmap(&tiles->download, gl);
    for (uint32_t i = 0; i < tiles->copying_count; i++) {
        tile *tile = tiles->copying[i];
        prefetch_copying(tiles, i);
        if (tile)
            tile->copying = 0;
        if (tile && result == SB_OK && tile->pin != tiles->pin)
            tile_take_summary(tiles, tile, &all.summaries[i]);
        else
            memory_free(all.summaries[i].bytes);
    }
    tiles->copying_count = 0;
    return result;
}

static bool has_room_to_copy(const tiles *tiles, uint32_t most) {
    return tiles->copying_count < most &&
           tiles->download.size / sizeof(uint16_t[PAGE_VALUES]) + CHANNELS <= tiles->transfer_size;
}

// The write-back is empty, or was started by the same caller.
static sb_result start_copying(tiles *tiles, tile *tile, sb_error *error) {
    const gpu *gl = tiles->pool.gl;
    if (tiles->copying_count == 0)
        TRY(download_begin(&tiles->download, gl, tiles->transfer_size * sizeof(uint16_t[PAGE_VALUES]), error));
    if (tile->newer)
        prefetch(tile->newer, sizeof *tile);
    prefetch(tile->page, sizeof(page));
    page_reader_download(&tiles->download, &tiles->pool, tile);
    tiles->copied_finishes[tiles->copying_count] = tile->has_finish;
    tiles->copying[tiles->copying_count++] = tile;
    tile->copying = (uint16_t)tiles->copying_count;
    return SB_OK;
}

// Starts on the dirty ones among the first `looked_at` to be evicted, and on erased ones that were not just painted.
static sb_result start_write_back(tiles *tiles, uint32_t looked_at, uint32_t most, sb_error *error) {
    sb_result result = SB_OK;
    tiles->download.size = 0;
    uint32_t place = 0;
    for (tile *tile = tiles->oldest[0];
         tile && result == SB_OK && has_room_to_copy(tiles, most) && (place < looked_at || tiles->erased_count > 0);
         tile = tile->newer, place++)
        if (tile_is_dirty(tile) && tile->pin != tiles->pin &&
            (place < looked_at || (tile->erased && tile->painted_at != tiles->clock)))
            result = start_copying(tiles, tile, error);
    pool_flush(&tiles->pool);
    if (tiles->copying_count > 0)
        download_fence(&tiles->download, tiles->pool.gl);
    return result;
}

sb_result tiles_write_back(tiles *tiles, tile *const *list, size_t count, sb_error *error) {
    tiles_unpin(tiles);
    for (size_t next = 0; next < count;) {
        TRY(collect(tiles, true, error));
        tiles->download.size = 0;
        for (; next < count && has_room_to_copy(tiles, TILES_MOST_COPYING); next++)
            if (list[next] && tile_is_dirty(list[next]) && !list[next]->copying)
                TRY(start_copying(tiles, list[next], error));
    }
    return collect(tiles, true, error);
}

sb_result tiles_tidy(tiles *tiles, uint32_t most, sb_error *error) {
    const pool *pool = &tiles->pool;
    uint32_t wanted = pool->most_slots / 8;
    bool crowded = pool_is_full_size(pool) && pool->free_slots.count < wanted;
    sb_result result = SB_OK;
    tiles_unpin(tiles);
    if (tiles->copying_count > 0 && download_is_ready(&tiles->download, pool->gl))
        result = collect(tiles, crowded, error);
    if (result == SB_OK && tiles->copying_count == 0)
        result = start_write_back(tiles, crowded ? wanted - (uint32_t)pool->free_slots.count : 0, most, error);
    tiles->clock++;
    return result;
}

static bool is_drawn(const tile *tile) {
    return tile->page->tile == tile && tile->page->canvas->drawn;
}

// It has more detail than any view needs.
static bool is_spare(const tile *tile) {
    return !is_drawn(tile) || tile->level < tile->page->wanted_level;
}

// With no free place at that level, it leaves the pool.
static sb_result move_to(tiles *tiles, tile *tile, int level, sb_error *error) {
    pool_place places[CHANNELS] = {0};
    sb_result result = SB_OK;
    for (page_channel channel = 0; channel <= (page_channel)tile->has_finish && level < TILE_ABSENT; channel++)
        if (result == SB_OK && (places[channel] = pool_take(&tiles->pool, level, tile)))
            result = pool_copy(&tiles->pool, tile->places[channel], places[channel], error);
    bool placed = result == SB_OK && places[tile->has_finish];
    for (page_channel channel = 0; channel < CHANNELS && !placed; channel++)
        pool_release(&tiles->pool, &places[channel]);
    tile_move(tiles, tile, placed ? level : TILE_ABSENT, places);
    tile_mark(tiles, tile);
    tiles->paging |= is_drawn(tile);
    return result;
}

// Empties one slot of a coarse level into the free places of the others. False if they have too few.
static bool compact(tiles *tiles) {
    pool *pool = &tiles->pool;
    const pool_slot *slot = NULL;
    for (int level = 1; level < POOL_LEVELS && !slot; level++)
        slot = pool_close_sparse_slot(pool, level);
    while (slot && slot->used) {
        pool_place taken = (uint32_t)(slot - pool->slots.items) * 64 + (uint32_t)__builtin_ctzll(slot->used);
        tile *tile = pool->owners.items[taken];
        pool_place *place = &tile->places[tile->places[CHANNEL_FINISH] == taken ? CHANNEL_FINISH : CHANNEL_PAINT];
        pool_place other = pool_take(pool, slot->level, tile);
        pool_copy(pool, *place, other, NULL);
        pool_release(pool, place);
        pool_mark(pool, *place = other);
        if (tile->page->tile == tile)
            page_table_write(tile->page);
    }
    return slot != NULL;
}

// Spare tiles go first. Then each coarse level may keep a sixth of the pool, so that without views the pages that were
// painted longest ago are the coarsest.
static tile *choose(const tiles *tiles, bool evict) {
    tile *chosen = NULL;
    int64_t most = INT64_MIN;
    for (int level = 0; level < POOL_LEVELS; level++) {
        tile *oldest = tiles->oldest[level];
        while (oldest && oldest->pin == tiles->pin)
            oldest = oldest->newer;
        if (oldest && is_spare(oldest))
            return oldest;
        int64_t excess = level == 0 ? 0 : (int64_t)tiles->pool.slot_counts[level] - tiles->pool.most_slots / 6;
        if (oldest && evict && excess > most)
            chosen = oldest, most = excess;
    }
    return chosen;
}

// If the driver refuses to let a pool of some size grow, that is its full size from then on.
static sb_result grow(pool *pool, uint32_t slots, sb_error *error) {
    while (!pool_is_full_size(pool) && pool->free_slots.count < slots) {
        if (pool_grow(pool, slots - (uint32_t)pool->free_slots.count) || pool_is_full_size(pool))
            continue;
        if (pool->slots.count < LEAST_LASTING_POOL)
            return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the paint");
        pool->most_slots = (uint32_t)pool->slots.count;
    }
    return SB_OK;
}

static sb_result make_room(tiles *tiles, uint32_t slots, bool evict, bool wait, bool *made, sb_error *error) {
    pool *pool = &tiles->pool;
    *made = false;
    TRY(grow(pool, slots, error));
    while (pool->free_slots.count < slots + (pool_is_full_size(pool) ? SPARE_SLOTS : 0)) {
        if (compact(tiles))
            continue;
        tile *tile = choose(tiles, evict);
        if (!tile)
            return evict ? error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the paint") : SB_OK;
        int level = !is_drawn(tile) ? TILE_ABSENT : is_spare(tile) ? tile->page->wanted_level : tile->level + 1;
        if (!tile_is_dirty(tile))
            TRY(move_to(tiles, tile, level, error));
        else if (tiles->copying_count == 0)
            TRY(start_write_back(tiles, wait ? UINT32_MAX : slots + pool->most_slots / 8, slots + 32, error));
        else if (wait || download_is_ready(&tiles->download, pool->gl))
            TRY(collect(tiles, true, error));
        else
            return SB_OK;
    }
    *made = true;
    return SB_OK;
}

sb_result tiles_make_room(tiles *tiles, uint32_t slots, bool evict, bool wait, bool *made, sb_error *error) {
    sb_result result = make_room(tiles, slots, evict, wait, made, error);
    pool_flush(&tiles->pool);
    return result;
}
