#include "import/mesh_writer.h"

#include "base/color.h"
#include "base/memory.h"
#include "import/weld.h"
#include "scene/accessor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct part_writer {
    document *document;
    const mesh *mesh;
    uint32_t *numbers; // by the mesh's vertex: its number in the part plus 1, or 0
    uint32_t *sources; // the part's vertices, in the mesh's order
    uint32_t count;
    uint8_t *scratch; // room for one attribute, or the indices
} part_writer;

static int compare_vertices(const void *a, const void *b) {
    uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

static void select_vertices(part_writer *writer, const uint32_t *corners, size_t corner_count) {
    for (uint32_t v = 0; v < writer->count; v++)
        writer->numbers[writer->sources[v]] = 0;
    writer->count = 0;
    for (size_t i = 0; i < corner_count; i++)
        if (!writer->numbers[corners[i]]) {
            writer->numbers[corners[i]] = 1;
            writer->sources[writer->count++] = corners[i];
        }
    if (writer->count < writer->mesh->vertex_count)
        qsort(writer->sources, writer->count, sizeof *writer->sources, compare_vertices);
    for (uint32_t v = 0; v < writer->count; v++) {
        writer->sources[v] = writer->count < writer->mesh->vertex_count ? writer->sources[v] : v;
        writer->numbers[writer->sources[v]] = v + 1;
    }
}

// `values` has an element every `stride` components, and may be NULL. A `set` of -1 adds no number to the name.
static void add_attribute(const part_writer *writer, cJSON *attributes, const char *name, int set, const void *values,
                          int width, size_t stride) {
    enum { ARRAY_BUFFER = 34962 };
    if (!values)
        return;
    bool joints = strcmp(name, "JOINTS") == 0;
    size_t component = joints ? sizeof(uint16_t) : sizeof(float), size = component * (size_t)width;
    for (size_t v = 0; v < writer->count; v++)
        memcpy(writer->scratch + v * size, (const uint8_t *)values + writer->sources[v] * stride * component, size);
    document *document = writer->document;
    int index = accessor_add(document, writer->scratch, writer->count, joints ? GLTF_UNSIGNED_SHORT : GLTF_FLOAT, width,
                             strcmp(name, "POSITION") == 0);
    char key[32];
    snprintf(key, sizeof key, "%s_%d", name, set);
    json_number(&document->json, attributes, set < 0 ? name : key, index);
    json_number(&document->json, document_at(document, DOCUMENT_VIEWS, (int64_t)document->views.count - 1), "target",
                ARRAY_BUFFER);
}

static void add_deform(const part_writer *writer, const deform *deform, cJSON *primitive, cJSON *attributes) {
    for (size_t set = 0; deform->weights && set < deform->influences / 4; set++) {
        add_attribute(writer, attributes, "JOINTS", (int)set, deform->joints + 4 * set, 4, deform->influences);
        add_attribute(writer, attributes, "WEIGHTS", (int)set, deform->weights + 4 * set, 4, deform->influences);
    }
    json *json = &writer->document->json;
    cJSON *targets = deform->morph_count > 0 ? json_array(json, primitive, "targets") : NULL;
    for (size_t m = 0, at = 0; m < deform->morph_count; m++, at += writer->mesh->vertex_count) {
        cJSON *target = json_object(json, targets, NULL);
        add_attribute(writer, target, "POSITION", -1, deform->morph_positions + at, 3, 3);
        add_attribute(writer, target, "NORMAL", -1, deform->morph_normals ? deform->morph_normals + at : NULL, 3, 3);
    }
}

static void add_part(part_writer *writer, mesh_part part, cJSON *primitives) {
    enum { ELEMENT_ARRAY_BUFFER = 34963 };
    const mesh *mesh = writer->mesh;
    document *document = writer->document;
    json *json = &document->json;
    const uint32_t *corners = (const uint32_t *)(mesh->triangles + part.first);
    select_vertices(writer, corners, (size_t)part.count * 3);
    cJSON *primitive = json_object(json, primitives, NULL), *attributes = json_object(json, primitive, "attributes");
    add_attribute(writer, attributes, "POSITION", -1, mesh->positions, 3, 3);
    add_attribute(writer, attributes, "NORMAL", -1, mesh->normals, 3, 3);
    for (int set = 0; set < MESH_UV_SETS; set++)
        add_attribute(writer, attributes, "TEXCOORD", set, mesh->uv_sets[set], 2, 2);
    add_attribute(writer, attributes, "COLOR", 0, mesh->colors, 4, 4);
    if (mesh->deform)
        add_deform(writer, mesh->deform, primitive, attributes);
    for (size_t i = 0; i < (size_t)part.count * 3; i++)
        memcpy(writer->scratch + i * sizeof *corners, &(uint32_t){writer->numbers[corners[i]] - 1}, sizeof *corners);
    json_number(json, primitive, "indices",
                accessor_add(document, writer->scratch, part.count * 3, GLTF_UNSIGNED_INT, 1, false));
    json_number(json, document_at(document, DOCUMENT_VIEWS, (int64_t)document->views.count - 1), "target",
                ELEMENT_ARRAY_BUFFER);
    json_number(json, primitive, "material", part.material);
}

static int add_parts(part_writer *writer, const char *name) {
    json *json = &writer->document->json;
    cJSON *item;
    int index = document_add(writer->document, DOCUMENT_MESHES, &item);
    if (*name)
        json_text(json, item, "name", name);
    cJSON *primitives = json_array(json, item, "primitives");
    for (uint32_t p = 0; p < writer->mesh->part_count; p++)
        add_part(writer, writer->mesh->parts[p], primitives);
    return json->failed ? -1 : index;
}

int mesh_writer_add(document *document, const char *name, mesh *mesh) {
    if (!weld_mesh(mesh, true)) {
        document->json.failed = true;
        return -1;
    }
    // glTF wants a unit normal even where a vertex has only triangles of no area. One that is off the axes keeps such
    // a vertex from being welded to its neighbour later.
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (glms_vec3_norm2(mesh->normals[v]) == 0)
            mesh->normals[v] = v3(0.36f, 0.8f, 0.48f);
    size_t vertices = (size_t)mesh->vertex_count + 1, indices = mesh->triangle_count * sizeof *mesh->triangles;
    part_writer writer = {.document = document,
                          .mesh = mesh,
                          .numbers = memory_calloc(vertices, sizeof *writer.numbers),
                          .sources = memory_calloc(vertices, sizeof *writer.sources),
                          .scratch =
                              memory_alloc(indices > vertices * sizeof(vec4s) ? indices : vertices * sizeof(vec4s))};
    int index = writer.numbers && writer.sources && writer.scratch ? add_parts(&writer, name) : -1;
    document->json.failed |= index < 0;
    memory_free(writer.numbers);
    memory_free(writer.sources);
    memory_free(writer.scratch);
    return index;
}

vec4s mesh_writer_color(float red, float green, float blue) {
    vec4s color = {{red, green, blue, 1}};
    for (int i = 0; i < 3; i++)
        if (isfinite(color.raw[i]))
            color.raw[i] = glm_clamp_zo(color_to_linear(color.raw[i]));
    return color;
}

void mesh_writer_set_matrix(document *document, cJSON *node, mat4s matrix) {
    float values[16];
    memcpy(values, &matrix, sizeof values);
    bool identity = true;
    for (int i = 0; i < 16; i++)
        identity &= values[i] == (i % 5 == 0 ? 1.0f : 0.0f);
    cJSON *list = identity ? NULL : json_array(&document->json, node, "matrix");
    for (int i = 0; list && i < 16; i++)
        json_number(&document->json, list, NULL, values[i]);
}
