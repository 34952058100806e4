// Writing large inputs, and measuring what they cost.
#pragma once

#include "base/array.h"
#include "support/models.h"

#include <time.h>

// Of all threads. Unlike the wall clock, it hardly depends on what else the machine is doing.
static inline double inputs_processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Writes text in which ' stands for ", @ for `n`, and # for the number of the innermost repetition. <COUNT:TEXT>
// repeats TEXT with nothing between, and <COUNT,TEXT> with commas between; a COUNT of N is `n`. Returns where the text
// ends.
static inline const char *inputs_expand(FILE *file, const char *text, long n, long number) {
    for (; *text && *text != '>'; text++) {
        if (*text == '#' || *text == '@') {
            fprintf(file, "%ld", *text == '#' ? number : n);
        } else if (*text == '<') {
            const char *start = text + strcspn(text, ":,");
            long count = text[1] == 'N' ? n : strtol(text + 1, NULL, 10);
            for (long i = 0; i < count; i++) {
                if (i > 0 && *start == ',')
                    fputc(',', file);
                text = inputs_expand(file, start + 1, n, i);
            }
        } else {
            fputc(*text == '\'' ? '"' : *text, file);
        }
    }
    return text;
}

static inline const char *inputs_write(const char *name, const char *text, long n) {
    const char *path = testing_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    inputs_expand(file, text, n, 0);
    assert_int_equal(fclose(file), 0);
    return path;
}

// The start of a glTF file, whose list of accessors is left open. Accessor 0 is a triangle's positions, 1 its UVs, 2
// its joints and 3 their weights; 4 is the times of two keys, and 5 is two translations. Buffer view 1 holds the
// indices 0, 1, 2 and 40,000,000.
#define INPUTS_GLTF INPUTS_GLTF_WITH("", "")
// The same with more buffers and buffer views, each after a comma.
#define INPUTS_GLTF_WITH(buffers, views)                                                                               \
    "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': 88, 'uri': 'data:;base64,"                               \
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAIA//wAAAP8AAAD/AAAA"                 \
    "AAAAAAEAAAACAAAAAFpiAg=='}" buffers "],"                                                                          \
    "'bufferViews': [{'buffer': 0, 'byteLength': 72}, {'buffer': 0, 'byteOffset': 72, 'byteLength': 16}" views "],"    \
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"                              \
    "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"                          \
    "{'bufferView': 0, 'componentType': 5121, 'count': 3, 'type': 'VEC4'},"                                            \
    "{'bufferView': 0, 'byteOffset': 60, 'componentType': 5121, 'normalized': true, 'count': 3, 'type': 'VEC4'},"      \
    "{'bufferView': 0, 'byteOffset': 8, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"                         \
    "{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}"

#define INPUTS_MESH "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]"
#define INPUTS_SKINNED "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3}}]}"

// The data of a `mesh` event: one triangle of cloth, with UVs.
#define INPUTS_CLOTH                                                                                                   \
    "AwAAAAEAAAAAAAAAAAAAAA0BAAAAAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAgD8AAAAA" \
    "AQAAAAIAAAA="
// A PNG of 4 by 4 pixels.
#define INPUTS_PNG                                                                                                     \
    "iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAIAAAAmkwkpAAAAFElEQVR4nGP8z/CfAQaYGJAAbg4AZKACBiFJuQcAAAAASUVORK5CYII="
