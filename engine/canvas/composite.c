#include "canvas/composite.h"

#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/composite.comp.h"

enum { MOST_GROUPS = 65535 };

static const page *visible_page(canvas *const layers[], const float opacities[], int layer, uint32_t number) {
    const page *page = layers[layer] && opacities[layer] > 0 ? canvas_find_page(layers[layer], number) : NULL;
    return page && page->slot.bank ? page : NULL;
}

// Gives the combined page texels if some visible layer has them, and marks it as changed.
static sb_result prepare_page(canvas *const layers[], const float opacities[], canvas *combined, const page *changed,
                              sb_error *error) {
    page *page = canvas_need_page(combined, changed->number);
    if (!page)
        return error_memory(error);
    bool painted = false, finished = false;
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++) {
        const struct page *source = visible_page(layers, opacities, layer, changed->number);
        painted |= source != NULL;
        finished |= source && source->has_finish;
    }
    if (!painted || (page->has_finish && !finished))
        canvas_release(page);
    if (!painted)
        return SB_OK;
    TRY(canvas_allocate(page, finished, error));
    page_pool_copy_wetness(&combined->memory->pool, changed->slot, page->slot);
    combined->dry_at = glm_max(combined->dry_at, changed->canvas->dry_at);
    canvas_touch(page);
    return SB_OK;
}

static uint32_t place_of(page_slot slot) {
    texel_rect rect = page_slot_rect(slot);
    return (uint32_t)(rect.x | rect.y << 16);
}

// Lays the listed pages of one layer on.
static sb_result dispatch(const compositor *compositor, const bank *from, const canvas *combined, float opacity,
                          sb_error *error) {
    const gpu *gl = combined->memory->pool.gl;
    size_t count = compositor->places.count / 2;
    TRY(gpu_stream(gl, compositor->buffer, compositor->places.items, count * 2 * sizeof(uint32_t), error));
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, compositor->buffer);
    gl->BindTextureUnit(2, from->textures[CHANNEL_PAINT]);
    for (page_channel channel = 0; channel <= (page_channel)(combined->finished > 0); channel++) {
        GLuint result = combined->bank->textures[channel], values = from->textures[channel];
        gl->Uniform2f(1, values ? opacity : 0, opacity);
        gl->BindTextureUnit(0, result);
        gl->BindTextureUnit(1, values ? values : from->textures[CHANNEL_PAINT]);
        gl->BindImageTexture(0, result, 0, GL_FALSE, 0, GL_WRITE_ONLY, page_format(channel).internal);
        for (size_t first = 0; first < count; first += MOST_GROUPS) {
            gl->Uniform1ui(0, (GLuint)first);
            gl->DispatchCompute(4, 4, (GLuint)(count - first < MOST_GROUPS ? count - first : MOST_GROUPS));
        }
    }
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    return SB_OK;
}

sb_result composite_update(compositor *compositor, canvas *const layers[SB_MAX_LAYERS],
                           const float opacities[SB_MAX_LAYERS], canvas *combined, sb_error *error) {
    const page_pool *pool = &combined->memory->pool;
    if (!compositor->program) {
        program_def def = {.name = "composite", .compute = shader_paint_composite_comp};
        TRY(program_build(pool->gl, &def, &compositor->program, error));
        pool->gl->CreateBuffers(1, &compositor->buffer);
    }
    sb_result result = SB_OK;
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++)
        for (size_t i = 0; layers[layer] && i < layers[layer]->changed.count && result == SB_OK; i++)
            result = prepare_page(layers, opacities, combined, layers[layer]->changed.items[i], error);
    compositor->places.count = 0;
    if (!array_reserve(&compositor->places, 2 * combined->changed.count))
        return error_memory(error);
    for (size_t i = 0; i < combined->changed.count; i++)
        for (page_channel channel = 0; channel < CHANNELS && combined->changed.items[i]->slot.bank; channel++)
            page_pool_clear(pool, combined->changed.items[i]->slot, channel);
    pool->gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    pool->gl->UseProgram(compositor->program);
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++) {
        compositor->places.count = 0;
        for (size_t i = 0; layers[layer] && i < combined->changed.count; i++) {
            const page *page = combined->changed.items[i],
                       *source = visible_page(layers, opacities, layer, page->number);
            if (!source || !page->slot.bank)
                continue;
            compositor->places.items[compositor->places.count++] = place_of(source->slot);
            compositor->places.items[compositor->places.count++] = place_of(page->slot);
        }
        if (compositor->places.count > 0)
            TRY(dispatch(compositor, layers[layer]->bank, combined, opacities[layer], error));
    }
    return result;
}

void composite_free(compositor *compositor, const gpu *gl) {
    gl->DeleteProgram(compositor->program);
    gl->DeleteBuffers(1, &compositor->buffer);
    memory_free(compositor->places.items);
    *compositor = (struct compositor){0};
}
