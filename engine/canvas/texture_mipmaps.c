#include "canvas/texture_mipmaps.h"

#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/texture_mipmap.comp.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 8,        // texels a side that one work group writes
    FIRST_COARSE = 4, // from this level on a texel spans whole cells, some of which may be on no chart
    MOST_GROUPS = 65535,
};

static int side_at(int side, int level) {
    return side >> level > 0 ? side >> level : 1;
}

// The first and last block of `level` that read the block of this size at `index` of the level before.
static void find_readers(int side, int level, int size, int index, int readers[2]) {
    int from = side_at(side, level - 1), to = side_at(side, level);
    int margin = level >= FIRST_COARSE || from != 2 * to ? 3 : 0;
    int first = (index * size - margin) * to / from, last = ((index + 1) * size - 1 + margin) * to / from;
    readers[0] = (first < 0 ? 0 : first) / BLOCK;
    readers[1] = (last < to ? last : to - 1) / BLOCK;
}

static int compare_squares(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool list_blocks(const sb_object_info *info, int level, const square_list *changed, square_list *blocks) {
    blocks->count = 0;
    for (size_t i = 0; i < changed->count; i++) {
        int size = level == 1 ? TEXEL_CELL : BLOCK, columns[2], rows[2];
        find_readers(info->width, level, size, (int)(changed->items[i] & 0xffff), columns);
        find_readers(info->height, level, size, (int)(changed->items[i] >> 16), rows);
        for (int y = rows[0]; y <= rows[1]; y++)
            for (int x = columns[0]; x <= columns[1]; x++)
                if (!array_push(blocks, (uint32_t)(x | y << 16)))
                    return false;
    }
    if (blocks->count < 2)
        return true;
    qsort(blocks->items, blocks->count, sizeof(uint32_t), compare_squares);
    size_t kept = 1;
    for (size_t i = 1; i < blocks->count; i++)
        if (blocks->items[i] != blocks->items[kept - 1])
            blocks->items[kept++] = blocks->items[i];
    blocks->count = kept;
    return true;
}

static sb_result shrink(const texture_mipmaps *mipmaps, const canvas *canvas, int level, const square_list *blocks,
                        sb_error *error) {
    const gpu *gl = canvas->memory->pool.gl;
    for (size_t first = 0; first < blocks->count; first += MOST_GROUPS) {
        size_t count = blocks->count - first < MOST_GROUPS ? blocks->count - first : MOST_GROUPS;
        TRY(gpu_stream(gl, mipmaps->buffer, &blocks->items[first], count * sizeof(uint32_t), error));
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mipmaps->buffer);
        gl->Uniform1i(0, level - 1);
        gl->Uniform1i(1, level >= FIRST_COARSE ? 4 : 1);
        for (page_channel channel = 0; channel < CHANNELS; channel++) {
            if (!canvas->bank->textures[channel])
                continue;
            gl->BindTextureUnit(0, canvas->bank->textures[channel]);
            gl->BindImageTexture(0, canvas->bank->textures[channel], level, GL_FALSE, 0, GL_WRITE_ONLY,
                                 page_format(channel).internal);
            gl->DispatchCompute((GLuint)count, 1, 1);
        }
    }
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    return SB_OK;
}

typedef struct cell_mask {
    uint8_t *cells;
    int columns;
} cell_mask;

static void mark_row(void *user, int row, int first, int last) {
    const cell_mask *mask = user;
    memset(&mask->cells[row * mask->columns + first], 255, (size_t)(last - first) + 1);
}

// R8: 1 where a cell is on a chart, or so near one that it is sure to hold a texel of its gutter. 0 when out of memory.
static GLuint make_live_cells(const gpu *gl, const surface *surface) {
    const float reach = 5;
    texel_grid grid = {TEXEL_CELL, (surface->width + TEXEL_CELL - 1) / TEXEL_CELL,
                       (surface->height + TEXEL_CELL - 1) / TEXEL_CELL};
    cell_mask mask = {memory_calloc((size_t)grid.columns, (size_t)grid.rows), grid.columns};
    GLuint texture = mask.cells ? gpu_texture(gl, GL_R8, grid.columns, grid.rows, 1) : 0;
    for (uint32_t t = 0; texture && t < surface->mesh.triangle_count; t++) {
        vec2s corners[3];
        texel_map_corners(surface, t, corners);
        texel_map_scan(corners, reach, grid, mark_row, &mask);
    }
    if (texture)
        gl->TextureSubImage2D(texture, 0, 0, 0, grid.columns, grid.rows, GL_RED, GL_UNSIGNED_BYTE, mask.cells);
    memory_free(mask.cells);
    return texture;
}

static bool list_changed_cells(const canvas *canvas, square_list *cells) {
    cells->count = 0;
    for (size_t i = 0; i < canvas->changed.count; i++) {
        const page *page = canvas->changed.items[i];
        texel_rect rect = canvas_page_rect(canvas, page->number);
        for (int cell = 0; cell < 16; cell++) {
            int x = cell % 4 * TEXEL_CELL, y = cell / 4 * TEXEL_CELL;
            if (page->changed_cells >> cell & 1 && x < rect.width && y < rect.height &&
                !array_push(cells, (uint32_t)((rect.x + x) / TEXEL_CELL | (rect.y + y) / TEXEL_CELL << 16)))
                return false;
        }
    }
    return true;
}

sb_result texture_mipmaps_update(texture_mipmaps *mipmaps, canvas *canvas, sb_error *error) {
    const gpu *gl = canvas->memory->pool.gl;
    if (!mipmaps->program) {
        program_def def = {.name = "mipmap", .compute = shader_paint_texture_mipmap_comp};
        TRY(program_build(gl, &def, &mipmaps->program, error));
        gl->CreateBuffers(1, &mipmaps->buffer);
    }
    if (!canvas->live_cells)
        canvas->live_cells = make_live_cells(gl, &canvas->object->shape->surface);
    if (!canvas->live_cells || !list_changed_cells(canvas, &mipmaps->blocks[0]))
        return error_memory(error);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(mipmaps->program);
    gl->BindTextureUnit(1, canvas->live_cells);
    const square_list *changed = &mipmaps->blocks[0];
    for (int level = 1; level < canvas->bank->levels; level++) {
        square_list *blocks = &mipmaps->blocks[level % 2];
        if (!list_blocks(&canvas->object->info, level, changed, blocks))
            return error_memory(error);
        TRY(shrink(mipmaps, canvas, level, blocks, error));
        changed = blocks;
    }
    return SB_OK;
}

void texture_mipmaps_free(texture_mipmaps *mipmaps, const gpu *gl) {
    gl->DeleteProgram(mipmaps->program);
    gl->DeleteBuffers(1, &mipmaps->buffer);
    memory_free(mipmaps->blocks[0].items);
    memory_free(mipmaps->blocks[1].items);
    *mipmaps = (texture_mipmaps){0};
}
