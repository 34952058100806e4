#include "canvas/canvas_store.h"

#include "base/memory.h"

// The depth maps take 16 MB, and the rest bounds what a batch and a transfer send.
#define FIXED_BYTES ((uint64_t)24 << 20)

bool canvas_store_start(canvas_store *store, const gpu *gl, uint64_t budget, uint64_t archive_budget) {
    uint64_t transfer = budget / 64 / sizeof(uint16_t[PAGE_VALUES]);
    *store = (canvas_store){
        .memory.tiles = {.pool = {.gl = gl,
                                  .dispatches = !gpu_is_software(gl),
                                  .most_slots = pool_slots_within(budget / 4 * 3 - FIXED_BYTES - 2 * budget / 64)},
                         .archive.budget = archive_budget,
                         .pin = 1,
                         .transfer_size = transfer < TILES_MOST_COPYING ? (uint32_t)transfer : TILES_MOST_COPYING},
        .budget = budget,
        .clear_paint = gpu_texture(gl, GL_RGBA16, 1, 1, 1),
        .clear_finish = gpu_texture(gl, GL_RG16, 1, 1, 1),
        .clear_table = gpu_texture(gl, GL_RG32UI, 1, 1, 1)};
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++)
        store->stack.layers[layer] = (uint8_t)layer, store->stack.opacities[layer] = 1;
    canvas_store_balance(store);
    if (!store->clear_paint || !store->clear_finish || !store->clear_table)
        return false;
    gl->ClearTexImage(store->clear_paint, 0, GL_RGBA, GL_UNSIGNED_SHORT, NULL);
    gl->ClearTexImage(store->clear_finish, 0, GL_RGBA, GL_UNSIGNED_SHORT, NULL);
    gl->ClearTexImage(store->clear_table, 0, GL_RG_INTEGER, GL_UNSIGNED_INT, NULL);
    gl->TextureParameteri(store->clear_table, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TextureParameteri(store->clear_table, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return true;
}

void canvas_store_free(canvas_store *store) {
    tiles *tiles = &store->memory.tiles;
    const gpu *gl = tiles->pool.gl;
    for (uint32_t i = 0; i < store->objects.count; i++)
        canvas_store_drop(store, i);
    pool_free(&tiles->pool);
    archive_free(&tiles->archive);
    download_free(&tiles->download, gl);
    composite_free(&store->compositor, gl);
    gpu_drop_texture(gl, &store->clear_paint);
    gpu_drop_texture(gl, &store->clear_finish);
    gpu_drop_texture(gl, &store->clear_table);
    memory_free(store->objects.items);
    memory_free(store->requests.items);
    memory_free(store->memory.changed.items);
    memory_free(store->memory.changed_tables.items);
}

static uint64_t left_of(uint64_t bytes, uint64_t taken) {
    return bytes > taken ? bytes - taken : 0;
}

uint64_t canvas_store_balance(canvas_store *store) {
    uint64_t others = store->painter_bytes + store->memory.table_bytes;
    store->memory.tiles.pool.room =
        left_of(store->budget, FIXED_BYTES + store->budget / 32 + others + store->copy_bytes);
    return left_of(store->budget / 4, others);
}

static object_canvases *find_object(const canvas_store *store, uint32_t object) {
    return object < store->objects.count ? store->objects.items[object] : NULL;
}

static object_canvases *need_object(canvas_store *store, uint32_t object) {
    while (store->objects.count <= object)
        if (!array_push(&store->objects, NULL))
            return NULL;
    if (!store->objects.items[object])
        store->objects.items[object] = memory_calloc(1, sizeof(object_canvases));
    return store->objects.items[object];
}

canvas *canvas_store_find(const canvas_store *store, uint32_t object, uint32_t layer) {
    const object_canvases *all = find_object(store, object);
    if (!all)
        return NULL;
    return layer == LAYERS_COMBINED && !all->layers[layer] ? all->layers[0] : all->layers[layer];
}

static void touch_all(canvas *canvas) {
    for (size_t i = 0; canvas && i < canvas->pages.count; i++)
        canvas_touch(canvas->pages.items[i]);
}

static canvas *add_canvas(canvas_store *store, object_canvases *all, const object *object, uint32_t layer) {
    canvas_memory *memory = &store->memory;
    if (all->layers[layer])
        return all->layers[layer];
    bool room = array_reserve(&memory->changed, store->canvas_count + 1 - memory->changed.count) &&
                array_reserve(&memory->changed_tables, store->canvas_count + 1 - memory->changed_tables.count);
    canvas *made = room ? canvas_create(memory, object, layer) : NULL;
    if (!made)
        return NULL;
    made->drawn = !all->layers[LAYERS_COMBINED];
    if (layer == LAYERS_COMBINED && all->layers[0]) {
        all->layers[0]->drawn = false;
        page_table_free(all->layers[0]);
        touch_all(all->layers[0]);
    }
    store->canvas_count++;
    return all->layers[layer] = made;
}

canvas *canvas_store_need(canvas_store *store, const object *object, uint32_t layer) {
    object_canvases *all = need_object(store, object->info.index);
    if (!all || ((layer > 0 || store->stack.opacities[0] < 1) && !add_canvas(store, all, object, LAYERS_COMBINED)))
        return NULL;
    return add_canvas(store, all, object, layer);
}

canvas_view canvas_store_view(const canvas_store *store, uint32_t object) {
    const canvas *canvas = canvas_store_find(store, object, LAYERS_COMBINED);
    const pool *pool = &store->memory.tiles.pool;
    if (!canvas || !canvas->table.texture || canvas->painted == 0)
        return (canvas_view){0};
    return (canvas_view){canvas->table.texture,
                         pool->texture ? pool->texture : store->clear_paint,
                         pool->texture ? pool->finish_view : store->clear_finish,
                         pool->texture ? pool->wetness : store->clear_paint,
                         canvas->finished > 0,
                         canvas->dry_at};
}

// The order does not matter to an object that has no combined canvas.
void canvas_store_set_stack(canvas_store *store, const layer_stack *stack) {
    for (uint32_t place = 0; place < SB_MAX_LAYERS; place++) {
        uint32_t layer = stack->layers[place];
        bool faded = store->stack.opacities[layer] != stack->opacities[layer];
        store->must_check_all |= faded;
        for (uint32_t i = 0; i < store->objects.count && (faded || store->stack.layers[place] != layer); i++) {
            canvas *canvas = canvas_store_find(store, i, layer);
            touch_all(canvas && (faded || !canvas->drawn) ? canvas : NULL);
        }
    }
    store->stack = *stack;
}

// Combining lists more canvases as changed, and the loop comes to those too.
static sb_result combine_changed(canvas_store *store, sb_error *error) {
    for (uint32_t i = 0; i < store->objects.count && store->must_check_all; i++) {
        const canvas *lowest = canvas_store_find(store, i, 0);
        if (lowest && !canvas_store_need(store, lowest->object, 0))
            return error_memory(error);
    }
    store->must_check_all = false;
    for (size_t i = 0; i < store->memory.changed.count; i++) {
        const canvas *canvas = store->memory.changed.items[i];
        object_canvases *all = store->objects.items[canvas->object->info.index];
        uint32_t lowest = 0;
        while (lowest < canvas->layer && !(all->layers[lowest] && all->layers[lowest]->changed.count > 0))
            lowest++;
        if (!canvas->drawn && lowest == canvas->layer)
            TRY(composite_update(&store->compositor, all->layers, &store->stack, all->layers[LAYERS_COMBINED], error));
    }
    return SB_OK;
}

// A changed page is out of the pool after a load or an undo. If there are too many for it, all come in at a coarser
// level, which spares loading each only to evict it.
static sb_result load_changed(canvas_store *store, sb_error *error) {
    tiles *tiles = &store->memory.tiles;
    store->requests.count = 0;
    for (size_t i = 0; i < store->memory.changed.count; i++) {
        const canvas *canvas = store->memory.changed.items[i];
        for (size_t k = 0; canvas->drawn && k < canvas->changed.count; k++) {
            const page *page = canvas->changed.items[k];
            tiles->paging |= page->tile && !page->tile->flat && page->wanted_level > 0;
            if (page->tile && !page->tile->flat && page->tile->level == TILE_ABSENT &&
                page->wanted_level < TILE_ABSENT &&
                !array_push(&store->requests, (tile_request){page->tile, page->wanted_level}))
                return error_memory(error);
        }
    }
    int level = 0;
    while (level + 1 < POOL_LEVELS && store->requests.count >> 2 * level > tiles->pool.most_slots)
        level++;
    tiles->paging |= level > 0;
    for (size_t i = 0; i < store->requests.count; i++)
        store->requests.items[i].level = int_max(store->requests.items[i].level, level);
    for (size_t first = 0, count; first < store->requests.count; first += count) {
        count = (size_t)int_min((int)(store->requests.count - first), (int)tiles_most_pinned(tiles) / CHANNELS);
        tiles_unpin(tiles);
        TRY(tiles_load(tiles, store->requests.items + first, count, true, true, error));
    }
    return SB_OK;
}

static sb_result prepare_changed(canvas_store *store, sb_error *error) {
    TRY(combine_changed(store, error));
    for (size_t i = 0; i < store->memory.changed.count; i++) {
        canvas *canvas = store->memory.changed.items[i];
        bool rewrite = !canvas->table.texture || (canvas->background && canvas->background->changed);
        if (canvas->drawn && rewrite && !page_table_rewrite(canvas))
            return error_set(error, SB_ERROR_MEMORY, "%s: out of memory for its page table", canvas->object->info.name);
    }
    canvas_store_balance(store);
    return load_changed(store, error);
}

sb_result canvas_store_show_moves(canvas_store *store, sb_error *error) {
    tiles_unpin(&store->memory.tiles);
    page_tables_upload(&store->memory);
    return pool_build_mipmaps(&store->memory.tiles.pool, error);
}

// After a failure the changes stay listed, so that the next call tries again.
sb_result canvas_store_settle(canvas_store *store, sb_error *error) {
    sb_result result = prepare_changed(store, error);
    TRY(error_first(result, canvas_store_show_moves(store, result == SB_OK ? error : NULL)));
    while (store->memory.changed.count > 0) {
        canvas *canvas = store->memory.changed.items[--store->memory.changed.count];
        while (canvas->changed.count > 0)
            canvas->changed.items[--canvas->changed.count]->changed = false;
    }
    return SB_OK;
}

void canvas_store_drop(canvas_store *store, uint32_t object) {
    object_canvases *all = find_object(store, object);
    if (!all)
        return;
    for (int layer = 0; layer <= LAYERS_COMBINED; layer++) {
        store->canvas_count -= all->layers[layer] != NULL;
        canvas_destroy(all->layers[layer]);
    }
    memory_free(all);
    store->objects.items[object] = NULL;
}
