#include "canvas/composite.h"

#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/composite.comp.h"

// From the lowest up.
typedef struct layers {
    const canvas *canvases[SB_MAX_LAYERS];
    uint32_t opacities[SB_MAX_LAYERS]; // 0 to 65,535
} layers;

static tile *visible_tile(const layers *layers, int layer, uint32_t number) {
    return layers->opacities[layer] > 0 ? canvas_tile_at(layers->canvases[layer], number) : NULL;
}

static uint32_t times(uint32_t a, uint32_t b) {
    uint32_t product = a * b + 32768;
    return (product + (product >> 16)) >> 16;
}

void composite_over(const uint16_t upper[CHANNELS][4], uint32_t opacity, uint16_t lower[CHANNELS][4]) {
    uint32_t through = UINT16_MAX - times(upper[CHANNEL_PAINT][3], opacity);
    for (int i = 0; i < 4 * CHANNELS; i++)
        lower[i / 4][i % 4] = (uint16_t)int_min(
            (int)(times(upper[i / 4][i % 4], opacity) + times(lower[i / 4][i % 4], through)), UINT16_MAX);
}

// A changed background shows through every page of the other layers.
static bool touch_combined(const canvas *layer, canvas *combined) {
    for (size_t i = 0; i < layer->changed.count; i++) {
        page *page = canvas_need_page(combined, layer->changed.items[i]->number);
        if (!page)
            return false;
        canvas_touch(page);
        for (size_t k = 0; page == combined->background && k < combined->pages.count; k++)
            canvas_touch(combined->pages.items[k]);
    }
    combined->dry_at = glm_max(combined->dry_at, layer->dry_at);
    return true;
}

// Finishes a page whose layers are all flat, and lists any other for the GPU. There is room in the lists.
static bool plan_page(compositor *compositor, const layers *layers, page *page, uint32_t *channels) {
    uint16_t values[CHANNELS][4] = {{0}};
    size_t earlier_loads = compositor->loads.count;
    bool painted = false, finished = false;
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++) {
        tile *tile = visible_tile(layers, layer, page->number);
        if (!tile)
            continue;
        painted = true;
        finished |= tile->has_finish;
        composite_over((const uint16_t(*)[4])tile->values, layers->opacities[layer], values);
        if (!tile->flat) {
            compositor->loads.items[compositor->loads.count++] = (tile_request){tile, 0};
            *channels += 1u + tile->has_finish;
        }
    }
    if (compositor->loads.count == earlier_loads) {
        tile *flat = painted ? tile_create_flat((const uint16_t(*)[4])values, finished) : NULL;
        canvas_replace_tile(page, flat);
        return flat || !painted;
    }
    if (page->tile && (page->tile->level > 0 || page->tile->has_finish != finished))
        canvas_replace_tile(page, NULL);
    compositor->pages.items[compositor->pages.count++] = (page_request){page, finished};
    *channels += 1u + finished;
    return true;
}

static uint32_t position_of(const pool *pool, pool_place place) {
    texel_rect rect = pool_rect(pool, place);
    return (uint32_t)(rect.x | rect.y << 16);
}

static bool add_job(compositor *compositor, const layers *layers, const page *page, page_channel channel) {
    pool *pool = &page->canvas->memory->tiles.pool;
    pool_place place = page->tile->places[channel];
    composite_job job = {position_of(pool, place), (uint32_t)compositor->sources.count, 0};
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++) {
        const tile *tile = visible_tile(layers, layer, page->number);
        if (!tile)
            continue;
        composite_source source = {.values_at = position_of(pool, tile->places[channel]),
                                   .cover_at = position_of(pool, tile->places[CHANNEL_PAINT]),
                                   .cover = tile->flat ? tile->values[CHANNEL_PAINT][3] : 0,
                                   .opacity = layers->opacities[layer]};
        for (int c = 0; c < 4 && tile->flat; c++)
            source.values[c] = tile->values[channel][c];
        if (!array_push(&compositor->sources, source))
            return false;
        if (!tile->flat && tile->page->changed && channel == CHANNEL_PAINT)
            pool_copy_wetness(pool, tile->places[channel], place);
    }
    job.end_source = (uint32_t)compositor->sources.count;
    pool_mark(pool, place);
    return array_push(&compositor->jobs, job);
}

