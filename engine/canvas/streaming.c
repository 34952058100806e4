#include "canvas/streaming.h"

#include "base/hash.h"

enum {
    // A sweep takes this many frames at most, and its loads about as many again.
    SWEEP_FRAMES = 6,
    LEAST_SWEPT = 16384,
    LOAD_FRAMES = 10,
    LEAST_LOADS = 48,
    OUT_OF_VIEW = 6,       // is added to the need of a page that no view has in it, so that a turn finds most of it
    OUT_OF_VIEW_BIAS = 12, // this much of the bias falls on those pages alone
    COARSEST_NEED = 22,    // from here on a page is little more than a pixel, and its mean colour will do
    RECENTLY_PAINTED = 60, // updates
};

static streaming_view view_of(const sb_viewpoint *given) {
    streaming_view view = {.eye = v3_in(given->eye), .forward = v3_unit(v3_in(given->forward))};
    bool parallel = given->orthographic > 0;
    view.pixel = (parallel ? given->orthographic : 2 * tanf(glm_rad(given->fov) / 2)) / (float)given->height;
    float corner = view.pixel * hypotf((float)given->width, (float)given->height) / 2;
    view.radius = parallel ? corner : 0;
    view.sine = parallel ? 0 : sinf(atanf(corner));
    view.cosine = parallel ? 1 : cosf(atanf(corner));
    return view;
}

bool streaming_look(streaming *streaming, const canvas_store *store, const sb_viewpoint *viewpoints, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        streaming->views[i] = view_of(&viewpoints[i]);
    streaming->view_count = count;
    if (!store->memory.tiles.paging)
        return false;
    uint64_t state = hash_bytes(store->memory.revision, streaming->views, count * sizeof *streaming->views);
    for (uint32_t i = 0; i < store->objects.count; i++) {
        const canvas *canvas = canvas_store_find(store, i, LAYERS_COMBINED);
        state = canvas ? hash_bytes(state, &canvas->object->info.pose, sizeof(sb_pose)) : state;
    }
    if (state != streaming->state)
        streaming->due_sweeps = streaming->swept > 0 ? 2 : 1;
    streaming->state = state;
    return streaming_is_busy(streaming);
}

// The shaders sample a quarter of a level finer than a pixel's size asks.
static int need_of(const streaming *streaming, page *page, bool *seen) {
    const object *object = page->canvas->object;
    if (page->bounds.texel_size == 0)
        page->bounds = texel_map_bounds(&object->shape->texel_map, page->number);
    box bent = scene_object_bounds(object);
    vec3s center = pose_point(&object->pose, object->bend ? box_center(bent) : page->bounds.center);
    float radius = object->bend ? glms_vec3_distance(bent.low, bent.high) / 2 : page->bounds.radius, least = INFINITY;
    for (const streaming_view *view = streaming->views; view < streaming->views + streaming->view_count; view++) {
        vec3s offset = glms_vec3_sub(center, view->eye);
        float distance = glms_vec3_norm(offset), depth = glms_vec3_dot(offset, view->forward);
        float aside = sqrtf(fmaxf(distance * distance - depth * depth, 0));
        bool in_view = aside * view->cosine - depth * view->sine < radius + view->radius && depth > -radius;
        *seen |= in_view;
        float nearest = in_view ? fmaxf(depth - radius, (distance - radius) * view->cosine) : distance - radius;
        float pixel = view->pixel * (view->radius > 0 ? 1 : fmaxf(nearest, 1e-9f));
        least = fminf(least, pixel * (in_view ? 1 : exp2f(OUT_OF_VIEW / 4.0f)));
    }
    return (int)glm_clamp(floorf(4 * log2f(least / page->bounds.texel_size)) - 1, STREAMING_LEAST_NEED,
                          STREAMING_LEAST_NEED + STREAMING_NEEDS - 1);
}

static int level_for(int need, bool seen, int bias) {
    need += seen ? int_max(bias - OUT_OF_VIEW_BIAS, 0) : bias;
    return need >= COARSEST_NEED ? TILE_ABSENT : int_min(int_max(need, 0) / 4, POOL_LEVELS - 1);
}

// A quarter of the pool is left for painting.
static int find_bias(const streaming *streaming, const pool *pool) {
    for (int bias = 0;; bias++) {
        double slots = 0;
        for (int need = 0; need < STREAMING_NEEDS; need++)
            for (int seen = 0; seen < 2; seen++) {
                int level = level_for(STREAMING_LEAST_NEED + need, seen, bias);
                slots += level == TILE_ABSENT ? 0 : (double)streaming->needs[need][seen] / (1 << 2 * level);
            }
        if (slots <= 0.72 * pool->most_slots)
            return bias;
    }
}

