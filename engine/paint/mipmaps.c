#include "paint/mipmaps.h"

#include "gpu/program.h"
#include "shaders/paint/mipmap.comp.h"

#include <stdlib.h>

enum {
    BLOCK = 8,        // texels a side that one work group writes
    FIRST_COARSE = 4, // from this level on a texel spans whole cells, some of which may be on no island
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

static int compare_cells(const void *a, const void *b) {
    return (*(const cell_id *)a > *(const cell_id *)b) - (*(const cell_id *)a < *(const cell_id *)b);
}

static bool list_blocks(const sb_object_info *info, int level, const cell_list *changed, cell_list *blocks) {
    blocks->count = 0;
    for (size_t i = 0; i < changed->count; i++) {
        int size = level == 1 ? TEXEL_CELL : BLOCK, columns[2], rows[2];
        find_readers(info->width, level, size, cell_x(changed->items[i]), columns);
        find_readers(info->height, level, size, cell_y(changed->items[i]), rows);
        for (int y = rows[0]; y <= rows[1]; y++)
            for (int x = columns[0]; x <= columns[1]; x++)
                if (!array_push(blocks, cell_at(x, y)))
                    return false;
    }
    if (blocks->count < 2)
        return true;
    qsort(blocks->items, blocks->count, sizeof(cell_id), compare_cells);
    size_t kept = 1;
    for (size_t i = 1; i < blocks->count; i++)
        if (blocks->items[i] != blocks->items[kept - 1])
            blocks->items[kept++] = blocks->items[i];
    blocks->count = kept;
    return true;
}

static void shrink(const mipmapper *mipmapper, const canvas *canvas, int level, const cell_list *blocks) {
    const gpu *gl = canvas->store->gl;
    for (size_t first = 0; first < blocks->count; first += MOST_GROUPS) {
        size_t count = blocks->count - first < MOST_GROUPS ? blocks->count - first : MOST_GROUPS;
        gl->NamedBufferData(mipmapper->buffer, (GLsizeiptr)(count * sizeof(cell_id)), &blocks->items[first],
                            GL_STREAM_DRAW);
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mipmapper->buffer);
        gl->Uniform1i(0, level - 1);
        gl->Uniform1i(1, level >= FIRST_COARSE ? 4 : 1);
        for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
            if (!canvas->layers[layer])
                continue;
            gl->BindTextureUnit(0, canvas->layers[layer]);
            gl->BindImageTexture(0, canvas->layers[layer], level, GL_FALSE, 0, GL_WRITE_ONLY,
                                 canvas_format(layer).internal);
            gl->DispatchCompute((GLuint)count, 1, 1);
        }
    }
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
}

sb_result mipmaps_update(mipmapper *mipmapper, const canvas *canvas, sb_error *error) {
    const gpu *gl = canvas->store->gl;
    if (!mipmapper->program) {
        program_def def = {.name = "mipmap", .compute = shader_paint_mipmap_comp};
        TRY(program_build(gl, &def, &mipmapper->program, error));
        gl->CreateBuffers(1, &mipmapper->buffer);
    }
    gl->UseProgram(mipmapper->program);
    gl->BindTextureUnit(1, canvas->live_cells);
    const cell_list *changed = &canvas->stale;
    for (int level = 1; level < canvas->levels; level++) {
        cell_list *blocks = &mipmapper->blocks[level % 2];
        if (!list_blocks(&canvas->object->info, level, changed, blocks))
            return error_memory(error);
        shrink(mipmapper, canvas, level, blocks);
        changed = blocks;
    }
    return SB_OK;
}

void mipmaps_free(mipmapper *mipmapper, const gpu *gl) {
    gl->DeleteProgram(mipmapper->program);
    gl->DeleteBuffers(1, &mipmapper->buffer);
    free(mipmapper->blocks[0].items);
    free(mipmapper->blocks[1].items);
    *mipmapper = (struct mipmapper){0};
}
