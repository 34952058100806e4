#include "scene/accessor.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

static const struct {
    const char *name;
    int width;
} types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};

// 0 for a type that glTF does not have.
static size_t component_size(int64_t type) {
    return type == GLTF_BYTE || type == GLTF_UNSIGNED_BYTE     ? 1
           : type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT ? 2
           : type == GLTF_UNSIGNED_INT || type == GLTF_FLOAT   ? 4
                                                               : 0;
}

static inline double read_component(const uint8_t *at, int type) {
    union {
        float real;
        uint32_t word;
        uint16_t half;
        int16_t signed_half;
    } value;
    if (type == GLTF_FLOAT || type == GLTF_UNSIGNED_INT) {
        memcpy(&value, at, 4);
        return type == GLTF_FLOAT ? (double)value.real : (double)value.word;
    }
    if (type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT) {
        memcpy(&value, at, 2);
        return type == GLTF_SHORT ? value.signed_half : value.half;
    }
    return type == GLTF_BYTE ? (int8_t)*at : *at;
}

// Finds `count` elements through the `bufferView` and `byteOffset` of `owner`.
static sb_result locate(const document *document, const cJSON *owner, size_t count, size_t size, size_t stride,
                        const uint8_t **bytes, sb_error *error) {
    int64_t index = document_index(document_member(owner, "bufferView"));
    const cJSON *given = document_member(owner, "byteOffset");
    int64_t offset = given ? document_index(given) : 0;
    if (!document_at(document, DOCUMENT_VIEWS, index))
        return error_set(error, SB_ERROR_FORMAT, "its buffer view is not in the file");
    document_view view = document->views.items[index];
    if (offset < 0 || !view.bytes || (uint64_t)offset + (count ? (count - 1) * stride + size : 0) > view.size)
        return error_set(error, SB_ERROR_FORMAT, "its data runs past the end of buffer view %" PRId64, index);
    *bytes = view.bytes + offset;
    return SB_OK;
}

static size_t sparse_index(const accessor *from, size_t i) {
    int type = from->sparse_index_type;
    return (size_t)read_component(from->sparse_indices + i * component_size(type), type);
}

static sb_result open_sparse(const document *document, const cJSON *sparse, accessor *opened, sb_error *error) {
    const cJSON *indices = document_member(sparse, "indices");
    int64_t count = document_index(document_member(sparse, "count"));
    int64_t type = document_index(document_member(indices, "componentType"));
    if (count < 0 || count > opened->count ||
        (type != GLTF_UNSIGNED_BYTE && type != GLTF_UNSIGNED_SHORT && type != GLTF_UNSIGNED_INT))
        return error_set(error, SB_ERROR_FORMAT, "its sparse count or index type is wrong");
    opened->sparse_count = (uint32_t)count;
    opened->sparse_index_type = (int)type;
    size_t size = component_size(type);
    TRY(locate(document, indices, opened->sparse_count, size, size, &opened->sparse_indices, error));
    TRY(locate(document, document_member(sparse, "values"), opened->sparse_count, opened->element_size,
               opened->element_size, &opened->sparse_values, error));
    for (size_t i = 0; i < opened->sparse_count; i++)
        if (sparse_index(opened, i) >= opened->count)
            return error_set(error, SB_ERROR_FORMAT, "a sparse index is past its count");
    return SB_OK;
}

