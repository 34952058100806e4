#include "canvas/canvas.h"

#include "base/memory.h"

canvas *canvas_create(canvas_memory *memory, const object *object, uint32_t layer) {
    canvas *made = memory_alloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (canvas){.memory = memory,
                     .object = object,
                     .layer = layer,
                     .pages_x = texel_map_tiles(object->info.width),
                     .pages_y = texel_map_tiles(object->info.height),
                     .created = ++memory->revision,
                     .references = 1};
    if ((made->by_number = memory_calloc(canvas_background_number(made) + 1, sizeof(page *))))
        return made;
    memory_free(made);
    return NULL;
}

canvas *canvas_freeze(canvas *origin) {
    canvas *made = canvas_create(origin->memory, origin->object, origin->layer);
    if (!made)
        return NULL;
    made->origin = origin;
    origin->references++;
    for (size_t i = 0; i < origin->pages.count; i++) {
        page *copy = canvas_need_page(made, origin->pages.items[i]->number);
        if (!copy) {
            canvas_destroy(made);
            return NULL;
        }
        canvas_replace_tile(copy, tile_retain(origin->pages.items[i]->tile));
    }
    return made;
}

static void release(canvas *canvas) {
    if (!canvas || --canvas->references > 0)
        return;
    for (size_t i = 0; i < canvas->pages.count; i++)
        memory_free(canvas->pages.items[i]);
    memory_free(canvas->by_number);
    memory_free(canvas->pages.items);
    memory_free(canvas->changed.items);
    memory_free(canvas);
}

void canvas_destroy(canvas *canvas) {
    if (!canvas)
        return;
    canvas_memory *memory = canvas->memory;
    page_table_free(canvas);
    canvas->drawn = false;
    for (size_t i = 0; i < canvas->pages.count; i++)
        canvas_replace_tile(canvas->pages.items[i], NULL);
    for (size_t i = 0; i < memory->changed.count && canvas->changed.count > 0; i++)
        if (memory->changed.items[i] == canvas)
            memory->changed.items[i] = memory->changed.items[--memory->changed.count];
    release(canvas->origin);
    release(canvas);
}

// Room to list the page as changed is made here, so that canvas_touch cannot fail.
page *canvas_need_page(canvas *canvas, uint32_t number) {
    page *found = canvas_find_page(canvas, number);
    if (found)
        return found;
    if (!array_reserve(&canvas->pages, 1) ||
        !array_reserve(&canvas->changed, canvas->pages.count + 1 - canvas->changed.count) ||
        !(found = memory_alloc(sizeof *found)))
        return NULL;
    *found = (page){.canvas = canvas, .number = number, .place = (uint32_t)canvas->pages.count};
    canvas->background = number == canvas_background_number(canvas) ? found : canvas->background;
    canvas->by_number[number] = found;
    return canvas->pages.items[canvas->pages.count++] = found;
}

tile *canvas_tile_at(const canvas *canvas, uint32_t number) {
    const page *page = canvas ? canvas_find_page(canvas, number) : NULL;
    return page ? page->tile : canvas && canvas->background ? canvas->background->tile : NULL;
}

const page *canvas_first_change(const canvas *canvas, uint64_t revision) {
    const page *first = NULL;
    for (const page *page = canvas->newest; page && page->revision > revision; page = page->older)
        first = page;
    return first;
}

texel_rect canvas_page_rect(const canvas *canvas, uint32_t number) {
    if (number == canvas_background_number(canvas))
        return (texel_rect){0, 0, PAGE_SIDE, PAGE_SIDE};
    int x = (int)number % canvas->pages_x * PAGE_SIDE, y = (int)number / canvas->pages_x * PAGE_SIDE;
    int width = canvas->object->info.width - x, height = canvas->object->info.height - y;
    return (texel_rect){x, y, width < PAGE_SIDE ? width : PAGE_SIDE, height < PAGE_SIDE ? height : PAGE_SIDE};
}

void canvas_touch(page *page) {
    canvas *canvas = page->canvas;
    if (canvas->changed.count == 0)
        canvas->memory->changed.items[canvas->memory->changed.count++] = canvas;
    if (!page->changed)
        canvas->changed.items[canvas->changed.count++] = page;
    page->changed = true;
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

void canvas_replace_tile(page *page, tile *tile) {
    canvas *canvas = page->canvas;
    struct tile *old = page->tile;
    canvas->painted += (uint32_t)((tile != NULL) - (old != NULL));
    canvas->finished += (uint32_t)((tile && tile->has_finish) - (old && old->has_finish));
    page->tile = tile;
    if (old && old != tile)
        tile_reorder(&canvas->memory->tiles, old, true);
    tile_release(&canvas->memory->tiles, old);
    page_table_write(page);
}

// A snapshot's place in the pool may have no mipmaps yet.
void canvas_set_tile(page *page, tile *tile) {
    canvas_replace_tile(page, tile);
    if (tile)
        tile_mark(&page->canvas->memory->tiles, tile);
    canvas_touch(page);
}

sb_result canvas_write(page *page, const page_texels *texels, const uint8_t *packed, size_t size, sb_error *error) {
    tile *made;
    TRY(tile_create(&page->canvas->memory->tiles, page, texels, packed, size, &made, error));
    canvas_set_tile(page, made);
    return SB_OK;
}
