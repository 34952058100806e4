// A sampler: a coarse copy of each page that has changed, kept in system memory.
#include "api/world.h"

#include "bake/page_feed.h"
#include "base/memory.h"

enum { STEP = 4, SIDE = PAGE_SIDE / STEP };

typedef struct coarse_page {
    int side; // 1 if it has one value
    uint16_t texels[][4];
} coarse_page;

typedef struct sampled_object {
    uint32_t generation, page_count;
    coarse_page **pages; // by number, with the background last; NULL until paint reaches one
} sampled_object;

struct sb_sampler {
    sb_world *world;
    ARRAY(sampled_object) objects; // by index
    page_feed feed;
};

static void forget(sampled_object *sampled) {
    for (uint32_t i = 0; sampled->pages && i <= sampled->page_count; i++)
        memory_free(sampled->pages[i]);
    memory_free(sampled->pages);
    *sampled = (sampled_object){0};
}

static void restart(void *user, const object *object, const canvas *canvas, bool had_paint) {
    forget(&((sb_sampler *)user)->objects.items[object->info.index]);
}

static void average(const uint16_t *paint, texel_rect rect, int x, int y, uint16_t mean[4]) {
    uint32_t sums[4] = {0};
    for (int i = 0; i < STEP * STEP; i++)
        for (int c = 0; c < 4; c++)
            sums[c] +=
                paint[4 * (int_min(y + i / STEP, rect.height - 1) * PAGE_SIDE + int_min(x + i % STEP, rect.width - 1)) +
                      c];
    for (int c = 0; c < 4; c++)
        mean[c] = (uint16_t)((sums[c] + STEP * STEP / 2) / (STEP * STEP));
}

static bool keep_page(void *user, const page *page, page_view texels) {
    const canvas *canvas = page->canvas;
    const uint16_t *paint = texels.channels[CHANNEL_PAINT];
    sampled_object *sampled = &((sb_sampler *)user)->objects.items[canvas->object->info.index];
    if (!sampled->pages)
        *sampled = (sampled_object){canvas->object->generation, canvas_background_number(canvas),
                                    memory_calloc(canvas_background_number(canvas) + 1, sizeof(coarse_page *))};
    texel_rect rect = canvas_page_rect(canvas, page->number);
    int side = paint && !page_codec_is_flat(paint, rect) ? SIDE : 1;
    coarse_page *made =
        sampled->pages ? memory_calloc(1, sizeof *made + (size_t)(side * side) * sizeof *made->texels) : NULL;
    if (!made)
        return false;
    made->side = side;
    for (int i = 0; paint && i < side * side; i++)
        average(paint, rect, i % side * STEP, i / side * STEP, made->texels[i]);
    memory_free(sampled->pages[page->number]);
    sampled->pages[page->number] = made;
    return true;
}

sb_result sb_sampler_create(sb_world *world, sb_sampler **sampler, sb_error *error) {
    if (!sampler)
        return error_set(error, SB_ERROR_ARGUMENT, "a sampler needs a place for its handle");
    *sampler = NULL;
    TRY(world_need_gl(world, error));
    sb_sampler *made = *sampler = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    made->feed = (page_feed){
        .store = &world->baker->store, .scene = &world->painting.scene, .listener = {restart, keep_page, made}};
    return SB_OK;
}

void sb_sampler_destroy(sb_sampler *sampler) {
    if (!sampler)
        return;
    for (size_t i = 0; i < sampler->objects.count; i++)
        forget(&sampler->objects.items[i]);
    memory_free(sampler->objects.items);
    page_feed_free(&sampler->feed);
    memory_free(sampler);
}

// The feed passes over removed objects, so their copies are freed here.
sb_result sb_sampler_update(sb_sampler *sampler, bool wait, sb_error *error) {
    if (!sampler)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no sampler");
    const scene *scene = &sampler->world->painting.scene;
    if (wait)
        TRY(world_update_for_reading(sampler->world, NULL, BAKER_ALL_PAGES, error));
    for (size_t i = 0; i < scene->objects.count; i++) {
        if (i == sampler->objects.count && !array_push(&sampler->objects, (sampled_object){0}))
            return error_memory(error);
        if (scene->objects.items[i]->removed && !canvas_store_find(sampler->feed.store, (uint32_t)i, LAYERS_COMBINED))
            forget(&sampler->objects.items[i]);
    }
    sb_result result;
    WITH_GL(&sampler->world->gl, result, page_feed_update(&sampler->feed, SCENE_NONE, wait, error));
    return result;
}

sb_paint sb_sampler_get(const sb_sampler *sampler, sb_object handle, float u, float v) {
    const object *object = sampler ? world_object(sampler->world, handle) : NULL;
    const sampled_object *sampled =
        object && object->info.index < sampler->objects.count ? &sampler->objects.items[object->info.index] : NULL;
    if (!sampled || !sampled->pages || sampled->generation != object->generation || !isfinite(u) || !isfinite(v))
        return (sb_paint){0};
    int x = world_texel_at(u, object->info.width), y = world_texel_at(v, object->info.height);
    const coarse_page *page = sampled->pages[y / PAGE_SIDE * texel_map_tiles(object->info.width) + x / PAGE_SIDE];
    page = page ? page : sampled->pages[sampled->page_count];
    return page ? world_paint_of(page->texels[y / STEP % page->side * page->side + x / STEP % page->side])
                : (sb_paint){0};
}
