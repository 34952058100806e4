#include "import/primitive.h"

#include <stdio.h>

sb_result primitive_open(const document *document, const cJSON *json, uint32_t number, primitive *opened,
                         sb_error *error) {
    *opened = (primitive){.document = document, .json = json, .number = number, .lowest = UINT32_MAX};
    TRY(accessor_read_triangles(document, json, &opened->triangles, &opened->triangle_count, error));
    uint32_t highest = 0;
    for (uint32_t t = 0; t < opened->triangle_count; t++)
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = opened->triangles[t][corner];
            opened->lowest = vertex < opened->lowest ? vertex : opened->lowest;
            highest = vertex > highest ? vertex : highest;
        }
    opened->vertex_count = opened->triangle_count > 0 ? highest - opened->lowest + 1 : 0;
    return SB_OK;
}

const cJSON *primitive_attribute(const primitive *primitive, const char *name, int set) {
    char whole[32];
    snprintf(whole, sizeof whole, "%s_%d", name, set);
    return document_member(document_member(primitive->json, "attributes"), set < 0 ? name : whole);
}

sb_result primitive_read(const primitive *primitive, const cJSON *index, int width, void *to, sb_error *error) {
    if (!index)
        return SB_OK;
    accessor from;
    TRY(accessor_open(primitive->document, document_index(index), &from, error));
    if (from.count < primitive->lowest + primitive->vertex_count)
        return error_set(error, SB_ERROR_FORMAT, "its %.40s has fewer values than it has vertices", index->string);
    accessor_narrow(&from, (uint32_t[]){primitive->lowest, primitive->lowest + primitive->vertex_count - 1}, 2);
    accessor_read_floats(&from, width, to);
    return SB_OK;
}