static sb_result open_item(const document *document, const cJSON *item, accessor *opened, sb_error *error) {
    int64_t count = document_index(document_member(item, "count"));
    int64_t type = document_index(document_member(item, "componentType"));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(document_text(item, "type"), types[i].name) == 0)
            opened->width = types[i].width;
    if (count < 0 || opened->width == 0 || component_size(type) == 0)
        return error_set(error, SB_ERROR_FORMAT, "its count, type or componentType is missing or wrong");
    if (count * opened->width > ACCESSOR_MAX_VALUES)
        return error_set(error, SB_ERROR_LIMIT, "%" PRId64 " values; the limit is %u", count * opened->width,
                         ACCESSOR_MAX_VALUES);
    opened->count = (uint32_t)count;
    opened->component_type = (int)type;
    opened->normalized = cJSON_IsTrue(document_member(item, "normalized"));
    opened->element_size = component_size(type) * (size_t)opened->width;
    const cJSON *view = document_follow(document, DOCUMENT_VIEWS, item, "bufferView");
    int64_t stride = document_index(document_member(view, "byteStride"));
    if (stride > UINT16_MAX || (stride > 0 && (size_t)stride < opened->element_size))
        return error_set(error, SB_ERROR_FORMAT, "a byteStride of %" PRId64 " does not fit its elements", stride);
    opened->stride = stride > 0 ? (size_t)stride : opened->element_size;
    if (document_member(item, "bufferView"))
        TRY(locate(document, item, opened->count, opened->element_size, opened->stride, &opened->bytes, error));
    const cJSON *sparse = document_member(item, "sparse");
    return sparse ? open_sparse(document, sparse, opened, error) : SB_OK;
}

sb_result accessor_open(const document *document, int64_t index, accessor *opened, sb_error *error) {
    *opened = (accessor){0};
    const cJSON *item = document_at(document, DOCUMENT_ACCESSORS, index);
    if (!item)
        return error_set(error, SB_ERROR_FORMAT, "accessor %" PRId64 " is not in the file", index);
    sb_result result = open_item(document, item, opened, error);
    if (result != SB_OK)
        error_prefix(error, "accessor %" PRId64, index);
    return result;
}

void accessor_narrow(accessor *narrowed, const uint32_t *numbers, size_t count) {
    uint32_t first = narrowed->count, end = 0;
    for (size_t i = 0; i < count; i++)
        if (numbers[i] < narrowed->count) {
            first = numbers[i] < first ? numbers[i] : first;
            end = numbers[i] >= end ? numbers[i] + 1 : end;
        }
    narrowed->first = end > 0 ? first : 0;
    narrowed->count = end - narrowed->first;
    if (narrowed->bytes)
        narrowed->bytes += narrowed->first * narrowed->stride;
}

// Steps from 0 up to `count + sparse_count` give every element, and then those that replace some of them. NULL for a
// replacement that narrowing has left out.
static inline const uint8_t *element_at(const accessor *from, size_t step, size_t *index) {
    static const uint8_t zeros[64];
    if (step < from->count) {
        *index = step;
        return from->bytes ? from->bytes + step * from->stride : zeros;
    }
    *index = sparse_index(from, step - from->count) - from->first;
    return *index < from->count ? from->sparse_values + (step - from->count) * from->element_size : NULL;
}

void accessor_read_floats(const accessor *from, int width, float *to) {
    int type = from->component_type;
    size_t size = component_size(type), shared = (size_t)(width < from->width ? width : from->width);
    bool normalized = from->normalized && type != GLTF_FLOAT;
    double one = ldexp(1, 8 * (int)size - (type == GLTF_BYTE || type == GLTF_SHORT)) - 1;
    for (size_t step = 0, index; step < (size_t)from->count + from->sparse_count; step++) {
        const uint8_t *element = element_at(from, step, &index);
        for (size_t i = 0; element && i < shared; i++) {
            double value = read_component(element + i * size, type);
            to[index * (size_t)width + i] = (float)(normalized ? fmax(value / one, -1) : value);
        }
    }
}

static void read_indices(const accessor *from, uint32_t *to) {
    for (size_t step = 0, index; step < (size_t)from->count + from->sparse_count; step++) {
        const uint8_t *element = element_at(from, step, &index);
        if (!element)
            continue;
        double value = read_component(element, from->component_type);
        to[index] = value >= 0 && value <= UINT32_MAX ? (uint32_t)value : UINT32_MAX;
    }
}

void accessor_read_bytes(const accessor *from, size_t stride, void *to) {
    for (size_t step = 0, index; step < (size_t)from->count + from->sparse_count; step++) {
        const uint8_t *element = element_at(from, step, &index);
        if (element)
            memcpy((uint8_t *)to + index * stride, element, from->element_size);
    }
}