static bool visit(streaming *streaming, page *page) {
    tile *tile = page->tile;
    tiles *tiles = &page->canvas->memory->tiles;
    streaming->swept++;
    if (!tile || tile->flat)
        return true;
    bool seen = false;
    int need = need_of(streaming, page, &seen);
    streaming->needs[need - STREAMING_LEAST_NEED][seen] += 1u + tile->has_finish;
    page->wanted_level = (uint8_t)level_for(need, seen, streaming->bias);
    if (tile->level >= page->wanted_level || !tile_is_dirty(tile) || tiles->clock - tile->painted_at > RECENTLY_PAINTED)
        tile_reorder(tiles, tile, tile->level < page->wanted_level);
    if (tile->level <= page->wanted_level || page->requested)
        return true;
    return page->requested = array_push(&streaming->loads, (streaming_load){page->canvas->object->info.index,
                                                                            page->place, page->canvas->created});
}

static bool sweep(streaming *streaming, const canvas_store *store, uint32_t most) {
    for (; streaming->object < store->objects.count; streaming->object++, streaming->place = 0) {
        const canvas *canvas = canvas_store_find(store, streaming->object, LAYERS_COMBINED);
        for (; canvas && streaming->place < canvas->pages.count; streaming->place++, most--)
            if (most == 0 || !visit(streaming, canvas->pages.items[streaming->place]))
                return most == 0;
    }
    int bias = find_bias(streaming, &store->memory.tiles.pool);
    streaming->due_sweeps -= bias == streaming->bias || streaming->due_sweeps > 1;
    streaming->bias = bias;
    streaming->page_count = streaming->swept;
    streaming->object = streaming->swept = 0;
    memset(streaming->needs, 0, sizeof streaming->needs);
    return true;
}

static page *page_of(const canvas_store *store, streaming_load load) {
    const canvas *canvas = canvas_store_find(store, load.object, LAYERS_COMBINED);
    return canvas && canvas->created == load.canvas ? canvas->pages.items[load.place] : NULL;
}

static bool lacks_detail(const page *page) {
    return page && page->tile && !page->tile->flat && page->tile->level > page->wanted_level;
}

// Loads the last `count` in the list, all or none. `loaded` tells which.
static sb_result load(streaming *streaming, canvas_store *store, size_t count, bool wait, bool *loaded,
                      sb_error *error) {
    const streaming_load *loads = streaming->loads.items + streaming->loads.count - count;
    store->requests.count = 0;
    if (!array_reserve(&store->requests, count))
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        const page *page = page_of(store, loads[i]);
        if (lacks_detail(page))
            store->requests.items[store->requests.count++] = (tile_request){page->tile, page->wanted_level};
    }
    tiles_unpin(&store->memory.tiles);
    TRY(tiles_load(&store->memory.tiles, store->requests.items, store->requests.count, false, wait, error));
    *loaded = store->requests.count == 0 || !lacks_detail(store->requests.items[0].tile->page);
    // With no write-back to wait for, there is no room until the views change.
    if (!*loaded && store->memory.tiles.copying_count > 0 && !wait)
        return SB_OK;
    for (size_t i = 0; i < count; i++) {
        page *page = page_of(store, loads[i]);
        if (page)
            page->requested = false;
    }
    streaming->loads.count -= count;
    return SB_OK;
}

static sb_result run(streaming *streaming, canvas_store *store, bool wait, sb_error *error) {
    do
        if (streaming->due_sweeps > 0 &&
            !sweep(streaming, store,
                   wait ? UINT32_MAX : (uint32_t)int_max(LEAST_SWEPT, (int)streaming->page_count / SWEEP_FRAMES + 1)))
            return error_memory(error);
    while (wait && streaming->due_sweeps > 0);
    // Until the first sweep has ended, it is not known which tiles are spare.
    if (streaming->page_count == 0)
        return SB_OK;
    streaming->most_loads =
        streaming->loads.count > streaming->most_loads ? streaming->loads.count : streaming->most_loads;
    size_t left = wait ? SIZE_MAX : LEAST_LOADS + streaming->most_loads / LOAD_FRAMES;
    for (bool loaded = true; streaming->loads.count > 0 && left > 0 && (loaded || wait);) {
        size_t count = (size_t)fmin(fmin((double)left, (double)streaming->loads.count),
                                    tiles_most_pinned(&store->memory.tiles) / 4.0);
        TRY(load(streaming, store, count, wait, &loaded, error));
        left -= count;
    }
    streaming->most_loads = streaming->loads.count > 0 ? streaming->most_loads : 0;
    return SB_OK;
}

sb_result streaming_step(streaming *streaming, canvas_store *store, bool wait, sb_error *error) {
    sb_result result = run(streaming, store, wait, error);
    return error_first(result, canvas_store_show_moves(store, result == SB_OK ? error : NULL));
}
