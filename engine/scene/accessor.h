// Reading and adding a glTF document's accessors, whether they are interleaved, sparse or quantized. Errors name the
// accessor.
#pragma once

#include "scene/document.h"

#define ACCESSOR_MAX_VALUES (1u << 28) // elements times components, in one accessor

// A checked accessor. It points into its document.
typedef struct accessor {
    uint32_t count;
    int width;          // components in an element: 1 for SCALAR up to 16 for MAT4
    int component_type; // such as GLTF_FLOAT
    bool normalized;
    size_t element_size, stride; // bytes
    const uint8_t *bytes;        // NULL means zeros
    uint32_t sparse_count;
    int sparse_index_type;
    const uint8_t *sparse_indices, *sparse_values;
    uint32_t first; // the number in the file of its first element: 0 until it is narrowed
} accessor;

// Checks that all of its data is in the document.
sb_result accessor_open(const document *document, int64_t index, accessor *opened, sb_error *error);

// Leaves only the elements from the lowest of these numbers to the highest, or to its end. Many primitives may each use
// a little of one large accessor. Call it once at most.
void accessor_narrow(accessor *narrowed, const uint32_t *numbers, size_t count);

// Writes `width` values for each element. Components that the accessor lacks are left as they were.
void accessor_read_floats(const accessor *from, int width, float *to);
// Writes the elements in their own component type, `stride` bytes apart.
void accessor_read_bytes(const accessor *from, size_t stride, void *to);

// Copies tightly packed elements into a new buffer view, and returns the index of an accessor for them, or -1 with
// `json.failed` set. With `bounds`, which is for floats, it gets the `min` and `max` that positions and times need.
int accessor_add(document *document, const void *values, uint32_t count, int component_type, int width, bool bounds);

// The vertex indices of a primitive's triangles, in order, with strips and fans turned into lists. Points, lines and a
// primitive with no positions have none. A triangle that uses a vertex which is not there is left out. Free
// `triangles`.
sb_result accessor_read_triangles(const document *document, const cJSON *primitive, uint32_t (**triangles)[3],
                                  uint32_t *count, sb_error *error);
// How many that would give at most, from the JSON alone.
uint64_t accessor_count_triangles(const document *document, const cJSON *primitive);
