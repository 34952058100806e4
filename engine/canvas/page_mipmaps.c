#include "canvas/page_mipmaps.h"

#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/page_mipmap.comp.h"

enum { BLOCK = 8, LEVELS_AT_ONCE = 3, GROUP = 64, MOST_BLOCKS = 1 << 20 };

static bool list_blocks(page_mipmaps *mipmaps, const page *page, int source_level) {
    if (!array_reserve(&mipmaps->blocks, PAGE_TEXELS / (BLOCK * BLOCK)))
        return false;
    uint32_t *blocks = mipmaps->blocks.items, x = page->slot.number & 255u, y = (uint32_t)page->slot.number >> 8;
    if (source_level == 3)
        blocks[mipmaps->blocks.count++] = x | y << 16;
    for (uint32_t cell = 0; cell < 16 && source_level == 1; cell++)
        if (page->changed_cells >> cell & 1)
            blocks[mipmaps->blocks.count++] = (4 * x + cell % 4) | (4 * y + cell / 4) << 16;
    for (uint32_t block = 0; block < 64 && source_level == 0 && page->level_1_stale; block++)
        blocks[mipmaps->blocks.count++] = (8 * x + block % 8) | (8 * y + block / 8) << 16;
    return true;
}

static bool dispatch(page_mipmaps *mipmaps, const gpu *gl, const bank *bank, page_channel channel, int source_level) {
    GLuint count = (GLuint)mipmaps->blocks.count;
    mipmaps->blocks.count = 0;
    if (count == 0)
        return true;
    if (gpu_stream(gl, mipmaps->buffer, mipmaps->blocks.items, count * sizeof(uint32_t), NULL) != SB_OK)
        return false;
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mipmaps->buffer);
    gl->Uniform2ui(0, 0, count);
    gl->Uniform1i(1, source_level);
    gl->BindTextureUnit(0, bank->textures[channel]);
    for (int i = 0; i < LEVELS_AT_ONCE; i++)
        gl->BindImageTexture((GLuint)i, bank->textures[channel], source_level + 1 + i, GL_FALSE, 0, GL_WRITE_ONLY,
                             page_format(channel).internal);
    gl->DispatchCompute((count + GROUP - 1) / GROUP, 1, 1);
    return true;
}

static bool shrink(page_mipmaps *mipmaps, canvas *const *canvases, size_t count, page_channel channel, int level) {
    const gpu *gl = canvases[0]->memory->pool.gl;
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < canvases[c]->changed.count; i++) {
            const page *page = canvases[c]->changed.items[i];
            if (page->slot.bank && !list_blocks(mipmaps, page, level))
                return false;
            if (mipmaps->blocks.count >= MOST_BLOCKS && !dispatch(mipmaps, gl, canvases[0]->bank, channel, level))
                return false;
        }
    return dispatch(mipmaps, gl, canvases[0]->bank, channel, level);
}

sb_result page_mipmaps_update(page_mipmaps *mipmaps, canvas *const *canvases, size_t count, sb_error *error) {
    const gpu *gl = canvases[0]->memory->pool.gl;
    if (!mipmaps->program) {
        program_def def = {.name = "page mipmap", .compute = shader_paint_page_mipmap_comp};
        TRY(program_build(gl, &def, &mipmaps->program, error));
        gl->CreateBuffers(1, &mipmaps->buffer);
    }
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(mipmaps->program);
    mipmaps->blocks.count = 0;
    // Every page gets its later levels from level 1, so they do not depend on how it came by that one.
    for (int level = 0; level + 1 < PAGE_LEVELS; level = level == 3 ? PAGE_LEVELS : 2 * level + 1) {
        for (page_channel channel = 0; channel < CHANNELS; channel++)
            if (canvases[0]->bank->textures[channel] && !shrink(mipmaps, canvases, count, channel, level))
                return error_memory(error);
        gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    }
    return SB_OK;
}

void page_mipmaps_free(page_mipmaps *mipmaps, const gpu *gl) {
    gl->DeleteProgram(mipmaps->program);
    gl->DeleteBuffers(1, &mipmaps->buffer);
    memory_free(mipmaps->blocks.items);
    *mipmaps = (page_mipmaps){0};
}
