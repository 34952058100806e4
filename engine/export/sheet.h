// A sheet is one object on its way into an export: its canvas turns into 8-bit layers, band by band, and those into
// PNG files.
#pragma once

#include "base/platform.h"
#include "export/underlay.h"
#include "geometry/texel_map.h"
#include "scene/scene.h"

typedef enum layer_kind { LAYER_PAINT, LAYER_COLOR, LAYER_FINISH, LAYER_EMISSION, LAYER_KINDS } layer_kind;

// Its key in the manifest, and the end of its file's name.
const char *sheet_layer_name(layer_kind kind);

typedef struct layer {
    int channels; // 0 if the object does not have this layer
    char *name;   // of its file
    uint8_t *pixels;
    staged_file file;
    size_t file_size;
} layer;

typedef struct sheet {
    const object *object;
    sb_pose pose;
    bool has_finish_canvas;
    layer layers[LAYER_KINDS];

    texel_map map;
    uint8_t *gaps; // for each texel: 0 on an island or its gutter, otherwise PAD_REACH
} sheet;

// One row of tiles of a canvas, as GL holds it.
typedef struct band {
    int top, rows;
    uint16_t *paint, *finish; // RGBA; the second may be NULL
    bool painted;             // the conversion met some paint
} band;

// Chooses the layers that an object with a canvas needs.
void sheet_plan(sheet *sheet, const palette *palette);
// Maps the texels and allocates the layers. False when out of memory.
bool sheet_open(sheet *sheet);
// Threads may convert different bands together, and after the last band, write different layers together.
void sheet_convert(sheet *sheet, const palette *palette, band *band);
// Pads the layer, and stages and seals its file.
sb_result sheet_write_layer(sheet *sheet, layer_kind kind, const char *folder, sb_error *error);
// Frees what sheet_open made.
void sheet_close(sheet *sheet);
// Closes the sheet and leaves it without layers, deleting the files that are not in place yet.
void sheet_clear(sheet *sheet);

static inline bool sheet_painted(const sheet *sheet) {
    return sheet->layers[LAYER_PAINT].channels > 0;
}

static inline size_t sheet_texels(const sheet *sheet) {
    return (size_t)sheet->object->shape->surface.width * (size_t)sheet->object->shape->surface.height;
}
