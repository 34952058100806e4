#include "canvas/page_pool.h"

#include "base/memory.h"

#include <math.h>

texel_rect page_slot_rect(page_slot slot) {
    return (texel_rect){(slot.number & 255) * PAGE_SIDE, (slot.number >> 8) * PAGE_SIDE, PAGE_SIDE, PAGE_SIDE};
}

static int wet_side(int side) {
    return (side + WET_STEP - 1) / WET_STEP;
}

static GLuint clear_texture(const gpu *gl, const bank *bank, page_channel channel) {
    channel_format format = page_format(channel);
    GLuint texture = gpu_texture(gl, format.internal, bank->width, bank->height, bank->levels);
    for (int level = 0; texture && level < bank->levels; level++)
        gl->ClearTexImage(texture, level, format.components, GL_UNSIGNED_SHORT, NULL);
    if (texture)
        gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return texture;
}

static void free_bank(const gpu *gl, bank *bank) {
    for (page_channel channel = 0; channel < CHANNELS; channel++)
        gpu_drop_texture(gl, &bank->textures[channel]);
    gpu_drop_texture(gl, &bank->wetness);
    memory_free(bank->free_slots.items);
    memory_free(bank);
}

static bank *add_bank(page_pool *pool, bank shape) {
    const gpu *gl = pool->gl;
    bank *made = array_reserve(&pool->banks, 1) ? memory_alloc(sizeof *made) : NULL;
    if (!made)
        return NULL;
    *made = shape;
    made->serial = ++pool->serials;
    made->textures[CHANNEL_PAINT] = clear_texture(gl, made, CHANNEL_PAINT);
    if (made->kind != BANK_SNAPSHOTS)
        made->wetness = gpu_texture(gl, GL_R32F, wet_side(made->width), wet_side(made->height), 1);
    if (made->wetness)
        gl->ClearTexImage(made->wetness, 0, GL_RED, GL_FLOAT, NULL);
    if (!made->textures[CHANNEL_PAINT] || (!made->wetness && made->kind != BANK_SNAPSHOTS) ||
        !array_reserve(&made->free_slots, made->capacity)) {
        free_bank(gl, made);
        return NULL;
    }
    uint32_t columns = (uint32_t)(made->width / PAGE_SIDE);
    for (uint32_t slot = made->capacity; slot-- > 0;)
        made->free_slots.items[made->free_slots.count++] = (uint16_t)(slot % columns | slot / columns << 8);
    return pool->banks.items[pool->banks.count++] = made;
}

// At least `wanted`, and no power of two, as llvmpipe would compile each shader again for such a texture.
static uint32_t side_for(uint32_t wanted) {
    return wanted < 3 ? 3 : wanted + ((wanted & (wanted - 1)) == 0);
}

// It is about square, and no smaller either way than `smaller`, which may be NULL.
static bank shape_for(bank_kind kind, uint32_t slots, const bank *smaller) {
    uint32_t columns = smaller ? (uint32_t)smaller->width / PAGE_SIDE : 5;
    while (columns * columns < slots)
        columns = side_for(columns + 1);
    uint32_t rows = side_for((slots + columns - 1) / columns);
    if (smaller && rows < (uint32_t)smaller->height / PAGE_SIDE)
        rows = (uint32_t)smaller->height / PAGE_SIDE;
    return (bank){.kind = kind,
                  .width = (int)columns * PAGE_SIDE,
                  .height = (int)rows * PAGE_SIDE,
                  .levels = kind == BANK_SNAPSHOTS ? 1 : PAGE_LEVELS,
                  .capacity = columns * rows};
}

bank *page_pool_find_bank(page_pool *pool, bank_kind kind, uint32_t slots) {
    enum { USUAL_SLOTS = 105 };
    bool first = true;
    for (size_t i = pool->banks.count; i-- > 0 && kind != BANK_EXCLUSIVE;) {
        bank *bank = pool->banks.items[i];
        if (bank->kind == kind && bank->free_slots.count >= slots)
            return bank;
        first &= bank->kind != kind;
    }
    // The first bank of a kind is no larger than it must be, so that a little paint takes little memory.
    return slots > BANK_MOST_SLOTS
               ? NULL
               : add_bank(pool, shape_for(kind, first || slots > USUAL_SLOTS ? slots : USUAL_SLOTS, NULL));
}

bool page_pool_add_finish(const page_pool *pool, bank *bank) {
    if (!bank->textures[CHANNEL_FINISH])
        bank->textures[CHANNEL_FINISH] = clear_texture(pool->gl, bank, CHANNEL_FINISH);
    return bank->textures[CHANNEL_FINISH] != 0;
}

static void copy_texture(const gpu *gl, GLuint from, GLuint to, int width, int height, int levels) {
    for (int level = 0; from && level < levels; level++)
        gl->CopyImageSubData(from, GL_TEXTURE_2D, level, 0, 0, 0, to, GL_TEXTURE_2D, level, 0, 0, 0, width >> level,
                             height >> level, 1);
}