static void add_bounds(json *json, cJSON *item, const float *values, uint32_t count, int width) {
    cJSON *lows = json_array(json, item, "min"), *highs = json_array(json, item, "max");
    for (int i = 0; i < width; i++) {
        float low = values[i], high = values[i];
        for (size_t at = (size_t)i; at < (size_t)count * (size_t)width; at += (size_t)width) {
            low = fminf(low, values[at]);
            high = fmaxf(high, values[at]);
        }
        json_number(json, lows, NULL, low);
        json_number(json, highs, NULL, high);
    }
}

int accessor_add(document *document, const void *values, uint32_t count, int component_type, int width, bool bounds) {
    size_t size = (size_t)count * (size_t)width * component_size(component_type), type = 0;
    while (type + 1 < COUNT_OF(types) && types[type].width != width)
        type++;
    void *copy = memory_alloc(size + 1);
    if (copy && size > 0)
        memcpy(copy, values, size);
    int view = document_add_view(document, copy, size);
    cJSON *item;
    int index = view < 0 ? -1 : document_add(document, DOCUMENT_ACCESSORS, &item);
    if (index < 0)
        return -1;
    json *json = &document->json;
    json_number(json, item, "bufferView", view);
    json_number(json, item, "componentType", component_type);
    json_number(json, item, "count", count);
    json_text(json, item, "type", types[type].name);
    if (bounds && count > 0)
        add_bounds(json, item, values, count, width);
    return index;
}

uint64_t accessor_count_triangles(const document *document, const cJSON *primitive) {
    const cJSON *positions = document_member(document_member(primitive, "attributes"), "POSITION");
    const cJSON *indices = document_member(primitive, "indices");
    const cJSON *corners = document_at(document, DOCUMENT_ACCESSORS, document_index(indices ? indices : positions));
    int64_t count = document_index(document_member(corners, "count"));
    double mode = document_number(primitive, "mode", MODE_TRIANGLES);
    if (!positions || count < 3)
        return 0;
    return (uint64_t)(mode == MODE_TRIANGLES ? count / 3 : mode == MODE_STRIP || mode == MODE_FAN ? count - 2 : 0);
}

// Turns a strip or a fan into a list in place. Going backwards, a triangle never overwrites a corner that is still due.
static void unroll(uint32_t *corners, uint32_t count, bool fan) {
    for (size_t t = count; t-- > 0;) {
        bool odd = !fan && t % 2;
        uint32_t triangle[3] = {corners[fan ? 0 : t + odd], corners[t + !odd], corners[t + 2]};
        memcpy(corners + 3 * t, triangle, sizeof triangle);
    }
}

sb_result accessor_read_triangles(const document *document, const cJSON *primitive, uint32_t (**triangles)[3],
                                  uint32_t *count, sb_error *error) {
    *triangles = NULL;
    *count = 0;
    const cJSON *position = document_member(document_member(primitive, "attributes"), "POSITION");
    const cJSON *given = document_member(primitive, "indices");
    if (!position)
        return SB_OK;
    accessor positions, indices;
    TRY(accessor_open(document, document_index(position), &positions, error));
    TRY(accessor_open(document, document_index(given ? given : position), &indices, error));
    uint32_t total = (uint32_t)accessor_count_triangles(document, primitive);
    if (total == 0)
        return SB_OK;
    uint32_t *corners = memory_calloc((size_t)total * 3 + 2, sizeof *corners);
    if (!corners)
        return error_memory(error);
    if (given)
        read_indices(&indices, corners);
    for (uint32_t i = 0; !given && i < indices.count; i++)
        corners[i] = i;
    double mode = document_number(primitive, "mode", MODE_TRIANGLES);
    if (mode != MODE_TRIANGLES)
        unroll(corners, total, mode == MODE_FAN);
    *triangles = (uint32_t(*)[3])corners;
    for (const uint32_t *at = corners; at < corners + (size_t)total * 3; at += 3)
        if (at[0] < positions.count && at[1] < positions.count && at[2] < positions.count)
            memmove((*triangles)[(*count)++], at, sizeof **triangles);
    return SB_OK;
}
