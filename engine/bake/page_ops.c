// The entries that replace whole pages with no shader: clears, merges of layers, and pages that come with an event.
#include "bake/baker.h"

#include "base/memory.h"
#include "painting/page_list.h"

enum { TILES_AT_ONCE = 256 };

// Tells whether it is the page's turn to take the current entry. If so, change it and call page_logs_done.
static sb_result begin_page(baker *baker, page *page, bool *now, sb_error *error) {
    *now = false;
    if (baker_is_in_focus(baker, page->canvas, page->number))
        TRY(page_logs_admit(&baker->logs, page, baker->current, now, error));
    if (*now && page->batched)
        TRY(painter_flush(baker->painter, error));
    return *now ? page_logs_prepare(&baker->logs, page, error) : SB_OK;
}

// Gives every page that the canvas has a flat tile, or with NULL makes it bare.
static sb_result set_all(baker *baker, const canvas *canvas, tile *flat, sb_error *error) {
    for (size_t i = 0; canvas && i < canvas->pages.count; i++) {
        page *page = canvas->pages.items[i];
        bool now;
        TRY(begin_page(baker, page, &now, error));
        if (now && page->tile != flat)
            canvas_set_tile(page, tile_retain(flat));
        if (now)
            page_logs_done(&baker->logs, page);
    }
    return SB_OK;
}

static sb_result clear_object(baker *baker, const entry *entry, uint32_t object, sb_error *error) {
    for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++)
        if (layer == entry->layer || !(entry->ray.flags & RAY_ONE_LAYER))
            TRY(set_all(baker, canvas_store_find(&baker->store, object, layer), NULL, error));
    return SB_OK;
}

// An object's lower levels of detail are cleared with it.
static sb_result clear(baker *baker, const entry *entry, sb_error *error) {
    object *const *objects = baker->painting->scene.objects.items;
    uint32_t only = entry->object;
    for (uint32_t object = 0; only == SCENE_NONE && object < baker->store.objects.count; object++)
        TRY(clear_object(baker, entry, object, error));
    for (uint32_t next = only + 1; next; next = objects[only]->lod.leader ? 0 : objects[next - 1]->lod.next)
        TRY(clear_object(baker, entry, next - 1, error));
    return SB_OK;
}

// Texels that do not unpack count as bare, since no later try would do better.
static sb_result unpack_listed(const listed_page *listed, page_texels *texels, bool *painted, sb_error *error) {
    sb_result result = listed->size > 0 && listed->size <= PAGE_CODEC_MOST_BYTES
                           ? page_codec_unpack(listed->texels, listed->size, texels, NULL)
                           : SB_ERROR_FORMAT;
    *painted = result == SB_OK;
    return result == SB_ERROR_MEMORY ? error_memory(error) : SB_OK;
}

// In focus, the page gets what the background would have given it.
static sb_result load_background(baker *baker, canvas *canvas, const listed_page *listed, page_texels *texels,
                                 sb_error *error) {
    bool painted, one_page = baker->focus && baker->focus_page != BAKER_ALL_PAGES;
    uint16_t values[CHANNELS][4] = {{0}};
    TRY(unpack_listed(listed, texels, &painted, error));
    for (page_channel channel = 0; painted && channel <= (page_channel)texels->has_finish; channel++)
        memcpy(values[channel], texels->channels[channel], sizeof values[channel]);
    if (!baker_need_page(baker, canvas, one_page ? baker->focus_page : listed->number))
        return error_memory(error);
    tile *flat = painted ? tile_create_flat((const uint16_t(*)[4])values, texels->has_finish) : NULL;
    sb_result result = flat || !painted ? set_all(baker, canvas, flat, error) : error_memory(error);
    tile_release(&baker->store.memory.tiles, flat);
    return result;
}

static sb_result load_page(baker *baker, canvas *canvas, const listed_page *listed, page_texels *texels,
                           sb_error *error) {
    bool now, painted;
    page *page = baker_need_page(baker, canvas, listed->number);
    TRY(page ? begin_page(baker, page, &now, error) : error_memory(error));
    if (!now)
        return SB_OK;
    TRY(unpack_listed(listed, texels, &painted, error));
    if (painted)
        TRY(canvas_write(page, texels, listed->texels, listed->size, error));
    else
        canvas_set_tile(page, NULL);
    page_logs_done(&baker->logs, page);
    return SB_OK;
}

static sb_result load(baker *baker, const entry *entry, page_texels *texels, sb_error *error) {
    canvas *canvas =
        canvas_store_need(&baker->store, baker->painting->scene.objects.items[entry->object], entry->layer);
    if (!canvas)
        return error_memory(error);
    byte_stream stream = page_list_open(entry->picture->file, entry->picture->size);
    for (listed_page listed; page_list_next(&stream, &listed);)
        if (listed.number == canvas_background_number(canvas))
            TRY(load_background(baker, canvas, &listed, texels, error));
        else if (baker_is_in_focus(baker, canvas, listed.number))
            TRY(load_page(baker, canvas, &listed, texels, error));
    return SB_OK;
}

// The two layers of one object, the merged one first.
typedef struct merge {
    baker *baker;
    canvas *canvases[2];
    uint32_t opacities[2];
    int lower;
    page_texels *texels; // room for two
} merge;