bool page_pool_grow(page_pool *pool, bank *grown, uint32_t slots) {
    bank *larger = slots <= BANK_MOST_SLOTS ? add_bank(pool, shape_for(grown->kind, slots, grown)) : NULL;
    if (!larger)
        return false;
    if (grown->textures[CHANNEL_FINISH] && !page_pool_add_finish(pool, larger)) {
        page_pool_drop(pool, larger);
        return false;
    }
    for (page_channel channel = 0; channel < CHANNELS; channel++)
        copy_texture(pool->gl, grown->textures[channel], larger->textures[channel], grown->width, grown->height,
                     grown->levels);
    copy_texture(pool->gl, grown->wetness, larger->wetness, wet_side(grown->width), wet_side(grown->height), 1);
    uint16_t *free_slots = larger->free_slots.items, *next = free_slots;
    for (size_t i = 0; i < larger->free_slots.count; i++) {
        texel_rect rect = page_slot_rect((page_slot){larger, free_slots[i]});
        if (rect.x >= grown->width || rect.y >= grown->height)
            *next++ = free_slots[i];
    }
    for (size_t i = 0; i < grown->free_slots.count; i++)
        *next++ = grown->free_slots.items[i];
    larger->free_slots.count = (size_t)(next - free_slots);
    larger->used = grown->used;
    bank old = *grown;
    *grown = *larger;
    *larger = old;
    page_pool_drop(pool, larger);
    return true;
}

page_slot page_pool_take(bank *bank) {
    bank->used++;
    return (page_slot){bank, bank->free_slots.items[--bank->free_slots.count]};
}

static void clear_levels(const gpu *gl, page_slot slot, page_channel channel, int levels) {
    texel_rect rect = page_slot_rect(slot);
    for (int level = 0; level < levels && slot.bank->textures[channel]; level++)
        gl->ClearTexSubImage(slot.bank->textures[channel], level, rect.x >> level, rect.y >> level, 0,
                             rect.width >> level, rect.height >> level, 1, page_format(channel).components,
                             GL_UNSIGNED_SHORT, NULL);
}

void page_pool_clear(const page_pool *pool, page_slot slot, page_channel channel) {
    clear_levels(pool->gl, slot, channel, 1);
}

void page_pool_copy(const page_pool *pool, page_slot from, page_slot to, page_channel channel) {
    texel_rect a = page_slot_rect(from), b = page_slot_rect(to);
    pool->gl->CopyImageSubData(from.bank->textures[channel], GL_TEXTURE_2D, 0, a.x, a.y, 0, to.bank->textures[channel],
                               GL_TEXTURE_2D, 0, b.x, b.y, 0, PAGE_SIDE, PAGE_SIDE, 1);
}

void page_pool_copy_wetness(const page_pool *pool, page_slot from, page_slot to) {
    texel_rect b = page_slot_rect(to), a = from.bank ? page_slot_rect(from) : b;
    int width = wet_side(PAGE_SIDE), height = width;
    if (from.bank && from.bank->wetness)
        pool->gl->CopyImageSubData(from.bank->wetness, GL_TEXTURE_2D, 0, a.x / WET_STEP, a.y / WET_STEP, 0,
                                   to.bank->wetness, GL_TEXTURE_2D, 0, b.x / WET_STEP, b.y / WET_STEP, 0, width, height,
                                   1);
    else
        pool->gl->ClearTexSubImage(to.bank->wetness, 0, b.x / WET_STEP, b.y / WET_STEP, 0, width, height, 1, GL_RED,
                                   GL_FLOAT, NULL);
}

// A snapshot is overwritten whole, so its slot is not cleared.
void page_pool_release(page_pool *pool, page_slot *slot) {
    bank *bank = slot->bank;
    if (--bank->used > 0 && bank->kind != BANK_SNAPSHOTS) {
        for (page_channel channel = 0; channel < CHANNELS; channel++)
            clear_levels(pool->gl, *slot, channel, bank->levels);
        page_pool_copy_wetness(pool, (page_slot){0}, *slot);
    }
    bank->free_slots.items[bank->free_slots.count++] = slot->number;
    *slot = (page_slot){0};
    page_pool_trim(pool, bank);
}

void page_pool_trim(page_pool *pool, bank *bank) {
    if (bank->used == 0)
        page_pool_drop(pool, bank);
}

void page_pool_drop(page_pool *pool, bank *bank) {
    size_t at = pool->banks.count - 1;
    while (pool->banks.items[at] != bank)
        at--;
    pool->banks.items[at] = pool->banks.items[--pool->banks.count];
    free_bank(pool->gl, bank);
}

void page_pool_free(page_pool *pool) {
    while (pool->banks.count > 0)
        free_bank(pool->gl, pool->banks.items[--pool->banks.count]);
    memory_free(pool->banks.items);
    *pool = (page_pool){.gl = pool->gl, .serials = pool->serials};
}
