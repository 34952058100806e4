#include "canvas/pool.h"

#include "base/memory.h"
#include "base/prefetch.h"

// A page table has 10 bits for a position, in steps of 8 texels. That also keeps the texture well under the 1 GB at
// which Intel's end.
enum { MOST_SIDE = 127, WET_SIDE = PAGE_SIDE / WET_STEP };

uint32_t pool_slots_within(uint64_t bytes) {
    return bytes / POOL_SLOT_BYTES < MOST_SIDE * MOST_SIDE ? (uint32_t)(bytes / POOL_SLOT_BYTES)
                                                           : MOST_SIDE * MOST_SIDE;
}

static void drop_textures(pool *pool) {
    gpu_drop_texture(pool->gl, &pool->finish_view);
    gpu_drop_texture(pool->gl, &pool->texture);
    gpu_drop_texture(pool->gl, &pool->wetness);
}

static void clear_rows(const pool *pool, int rows) {
    int width = pool->columns * PAGE_SIDE, height = rows * PAGE_SIDE;
    for (int level = 0; level < PAGE_LEVELS; level++)
        pool->gl->ClearTexSubImage(pool->texture, level, 0, 0, 0, width >> level, height >> level, 1, GL_RGBA,
                                   GL_UNSIGNED_SHORT, NULL);
    pool->gl->ClearTexSubImage(pool->wetness, 0, 0, 0, 0, width / WET_STEP, height / WET_STEP, 1, GL_RED, GL_FLOAT,
                               NULL);
}

