// Painting a small model, exporting it and reading the folder back.
#pragma once

#include "base/platform.h"
#include "import/import.h"
#include "scene/accessor.h"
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

static inline sb_result exports_run(sb_world *world, const char *folder, sb_export_def def, sb_error *error) {
    sb_export *job;
    sb_result result = sb_export_begin_with(world, folder, &def, &job, error);
    for (float progress = 0; result == SB_OK && progress < 1;)
        result = sb_export_step(job, true, &progress, error);
    sb_export_end(job);
    return result;
}

// Exports, destroys the world and reads model.glb back. Free it.
static inline model exports_model(sb_world *world, const char *name) {
    char path[1000];
    model read;
    assert_ok(exports_run(world, testing_path(name), sb_make_export_def(), &error));
    sb_world_destroy(world);
    snprintf(path, sizeof path, "%s/model.glb", testing_path(name));
    assert_ok(import_model(path, &(import_options){0}, &(warner){0}, &read, &error));
    return read;
}

// Follows a path such as "meshes/0/name". NULL if it leads nowhere.
static inline const cJSON *exports_at(const cJSON *json, const char *path) {
    for (char key[80]; json && *path; path += *path == '/') {
        size_t length = strcspn(path, "/");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(key, NULL, 10)) : document_member(json, key);
        path += length;
    }
    return json;
}

static inline double exports_number(const cJSON *json, const char *path) {
    return cJSON_GetNumberValue(exports_at(json, path));
}

// One primitive of a node's mesh.
static inline const cJSON *exports_primitive(const model *read, int node, int primitive) {
    const document *document = &read->source.document;
    const cJSON *mesh = document_follow(document, DOCUMENT_MESHES, document_at(document, DOCUMENT_NODES, node), "mesh");
    return cJSON_GetArrayItem(document_member(mesh, "primitives"), primitive);
}

static inline const cJSON *exports_material(const model *read, int node, int primitive) {
    return document_follow(&read->source.document, DOCUMENT_MATERIALS, exports_primitive(read, node, primitive),
                           "material");
}

// An attribute's values, padded to four for each vertex. There are at most 16.
static inline uint32_t exports_values(const model *read, const cJSON *primitive, const char *path, vec4s values[16]) {
    accessor opened;
    assert_ok(accessor_open(&read->source.document, document_index(exports_at(primitive, path)), &opened, &error));
    assert_between(opened.count, 1, 16);
    memset(values, 0, 16 * sizeof *values);
    accessor_read_floats(&opened, 4, (float *)values);
    return opened.count;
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

// The image that a texture reference leads to.
static inline exports_decoded exports_texture(const model *read, const cJSON *reference) {
    const document *document = &read->source.document;
    const cJSON *texture = document_follow(document, DOCUMENT_TEXTURES, reference, "index");
    const cJSON *image = document_follow(document, DOCUMENT_IMAGES, texture, "source");
    assert_non_null(image);
    document_view file = document->views.items[document_index(document_member(image, "bufferView"))];
    exports_decoded decoded;
    assert_ok(image_decode(file.bytes, file.size, &decoded.pixels, &decoded.width, &decoded.height, &error));
    return decoded;
}

// Delete it.
static inline cJSON *exports_manifest(const char *folder) {
    size_t size;
    uint8_t *text = exports_read(folder, "manifest.json", &size);
    cJSON *manifest = cJSON_Parse((char *)text);
    free(text);
    return manifest;
}

// Within 2, in red, green and blue.
#define assert_pixel(picture, u, v, color)                                                                             \
    for (int channel = 0; channel < 3; channel++)                                                                      \
    assert_near(exports_pixel(picture, u, v)[channel], (int)((color) >> (16 - 8 * channel) & 255), 2)

static inline const uint8_t *exports_pixel(exports_decoded picture, double u, double v) {
    return picture.pixels + ((int)(v * picture.height) * picture.width + (int)(u * picture.width)) * 4;
}