static sb_result run(compositor *compositor, const layers *layers, tiles *tiles, sb_error *error) {
    const gpu *gl = tiles->pool.gl;
    if (!compositor->program) {
        program_def def = {.name = "composite", .compute = shader_paint_composite_comp};
        TRY(program_build(gl, &def, &compositor->program, error));
        gl->CreateBuffers(2, compositor->buffers);
    }
    tiles_unpin(tiles);
    TRY(tiles_load(tiles, compositor->loads.items, compositor->loads.count, true, true, error));
    TRY(tiles_make_writable(tiles, compositor->pages.items, compositor->pages.count, error));
    compositor->sources.count = compositor->jobs.count = 0;
    bool room = true;
    for (const page_request *request = compositor->pages.items;
         request < compositor->pages.items + compositor->pages.count; request++)
        for (page_channel channel = 0; channel <= (page_channel)request->finish; channel++)
            room = room && add_job(compositor, layers, request->page, channel);
    pool_flush(&tiles->pool);
    if (!room)
        return error_memory(error);
    TRY(gpu_stream(gl, compositor->buffers[0], compositor->jobs.items, compositor->jobs.count * sizeof(composite_job),
                   error));
    TRY(gpu_stream(gl, compositor->buffers[1], compositor->sources.items,
                   compositor->sources.count * sizeof(composite_source), error));
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(compositor->program);
    for (GLuint i = 0; i < 2; i++)
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, compositor->buffers[i]);
    gl->BindTextureUnit(0, tiles->pool.texture);
    gl->BindImageTexture(0, tiles->pool.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
    gl->DispatchCompute(4, 4, (GLuint)compositor->jobs.count);
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    for (size_t i = 0; i < compositor->pages.count; i++)
        for (size_t k = 0; k < SB_MAX_LAYERS && !compositor->pages.items[i].page->tile->erased; k++) {
            const tile *source = visible_tile(layers, (int)k, compositor->pages.items[i].page->number);
            if (source && source->erased)
                tile_mark_erased(tiles, compositor->pages.items[i].page->tile);
        }
    return SB_OK;
}

sb_result composite_update(compositor *compositor, canvas *const canvases[SB_MAX_LAYERS], const layer_stack *stack,
                           canvas *combined, sb_error *error) {
    tiles *tiles = &combined->memory->tiles;
    layers layers;
    for (int place = 0; place < SB_MAX_LAYERS; place++) {
        layers.canvases[place] = canvases[stack->layers[place]];
        layers.opacities[place] = (uint32_t)lroundf(stack->opacities[stack->layers[place]] * UINT16_MAX);
        if (layers.canvases[place] && !touch_combined(layers.canvases[place], combined))
            return error_memory(error);
    }
    for (size_t next = 0; next < combined->changed.count;) {
        compositor->loads.count = compositor->pages.count = 0;
        for (uint32_t channels = 0; next < combined->changed.count && channels < tiles_most_pinned(tiles); next++)
            if (!array_reserve(&compositor->loads, SB_MAX_LAYERS) || !array_reserve(&compositor->pages, 1) ||
                !plan_page(compositor, &layers, combined->changed.items[next], &channels))
                return error_memory(error);
        if (compositor->pages.count > 0)
            TRY(run(compositor, &layers, tiles, error));
    }
    return SB_OK;
}

void composite_free(compositor *compositor, const gpu *gl) {
    gl->DeleteProgram(compositor->program);
    gl->DeleteBuffers(2, compositor->buffers);
    memory_free(compositor->loads.items);
    memory_free(compositor->pages.items);
    memory_free(compositor->sources.items);
    memory_free(compositor->jobs.items);
}
