#include "paint/journal.h"

#include <stdlib.h>

static uint64_t copy_bytes(canvas_layer layer) {
    return (uint64_t)TEXEL_TILE * TEXEL_TILE * (uint64_t)canvas_format(layer).texel_bytes;
}

static size_t start_of(const journal *journal, size_t stroke) {
    return stroke < journal->starts.count ? journal->starts.items[stroke] : journal->entries.count;
}

static void drop_copies(journal *journal, size_t first_stroke, size_t end_stroke) {
    for (size_t i = start_of(journal, first_stroke); i < start_of(journal, end_stroke); i++)
        for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
            GLuint *copy = &journal->entries.items[i].before[layer];
            journal->bytes -= *copy ? copy_bytes(layer) : 0;
            gpu_drop_texture(journal->gl, copy);
        }
}

static void stop_saving_before(journal *journal, size_t stroke) {
    drop_copies(journal, journal->first_saved, stroke);
    journal->first_saved = stroke;
}

bool journal_open_stroke(journal *journal, bool save) {
    if (!array_push(&journal->starts, journal->entries.count))
        return false;
    journal->mark++;
    if (!save)
        stop_saving_before(journal, journal->starts.count);
    return true;
}

static void save_layer(journal *journal, journal_entry *entry, const canvas *canvas, canvas_layer layer) {
    size_t strokes = journal->starts.count;
    while (journal->first_saved < strokes && journal->bytes + copy_bytes(layer) > journal->budget)
        stop_saving_before(journal, journal->first_saved + 1);
    if (journal->first_saved == strokes)
        return;
    entry->before[layer] = gpu_texture(journal->gl, canvas_format(layer).internal, TEXEL_TILE, TEXEL_TILE, 1);
    if (!entry->before[layer]) {
        stop_saving_before(journal, strokes);
        return;
    }
    texel_rect rect = canvas_tile_rect(canvas, entry->tile);
    journal->gl->CopyImageSubData(canvas->layers[layer], GL_TEXTURE_2D, 0, rect.x, rect.y, 0, entry->before[layer],
                                  GL_TEXTURE_2D, 0, 0, 0, 0, rect.width, rect.height, 1);
    journal->bytes += copy_bytes(layer);
}

bool journal_note(journal *journal, canvas *canvas, uint32_t tile) {
    if (journal->starts.count == 0 || canvas->tiles[tile].noted == journal->mark)
        return true;
    if (!array_push(&journal->entries, (journal_entry){.object = canvas->object->info.index, .tile = tile}))
        return false;
    canvas->tiles[tile].noted = journal->mark;
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++)
        if (canvas->tiles[tile].used[layer])
            save_layer(journal, &journal->entries.items[journal->entries.count - 1], canvas, layer);
    return true;
}

sb_result journal_restore(const journal *journal, const journal_entry *entry, canvas *canvas, sb_error *error) {
    texel_rect rect = canvas_tile_rect(canvas, entry->tile);
    canvas_wipe_tile(canvas, entry->tile);
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++) {
        if (!entry->before[layer])
            continue;
        TRY(canvas_need_layer(canvas, layer, error));
        canvas_use_tile(canvas, entry->tile, layer);
        canvas_touch_tile(canvas, entry->tile);
        journal->gl->CopyImageSubData(entry->before[layer], GL_TEXTURE_2D, 0, 0, 0, 0, canvas->layers[layer],
                                      GL_TEXTURE_2D, 0, rect.x, rect.y, 0, rect.width, rect.height, 1);
    }
    return SB_OK;
}

void journal_cut(journal *journal, size_t stroke) {
    if (stroke >= journal->starts.count)
        return;
    drop_copies(journal, stroke > journal->first_saved ? stroke : journal->first_saved, journal->starts.count);
    journal->entries.count = start_of(journal, stroke);
    journal->starts.count = stroke;
    journal->first_saved = journal->first_saved < stroke ? journal->first_saved : stroke;
}

void journal_free(journal *journal) {
    journal_cut(journal, 0);
    free(journal->entries.items);
    free(journal->starts.items);
}
