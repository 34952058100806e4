// A tile is the texels of one page at one time, wherever they are kept.
//
// Its exact texels are one flat value, or a record in the archive, or else only in the pool; it is then dirty. A tile
// that is not dirty may be in the pool too, at any of the pool's levels. A page shares its tile with its undo snapshots
// and its frozen copies until it is next painted.
#pragma once

#include "canvas/archive.h"
#include "canvas/page_codec.h"
#include "gpu/download.h"

enum { TILE_ABSENT = POOL_LEVELS }; // as its level: it is not in the pool

typedef struct tile {
    struct page *page;          // the only one that may have it, but for frozen copies, unless it is flat
    struct tile *older, *newer; // among those of its level, by when they were last needed
    archive_record record;      // a preview of each channel, and then the packed texels
    pool_place places[CHANNELS];
    uint16_t values[CHANNELS][4]; // of a flat one; the mean of one that has a record
    uint32_t references;
    uint32_t pin;        // while this equals the tiles', it stays in the pool
    uint32_t painted_at; // by their clock
    uint16_t copying;    // 1 + its place in the write-back, or 0
    uint8_t level;
    bool flat, has_finish;
    bool erased; // paint has been taken off it, so it may have none left
} tile;

enum { TILES_MOST_COPYING = 256 };

// All of a world's tiles.
typedef struct tiles {
    pool pool;
    archive archive;
    tile *oldest[POOL_LEVELS], *newest[POOL_LEVELS];
    uint32_t pin, clock;
    uint32_t erased_count;
    bool paging; // a tile that is drawn has been, or is, at another level than 0
    // The write-back: dirty tiles on their way from the GPU. One that has changed or gone since is NULL.
    download download;
    tile *copying[TILES_MOST_COPYING];
    bool copied_finishes[TILES_MOST_COPYING];
    uint32_t copying_count;
    uint32_t transfer_size; // the most tiles that go to or from the GPU together
} tiles;

static inline bool tile_is_dirty(const tile *tile) {
    return !tile->flat && tile->record.size == 0;
}

// These make no GL call. The first is NULL when out of memory, and the others allow NULL.
tile *tile_create_flat(const uint16_t values[CHANNELS][4], bool has_finish);
tile *tile_retain(tile *tile);
void tile_release(tiles *tiles, tile *tile);
// `packed` holds the same texels, or is NULL.
sb_result tile_create(tiles *tiles, struct page *page, const page_texels *texels, const uint8_t *packed, size_t size,
                      tile **made, sb_error *error);
// For one that is not dirty. The first gives its packed texels, and needs a compressor for a flat one.
sb_result tile_pack(tiles *tiles, const tile *tile, texel_rect rect, deflater *compressor,
                    uint8_t bytes[PAGE_CODEC_MOST_BYTES], size_t *size, sb_error *error);
sb_result tile_unpack(tiles *tiles, const tile *tile, page_texels *texels, sb_error *error);

static inline void tile_mark_erased(tiles *tiles, tile *tile) {
    tiles->erased_count += !tile->erased;
    tile->erased = true;
}

// Makes it the last of its level to be evicted, or with `spare` the first.
void tile_reorder(tiles *tiles, tile *tile, bool spare);
// Asks for its mipmaps, if it is drawn.
void tile_mark(tiles *tiles, const tile *tile);
// Gives it these places, which may be NULL, and frees those that it had.
void tile_move(tiles *tiles, tile *tile, int level, const pool_place places[CHANNELS]);

// What a tile keeps of its texels outside the pool. Making one is safe on any thread.
typedef struct tile_summary {
    bool flat;
    uint16_t values[CHANNELS][4];
    uint8_t *bytes; // for its record
    size_t size;
} tile_summary;

// With neither `packed` nor a compressor, it only finds whether the texels are flat. False when out of memory.
bool tile_summarise(page_view texels, texel_rect rect, const uint8_t *packed, size_t size, deflater *compressor,
                    tile_summary *made);
// Takes the summary's bytes. A flat tile leaves the pool.
void tile_take_summary(tiles *tiles, tile *tile, const tile_summary *summary);

// residency.c moves tiles into the pool, and eviction.c out of it. They need borrowed GL state.

// How many channels of tiles may be pinned at once.
uint32_t tiles_most_pinned(const tiles *tiles);
static inline void tiles_unpin(tiles *tiles) {
    tiles->pin++;
}

typedef struct tile_request {
    tile *tile;
    int level; // or a finer one
} tile_request;

// Pins the tiles, and brings them into the pool. Without `evict` it takes only the room of spare tiles, and without
// `wait` it does not wait for the GPU to write those back. It loads none unless it finds room for all.
sb_result tiles_load(tiles *tiles, const tile_request *requests, size_t count, bool evict, bool wait, sb_error *error);

typedef struct page_request {
    struct page *page;
    bool finish;
} page_request;

// Gives each page a dirty tile of its own, with the texels that it has now and a finish if it asks, and pins that.
sb_result tiles_make_writable(tiles *tiles, const page_request *requests, size_t count, sb_error *error);

// Frees this many slots if it can; see tiles_load.
sb_result tiles_make_room(tiles *tiles, uint32_t slots, bool evict, bool wait, bool *made, sb_error *error);
// Leaves none of these tiles dirty. Any may be NULL.
sb_result tiles_write_back(tiles *tiles, tile *const *list, size_t count, sb_error *error);
// Call it after each update. Without waiting for the GPU, it frees erased tiles, and writes back those that would be
// evicted next. It starts at most `most` at a time.
sb_result tiles_tidy(tiles *tiles, uint32_t most, sb_error *error);

static inline bool tiles_are_tidy(const tiles *tiles) {
    return tiles->copying_count == 0 && tiles->erased_count == 0;
}
