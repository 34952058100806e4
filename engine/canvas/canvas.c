#include "canvas/canvas.h"

#include "base/hash.h"
#include "base/memory.h"
#include "canvas/page_table.h"

#define MEGABYTE 1048576.0

// A canvas with more pages than this gets a bank of its own.
enum { MOST_SHARED = 48 };

canvas *canvas_create(canvas_memory *memory, const object *object, uint32_t layer) {
    canvas *made = memory_alloc(sizeof *made);
    if (made)
        *made = (canvas){.memory = memory,
                         .object = object,
                         .layer = layer,
                         .pages_x = (object->info.width + PAGE_SIDE - 1) / PAGE_SIDE,
                         .pages_y = (object->info.height + PAGE_SIDE - 1) / PAGE_SIDE,
                         .created = ++memory->revision};
    return made;
}

page *canvas_find_page(const canvas *canvas, uint32_t number) {
    hash_search search = hash_table_search(&canvas->numbers, hash_mix(0, number));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (canvas->pages.items[index]->number == number)
            return canvas->pages.items[index];
    return NULL;
}

// Room to list the page as changed is made here, so that canvas_touch cannot fail.
page *canvas_need_page(canvas *canvas, uint32_t number) {
    page *found = canvas_find_page(canvas, number);
    if (found)
        return found;
    if (!array_reserve(&canvas->pages, 1) || !hash_table_reserve(&canvas->numbers, 1) ||
        !array_reserve(&canvas->changed, canvas->pages.count + 1 - canvas->changed.count) ||
        !(found = memory_alloc(sizeof *found)))
        return NULL;
    *found = (page){.canvas = canvas, .number = number, .place = (uint32_t)canvas->pages.count};
    hash_table_add(&canvas->numbers, hash_mix(0, number), (uint32_t)canvas->pages.count);
    return canvas->pages.items[canvas->pages.count++] = found;
}

const page *canvas_first_change(const canvas *canvas, uint64_t revision) {
    const page *first = NULL;
    for (const page *page = canvas->newest; page && page->revision > revision; page = page->older)
        first = page;
    return first;
}

texel_rect canvas_page_rect(const canvas *canvas, uint32_t number) {
    int x = (int)number % canvas->pages_x * PAGE_SIDE, y = (int)number / canvas->pages_x * PAGE_SIDE;
    int width = canvas->object->info.width - x, height = canvas->object->info.height - y;
    return (texel_rect){x, y, width < PAGE_SIDE ? width : PAGE_SIDE, height < PAGE_SIDE ? height : PAGE_SIDE};
}

// The store keeps room for every canvas in the memory's list.
void canvas_touch_cells(page *page, uint16_t cells) {
    canvas *canvas = page->canvas;
    if (!page->changed_cells)
        canvas->changed.items[canvas->changed.count++] = page;
    page->changed_cells |= cells;
    if (!canvas->listed)
        canvas->memory->changed.items[canvas->memory->changed.count++] = canvas;
    canvas->listed = true;
    page->revision = ++canvas->memory->revision;
    if (canvas->newest == page)
        return;
    if (page->newer)
        page->newer->older = page->older;
    if (page->older)
        page->older->newer = page->newer;
    page->older = canvas->newest;
    page->newer = NULL;
    if (canvas->newest)
        canvas->newest->newer = page;
    canvas->newest = page;
}

void canvas_touch(page *page) {
    page->level_1_stale = true;
    canvas_touch_cells(page, PAGE_ALL_CELLS);
}

static uint64_t bytes_with(const canvas *canvas, uint64_t resident, uint64_t finished) {
    if (resident == 0)
        return 0;
    uint64_t table = (uint64_t)canvas->pages_x * (uint64_t)canvas->pages_y * 4;
    return table + resident * page_bytes(CHANNEL_PAINT) + finished * page_bytes(CHANNEL_FINISH);
}

static void count_bytes(canvas *canvas) {
    canvas->memory->bytes -= canvas->bytes;
    canvas->bytes = bytes_with(canvas, canvas->resident, canvas->finished);
    canvas->memory->bytes += canvas->bytes;
}

static bool is_within_limit(const canvas *canvas, uint64_t bytes) {
    return bytes <= canvas->bytes || canvas->memory->bytes - canvas->bytes + bytes <= canvas->memory->limit;
}

static sb_result past_limit(const canvas *canvas, sb_error *error) {
    canvas_memory *memory = canvas->memory;
    memory->at_limit = true;
    return error_set(
        error, SB_ERROR_MEMORY,
        "%s: its paint waits for room, as the canvases would pass the budget of %.4g MB; %.4g MB are in use",
        canvas->object->info.name, (double)memory->limit / MEGABYTE, (double)memory->bytes / MEGABYTE);
}

static sb_result out_of_gpu_memory(const canvas *canvas, sb_error *error) {
    canvas->memory->at_limit = false;
    return error_set(error, SB_ERROR_MEMORY,
                     "%s: its paint waits for room, as the driver is out of GPU memory; %.4g MB of paint are in use",
                     canvas->object->info.name, (double)canvas->memory->bytes / MEGABYTE);
}

