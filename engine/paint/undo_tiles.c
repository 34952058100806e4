#include "paint/undo_tiles.h"

#include <stdlib.h>

static uint64_t copy_bytes(canvas_layer layer) {
    return (uint64_t)TEXEL_TILE * TEXEL_TILE * (uint64_t)canvas_format(layer).texel_bytes;
}

static size_t start_of(const undo_tiles *undo_tiles, size_t stroke) {
    return stroke < undo_tiles->starts.count ? undo_tiles->starts.items[stroke] : undo_tiles->entries.count;
}

static void drop_copies(undo_tiles *undo_tiles, size_t first_stroke, size_t end_stroke) {
    for (size_t i = start_of(undo_tiles, first_stroke); i < start_of(undo_tiles, end_stroke); i++)
        for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
            GLuint *copy = &undo_tiles->entries.items[i].before[layer];
            undo_tiles->bytes -= *copy ? copy_bytes(layer) : 0;
            gpu_drop_texture(undo_tiles->gl, copy);
        }
}

static void stop_saving_before(undo_tiles *undo_tiles, size_t stroke) {
    drop_copies(undo_tiles, undo_tiles->first_saved, stroke);
    undo_tiles->first_saved = stroke;
}

bool undo_tiles_open_stroke(undo_tiles *undo_tiles, bool save) {
    if (!array_push(&undo_tiles->starts, undo_tiles->entries.count))
        return false;
    undo_tiles->mark++;
    if (!save)
        stop_saving_before(undo_tiles, undo_tiles->starts.count);
    return true;
}

static void save_layer(undo_tiles *undo_tiles, undo_tiles_entry *entry, const canvas *canvas, canvas_layer layer) {
    size_t strokes = undo_tiles->starts.count;
    while (undo_tiles->first_saved < strokes && undo_tiles->bytes + copy_bytes(layer) > undo_tiles->budget)
        stop_saving_before(undo_tiles, undo_tiles->first_saved + 1);
    if (undo_tiles->first_saved == strokes)
        return;
    entry->before[layer] = gpu_texture(undo_tiles->gl, canvas_format(layer).internal, TEXEL_TILE, TEXEL_TILE, 1);
    if (!entry->before[layer]) {
        stop_saving_before(undo_tiles, strokes);
        return;
    }
    texel_rect rect = canvas_tile_rect(canvas, entry->tile);
    undo_tiles->gl->CopyImageSubData(canvas->layers[layer], GL_TEXTURE_2D, 0, rect.x, rect.y, 0, entry->before[layer],
                                     GL_TEXTURE_2D, 0, 0, 0, 0, rect.width, rect.height, 1);
    undo_tiles->bytes += copy_bytes(layer);
}

bool undo_tiles_note(undo_tiles *undo_tiles, canvas *canvas, uint32_t tile) {
    if (undo_tiles->starts.count == 0 || canvas->tiles[tile].noted == undo_tiles->mark)
        return true;
    if (!array_push(&undo_tiles->entries, (undo_tiles_entry){.object = canvas->object->info.index, .tile = tile}))
        return false;
    canvas->tiles[tile].noted = undo_tiles->mark;
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++)
        if (canvas->tiles[tile].used[layer])
            save_layer(undo_tiles, &undo_tiles->entries.items[undo_tiles->entries.count - 1], canvas, layer);
    return true;
}

sb_result undo_tiles_restore(const undo_tiles *undo_tiles, const undo_tiles_entry *entry, canvas *canvas,
                             sb_error *error) {
    texel_rect rect = canvas_tile_rect(canvas, entry->tile);
    canvas_wipe_tile(canvas, entry->tile);
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
        if (!entry->before[layer])
            continue;
        TRY(canvas_need_layer(canvas, layer, error));
        canvas_use_tile(canvas, entry->tile, layer);
        canvas_touch_tile(canvas, entry->tile);
        undo_tiles->gl->CopyImageSubData(entry->before[layer], GL_TEXTURE_2D, 0, 0, 0, 0, canvas->layers[layer],
                                         GL_TEXTURE_2D, 0, rect.x, rect.y, 0, rect.width, rect.height, 1);
    }
    return SB_OK;
}

void undo_tiles_cut(undo_tiles *undo_tiles, size_t stroke) {
    if (stroke >= undo_tiles->starts.count)
        return;
    drop_copies(undo_tiles, stroke > undo_tiles->first_saved ? stroke : undo_tiles->first_saved,
                undo_tiles->starts.count);
    undo_tiles->entries.count = start_of(undo_tiles, stroke);
    undo_tiles->starts.count = stroke;
    undo_tiles->first_saved = undo_tiles->first_saved < stroke ? undo_tiles->first_saved : stroke;
}

void undo_tiles_free(undo_tiles *undo_tiles) {
    undo_tiles_cut(undo_tiles, 0);
    free(undo_tiles->entries.items);
    free(undo_tiles->starts.items);
}
