// glTF files with a test's own accessors. In their text, ' stands for ".
#pragma once

#include "scene/document.h"
#include "support/posing.h"

typedef struct fixture {
    uint8_t bytes[4096];
    size_t size;
    char views[4000], accessors[4000];
    int view_count, accessor_count;
} fixture;

#define FIXTURE_APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// Adds bytes to the buffer, and returns their offset.
static inline size_t fixture_bytes(fixture *file, const void *bytes, size_t size) {
    size_t at = (file->size + 3) / 4 * 4;
    assert_true(at + size <= sizeof file->bytes);
    memcpy(file->bytes + at, bytes, size);
    file->size = at + size;
    return at;
}

// `more` is further members, each with a comma before it.
static inline int fixture_view(fixture *file, const void *bytes, size_t size, const char *more) {
    size_t at = fixture_bytes(file, bytes, size);
    FIXTURE_APPEND(file->views, "%s{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu%s}", file->view_count ? "," : "",
                   at, size, more);
    return file->view_count++;
}

static inline int fixture_accessor(fixture *file, int view, int component_type, const char *type, size_t count,
                                   const char *more) {
    FIXTURE_APPEND(file->accessors, "%s{'bufferView': %d, 'componentType': %d, 'type': '%s', 'count': %zu%s}",
                   file->accessor_count ? "," : "", view, component_type, type, count, more);
    return file->accessor_count++;
}

// An accessor of floats, `width` to an element.
#define fixture_floats(file, type, width, ...)                                                                         \
    fixture_accessor(file, fixture_view(file, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}), ""), GLTF_FLOAT, \
                     type, sizeof((float[]){__VA_ARGS__}) / sizeof(float) / (width), "")

// Accessor 0, if it is added first: a triangle with corners at the origin, at x = 1 and at y = 1.
static inline void fixture_triangle(fixture *file) {
    fixture_floats(file, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

#define FIXTURE_MESH "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]"

static inline const char *fixture_write(const fixture *file, const char *members) {
    char *text;
    testing_write("fixture.bin", file->bytes, file->size);
    assert_true(asprintf(&text,
                         "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'fixture.bin', 'byteLength': %zu},"
                         "{'byteLength': 4096}], 'bufferViews': [%s], 'accessors': [%s], %s}",
                         file->size, file->views, file->accessors, members) > 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = models_text("fixture.gltf", text);
    free(text);
    return path;
}
