// The pool of pages: the only owner of the textures that hold paint.
//
// The pool is made of banks. A bank is a texture that is divided into slots of 64 × 64 texels. An empty one is
// given back to the driver. A free slot is always clear.
#pragma once

#include "base/array.h"
#include "geometry/texel_map.h"
#include "gpu/gpu.h"
#include "shaders/paint/constants.glsl"

enum { PAGE_SIDE = TEXEL_TILE, PAGE_TEXELS = PAGE_SIDE * PAGE_SIDE, PAGE_LEVELS = 7, BANK_MOST_SLOTS = 255 * 255 };

// The paint is linear and premultiplied RGBA. The finish is gloss and metalness, premultiplied by the paint's alpha.
typedef enum page_channel { CHANNEL_PAINT, CHANNEL_FINISH, CHANNELS } page_channel;

typedef struct channel_format {
    GLenum internal, components;
    int texel_bytes;
} channel_format;

static inline channel_format page_format(page_channel channel) {
    return channel == CHANNEL_PAINT ? (channel_format){GL_RGBA16, GL_RGBA, 8} : (channel_format){GL_RG16, GL_RG, 4};
}

// What one page of a channel takes, with its mipmaps and, for the paint, its wetness.
static inline uint64_t page_bytes(page_channel channel) {
    uint64_t wetness = channel == CHANNEL_PAINT ? PAGE_TEXELS * 4 / (WET_STEP * WET_STEP) : 0;
    return (uint64_t)PAGE_TEXELS * 4 / 3 * (uint64_t)page_format(channel).texel_bytes + wetness;
}

typedef enum bank_kind {
    BANK_SHARED,    // holds the pages of several small canvases
    BANK_EXCLUSIVE, // holds those of one large canvas
    BANK_SNAPSHOTS, // holds copies of pages for undo, with no mipmaps
} bank_kind;

typedef struct bank {
    bank_kind kind;
    uint32_t serial;           // no other bank of the pool has had it
    GLuint textures[CHANNELS]; // the finish is 0 until a page needs it
    GLuint wetness;            // R32F: the time at which the paint is dry
    int width, height, levels;
    uint32_t used, capacity;    // slots
    ARRAY(uint16_t) free_slots; // a slot's number has its column in the low byte and its row in the high one
} bank;

typedef struct page_slot {
    bank *bank; // NULL is no slot
    uint16_t number;
} page_slot;

// A zeroed one with `gl` set is empty.
typedef struct page_pool {
    const gpu *gl;
    ARRAY(bank *) banks;
    uint32_t serials;
} page_pool;

typedef struct texel_rect {
    int x, y, width, height;
} texel_rect;

// A slot's texels at level 0.
texel_rect page_slot_rect(page_slot slot);

// These give NULL when out of memory. Call page_pool_trim if no slot is then taken.
// A bank of this kind with `slots` free. An exclusive one is always new.
bank *page_pool_find_bank(page_pool *pool, bank_kind kind, uint32_t slots);
// False when out of memory.
bool page_pool_add_finish(const page_pool *pool, bank *bank);
// Gives an exclusive bank larger textures, with this many slots in all. Each slot keeps its number and its texels.
// False when out of memory.
bool page_pool_grow(page_pool *pool, bank *grown, uint32_t slots);

// The bank has a free slot.
page_slot page_pool_take(bank *bank);
// Clears the slot and frees it. A bank that becomes empty is freed.
void page_pool_release(page_pool *pool, page_slot *slot);
// Frees the bank if it is empty.
void page_pool_trim(page_pool *pool, bank *bank);
// Frees the bank, and with it the slots that are still in use.
void page_pool_drop(page_pool *pool, bank *bank);
void page_pool_free(page_pool *pool);

// These act on level 0.
void page_pool_copy(const page_pool *pool, page_slot from, page_slot to, page_channel channel);
void page_pool_clear(const page_pool *pool, page_slot slot, page_channel channel);
// A slot with no wetness counts as dry.
void page_pool_copy_wetness(const page_pool *pool, page_slot from, page_slot to);
