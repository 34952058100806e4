#include "export/glb_vertices.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "scene/accessor.h"

#include <stdio.h>

#define UNUSED UINT32_MAX

sb_result glb_vertices_gather(glb *glb, int64_t from, const uint32_t *sources, uint32_t count, int target, int *added,
                              sb_error *error) {
    accessor old;
    TRY(accessor_open(&glb->document, from, &old, error));
    accessor_narrow(&old, sources, count);
    // Each vertex's data must start on a multiple of four bytes.
    size_t stride = target == GLB_VERTICES ? (old.element_size + 3) / 4 * 4 : old.element_size;
    uint8_t *values = memory_calloc((size_t)old.count + 1, stride),
            *gathered = values ? memory_calloc((size_t)count + 1, stride) : NULL;
    if (gathered)
        accessor_read_bytes(&old, stride, values);
    for (size_t i = 0; gathered && i < count; i++)
        if (sources[i] - old.first < old.count)
            memcpy(gathered + i * stride, values + (sources[i] - old.first) * stride, stride);
    memory_free(values);
    if (!document_own(&glb->document, gathered))
        return error_memory(error);
    int view = glb_add_view(glb, gathered, count * stride, target);
    if (stride != old.element_size)
        glb_set_number(glb, document_at(&glb->document, DOCUMENT_VIEWS, view), "byteStride", (double)stride);
    cJSON *item;
    *added = glb_add_copy(glb, DOCUMENT_ACCESSORS, document_at(&glb->document, DOCUMENT_ACCESSORS, from), &item);
    bool bounded = document_member(item, "min") && old.width <= 4;
    for (const char *const *key = (const char *const[]){"byteOffset", "sparse", "min", "max", NULL}; *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(item, *key);
    glb_set_number(glb, item, "bufferView", view);
    glb_set_number(glb, item, "count", count);
    if (bounded)
        glb_set_bounds(glb, *added);
    return SB_OK;
}

// The new vertices: the old ones that triangles use, in their order, and then the copies that seams need.
typedef struct vertex_split {
    uint32_t (*triangles)[3];
    uint32_t triangle_count, old_count, count;
    uint32_t *sources; // each one's old number
    uint32_t *corners; // a corner of the surface that gave it its paint UV, counted within the primitive; or UNUSED
    vec2s *uvs;
    hash_table copies;
    source_frames frames;
} vertex_split;

// Drops the vertices that no triangle uses, because primitives may each use a little of one large array.
static bool number_used(vertex_split *split, accessor positions) {
    uint32_t *indices = (uint32_t *)split->triangles;
    size_t count = (size_t)split->triangle_count * 3;
    accessor_narrow(&positions, indices, count);
    uint32_t *numbers = memory_calloc((size_t)positions.count + 1, sizeof *numbers);
    for (size_t c = 0; numbers && c < count; c++)
        numbers[indices[c] - positions.first] = 1;
    for (uint32_t v = 0; numbers && v < positions.count; v++)
        if (numbers[v]) {
            split->corners[split->count] = UNUSED;
            split->sources[numbers[v] = split->count++] = positions.first + v;
        }
    for (size_t c = 0; numbers && c < count; c++)
        indices[c] = numbers[indices[c] - positions.first];
    memory_free(numbers);
    return numbers != NULL;
}

// The vertex, or the copy of it, that has this UV. The table has room.
static uint32_t vertex_with_uv(vertex_split *split, uint32_t vertex, vec2s uv, uint32_t corner) {
    if (split->corners[vertex] != UNUSED && glms_vec2_eqv(split->uvs[vertex], uv))
        return vertex;
    if (split->corners[vertex] != UNUSED) {
        uint64_t hash = hash_bytes(vertex, &uv, sizeof uv);
        hash_search search = hash_table_search(&split->copies, hash);
        for (uint32_t copy; hash_table_next(&search, &copy);)
            if (split->sources[copy] == split->sources[vertex] && glms_vec2_eqv(split->uvs[copy], uv))
                return copy;
        hash_table_add(&split->copies, hash, split->count);
        split->sources[split->count] = split->sources[vertex];
        vertex = split->count++;
    }
    split->corners[vertex] = corner;
    split->uvs[vertex] = uv;
    return vertex;
}

// Triangles of no area are not in the surface. They keep their vertices, with whatever UVs those get.
static sb_result split_vertices(const source_mesh *mesh, const source_primitive *primitive, vertex_split *split,
                                sb_error *error) {
    accessor positions;
    TRY(accessor_open(mesh->document, source_mesh_attribute(primitive->json, "POSITION"), &positions, error));
    TRY(accessor_read_triangles(mesh->document, primitive->json, &split->triangles, &split->triangle_count, error));
    size_t most = (size_t)split->triangle_count * 3 + 1;
    split->old_count = positions.count;
    split->sources = memory_calloc(most * 2, sizeof *split->sources);
    split->corners = memory_calloc(most * 2, sizeof *split->corners);
    split->uvs = memory_calloc(most * 2, sizeof *split->uvs);
    if (!split->sources || !split->corners || !split->uvs || !number_used(split, positions))
        return error_memory(error);
    for (uint32_t c = 0; c < primitive->count * 3; c++) {
        uint32_t corner = primitive->first * 3 + c, place = source_mesh_corner(mesh, primitive, corner);
        uint32_t *index = &split->triangles[place / 3][place % 3];
        if (!hash_table_reserve(&split->copies, 1))
            return error_memory(error);
        *index = vertex_with_uv(split, *index, source_mesh_paint_uv(mesh, primitive, corner), c);
    }
    return SB_OK;
}

static sb_result gather_attributes(glb *glb, cJSON *attributes, const vertex_split *split, sb_error *error) {
    cJSON *attribute;
    cJSON_ArrayForEach(attribute, attributes) {
        int added;
        TRY(glb_vertices_gather(glb, document_index(attribute), split->sources, split->count, GLB_VERTICES, &added,
                                error));
        cJSON_SetNumberValue(attribute, added);
    }
    return SB_OK;
}

// The document gets a copy of the values.
static int add_values(glb *glb, const void *values, size_t count, int width) {
    size_t size = count * (size_t)width * 4;
    void *copy = memory_alloc(size + 1);
    return document_own(&glb->document, copy) ? glb_add_accessor(glb, memcpy(copy, values, size), count, width) : -1;
}

// Morph targets must stop changing an attribute that has been replaced. An accessor with no data is all zeros.
static void zero_targets(glb *glb, cJSON *edited, const char *name) {
    cJSON *targets = document_member(edited, "targets"), *target, *zeros;
    cJSON_ArrayForEach(target, targets) {
        const cJSON *old = document_follow(&glb->document, DOCUMENT_ACCESSORS, target, name);
        if (!old)
            continue;
        glb_set_number(glb, target, name, document_add(&glb->document, DOCUMENT_ACCESSORS, &zeros));
        glb_set_number(glb, zeros, "componentType", GLTF_FLOAT);
        glb_set_number(glb, zeros, "count", document_number(old, "count", 0));
        json_text(&glb->document.json, zeros, "type", document_text(old, "type"));
    }
}

static int add_tangents(glb *glb, const vertex_split *split) {
    vec4s *tangents = memory_calloc((size_t)split->count + 1, sizeof *tangents);
    for (uint32_t v = 0; tangents && v < split->count; v++)
        tangents[v] = split->corners[v] == UNUSED ? (vec4s){{1, 0, 0, 1}} : split->frames.repainted[split->corners[v]];
    return document_own(&glb->document, tangents) ? glb_add_accessor(glb, tangents, split->count, 4) : -1;
}

static sb_result replace_vertices(glb *glb, cJSON *edited, const vertex_split *split, int old_uv_set, sb_error *error) {
    cJSON *attributes = document_member(edited, "attributes"), *targets = document_member(edited, "targets"), *target;
    char name[24];
    snprintf(name, sizeof name, "TEXCOORD_%d", old_uv_set);
    if (old_uv_set > 0)
        glb_set_number(glb, attributes, name, document_number(attributes, "TEXCOORD_0", -1));
    cJSON_DeleteItemFromObjectCaseSensitive(attributes, "TEXCOORD_0");
    if (split->frames.repainted)
        cJSON_DeleteItemFromObjectCaseSensitive(attributes, "TANGENT");
    bool renumbered = split->count != split->old_count;
    for (uint32_t v = 0; v < split->count; v++)
        renumbered |= split->sources[v] != v;
    if (renumbered) {
        TRY(gather_attributes(glb, attributes, split, error));
        cJSON_ArrayForEach(target, targets) TRY(gather_attributes(glb, target, split, error));
        glb_set_number(glb, edited, "indices", add_values(glb, split->triangles, (size_t)split->triangle_count * 3, 1));
        cJSON_DeleteItemFromObjectCaseSensitive(edited, "mode"); // a strip or a fan is now a list
    }
    glb_set_number(glb, attributes, "TEXCOORD_0", add_values(glb, split->uvs, split->count, 2));
    zero_targets(glb, edited, "TEXCOORD_0");
    if (split->frames.repainted) {
        glb_set_number(glb, attributes, "TANGENT", add_tangents(glb, split));
        zero_targets(glb, edited, "TANGENT");
    }
    return SB_OK;
}

sb_result glb_vertices_unwrap(glb *glb, const source_mesh *mesh, const source_primitive *primitive, cJSON *edited,
                              bool needs_tangents, int old_uv_set, sb_error *error) {
    vertex_split split = {0};
    sb_result result = split_vertices(mesh, primitive, &split, error);
    // Without normals a viewer works out flat ones, and its own tangents.
    if (result == SB_OK && source_mesh_attribute(edited, "NORMAL") >= 0 &&
        (needs_tangents || source_mesh_attribute(edited, "TANGENT") >= 0))
        result = source_mesh_frames(mesh, primitive, -1, &split.frames, error);
    if (result == SB_OK)
        result = replace_vertices(glb, edited, &split, old_uv_set, error);
    memory_free(split.triangles);
    memory_free(split.sources);
    memory_free(split.corners);
    memory_free(split.uvs);
    hash_table_free(&split.copies);
    source_frames_free(&split.frames);
    return result;
}

// Colour sets are numbered without gaps, and a morph target needs the attribute that it changes. In those cases
// COLOR_0 stays, and turns white.
void glb_vertices_remove_colors(glb *glb, cJSON *edited) {
    cJSON *attributes = document_member(edited, "attributes"), *targets = document_member(edited, "targets"), *target;
    const cJSON *old = document_follow(&glb->document, DOCUMENT_ACCESSORS, attributes, "COLOR_0");
    bool needed = document_member(attributes, "COLOR_1");
    cJSON_ArrayForEach(target, targets) needed |= document_member(target, "COLOR_0") != NULL;
    cJSON_DeleteItemFromObjectCaseSensitive(attributes, "COLOR_0");
    if (!old || !needed)
        return;
    int width = strcmp(document_text(old, "type"), "VEC3") == 0 ? 3 : 4;
    size_t count = (size_t)document_number(old, "count", 0);
    float *white = memory_calloc(count + 1, (size_t)width * sizeof *white);
    for (size_t i = 0; white && i < count * (size_t)width; i++)
        white[i] = 1;
    if (document_own(&glb->document, white))
        glb_set_number(glb, attributes, "COLOR_0", glb_add_accessor(glb, white, count, width));
    zero_targets(glb, edited, "COLOR_0");
}