static sb_result combine(const merge *merge, page *const pages[2], sb_error *error) {
    tiles *tiles = &merge->baker->store.memory.tiles;
    page_texels *texels = merge->texels;
    TRY(tiles_write_back(tiles, (tile *[]){pages[0]->tile, pages[1]->tile}, 2, error));
    memset(texels, 0, 2 * sizeof *texels);
    for (int i = 0; i < 2; i++)
        if (pages[i]->tile)
            TRY(tile_unpack(tiles, pages[i]->tile, &texels[i], error));
    for (int at = 0; at < PAGE_VALUES; at += 4) {
        uint16_t sum[CHANNELS][4] = {{0}}, one[CHANNELS][4];
        for (int i = merge->lower, count = 0; count < 2; i = !i, count++) {
            for (page_channel channel = 0; channel < CHANNELS; channel++)
                memcpy(one[channel], &texels[i].channels[channel][at], sizeof one[channel]);
            composite_over((const uint16_t(*)[4])one, merge->opacities[i], sum);
        }
        for (page_channel channel = 0; channel < CHANNELS; channel++)
            memcpy(&texels->channels[channel][at], sum[channel], sizeof sum[channel]);
    }
    texels->has_finish |= texels[1].has_finish;
    return canvas_write(pages[1], texels, NULL, 0, error);
}

// Both pages must stand just before the merge. If only one does, the other is sent back there, and the merge waits.
static sb_result merge_page(const merge *merge, uint32_t number, sb_error *error) {
    baker *baker = merge->baker;
    page *pages[2];
    bool now[2];
    if (!baker_is_in_focus(baker, merge->canvases[0], number))
        return SB_OK;
    for (int i = 0; i < 2; i++) {
        pages[i] = baker_need_page(baker, merge->canvases[i], number);
        TRY(pages[i] ? begin_page(baker, pages[i], &now[i], error) : error_memory(error));
    }
    if (now[0] != now[1])
        page_logs_repeat(&baker->logs, pages[now[0]], baker->current);
    if (!now[0] || !now[1])
        return SB_OK;
    if (pages[0]->tile || (pages[1]->tile && merge->opacities[1] < UINT16_MAX))
        TRY(combine(merge, pages, error));
    canvas_set_tile(pages[0], NULL);
    page_logs_done(&baker->logs, pages[0]);
    page_logs_done(&baker->logs, pages[1]);
    return SB_OK;
}

// Pages are read back many at a time, which spares waiting for the GPU at each.
static sb_result merge_pages_of(const merge *merge, const canvas *canvas, sb_error *error) {
    for (size_t first = 0, count = canvas->pages.count; first < count; first += TILES_AT_ONCE) {
        size_t end = first + TILES_AT_ONCE < count ? first + TILES_AT_ONCE : count;
        tile *tiles[2 * TILES_AT_ONCE];
        for (size_t i = 2 * first; i < 2 * end; i++)
            tiles[i - 2 * first] = canvas_tile_at(merge->canvases[i % 2], canvas->pages.items[i / 2]->number);
        if (!merge->baker->focus)
            TRY(tiles_write_back(&merge->baker->store.memory.tiles, tiles, 2 * (end - first), error));
        for (size_t i = first; i < end; i++)
            if (canvas->pages.items[i] != canvas->background)
                TRY(merge_page(merge, canvas->pages.items[i]->number, error));
    }
    return SB_OK;
}

// The backgrounds come last, as pages that are added on the way start as copies of them.
static sb_result merge_object(merge *merge, const entry *entry, const object *object, sb_error *error) {
    canvas_store *store = &merge->baker->store;
    bool fades = merge->opacities[1] < UINT16_MAX && canvas_store_find(store, object->info.index, entry->ray.seed);
    if (!fades && !canvas_store_find(store, object->info.index, entry->layer))
        return SB_OK;
    for (int i = 0; i < 2; i++)
        if (!(merge->canvases[i] = canvas_store_need(store, object, i ? entry->ray.seed : entry->layer)))
            return error_memory(error);
    bool changes_all = fades || merge->canvases[0]->background;
    TRY(merge_pages_of(merge, merge->canvases[0], error));
    if (changes_all)
        TRY(merge_pages_of(merge, merge->canvases[1], error));
    if (changes_all && (merge->canvases[0]->background || merge->canvases[1]->background))
        TRY(merge_page(merge, canvas_background_number(merge->canvases[0]), error));
    return SB_OK;
}

static sb_result merge_layers(baker *baker, const entry *entry, page_texels *texels, sb_error *error) {
    merge merge = {.baker = baker,
                   .opacities = {(uint32_t)lroundf(entry->ray.amount * UINT16_MAX),
                                 (uint32_t)lroundf(entry->ray.radius * UINT16_MAX)},
                   .lower = !(entry->ray.flags & RAY_UNDER),
                   .texels = texels};
    TRY(painter_flush(baker->painter, error));
    for (uint32_t i = 0; i < baker->store.objects.count; i++) {
        const object *object = baker->painting->scene.objects.items[i];
        if (baker->store.objects.items[i] && (!baker->focus || baker->focus == object))
            TRY(merge_object(&merge, entry, object, error));
    }
    return SB_OK;
}

sb_result page_ops_run(baker *baker, sb_error *error) {
    const entry *entry = &baker->history->entries.items[baker->current];
    if (entry->ray.kind == RAY_CLEAR)
        return clear(baker, entry, error);
    page_texels *texels = memory_alloc(2 * sizeof *texels);
    if (!texels)
        return error_memory(error);
    sb_result result =
        entry->ray.kind == RAY_PAGES ? load(baker, entry, texels, error) : merge_layers(baker, entry, texels, error);
    memory_free(texels);
    return result;
}
