// Painting a small model, exporting it and reading the folder back.
#pragma once

#include "base/platform.h"
#include "scene/image.h"
#include "support/models.h"

#include <cJSON.h>

static inline sb_world *exports_open(const char *path, int texture_size) {
    sb_world_def def = testing_world_def();
    def.texture_size = texture_size;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, path, &error));
    return world;
}

// A mark on the plane z = 0, of radius 0.2, that is opaque in the middle.
static inline void exports_spray(sb_world *world, float x, float y, sb_color color, sb_finish finish) {
    sb_event event = sb_make_event(SB_OP_SPRAY);
    event.from = (sb_vec3){x, y, 1};
    event.dir = (sb_vec3){0, 0, -1};
    event.color = color;
    event.angle = 11.31f;
    event.amount = 0.5f;
    event.finish = finish;
    assert_ok(sb_apply(world, &event, &error));
}

// Free it.
static inline uint8_t *exports_read(const char *folder, const char *name, size_t *size) {
    char path[1000];
    uint8_t *bytes = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_ok(platform_read_file(path, SIZE_MAX, &bytes, size, &error));
    return bytes;
}

// The file name under this key of an object's entry in the manifest, or "" for null. It lasts until the next call.
static inline const char *exports_listed(const char *folder, int object, const char *key) {
    static char name[200];
    size_t size;
    uint8_t *text = exports_read(folder, "manifest.json", &size);
    cJSON *manifest = cJSON_Parse((char *)text);
    cJSON *item = cJSON_GetObjectItem(cJSON_GetArrayItem(cJSON_GetObjectItem(manifest, "objects"), object), key);
    assert_true(cJSON_IsNull(item) || cJSON_IsString(item));
    snprintf(name, sizeof name, "%s", cJSON_IsNull(item) ? "" : cJSON_GetStringValue(item));
    cJSON_Delete(manifest);
    free(text);
    return name;
}

typedef struct exports_decoded {
    uint8_t *pixels; // RGBA; free them
    int width, height;
} exports_decoded;

static inline exports_decoded exports_image(const char *folder, int object, const char *key) {
    size_t size;
    exports_decoded read;
    uint8_t *bytes = exports_read(folder, exports_listed(folder, object, key), &size);
    assert_ok(image_decode(bytes, size, &read.pixels, &read.width, &read.height, &error));
    free(bytes);
    return read;
}

// Within 2, in red, green and blue.
#define assert_pixel(picture, u, v, color)                                                                             \
    for (int channel = 0; channel < 3; channel++)                                                                      \
    assert_near(exports_pixel(picture, u, v)[channel], (int)((color) >> (16 - 8 * channel) & 255), 2)

static inline const uint8_t *exports_pixel(exports_decoded picture, double u, double v) {
    return picture.pixels + ((int)(v * picture.height) * picture.width + (int)(u * picture.width)) * 4;
}
