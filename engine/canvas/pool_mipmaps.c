// Rebuilding the mipmaps of the pool's changed cells.
#include "canvas/pool.h"

#include "gpu/program.h"
#include "shaders/paint/page_mipmap.comp.h"

enum { LEVELS_AT_ONCE = 3, GROUP = 64, MOST_BLOCKS = 1 << 18 };

static uint16_t cells_of(const pool *pool, pool_place place) {
    static const uint16_t first_cells[POOL_LEVELS] = {PAGE_ALL_CELLS, 0x33, 1, 1};
    texel_rect rect = pool_rect(pool, place);
    return (uint16_t)(first_cells[pool_slot_of(pool, place)->level]
                      << (rect.y / TEXEL_CELL % 4 * 4 + rect.x / TEXEL_CELL % 4));
}

void pool_mark_painted(pool *pool, pool_place place, uint16_t cells) {
    pool_slot *slot = pool_slot_of(pool, place);
    if (!slot->changed_cells && cells)
        pool->changed.items[pool->changed.count++] = place / 64;
    slot->changed_cells |= cells;
}

void pool_mark(pool *pool, pool_place place) {
    pool_mark_painted(pool, place, cells_of(pool, place));
    pool_slot_of(pool, place)->stale_cells |= cells_of(pool, place);
}

bool pool_is_marked(const pool *pool, pool_place place) {
    return pool_slot_of(pool, place)->changed_cells & cells_of(pool, place);
}

// A block is 8 × 8 texels of the source level: a quarter of a cell at level 0, a cell at 1, and the slot at 3.
static bool list_blocks(pool *pool, const pool_slot *slot, int source_level) {
    if (!array_reserve(&pool->blocks, 64))
        return false;
    uint32_t *next = pool->blocks.items + pool->blocks.count, corner = slot->x | (uint32_t)slot->y << 16;
    if (source_level == 3)
        *next++ = corner;
    for (uint32_t left = source_level == 0   ? slot->stale_cells
                         : source_level == 1 ? slot->changed_cells
                                             : 0;
         left; left &= left - 1) {
        uint32_t cell = (uint32_t)__builtin_ctz(left), at = 4 * corner + (cell % 4 | cell / 4 << 16);
        for (uint32_t quarter = 0; quarter < 4 && source_level == 0; quarter++)
            *next++ = 2 * at + (quarter % 2 | quarter / 2 << 16);
        if (source_level == 1)
            *next++ = at;
    }
    pool->blocks.count = (size_t)(next - pool->blocks.items);
    return true;
}

static sb_result dispatch(pool *pool, int source_level, sb_error *error) {
    const gpu *gl = pool->gl;
    GLuint count = (GLuint)pool->blocks.count;
    pool->blocks.count = 0;
    TRY(gpu_stream(gl, pool->buffer, pool->blocks.items, count * sizeof(uint32_t), error));
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, pool->buffer);
    gl->Uniform2ui(0, 0, count);
    gl->Uniform1i(1, source_level);
    for (int i = 0; i < LEVELS_AT_ONCE; i++)
        gl->BindImageTexture((GLuint)i, pool->texture, source_level + 1 + i, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
    gl->DispatchCompute((count + GROUP - 1) / GROUP, 1, 1);
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    return SB_OK;
}

sb_result pool_build_mipmaps(pool *pool, sb_error *error) {
    const gpu *gl = pool->gl;
    pool_flush(pool);
    if (pool->changed.count == 0)
        return SB_OK;
    if (!pool->program) {
        program_def def = {.name = "page mipmap", .compute = shader_paint_page_mipmap_comp};
        TRY(program_build(gl, &def, &pool->program, error));
    }
    if (!pool->buffer)
        gl->CreateBuffers(1, &pool->buffer);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(pool->program);
    gl->BindTextureUnit(0, pool->texture);
    pool->blocks.count = 0;
    // Every cell gets its later levels from level 1, so they do not depend on how it came by that one.
    for (int level = 0; level <= 3; level = 2 * level + 1)
        for (size_t i = 0; i < pool->changed.count; i++) {
            const pool_slot *slot = &pool->slots.items[pool->changed.items[i]];
            if (slot->used && !list_blocks(pool, slot, level))
                return error_memory(error);
            if (pool->blocks.count >= (i + 1 < pool->changed.count ? MOST_BLOCKS : 1))
                TRY(dispatch(pool, level, error));
        }
    while (pool->changed.count > 0) {
        pool_slot *slot = &pool->slots.items[pool->changed.items[--pool->changed.count]];
        slot->changed_cells = slot->stale_cells = 0;
    }
    return SB_OK;
}
