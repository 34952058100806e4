#include "import/draco.h"

#include "base/memory.h"
#include "import/draco_mesh.h"
#include "scene/accessor.h"

enum { MOST_VERTICES = 1 << 24 };

// Gives an accessor new content, and keeps its index.
static void refill(document *document, cJSON *item, const void *values, uint32_t count, int type, int width,
                   bool bounds) {
    cJSON *added =
        document_at(document, DOCUMENT_ACCESSORS, accessor_add(document, values, count, type, width, bounds));
    if (!added)
        return;
    cJSON *members = item->child;
    item->child = added->child;
    added->child = members;
    document->lists[DOCUMENT_ACCESSORS].count--;
    cJSON_Delete(cJSON_DetachItemViaPointer(document_member(document->json.root, "accessors"), added));
}

// Draco has scaled a normalized attribute already only if the encoder marked it as one.
static void normalize(const accessor *layout, float *values, size_t count) {
    bool raw = false;
    for (size_t i = 0; layout->normalized && i < count; i++)
        raw |= fabsf(values[i]) > 1.01f;
    int type = layout->component_type;
    float one = type == GLTF_BYTE ? 127.f : type == GLTF_UNSIGNED_BYTE ? 255.f : type == GLTF_SHORT ? 32767.f : 65535.f;
    for (size_t i = 0; raw && i < count; i++)
        values[i] = fmaxf(values[i] / one, -1);
}

// `id` is a member of the extension's `attributes`.
static sb_result store_attribute(document *document, const cJSON *primitive, const cJSON *id, const draco_mesh *mesh,
                                 sb_error *error) {
    int64_t index = document_index(document_member(document_member(primitive, "attributes"), id->string));
    accessor layout;
    TRY(accessor_open(document, index, &layout, error));
    size_t count = (size_t)mesh->vertex_count * (size_t)layout.width;
    float *values = memory_calloc(count + 1, sizeof *values);
    if (!values)
        return error_memory(error);
    bool found = document_index(id) >= 0 && draco_mesh_read(mesh, (uint32_t)document_index(id), layout.width, values);
    bool joints = strncmp(id->string, "JOINTS_", 7) == 0;
    normalize(&layout, values, count);
    for (size_t i = 0; joints && i < count; i++)
        memcpy((char *)values + 2 * i, &(uint16_t){(uint16_t)fminf(fmaxf(values[i], 0), UINT16_MAX)}, 2);
    if (found)
        refill(document, document_at(document, DOCUMENT_ACCESSORS, index), values, mesh->vertex_count,
               joints ? GLTF_UNSIGNED_SHORT : GLTF_FLOAT, layout.width, strcmp(id->string, "POSITION") == 0);
    memory_free(values);
    return found ? SB_OK : error_set(error, SB_ERROR_FORMAT, "it does not hold the attribute %.40s", id->string);
}

static sb_result store_mesh(document *document, cJSON *primitive, const cJSON *ids, const draco_mesh *mesh,
                            sb_error *error) {
    if (mesh->vertex_count > MOST_VERTICES)
        return error_set(error, SB_ERROR_LIMIT, "the limit is %d vertices in a primitive", MOST_VERTICES);
    TRY(model_file_limit_triangles(mesh->triangle_count, error));
    for (const cJSON *id = ids->child; id; id = id->next)
        TRY(store_attribute(document, primitive, id, mesh, error));
    uint32_t *corners = memory_calloc((size_t)mesh->triangle_count * 3 + 1, sizeof *corners);
    if (!corners)
        return error_memory(error);
    draco_mesh_read_triangles(mesh, corners);
    refill(document, document_follow(document, DOCUMENT_ACCESSORS, primitive, "indices"), corners,
           mesh->triangle_count * 3, GLTF_UNSIGNED_INT, 1, false);
    cJSON_DeleteItemFromObjectCaseSensitive(primitive, "mode");
    memory_free(corners);
    return SB_OK;
}

static sb_result decompress_primitive(const model_file *file, document *document, cJSON *primitive,
                                      const cJSON *extension, sb_error *error) {
    const cJSON *ids = document_member(extension, "attributes");
    int64_t view = document_index(document_member(extension, "bufferView"));
    if (!document_at(document, DOCUMENT_VIEWS, view) || !document_member(ids, "POSITION"))
        return error_set(error, SB_ERROR_FORMAT, "its buffer view or its positions are not in the file");
    accessor indices, positions;
    TRY(accessor_open(document, document_index(document_member(primitive, "indices")), &indices, error));
    TRY(accessor_open(document, document_index(document_member(document_member(primitive, "attributes"), "POSITION")),
                      &positions, error));
    // The file has a plain copy too, or another primitive shares these accessors.
    if (positions.bytes && indices.bytes)
        return SB_OK;
    model_file_expect(file, (double)positions.count + indices.count);
    draco_mesh mesh;
    sb_result result = draco_mesh_decode(&mesh, document->views.items[view].bytes, document->views.items[view].size)
                           ? store_mesh(document, primitive, ids, &mesh, error)
                       : mesh.out_of_memory ? error_memory(error)
                                            : error_set(error, SB_ERROR_FORMAT, "it is damaged");
    draco_mesh_free(&mesh);
    return result;
}

bool draco_is_used(const document *document) {
    for (size_t m = 0; m < document->lists[DOCUMENT_MESHES].count; m++) {
        const cJSON *primitives = document_member(document->lists[DOCUMENT_MESHES].items[m], "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) {
            if (document_extension(primitive, DRACO_EXTENSION))
                return true;
        }
    }
    return false;
}

sb_result draco_decompress(const model_file *file, document *document, sb_error *error) {
    for (size_t m = 0; m < document->lists[DOCUMENT_MESHES].count; m++) {
        cJSON *primitives = document_member(document->lists[DOCUMENT_MESHES].items[m], "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) {
            const cJSON *extension = document_extension(primitive, DRACO_EXTENSION);
            sb_result result = extension ? decompress_primitive(file, document, primitive, extension, error) : SB_OK;
            if (result != SB_OK) {
                error_prefix(error, "the Draco data of mesh %zu", m);
                return result;
            }
            if (extension)
                document_remove_extension(primitive, DRACO_EXTENSION);
        }
    }
    return SB_OK;
}