// Takes the bank, which may be NULL, whatever the result. False when out of memory.
static bool move_to(canvas *canvas, bank *to) {
    page_pool *pool = &canvas->memory->pool;
    if (!to)
        return false;
    if (canvas->finished > 0 && !page_pool_add_finish(pool, to)) {
        page_pool_trim(pool, to);
        return false;
    }
    bank *from = canvas->bank;
    bool shared = from && from->kind == BANK_SHARED;
    for (size_t i = 0; i < canvas->pages.count && from; i++) {
        page *page = canvas->pages.items[i];
        if (!page->slot.bank)
            continue;
        page_slot slot = page_pool_take(to);
        for (page_channel channel = 0; channel <= (page_channel)page->has_finish; channel++)
            page_pool_copy(pool, page->slot, slot, channel);
        page_pool_copy_wetness(pool, page->slot, slot);
        if (shared)
            page_pool_release(pool, &page->slot);
        page->slot = slot;
        page_table_write(page);
        canvas_touch(page);
    }
    if (from && !shared)
        page_pool_drop(pool, from);
    canvas->bank = to;
    return true;
}

// A canvas takes room to spare, so that the copying stays in step with its pages.
static uint32_t roomy_slots(const canvas *canvas, uint32_t pages) {
    uint32_t all = (uint32_t)canvas->pages_x * (uint32_t)canvas->pages_y;
    uint32_t roomy = pages + 3 + (pages < 500 ? pages * 3 / 4 : pages / 4);
    roomy = roomy < all ? roomy : all;
    return roomy < BANK_MOST_SLOTS ? roomy : pages > BANK_MOST_SLOTS ? pages : BANK_MOST_SLOTS;
}

static bank *find_bank_for(canvas *canvas, uint32_t pages) {
    page_pool *pool = &canvas->memory->pool;
    uint32_t roomy = roomy_slots(canvas, pages);
    bank *found = page_pool_find_bank(pool, roomy > MOST_SHARED ? BANK_EXCLUSIVE : BANK_SHARED, roomy);
    return found ? found : page_pool_find_bank(pool, BANK_EXCLUSIVE, pages);
}

// False when out of memory.
static bool make_room(canvas *canvas, uint32_t pages) {
    page_pool *pool = &canvas->memory->pool;
    canvas->lost_pages = false;
    if (!canvas->bank || canvas->bank->kind != BANK_EXCLUSIVE)
        return move_to(canvas, find_bank_for(canvas, pages));
    return page_pool_grow(pool, canvas->bank, roomy_slots(canvas, pages)) || page_pool_grow(pool, canvas->bank, pages);
}

static bool has_room(const canvas *canvas, uint32_t more) {
    return canvas->bank && canvas->bank->free_slots.count >= more;
}

static void drop_storage(canvas *canvas) {
    const gpu *gl = canvas->memory->pool.gl;
    gpu_drop_texture(gl, &canvas->table);
    canvas->bank = NULL;
}

// Before a canvas has any texels it holds no bank, so the hint is for canvases that have some.
void canvas_expect_pages(canvas *canvas, uint32_t more) {
    if (canvas->bank && !has_room(canvas, more) &&
        is_within_limit(canvas, bytes_with(canvas, canvas->resident + more, canvas->finished)))
        make_room(canvas, canvas->resident + more);
}

static sb_result add_slot(page *page, sb_error *error) {
    canvas *canvas = page->canvas;
    if (canvas->resident == BANK_MOST_SLOTS)
        return error_set(error, SB_ERROR_MEMORY, "%s: its paint waits for room, as one canvas holds %d pages at most",
                         canvas->object->info.name, BANK_MOST_SLOTS);
    if (!canvas->table && !page_table_create(canvas))
        return out_of_gpu_memory(canvas, error);
    if (!has_room(canvas, 1) && !make_room(canvas, canvas->resident + 1)) {
        if (canvas->resident == 0)
            drop_storage(canvas);
        return out_of_gpu_memory(canvas, error);
    }
    page->slot = page_pool_take(canvas->bank);
    canvas->resident++;
    page_table_write(page);
    count_bytes(canvas);
    return SB_OK;
}

sb_result canvas_allocate(page *page, bool finish, sb_error *error) {
    canvas *canvas = page->canvas;
    bool add_paint = !page->slot.bank, add_finish = finish && !page->has_finish;
    if (!add_paint && !add_finish)
        return SB_OK;
    if (!is_within_limit(canvas, bytes_with(canvas, canvas->resident + add_paint, canvas->finished + add_finish)))
        return past_limit(canvas, error);
    if (add_paint)
        TRY(add_slot(page, error));
    if (add_finish && !page_pool_add_finish(&canvas->memory->pool, canvas->bank))
        return out_of_gpu_memory(canvas, error);
    page->has_finish |= add_finish;
    canvas->finished += add_finish;
    count_bytes(canvas);
    return SB_OK;
}

