// A object is one object on its way into an export: its canvas turns into 8-bit images, strip by strip, and those into
// PNG files.
#pragma once

#include "base/platform.h"
#include "export/material_bake.h"
#include "geometry/texel_map.h"
#include "scene/scene.h"

typedef enum output_kind { OUTPUT_PAINT, OUTPUT_COLOR, OUTPUT_FINISH, OUTPUT_EMISSION, OUTPUT_KINDS } output_kind;

// Its key in the manifest, and the end of its file's name.
const char *export_images_kind_name(output_kind kind);

typedef struct output_image {
    int channels; // 0 if the object does not have this image
    char *name;   // of its file
    uint8_t *pixels;
    staged_file file;
    size_t file_size;
} output_image;

typedef struct export_images {
    const object *object;
    sb_pose pose;
    bool has_finish_canvas;
    output_image outputs[OUTPUT_KINDS];

    texel_map map;
    uint8_t *gaps; // for each texel: 0 on an island or its gutter, otherwise DILATE_REACH
} export_images;

// One row of tiles of a canvas, as GL holds it.
typedef struct canvas_strip {
    int top, rows;
    uint16_t *paint, *finish; // RGBA; the second may be NULL
    bool painted;             // the conversion met some paint
} canvas_strip;

// Chooses the images that an object with a canvas needs.
void export_images_plan(export_images *images, const material_library *library);
// Maps the texels and allocates the images. False when out of memory.
bool export_images_open(export_images *images);
// Threads may convert different strips together, and after the last strip, write different images together.
void export_images_convert(export_images *images, const material_library *library, canvas_strip *strip);
// Pads the image, and stages and seals its file.
sb_result export_images_write(export_images *images, output_kind kind, const char *folder, sb_error *error);
// Frees what export_images_open made.
void export_images_close(export_images *images);
// Closes the object and leaves it without images, deleting the files that are not in place yet.
void export_images_clear(export_images *images);

static inline bool export_images_painted(const export_images *images) {
    return images->outputs[OUTPUT_PAINT].channels > 0;
}

static inline size_t export_images_texels(const export_images *images) {
    return (size_t)images->object->shape->surface.width * (size_t)images->object->shape->surface.height;
}
