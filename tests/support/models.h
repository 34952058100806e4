// Small model files for the tests of import and export.
#pragma once

#include "base/array.h"
#include "base/memory.h"
#include "base/png.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline const char *models_text(const char *name, const char *text) {
    return testing_write(name, text, strlen(text));
}

// A picture of 2 by 2: red and green above, blue and white below.
static inline const char *models_picture(const char *name) {
    const uint8_t pixels[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
    size_t size;
    uint8_t *bytes = png_encode(pixels, 2, 2, 3, &size);
    const char *path = testing_write(name, bytes, size);
    memory_free(bytes);
    return path;
}

// A square metre around the origin that faces +z, with UVs that show a picture upright.
#define MODELS_SQUARE "'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'indices': 2"

// Writes a glTF file with these further members, in which ' stands for ". Its accessors are the square's three, then
// 3: colours or weights that are all (1, 0, 0, 0); 4: joints, all 0; 5: positions with a NaN; 6: too many vertices;
// 7: an identity matrix.
// Texture 0 is the picture above, and texture 1 the same without filtering.
__attribute__((format(printf, 2, 3))) static inline const char *models_gltf(const char *name, const char *members,
                                                                            ...) {
    const struct {
        float positions[12], uvs[8];
        uint32_t indices[6];
        float firsts[16];
        uint8_t joints[16];
        float broken[12], identity[16];
    } data = {{-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0},
              {0, 1, 1, 1, 1, 0, 0, 0},
              {0, 1, 2, 0, 2, 3},
              {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
              {0},
              {0, 0, 0, 1, 0, 0, 1, NAN, 0, 0, 1, 0},
              {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    testing_write("square.bin", &data, sizeof data);
    models_picture("picture.png");
    char *own, *text;
    va_list arguments;
    va_start(arguments, members);
    assert_true(vasprintf(&own, members, arguments) > 0);
    va_end(arguments);
    assert_true(asprintf(&text,
                         "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'square.bin', 'byteLength': 296}],"
                         "'bufferViews': [{'buffer': 0, 'byteLength': 296}], 'accessors': ["
                         "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
                         "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
                         "{'bufferView': 0, 'byteOffset': 80, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'},"
                         "{'bufferView': 0, 'byteOffset': 104, 'componentType': 5126, 'count': 4, 'type': 'VEC4'},"
                         "{'bufferView': 0, 'byteOffset': 168, 'componentType': 5121, 'count': 4, 'type': 'VEC4'},"
                         "{'bufferView': 0, 'byteOffset': 184, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
                         "{'componentType': 5126, 'count': 900000000, 'type': 'VEC3'},"
                         "{'bufferView': 0, 'byteOffset': 232, 'componentType': 5126, 'count': 1, 'type': 'MAT4'}],"
                         "'images': [{'uri': 'picture.png'}], 'samplers': [{'magFilter': 9728}],"
                         "'textures': [{'source': 0}, {'source': 0, 'sampler': 0}],\n'scene': 0, %s}",
                         own) > 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = models_text(name, text);
    free(own);
    free(text);
    return path;
}

// The same, with one node called "wall" that has these primitives and materials.
static inline const char *models_wall(const char *primitives, const char *materials) {
    return models_gltf("wall.gltf",
                       "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'wall', 'mesh': 0}],"
                       "'meshes': [{'primitives': [%s]}], 'materials': [%s],"
                       "'extensionsUsed': ['KHR_texture_transform']",
                       primitives, materials);
}