static void drop_finish(page *page) {
    canvas *canvas = page->canvas;
    if (!page->has_finish)
        return;
    page_pool_clear(&canvas->memory->pool, page->slot, CHANNEL_FINISH);
    page->has_finish = false;
    if (--canvas->finished == 0 && canvas->bank->kind != BANK_SHARED)
        gpu_drop_texture(canvas->memory->pool.gl, &canvas->bank->textures[CHANNEL_FINISH]);
}

void canvas_release(page *page) {
    canvas *canvas = page->canvas;
    if (!page->slot.bank)
        return;
    drop_finish(page);
    canvas->lost_pages = true;
    page_pool_release(&canvas->memory->pool, &page->slot);
    if (--canvas->resident == 0)
        drop_storage(canvas);
    else
        page_table_write(page);
    canvas_touch(page);
    count_bytes(canvas);
}

void canvas_destroy(canvas *canvas) {
    if (!canvas)
        return;
    canvas_memory *memory = canvas->memory;
    bool shared = canvas->bank && canvas->bank->kind == BANK_SHARED;
    if (canvas->bank && !shared)
        page_pool_drop(&memory->pool, canvas->bank);
    for (size_t i = 0; i < canvas->pages.count; i++) {
        if (shared && canvas->pages.items[i]->slot.bank)
            page_pool_release(&memory->pool, &canvas->pages.items[i]->slot);
        memory_free(canvas->pages.items[i]);
    }
    for (size_t i = 0; i < memory->changed.count && canvas->listed; i++)
        if (memory->changed.items[i] == canvas)
            memory->changed.items[i] = memory->changed.items[--memory->changed.count];
    drop_storage(canvas);
    memory->bytes -= canvas->bytes;
    hash_table_free(&canvas->numbers);
    memory_free(canvas->pages.items);
    memory_free(canvas->changed.items);
    memory_free(canvas);
}

void canvas_shrink(canvas *canvas) {
    if (canvas->lost_pages && canvas->bank && canvas->bank->kind == BANK_EXCLUSIVE &&
        canvas->resident < canvas->bank->capacity / 4 && canvas->bank->capacity > MOST_SHARED)
        move_to(canvas, find_bank_for(canvas, canvas->resident));
}

bool canvas_save(const page *page, page_snapshot *snapshot) {
    page_pool *pool = &page->canvas->memory->pool;
    *snapshot = (page_snapshot){0};
    if (!page->slot.bank)
        return true;
    bank *bank = page_pool_find_bank(pool, BANK_SNAPSHOTS, 1);
    if (!bank)
        return false;
    if (page->has_finish && !page_pool_add_finish(pool, bank)) {
        page_pool_trim(pool, bank);
        return false;
    }
    *snapshot = (page_snapshot){page_pool_take(bank), page->has_finish};
    for (page_channel channel = 0; channel <= (page_channel)page->has_finish; channel++)
        page_pool_copy(pool, page->slot, snapshot->slot, channel);
    return true;
}

sb_result canvas_restore(page *page, const page_snapshot *snapshot, sb_error *error) {
    const page_pool *pool = &page->canvas->memory->pool;
    if (!snapshot || !snapshot->slot.bank) {
        canvas_release(page);
        return SB_OK;
    }
    TRY(canvas_allocate(page, snapshot->has_finish, error));
    if (!snapshot->has_finish)
        drop_finish(page);
    for (page_channel channel = 0; channel <= (page_channel)page->has_finish; channel++)
        page_pool_copy(pool, snapshot->slot, page->slot, channel);
    page_pool_copy_wetness(pool, (page_slot){0}, page->slot);
    canvas_touch(page);
    count_bytes(page->canvas);
    return SB_OK;
}

void canvas_drop_snapshot(canvas_memory *memory, page_snapshot *snapshot) {
    if (snapshot->slot.bank)
        page_pool_release(&memory->pool, &snapshot->slot);
}

sb_result canvas_write(page *page, const page_texels *texels, sb_error *error) {
    const gpu *gl = page->canvas->memory->pool.gl;
    canvas_release(page);
    TRY(canvas_allocate(page, texels->has_finish, error));
    canvas_touch(page);
    texel_rect rect = page_slot_rect(page->slot);
    for (page_channel channel = 0; channel <= (page_channel)texels->has_finish; channel++) {
        GLuint buffer = gpu_stage(gl, texels->channels[channel], sizeof texels->channels[channel]);
        if (!buffer)
            return out_of_gpu_memory(page->canvas, error);
        gl->TextureSubImage2D(page->slot.bank->textures[channel], 0, rect.x, rect.y, PAGE_SIDE, PAGE_SIDE, GL_RGBA,
                              GL_UNSIGNED_SHORT, NULL);
        gl->DeleteBuffers(1, &buffer);
    }
    return SB_OK;
}
