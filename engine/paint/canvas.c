#include "paint/canvas.h"

#include <stdlib.h>

// A pixel that spans more than 128 texels is too far away to need more.
enum { MOST_LEVELS = 8 };

static size_t cell_count(const canvas *canvas) {
    return (size_t)canvas->map.cells_x * (size_t)canvas->map.cells_y;
}

static int levels_for(int width, int height) {
    int levels = 1 + ilogb(width > height ? width : height);
    return levels < MOST_LEVELS ? levels : MOST_LEVELS;
}

canvas *canvas_create(const object *object, canvas_store *store) {
    canvas *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->object = object;
    made->store = store;
    made->levels = levels_for(object->info.width, object->info.height);
    if (texel_map_build(&made->map, &object->shape->surface)) {
        made->tiles = calloc(canvas_tile_count(made), sizeof *made->tiles);
        made->times = calloc(cell_count(made), sizeof *made->times);
        made->is_stale = calloc(cell_count(made), sizeof *made->is_stale);
    }
    if (!made->tiles || !made->times || !made->is_stale || !array_reserve(&made->stale, cell_count(made))) {
        canvas_destroy(made);
        return NULL;
    }
    for (size_t i = 0; i < cell_count(made); i++)
        made->times[i] = -PAINT_DRYING_SECONDS;
    made->last_time = -PAINT_DRYING_SECONDS;
    return made;
}

void canvas_destroy(canvas *canvas) {
    if (!canvas)
        return;
    memset(canvas->used_tiles, 0, sizeof canvas->used_tiles);
    canvas_trim(canvas);
    texel_map_free(&canvas->map);
    free(canvas->tiles);
    free(canvas->times);
    free(canvas->is_stale);
    free(canvas->stale.items);
    free(canvas);
}

static uint64_t layer_bytes(const canvas *canvas, canvas_layer layer) {
    return canvas->object->info.canvas_bytes * (uint64_t)canvas_format(layer).texel_bytes / 8;
}

static bool make_cell_textures(canvas *canvas) {
    const gpu *gl = canvas->store->gl;
    int width = canvas->map.cells_x, height = canvas->map.cells_y;
    if (!canvas->live_cells) {
        canvas->live_cells = gpu_texture(gl, GL_R8, width, height, 1);
        if (canvas->live_cells)
            gl->TextureSubImage2D(canvas->live_cells, 0, 0, 0, width, height, GL_RED, GL_UNSIGNED_BYTE,
                                  canvas->map.live_cells);
    }
    if (!canvas->painted_at) {
        canvas->painted_at = gpu_texture(gl, GL_R32F, width, height, 1);
        if (canvas->painted_at)
            gl->TextureSubImage2D(canvas->painted_at, 0, 0, 0, width, height, GL_RED, GL_FLOAT, canvas->times);
    }
    return canvas->live_cells && canvas->painted_at;
}

sb_result canvas_need_layer(canvas *canvas, canvas_layer layer, sb_error *error) {
    if (canvas->layers[layer])
        return SB_OK;
    canvas_store *store = canvas->store;
    const sb_object_info *info = &canvas->object->info;
    layer_format format = canvas_format(layer);
    bool allowed = store->limit == 0 || store->bytes + layer_bytes(canvas, layer) <= store->limit;
    if (allowed && make_cell_textures(canvas))
        canvas->layers[layer] = gpu_texture(store->gl, format.internal, info->width, info->height, canvas->levels);
    if (!canvas->layers[layer])
        return error_set(error, SB_ERROR_MEMORY, "%s: out of GPU memory for its %d x %d canvas", info->name,
                         info->width, info->height);
    for (int level = 0; level < canvas->levels; level++)
        store->gl->ClearTexImage(canvas->layers[layer], level, format.channels, GL_UNSIGNED_SHORT, NULL);
    store->bytes += layer_bytes(canvas, layer);
    return SB_OK;
}

void canvas_trim(canvas *canvas) {
    const gpu *gl = canvas->store->gl;
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++)
        if (canvas->layers[layer] && canvas->used_tiles[layer] == 0) {
            gpu_drop_texture(gl, &canvas->layers[layer]);
            canvas->store->bytes -= layer_bytes(canvas, layer);
        }
    if (!canvas->layers[CANVAS_PAINT] && !canvas->layers[CANVAS_FINISH]) {
        gpu_drop_texture(gl, &canvas->live_cells);
        gpu_drop_texture(gl, &canvas->painted_at);
    }
}

texel_rect canvas_tile_rect(const canvas *canvas, uint32_t tile) {
    int x = (int)tile % canvas->map.tiles_x * TEXEL_TILE, y = (int)tile / canvas->map.tiles_x * TEXEL_TILE;
    int width = canvas->object->info.width - x, height = canvas->object->info.height - y;
    return (texel_rect){x, y, width < TEXEL_TILE ? width : TEXEL_TILE, height < TEXEL_TILE ? height : TEXEL_TILE};
}

void canvas_use_tile(canvas *canvas, uint32_t tile, canvas_layer layer) {
    canvas->used_tiles[layer] += !canvas->tiles[tile].used[layer];
    canvas->tiles[tile].used[layer] = true;
}

void canvas_wipe_tile(canvas *canvas, uint32_t tile) {
    texel_rect rect = canvas_tile_rect(canvas, tile);
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
        if (!canvas->tiles[tile].used[layer])
            continue;
        canvas->store->gl->ClearTexSubImage(canvas->layers[layer], 0, rect.x, rect.y, 0, rect.width, rect.height, 1,
                                            canvas_format(layer).channels, GL_UNSIGNED_SHORT, NULL);
        canvas->tiles[tile].used[layer] = false;
        canvas->used_tiles[layer]--;
        canvas_touch_tile(canvas, tile);
    }
}

static int cell_index(const canvas *canvas, cell_id cell) {
    return cell_y(cell) * canvas->map.cells_x + cell_x(cell);
}

void canvas_touch(canvas *canvas, cell_id cell) {
    bool *stale = &canvas->is_stale[cell_index(canvas, cell)];
    if (!*stale)
        canvas->stale.items[canvas->stale.count++] = cell;
    *stale = true;
}

void canvas_touch_tile(canvas *canvas, uint32_t tile) {
    texel_rect rect = canvas_tile_rect(canvas, tile);
    for (int y = rect.y; y < rect.y + rect.height; y += TEXEL_CELL)
        for (int x = rect.x; x < rect.x + rect.width; x += TEXEL_CELL)
            canvas_touch(canvas, cell_at(x / TEXEL_CELL, y / TEXEL_CELL));
}

void canvas_wet(canvas *canvas, cell_id cell, float time) {
    canvas->times[cell_index(canvas, cell)] = time;
    canvas->last_time = glm_max(canvas->last_time, time);
}

void canvas_settle(canvas *canvas) {
    int top = canvas->map.cells_y, bottom = -1;
    while (canvas->stale.count > 0) {
        cell_id cell = canvas->stale.items[--canvas->stale.count];
        canvas->is_stale[cell_index(canvas, cell)] = false;
        top = cell_y(cell) < top ? cell_y(cell) : top;
        bottom = cell_y(cell) > bottom ? cell_y(cell) : bottom;
    }
    if (canvas->painted_at && bottom >= top)
        canvas->store->gl->TextureSubImage2D(canvas->painted_at, 0, 0, top, canvas->map.cells_x, bottom - top + 1,
                                             GL_RED, GL_FLOAT, &canvas->times[top * canvas->map.cells_x]);
}
