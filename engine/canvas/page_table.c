// A canvas's page table, in the format that shaders/lib/pages.glsl reads.
#include "canvas/canvas.h"

#include "base/memory.h"
#include "base/prefetch.h"

enum { LEVEL_SHIFT = 12, FLAT = 1 << 14, FINISH_SHIFT = 16, POSITION_BITS = 10, POSITION_STEP = 8 };

// All but the limits on the mip level.
static void describe(const pool *pool, const tile *tile, uint32_t entry[2]) {
    entry[0] = FLAT, entry[1] = 0;
    if (tile && tile->level == TILE_ABSENT) {
        for (int c = 0; c < 4; c++)
            entry[1] |= (uint32_t)page_codec_byte(tile->values[CHANNEL_PAINT][c]) << 8 * c;
        for (int c = 0; c < 2; c++)
            entry[0] |= (uint32_t)page_codec_byte(tile->values[CHANNEL_FINISH][c]) << (FINISH_SHIFT + 8 * c);
    } else if (tile) {
        texel_rect paint = pool_rect(pool, tile->places[CHANNEL_PAINT]),
                   finish = pool_rect(pool, tile->places[CHANNEL_FINISH]);
        entry[0] = (uint32_t)(tile->level << LEVEL_SHIFT | finish.y / POSITION_STEP << FINISH_SHIFT);
        entry[1] = (uint32_t)(paint.x / POSITION_STEP | paint.y / POSITION_STEP << POSITION_BITS |
                              finish.x / POSITION_STEP << 2 * POSITION_BITS);
    }
}

static void note_change(canvas *canvas, texel_rect added) {
    texel_rect *changed = &canvas->table.changed;
    if (changed->width == 0) {
        canvas->memory->changed_tables.items[canvas->memory->changed_tables.count++] = canvas;
        *changed = added;
    }
    int right = int_max(changed->x + changed->width, added.x + added.width),
        bottom = int_max(changed->y + changed->height, added.y + added.height);
    changed->x = int_min(changed->x, added.x), changed->y = int_min(changed->y, added.y);
    changed->width = right - changed->x, changed->height = bottom - changed->y;
}

static bool has_entry(const page *page) {
    return page->canvas->table.texture && page != page->canvas->background;
}

void page_table_prefetch(const page *page) {
    const canvas *canvas = page->canvas;
    if (!has_entry(page))
        return;
    int y = (int)page->number / canvas->pages_x;
    prefetch(canvas->table.entries[(int)page->number + y * (canvas->table.width - canvas->pages_x)], 1);
    prefetch(&canvas->object->shape->mip_limits[page->number], 1);
}

void page_table_write(const page *page) {
    canvas *canvas = page->canvas;
    if (!has_entry(page))
        return;
    int x = (int)page->number % canvas->pages_x, y = (int)page->number / canvas->pages_x;
    uint32_t *entry = canvas->table.entries[y * canvas->table.width + x];
    describe(&canvas->memory->tiles.pool, page->tile, entry);
    entry[0] |= canvas->object->shape->mip_limits[page->number];
    note_change(canvas, (texel_rect){x, y, 1, 1});
}

// A table has at least 3 × 3 entries and odd sides, as llvmpipe compiles a shader again for a power of two.
static int table_side(int pages) {
    return pages < 3 ? 3 : pages | 1;
}

static uint64_t table_bytes(const page_table *table) {
    return (uint64_t)table->width * (uint64_t)table->height * sizeof *table->entries;
}

static bool create(canvas *canvas) {
    const gpu *gl = canvas->memory->tiles.pool.gl;
    page_table made = {.width = table_side(canvas->pages_x), .height = table_side(canvas->pages_y)};
    if (!(made.entries = memory_calloc(1, table_bytes(&made))) ||
        !(made.texture = gpu_texture(gl, GL_RG32UI, made.width, made.height, 1))) {
        memory_free(made.entries);
        return false;
    }
    gl->TextureParameteri(made.texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TextureParameteri(made.texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    canvas->table = made;
    canvas->memory->table_bytes += table_bytes(&made);
    return true;
}

bool page_table_rewrite(canvas *canvas) {
    page_table *table = &canvas->table;
    if (!table->texture && !create(canvas))
        return false;
    const uint16_t *limits = canvas->object->shape->mip_limits;
    uint32_t background[2];
    describe(&canvas->memory->tiles.pool, canvas->background ? canvas->background->tile : NULL, background);
    for (int y = 0; y < canvas->pages_y; y++)
        for (int x = 0; x < canvas->pages_x; x++) {
            table->entries[y * table->width + x][0] = background[0] | *limits++;
            table->entries[y * table->width + x][1] = background[1];
        }
    note_change(canvas, (texel_rect){0, 0, table->width, table->height});
    for (size_t i = 0; i < canvas->pages.count; i++)
        page_table_write(canvas->pages.items[i]);
    return true;
}

void page_table_free(canvas *canvas) {
    canvas_memory *memory = canvas->memory;
    for (size_t i = 0; i < memory->changed_tables.count && canvas->table.changed.width > 0; i++)
        if (memory->changed_tables.items[i] == canvas)
            memory->changed_tables.items[i] = memory->changed_tables.items[--memory->changed_tables.count];
    gpu_drop_texture(memory->tiles.pool.gl, &canvas->table.texture);
    memory->table_bytes -= table_bytes(&canvas->table);
    memory_free(canvas->table.entries);
    canvas->table = (page_table){0};
}

void page_tables_upload(canvas_memory *memory) {
    const gpu *gl = memory->tiles.pool.gl;
    while (memory->changed_tables.count > 0) {
        page_table *table = &memory->changed_tables.items[--memory->changed_tables.count]->table;
        texel_rect rect = table->changed;
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, table->width);
        gl->TextureSubImage2D(table->texture, 0, rect.x, rect.y, rect.width, rect.height, GL_RG_INTEGER,
                              GL_UNSIGNED_INT, table->entries[rect.y * table->width + rect.x]);
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        table->changed = (texel_rect){0};
    }
}
