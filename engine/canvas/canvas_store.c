#include "canvas/canvas_store.h"

#include "base/memory.h"

#include <stdlib.h>

bool canvas_store_start(canvas_store *store, const gpu *gl, uint64_t budget) {
    *store = (canvas_store){.memory = {.pool = {.gl = gl}, .limit = budget},
                            .clear_texture = gpu_texture(gl, GL_RGBA16, 1, 1, 1),
                            .clear_table = gpu_texture(gl, GL_R32UI, 1, 1, 1)};
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++)
        store->opacities[layer] = 1;
    if (!store->clear_texture || !store->clear_table)
        return false;
    gl->ClearTexImage(store->clear_texture, 0, GL_RGBA, GL_UNSIGNED_SHORT, NULL);
    gl->ClearTexImage(store->clear_table, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    gl->TextureParameteri(store->clear_table, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TextureParameteri(store->clear_table, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return true;
}

void canvas_store_free(canvas_store *store) {
    const gpu *gl = store->memory.pool.gl;
    for (uint32_t i = 0; i < store->objects.count; i++)
        canvas_store_drop(store, i);
    page_pool_free(&store->memory.pool);
    page_mipmaps_free(&store->page_mipmaps, gl);
    composite_free(&store->compositor, gl);
    gpu_drop_texture(gl, &store->clear_texture);
    gpu_drop_texture(gl, &store->clear_table);
    memory_free(store->objects.items);
    memory_free(store->memory.changed.items);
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
        if (canvas->pages.items[i]->slot.bank)
            canvas_touch(canvas->pages.items[i]);
}

static canvas *add_canvas(canvas_store *store, object_canvases *all, const object *object, uint32_t layer) {
    if (all->layers[layer])
        return all->layers[layer];
    canvas *made = array_reserve(&store->memory.changed, store->canvas_count + 1 - store->memory.changed.count)
                       ? canvas_create(&store->memory, object, layer)
                       : NULL;
    if (!made)
        return NULL;
    if (layer == LAYERS_COMBINED)
        touch_all(all->layers[0]);
    store->canvas_count++;
    return all->layers[layer] = made;
}

canvas *canvas_store_need(canvas_store *store, const object *object, uint32_t layer) {
    object_canvases *all = need_object(store, object->info.index);
    if (!all || ((layer > 0 || store->opacities[0] < 1) && !add_canvas(store, all, object, LAYERS_COMBINED)))
        return NULL;
    return add_canvas(store, all, object, layer);
}

canvas_view canvas_store_view(const canvas_store *store, uint32_t object) {
    const canvas *canvas = canvas_store_find(store, object, LAYERS_COMBINED);
    if (!canvas || !canvas->bank)
        return (canvas_view){0};
    const bank *bank = canvas->bank;
    return (canvas_view){canvas->table, bank->textures[CHANNEL_PAINT],
                         canvas->finished ? bank->textures[CHANNEL_FINISH] : 0, bank->wetness, canvas->dry_at};
}

void canvas_store_set_opacity(canvas_store *store, uint32_t layer, float opacity) {
    if (store->opacities[layer] == opacity)
        return;
    store->opacities[layer] = opacity;
    store->must_check_all = true;
    for (uint32_t i = 0; i < store->objects.count; i++)
        touch_all(canvas_store_find(store, i, layer));
}

// Combining lists more canvases as changed, and the loop comes to those too.
static sb_result combine_changed(canvas_store *store, sb_error *error) {
    for (size_t i = 0; i < store->memory.changed.count; i++) {
        canvas *canvas = store->memory.changed.items[i];
        object_canvases *all = store->objects.items[canvas->object->info.index];
        uint32_t lowest = 0;
        while (lowest < canvas->layer && !(all->layers[lowest] && all->layers[lowest]->listed))
            lowest++;
        canvas_shrink(canvas);
        if (all->layers[LAYERS_COMBINED] && lowest == canvas->layer && lowest != LAYERS_COMBINED)
            TRY(composite_update(&store->compositor, all->layers, store->opacities, all->layers[LAYERS_COMBINED],
                                 error));
    }
    return SB_OK;
}

// Canvases whose mipmaps nobody samples come first, and then the others bank by bank.
static uint32_t mipmap_order(const canvas *canvas) {
    return canvas->bank && canvas->drawn ? canvas->bank->serial : 0;
}

static int compare_canvases(const void *a, const void *b) {
    uint32_t first = mipmap_order(*(canvas *const *)a), second = mipmap_order(*(canvas *const *)b);
    return (first > second) - (first < second);
}

static sb_result build_mipmaps(canvas_store *store, sb_error *error) {
    canvas **changed = store->memory.changed.items;
    size_t count = store->memory.changed.count;
    for (size_t i = 0; i < count; i++)
        changed[i]->drawn = changed[i] == canvas_store_find(store, changed[i]->object->info.index, LAYERS_COMBINED);
    if (count > 1)
        qsort(changed, count, sizeof *changed, compare_canvases);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && mipmap_order(changed[end]) == mipmap_order(changed[first]))
            end++;
        if (mipmap_order(changed[first]) == 0)
            continue;
        TRY(page_mipmaps_update(&store->page_mipmaps, changed + first, end - first, error));
    }
    return SB_OK;
}

// After a failure the changes stay listed, so that the next call tries again.
sb_result canvas_store_settle(canvas_store *store, sb_error *error) {
    sb_result result = SB_OK;
    for (uint32_t i = 0; i < store->objects.count && store->must_check_all && result == SB_OK; i++) {
        const canvas *lowest = canvas_store_find(store, i, 0);
        result = !lowest || canvas_store_need(store, lowest->object, 0) ? SB_OK : error_memory(error);
    }
    store->must_check_all = result != SB_OK;
    result = error_first(result, combine_changed(store, result == SB_OK ? error : NULL));
    TRY(error_first(result, build_mipmaps(store, result == SB_OK ? error : NULL)));
    while (store->memory.changed.count > 0) {
        canvas *canvas = store->memory.changed.items[--store->memory.changed.count];
        canvas->listed = false;
        while (canvas->changed.count > 0) {
            page *page = canvas->changed.items[--canvas->changed.count];
            page->changed_cells = 0;
            page->level_1_stale = false;
        }
    }
    return SB_OK;
}

void canvas_store_drop(canvas_store *store, uint32_t object) {
    object_canvases *all = find_object(store, object);
    for (int layer = 0; all && layer <= LAYERS_COMBINED; layer++) {
        store->canvas_count -= all->layers[layer] != NULL;
        canvas_destroy(all->layers[layer]);
        all->layers[layer] = NULL;
    }
    if (all) {
        memory_free(all);
        store->objects.items[object] = NULL;
    }
}
