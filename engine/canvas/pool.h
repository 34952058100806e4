// The pool: the one texture that holds paint in video memory.
//
// It is divided into slots of 64 × 64 texels, each with its own mipmaps. A slot holds one channel of one page, or of
// 4, 16 or 64 pages at mip level 1, 2 or 3. The pool grows up to a fixed size, and never shrinks.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "geometry/texel_map.h"
#include "gpu/gpu.h"
#include "shaders/paint/constants.glsl"

enum {
    PAGE_SIDE = TEXEL_TILE,
    PAGE_TEXELS = PAGE_SIDE * PAGE_SIDE,
    PAGE_ALL_CELLS = 0xffff,
    PAGE_LEVELS = 7,
    POOL_LEVELS = 4,
    POOL_MOST_TRANSFERS = 1024,
    // With its mipmaps and its wetness.
    POOL_SLOT_BYTES = PAGE_TEXELS * 8 * 4 / 3 + PAGE_TEXELS * 4 / (WET_STEP * WET_STEP),
};

// The paint is linear and premultiplied RGBA. The finish is gloss and metalness, premultiplied by the paint's alpha,
// and two zeros.
typedef enum page_channel { CHANNEL_PAINT, CHANNEL_FINISH, CHANNELS } page_channel;

typedef struct texel_rect {
    int x, y, width, height;
} texel_rect;

// A slot's number times 64, plus a square's number in it. 0 is none: slot 0 stays clear, so it reads as no paint.
typedef uint32_t pool_place;

typedef struct pool_slot {
    uint8_t x, y, level;
    bool written, wet;      // since it was last cleared
    bool open;              // it is in the list of its level's slots that may have a free place
    uint16_t changed_cells; // since its mipmaps were built
    uint16_t stale_cells;   // those that the UV pass did not change, as that builds level 1 itself
    // 1 + the pool's flushes when a transfer last read or wrote its paint and its wetness, and when a place that one
    // had written was last freed.
    uint32_t read_at[2], written_at[2], freed_at;
    uint64_t used; // a bit for each place
} pool_slot;

typedef ARRAY(uint32_t) slot_list;

// A square's place has y in its upper half. In a buffer, it is a number of texels.
typedef struct pool_transfer {
    uint32_t kind, side, level, from, to;
    uint16_t value[4];
} pool_transfer;

// A zeroed one with the first three set is empty.
typedef struct pool {
    const gpu *gl;
    uint32_t most_slots;
    uint64_t room;      // bytes that its old and its new textures may take together while it grows
    GLuint texture;     // RGBA16
    GLuint finish_view; // the same texels with an alpha of 1, which tells a shader to sample the finish
    GLuint wetness;     // R32F: the time at which the paint is dry
    int columns, rows;
    ARRAY(pool_slot) slots;
    ARRAY(struct tile *) owners; // by place, at the coarse levels. Only those places are ever moved
    slot_list free_slots, changed, open[POOL_LEVELS];
    uint32_t slot_counts[POOL_LEVELS], place_counts[POOL_LEVELS]; // in use
    bool dispatches; // transfers go through a shader, which suits a GPU and not a software renderer
    pool_transfer transfers[POOL_MOST_TRANSFERS];
    uint32_t transfer_count, flushes;
    GLuint staged; // the buffer of those transfers
    GLuint program, transfer_program, buffer;
    ARRAY(uint32_t) blocks;
} pool;

// The most slots that fit this many bytes.
uint32_t pool_slots_within(uint64_t bytes);
// Adds at least one slot, and `more` if it can. False when out of memory, or when it has its most slots.
bool pool_grow(pool *pool, uint32_t more);
void pool_free(pool *pool);

static inline bool pool_is_full_size(const pool *pool) {
    return pool->slots.count >= pool->most_slots;
}

// 0 if that needs a slot and none is free. The place's texels are not defined.
pool_place pool_take(pool *pool, int level, struct tile *owner);
// It makes no GL call.
void pool_release(pool *pool, pool_place *place);
// If no place is in use, clears every slot at once, which is quicker than clearing each when it is taken.
void pool_clear_if_empty(pool *pool);
// A slot of this level whose places would fit in the others', or NULL. Nothing more is put into it.
const pool_slot *pool_close_sparse_slot(pool *pool, int level);

static inline pool_slot *pool_slot_of(const pool *pool, pool_place place) {
    return &pool->slots.items[place / 64];
}

static inline void pool_set_owner(pool *pool, pool_place place, struct tile *owner) {
    if (pool_slot_of(pool, place)->level > 0)
        pool->owners.items[place] = owner;
}

static inline texel_rect pool_rect(const pool *pool, pool_place place) {
    const pool_slot *slot = pool_slot_of(pool, place);
    int side = PAGE_SIDE >> slot->level, number = (int)(place % 64);
    return (texel_rect){slot->x * PAGE_SIDE + (number & ((1 << slot->level) - 1)) * side,
                        slot->y * PAGE_SIDE + (number >> slot->level) * side, side, side};
}

// These queue transfers. The first three write a place's texels but not its mipmaps, and leave it dry. The first is
// false if it had those texels already. The second reads a coarser mip level if the place that it writes is smaller.
bool pool_fill(pool *pool, pool_place place, const uint16_t value[4]);
sb_result pool_copy(pool *pool, pool_place from, pool_place to, sb_error *error);
void pool_upload(pool *pool, pool_place place, GLuint buffer, size_t offset);
void pool_download(pool *pool, pool_place place, GLuint buffer, size_t offset);
// 0 as `from` dries it.
void pool_copy_wetness(pool *pool, pool_place from, pool_place to);
// Sends them to the GPU. Call it before anything else uses those places or buffers.
void pool_flush(pool *pool);

// These ask for mipmaps: of the cells that the UV pass has painted, and of a place that changed in any other way.
void pool_mark_painted(pool *pool, pool_place place, uint16_t cells);
void pool_mark(pool *pool, pool_place place);
bool pool_is_marked(const pool *pool, pool_place place);
// Builds those, with three dispatches at most.
sb_result pool_build_mipmaps(pool *pool, sb_error *error);
