#include "canvas/texture_copies.h"

#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/texture_mipmap.comp.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 8,        // texels a side that one work group writes
    FIRST_COARSE = 4, // from this level of a canvas on, a texel spans whole cells, some of which may be on no chart
    MOST_LEVELS = 8,  // a pixel that spans more than 128 texels is too far away to need more
    MOST_GROUPS = 65535,
};

static int reduced(int side, int level) {
    return ((side - 1) >> level) + 1;
}

static int side_at(int side, int level) {
    return side >> level > 0 ? side >> level : 1;
}

static int levels_of(int width, int height) {
    return int_min(1 + ilogb(int_max(width, height)), MOST_LEVELS);
}

// The first and last block of `level` that read the square of this size at `index` of the level before.
static void find_readers(int side, int level, int size, int index, int readers[2]) {
    const int margin = 3;
    int64_t from = side_at(side, level - 1), to = side_at(side, level);
    int64_t first = (index * size - margin) * to / from, last = ((index + 1) * size - 1 + margin) * to / from;
    readers[0] = (int)(first < 0 ? 0 : first) / BLOCK;
    readers[1] = (int)(last < to ? last : to - 1) / BLOCK;
}

static int compare_squares(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool list_blocks(int width, int height, int level, int size, const square_list *changed, square_list *blocks) {
    blocks->count = 0;
    for (size_t i = 0; i < changed->count; i++) {
        int columns[2], rows[2];
        find_readers(width, level, size, (int)(changed->items[i] & 0xffff), columns);
        find_readers(height, level, size, (int)(changed->items[i] >> 16), rows);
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

static sb_result shrink(const texture_copies *copies, const texture_copy *copy, int level, const square_list *blocks,
                        sb_error *error) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    for (size_t first = 0; first < blocks->count; first += MOST_GROUPS) {
        size_t count = blocks->count - first < MOST_GROUPS ? blocks->count - first : MOST_GROUPS;
        TRY(gpu_stream(gl, copies->buffer, &blocks->items[first], count * sizeof(uint32_t), error));
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, copies->buffer);
        gl->Uniform2i(0, level - 1, copy->level + level - 1);
        gl->Uniform1i(1, copy->level + level >= FIRST_COARSE ? 4 : 1);
        for (page_channel channel = 0; channel < CHANNELS && copy->textures[channel]; channel++) {
            gl->BindTextureUnit(0, copy->textures[channel]);
            gl->BindImageTexture(0, copy->textures[channel], level, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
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

// A host samples the mipmaps at any level, with no limit near a chart's border. So the coarse levels leave out the
// cells that are on no chart. The first list of squares holds the pages that have changed.
static sb_result build_mipmaps(texture_copies *copies, const texture_copy *copy, int width, int height,
                               sb_error *error) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    if (!copies->program) {
        program_def def = {.name = "mipmap", .compute = shader_paint_texture_mipmap_comp};
        TRY(program_build(gl, &def, &copies->program, error));
        gl->CreateBuffers(1, &copies->buffer);
    }
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(copies->program);
    gl->BindTextureUnit(1, copy->live_cells);
    for (int level = 1; level < levels_of(width, height); level++) {
        square_list *blocks = &copies->squares[level % 2];
        if (!list_blocks(width, height, level, level == 1 ? PAGE_SIDE >> copy->level : BLOCK,
                         &copies->squares[1 - level % 2], blocks))
            return error_memory(error);
        TRY(shrink(copies, copy, level, blocks, error));
    }
    return SB_OK;
}

// NULL unless the object has a copy and some paint.
static const canvas *source_of(const texture_copies *copies, uint32_t object) {
    const canvas *canvas = canvas_store_find(copies->store, object, LAYERS_COMBINED);
    return copies->copies.items[object].wanted && canvas && canvas->painted > 0 ? canvas : NULL;
}

static uint64_t bytes_at(const canvas *canvas, int level) {
    const sb_object_info *info = &canvas->object->info;
    return scene_canvas_bytes(reduced(info->width, level), reduced(info->height, level)) * (canvas->finished ? 2 : 1);
}

// The finest level that takes no more than this many bytes, or else the coarsest.
static int level_within(const canvas *canvas, uint64_t bytes) {
    const sb_object_info *info = &canvas->object->info;
    int level = 0;
    while (level + 1 < PAGE_LEVELS &&
           (bytes_at(canvas, level) > bytes ||
            reduced(info->width > info->height ? info->width : info->height, level) > SB_MAX_TEXTURE_SIZE))
        level++;
    return level;
}

static void drop_textures(texture_copies *copies, texture_copy *copy) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    for (page_channel channel = 0; channel < CHANNELS; channel++)
        gpu_drop_texture(gl, &copy->textures[channel]);
    gpu_drop_texture(gl, &copy->live_cells);
    copies->store->copy_bytes -= copy->bytes;
    copies->must_balance |= copy->bytes > 0;
    *copy = (texture_copy){.wanted = copy->wanted};
}

static sb_result make_textures(texture_copies *copies, texture_copy *copy, const canvas *canvas, int level,
                               sb_error *error) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    int width = reduced(canvas->object->info.width, level), height = reduced(canvas->object->info.height, level);
    bool made = (copy->live_cells = make_live_cells(gl, &canvas->object->shape->surface));
    for (page_channel channel = 0; made && channel <= (page_channel)(canvas->finished > 0); channel++)
        made = (copy->textures[channel] = gpu_texture(gl, GL_RGBA16, width, height, levels_of(width, height)));
    if (!made) {
        drop_textures(copies, copy);
        return error_set(error, SB_ERROR_MEMORY, "%s: out of GPU memory for a copy of its paint",
                         canvas->object->info.name);
    }
    copy->level = level;
    copy->canvas = canvas->created;
    copies->store->copy_bytes += copy->bytes = bytes_at(canvas, level);
    return SB_OK;
}

static void copy_page(const pool *pool, const texture_copy *copy, const page *page) {
    texel_rect to = canvas_page_rect(page->canvas, page->number);
    const tile *tile = page->tile;
    int level = copy->level, width = reduced(to.width, level), height = reduced(to.height, level);
    for (page_channel channel = 0; channel < CHANNELS && copy->textures[channel]; channel++) {
        if (tile && !tile->flat) {
            texel_rect from = pool_rect(pool, tile->places[channel]);
            int finer = level - tile->level;
            pool->gl->CopyImageSubData(pool->texture, GL_TEXTURE_2D, finer, from.x >> finer, from.y >> finer, 0,
                                       copy->textures[channel], GL_TEXTURE_2D, 0, to.x >> level, to.y >> level, 0,
                                       width, height, 1);
        } else {
            pool->gl->ClearTexSubImage(copy->textures[channel], 0, to.x >> level, to.y >> level, 0, width, height, 1,
                                       GL_RGBA, GL_UNSIGNED_SHORT, tile ? tile->values[channel] : NULL);
        }
    }
}

// Copies as many of the changed pages from `*next` on as fit the pool together, and lists them for the mipmaps.
static sb_result copy_pages(texture_copies *copies, const texture_copy *copy, const page **next, sb_error *error) {
    canvas_store *store = copies->store;
    tiles *tiles = &store->memory.tiles;
    const page *first = *next;
    store->requests.count = 0;
    for (; *next && store->requests.count < tiles_most_pinned(tiles) / CHANNELS; *next = (*next)->newer)
        if ((*next)->tile &&
            !array_push(&store->requests, (tile_request){(*next)->tile, int_min(copy->level, POOL_LEVELS - 1)}))
            return error_memory(error);
    tiles_unpin(tiles);
    sb_result result = tiles_load(tiles, store->requests.items, store->requests.count, true, true, error);
    TRY(error_first(result, canvas_store_show_moves(store, result == SB_OK ? error : NULL)));
    for (const page *page = first; page != *next; page = page->newer) {
        uint32_t columns = (uint32_t)page->canvas->pages_x;
        if (page == page->canvas->background)
            continue;
        copy_page(&tiles->pool, copy, page);
        if (!array_push(&copies->squares[0], page->number % columns | page->number / columns << 16))
            return error_memory(error);
    }
    return SB_OK;
}

// A new copy starts as the background, and so does one whose background has changed.
static sb_result refresh(texture_copies *copies, texture_copy *copy, const canvas *canvas, int level, sb_error *error) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    if (!copy->bytes)
        TRY(make_textures(copies, copy, canvas, level, error));
    int width = reduced(canvas->object->info.width, copy->level),
        height = reduced(canvas->object->info.height, copy->level);
    const page *background = canvas->background;
    copy->revision = background && background->revision > copy->revision ? 0 : copy->revision;
    for (page_channel channel = 0; channel < CHANNELS && copy->textures[channel] && copy->revision == 0; channel++)
        for (int i = 0; i < levels_of(width, height); i++)
            gl->ClearTexImage(copy->textures[channel], i, GL_RGBA, GL_UNSIGNED_SHORT,
                              background && background->tile ? background->tile->values[channel] : NULL);
    copies->squares[0].count = 0;
    for (const page *next = canvas_first_change(canvas, copy->revision); next;)
        TRY(copy_pages(copies, copy, &next, error));
    if (copies->squares[0].count > 0)
        TRY(build_mipmaps(copies, copy, width, height, error));
    copy->revision = canvas->newest->revision;
    return SB_OK;
}

const texture_copy *texture_copies_find(const texture_copies *copies, uint32_t object) {
    return object < copies->copies.count && copies->copies.items[object].wanted ? &copies->copies.items[object] : NULL;
}

sb_result texture_copies_add(texture_copies *copies, uint32_t object, sb_error *error) {
    while (copies->copies.count <= object)
        if (!array_push(&copies->copies, (texture_copy){0}))
            return error_memory(error);
    copies->copies.items[object].wanted = copies->must_balance = true;
    const canvas *canvas = source_of(copies, object);
    uint64_t budget = canvas_store_balance(copies->store), bytes = copies->store->copy_bytes,
             room = bytes < budget ? budget - bytes : 0;
    return canvas ? refresh(copies, &copies->copies.items[object], canvas, level_within(canvas, room), error) : SB_OK;
}

// The most that one copy may take, so that all fit.
static uint64_t fair_share(const texture_copies *copies) {
    uint64_t budget = canvas_store_balance(copies->store);
    for (uint64_t share = budget;; share /= 2) {
        uint64_t total = 0;
        for (uint32_t i = 0; i < copies->copies.count; i++) {
            const canvas *canvas = source_of(copies, i);
            total += canvas ? bytes_at(canvas, level_within(canvas, share)) : 0;
        }
        if (total <= budget || share == 0)
            return share;
    }
}

// All that must go goes first, so that the budget holds throughout.
sb_result texture_copies_update(texture_copies *copies, sb_error *error) {
    uint64_t share = fair_share(copies);
    for (uint32_t i = 0; i < copies->copies.count; i++) {
        texture_copy *copy = &copies->copies.items[i];
        const canvas *canvas = source_of(copies, i);
        if (copy->bytes && (!canvas || copy->canvas != canvas->created || copy->level != level_within(canvas, share) ||
                            copy->bytes != bytes_at(canvas, copy->level)))
            drop_textures(copies, copy);
    }
    copies->must_balance = true;
    for (uint32_t i = 0; i < copies->copies.count; i++) {
        const canvas *canvas = source_of(copies, i);
        if (canvas)
            TRY(refresh(copies, &copies->copies.items[i], canvas, level_within(canvas, share), error));
    }
    copies->must_balance = false;
    return SB_OK;
}

void texture_copies_drop(texture_copies *copies, uint32_t object) {
    if (object >= copies->copies.count)
        return;
    drop_textures(copies, &copies->copies.items[object]);
    copies->copies.items[object].wanted = false;
}

void texture_copies_free(texture_copies *copies) {
    const gpu *gl = copies->store->memory.tiles.pool.gl;
    for (uint32_t i = 0; i < copies->copies.count; i++)
        texture_copies_drop(copies, i);
    gl->DeleteProgram(copies->program);
    gl->DeleteBuffers(1, &copies->buffer);
    memory_free(copies->copies.items);
    memory_free(copies->squares[0].items);
    memory_free(copies->squares[1].items);
}