static bool make_textures(pool *made) {
    const gpu *gl = made->gl;
    made->texture = gpu_texture(gl, GL_RGBA16, made->columns * PAGE_SIDE, made->rows * PAGE_SIDE, PAGE_LEVELS);
    made->wetness = made->texture ? gpu_texture(gl, GL_R32F, made->columns * WET_SIDE, made->rows * WET_SIDE, 1) : 0;
    if (!made->wetness) {
        drop_textures(made);
        return false;
    }
    gl->GenTextures(1, &made->finish_view);
    gl->TextureView(made->finish_view, GL_TEXTURE_2D, made->texture, GL_RGBA16, 0, PAGE_LEVELS, 0, 1);
    gl->TextureParameteri(made->finish_view, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    gl->TextureParameteri(made->finish_view, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(made->finish_view, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(made->finish_view, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    gl->TextureParameteri(made->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    clear_rows(made, made->rows);
    return true;
}

// llvmpipe would compile each shader again for a texture whose side is a power of two.
static int side_within(int most) {
    return most < 3 ? 3 : most - ((most & (most - 1)) == 0);
}

// It doubles for as long as there would still be room to copy it into a pool of the full size.
static uint32_t next_size(pool *pool, uint32_t more) {
    uint32_t now = (uint32_t)pool->slots.count, room = (uint32_t)fmin((double)pool->room / POOL_SLOT_BYTES, 1e6);
    uint32_t wanted = 2 * now > now + more + more / 4 + 16 ? 2 * now : now + more + more / 4 + 16;
    if (wanted < pool->most_slots && wanted + pool->most_slots <= room)
        return wanted;
    if (now + pool->most_slots > room && now > 0)
        pool->most_slots = room > 2 * now + now / 4 ? room - now : now;
    return pool->most_slots;
}

// Every list keeps room for all of the slots.
static bool reserve_lists(pool *pool, size_t slots) {
    bool room = array_reserve(&pool->slots, slots - pool->slots.count) &&
                array_reserve(&pool->owners, 64 * slots - pool->owners.count) &&
                array_reserve(&pool->free_slots, slots - pool->free_slots.count) &&
                array_reserve(&pool->changed, slots - pool->changed.count);
    for (int level = 1; level < POOL_LEVELS && room; level++)
        room = array_reserve(&pool->open[level], slots - pool->open[level].count);
    return room;
}

bool pool_grow(pool *pool, uint32_t more) {
    pool_flush(pool);
    uint32_t wanted = next_size(pool, more);
    struct pool made = {.gl = pool->gl, .columns = side_within((int)sqrt(wanted))};
    made.columns = made.columns > pool->columns ? made.columns : pool->columns;
    int rows = (int)wanted / made.columns;
    made.rows = side_within(rows < MOST_SIDE ? rows : MOST_SIDE);
    made.rows = made.rows > pool->rows ? made.rows : pool->rows;
    uint32_t slots = (uint32_t)(made.columns * made.rows);
    if (slots == pool->slots.count || !reserve_lists(pool, slots) || !make_textures(&made)) {
        pool->most_slots = slots == pool->slots.count ? slots : pool->most_slots;
        return false;
    }
    for (int level = 0; level < PAGE_LEVELS && pool->texture; level++)
        pool->gl->CopyImageSubData(pool->texture, GL_TEXTURE_2D, level, 0, 0, 0, made.texture, GL_TEXTURE_2D, level, 0,
                                   0, 0, pool->columns * PAGE_SIDE >> level, pool->rows * PAGE_SIDE >> level, 1);
    if (pool->texture)
        pool->gl->CopyImageSubData(pool->wetness, GL_TEXTURE_2D, 0, 0, 0, 0, made.wetness, GL_TEXTURE_2D, 0, 0, 0, 0,
                                   pool->columns * WET_SIDE, pool->rows * WET_SIDE, 1);
    drop_textures(pool);
    uint32_t first = pool->slots.count > 0 ? (uint32_t)pool->slots.count : 1;
    for (int y = 0; y < made.rows; y++)
        for (int x = y < pool->rows ? pool->columns : 0; x < made.columns; x++)
            pool->slots.items[pool->slots.count++] = (pool_slot){.x = (uint8_t)x, .y = (uint8_t)y};
    for (uint32_t slot = slots; slot-- > first;)
        pool->free_slots.items[pool->free_slots.count++] = slot;
    pool->owners.count = 64 * pool->slots.count;
    pool->texture = made.texture, pool->finish_view = made.finish_view, pool->wetness = made.wetness;
    pool->columns = made.columns, pool->rows = made.rows;
    pool->most_slots = wanted == pool->most_slots ? slots : pool->most_slots;
    return true;
}

void pool_free(pool *pool) {
    drop_textures(pool);
    pool->gl->DeleteProgram(pool->program);
    pool->gl->DeleteProgram(pool->transfer_program);
    pool->gl->DeleteBuffers(1, &pool->buffer);
    for (int level = 0; level < POOL_LEVELS; level++)
        memory_free(pool->open[level].items);
    memory_free(pool->slots.items);
    memory_free(pool->owners.items);
    memory_free(pool->free_slots.items);
    memory_free(pool->changed.items);
    memory_free(pool->blocks.items);
}

static bool is_full(const pool_slot *slot) {
    return __builtin_popcountll(slot->used) == 1 << 2 * slot->level;
}

static void open_slot(pool *pool, uint32_t number) {
    pool_slot *slot = &pool->slots.items[number];
    if (!slot->open)
        pool->open[slot->level].items[pool->open[slot->level].count++] = number;
    slot->open = true;
}

static void close_slot(pool *pool, uint32_t number) {
    slot_list *open = &pool->open[pool->slots.items[number].level];
    for (size_t i = open->count; pool->slots.items[number].open && i-- > 0;)
        if (open->items[i] == number) {
            open->items[i] = open->items[--open->count];
            pool->slots.items[number].open = false;
        }
}

pool_place pool_take(pool *pool, int level, struct tile *owner) {
    const slot_list *open = &pool->open[level];
    if (open->count == 0 && pool->free_slots.count == 0)
        return 0;
    // The slot that was freed last may yet be read by a transfer, which would then have to be flushed.
    uint32_t *free_slots = pool->free_slots.items;
    for (size_t i = 0, last = pool->free_slots.count - 1;
         open->count == 0 && i < last && i < 16 && pool->slots.items[free_slots[last]].read_at[0] > pool->flushes;
         i++) {
        uint32_t swapped = free_slots[i];
        free_slots[i] = free_slots[last], free_slots[last] = swapped;
    }
    uint32_t number = open->count > 0 ? open->items[open->count - 1] : pool->free_slots.items[--pool->free_slots.count];
    if (pool->free_slots.count >= 4)
        prefetch(&pool->slots.items[free_slots[pool->free_slots.count - 4]], sizeof(pool_slot));
    pool_slot *slot = &pool->slots.items[number];
    int index = __builtin_ctzll(~slot->used);
    pool->slot_counts[level] += slot->used == 0;
    pool->place_counts[level]++;
    slot->level = (uint8_t)level;
    slot->used |= (uint64_t)1 << index;
    pool_set_owner(pool, number * 64 + (uint32_t)index, owner);
    (is_full(slot) ? close_slot : open_slot)(pool, number);
    return number * 64 + (uint32_t)index;
}

void pool_release(pool *pool, pool_place *place) {
    if (!*place)
        return;
    uint32_t number = *place / 64;
    pool_slot *slot = &pool->slots.items[number];
    bool was_full = is_full(slot);
    slot->freed_at = slot->written_at[0];
    slot->used &= ~((uint64_t)1 << *place % 64);
    pool->place_counts[slot->level]--;
    *place = 0;
    if (slot->used && was_full)
        open_slot(pool, number);
    if (slot->used)
        return;
    close_slot(pool, number);
    pool->slot_counts[slot->level]--;
    pool->free_slots.items[pool->free_slots.count++] = number;
}

void pool_clear_if_empty(pool *pool) {
    if (pool->free_slots.count + 1 != pool->slots.count)
        return;
    int rows = 0;
    for (uint32_t i = 0; i < pool->slots.count; i++) {
        pool_slot *slot = &pool->slots.items[i];
        rows = slot->written && slot->y >= rows ? slot->y + 1 : rows;
        slot->written = slot->wet = false;
        slot->changed_cells = slot->stale_cells = 0;
        if (i > 0)
            pool->free_slots.items[pool->free_slots.count - i] = i;
    }
    pool->changed.count = 0;
    if (rows > 0)
        clear_rows(pool, rows);
}

const pool_slot *pool_close_sparse_slot(pool *pool, int level) {
    const slot_list *open = &pool->open[level];
    if (open->count == 0 || (pool->slot_counts[level] - 1) << 2 * level < pool->place_counts[level])
        return NULL;
    uint32_t sparsest = open->items[0];
    for (size_t i = 1; i < open->count; i++)
        if (__builtin_popcountll(pool->slots.items[open->items[i]].used) <
            __builtin_popcountll(pool->slots.items[sparsest].used))
            sparsest = open->items[i];
    close_slot(pool, sparsest);
    return &pool->slots.items[sparsest];
}
