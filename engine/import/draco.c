// assimp is handed one primitive at a time, as a small GLB file. It changes or drops many kinds of attribute, but
// passes float colours through untouched, so each attribute goes in as a colour set. Some versions reorder the
// vertices, so a UV set carries each vertex's number.
#include "import/draco.h"

#include "base/memory.h"
#include "import/assimp_file.h"
#include "scene/accessor.h"

#include <assimp/cimport.h>
#include <assimp/version.h>

enum { BATCH = AI_MAX_NUMBER_OF_COLOR_SETS, MOST_VERTICES = 1 << 24, MOST_SHORT_INDICES = 1 << 16 };

typedef struct draco_attribute {
    const cJSON *id; // its member of the extension's `attributes`
    cJSON *json;     // its accessor
    accessor layout;
} draco_attribute;

typedef struct draco_batch {
    document_view data;
    draco_attribute position, attributes[BATCH];
    int count;
    uint32_t index_count;
} draco_batch;

static void describe_accessor(json *json, cJSON *list, int component_type, const char *type, uint32_t count) {
    cJSON *item = json_object(json, list, NULL);
    json_number(json, item, "componentType", component_type);
    json_text(json, item, "type", type);
    json_number(json, item, "count", count);
}

// The buffer holds the vertex numbers, then the compressed data. Free the text with cJSON_free.
static char *describe_batch(const draco_batch *batch, size_t numbers_size) {
    uint32_t count = batch->position.layout.count;
    char text[900];
    snprintf(
        text, sizeof text,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"%s\"],\"extensionsRequired\":[\"%s\"],\"scene\":0,"
        "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":["
        "{\"buffer\":0,\"byteLength\":%zu},{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC2\",\"count\":%u}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"TEXCOORD_0\":0,\"POSITION\":1},\"indices\":2,"
        "\"extensions\":{\"%s\":{\"bufferView\":1,\"attributes\":{\"POSITION\":%d}}}}]}]}",
        DRACO_EXTENSION, DRACO_EXTENSION, numbers_size + batch->data.size, numbers_size, numbers_size, batch->data.size,
        count, DRACO_EXTENSION, batch->position.id->valueint);
    json json = {.root = cJSON_Parse(text)};
    cJSON *accessors = document_member(json.root, "accessors");
    cJSON *mesh = cJSON_GetArrayItem(document_member(json.root, "meshes"), 0);
    cJSON *primitive = cJSON_GetArrayItem(document_member(mesh, "primitives"), 0);
    describe_accessor(&json, accessors, GLTF_FLOAT, "VEC3", count);
    describe_accessor(&json, accessors, count <= MOST_SHORT_INDICES ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT, "SCALAR",
                      batch->index_count);
    for (int i = 0; i < batch->count; i++) {
        snprintf(text, sizeof text, "COLOR_%d", i);
        describe_accessor(&json, accessors, GLTF_FLOAT, document_text(batch->attributes[i].json, "type"), count);
        json_number(&json, document_member(primitive, "attributes"), text, 3 + i);
        json_number(&json, document_member(document_extension(primitive, DRACO_EXTENSION), "attributes"), text,
                    batch->attributes[i].id->valueint);
    }
    return json_finish(&json, false);
}

static sb_result explain_failure(size_t vertex_count, sb_error *error) {
    unsigned major = aiGetVersionMajor(), minor = aiGetVersionMinor();
    if (strstr(aiGetErrorString(), "compression not supported"))
        return error_set(error, SB_ERROR_FORMAT,
                         "this assimp %u.%u was built without Draco; export the model without it", major, minor);
    if (vertex_count > MOST_SHORT_INDICES && strstr(aiGetErrorString(), "without data"))
        return error_set(error, SB_ERROR_FORMAT,
                         "a bug in assimp %u.%u loses the triangles of a Draco primitive with "
                         "more than %d vertices; export the model without Draco",
                         major, minor, MOST_SHORT_INDICES);
    return assimp_file_failure(error);
}

static sb_result run_assimp(const draco_batch *batch, const struct aiScene **scene, sb_error *error) {
    size_t count = batch->position.layout.count, numbers_size = count * 2 * sizeof(float);
    char *text = describe_batch(batch, numbers_size);
    size_t length = text ? strlen(text) : 0, text_size = (length + 3) / 4 * 4;
    size_t binary_size = (numbers_size + batch->data.size + 3) / 4 * 4, size = 28 + text_size + binary_size;
    char *file = text && size <= INT32_MAX ? memory_calloc(size, 1) : NULL;
    if (file) {
        char *binary = file + 28 + text_size;
        memcpy(file, (uint32_t[]){0x46546c67, 2, (uint32_t)size, (uint32_t)text_size, 0x4e4f534a}, 20);
        snprintf(file + 20, text_size + 1, "%-*s", (int)text_size, text);
        memcpy(binary - 8, (uint32_t[]){(uint32_t)binary_size, 0x004e4942}, 8);
        for (size_t v = 0; v < count; v++)
            memcpy(binary + v * 2 * sizeof(float), &(float){(float)v}, sizeof(float));
        memcpy(binary + numbers_size, batch->data.bytes, batch->data.size);
        *scene = aiImportFileFromMemory(file, (unsigned)size, 0, "glb");
    }
    sb_result result = !file ? error_memory(error) : *scene ? SB_OK : explain_failure(count, error);
    cJSON_free(text);
    memory_free(file);
    return result;
}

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

static uint32_t vertex_number(const struct aiMesh *mesh, unsigned vertex) {
    return (uint32_t)mesh->mTextureCoords[0][vertex].x;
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

static bool store_attribute(document *document, const draco_attribute *attribute, const struct aiMesh *mesh, int set) {
    const accessor *layout = &attribute->layout;
    size_t width = (size_t)layout->width, count = layout->count * width;
    float *values = memory_calloc(count + 1, sizeof *values);
    uint16_t *joints = memory_calloc(count + 1, sizeof *joints);
    bool done = values && joints;
    for (unsigned v = 0; done && v < mesh->mNumVertices; v++)
        memcpy(values + vertex_number(mesh, v) * width, &mesh->mColors[set][v], width * sizeof *values);
    if (done && strncmp(attribute->id->string, "JOINTS_", 7) == 0) {
        for (size_t i = 0; i < count; i++)
            joints[i] = (uint16_t)fminf(fmaxf(values[i], 0), UINT16_MAX);
        refill(document, attribute->json, joints, layout->count, GLTF_UNSIGNED_SHORT, layout->width, false);
    } else if (done) {
        normalize(layout, values, count);
        refill(document, attribute->json, values, layout->count, GLTF_FLOAT, layout->width,
               strcmp(attribute->id->string, "POSITION") == 0);
    }
    memory_free(values);
    memory_free(joints);
    return done;
}

static bool store_indices(document *document, cJSON *primitive, const struct aiMesh *mesh) {
    uint32_t *corners = memory_calloc((size_t)mesh->mNumFaces * 3 + 1, sizeof *corners), count = 0;
    if (!corners)
        return false;
    for (unsigned f = 0; f < mesh->mNumFaces; f++)
        for (unsigned i = 0; mesh->mFaces[f].mNumIndices == 3 && i < 3; i++)
            corners[count++] = vertex_number(mesh, mesh->mFaces[f].mIndices[i]);
    refill(document, document_follow(document, DOCUMENT_ACCESSORS, primitive, "indices"), corners, count,
           GLTF_UNSIGNED_INT, 1, false);
    cJSON_DeleteItemFromObjectCaseSensitive(primitive, "mode");
    memory_free(corners);
    return true;
}

static sb_result store_batch(document *document, cJSON *primitive, const draco_batch *batch, bool last,
                             const struct aiScene *scene, sb_error *error) {
    TRY(assimp_file_check_meshes(scene, error));
    const struct aiMesh *mesh = scene->mNumMeshes == 1 ? scene->mMeshes[0] : NULL;
    bool whole = mesh && mesh->mTextureCoords[0];
    for (int i = 0; whole && i < batch->count; i++)
        whole = mesh->mColors[i] != NULL;
    if (!whole)
        return error_set(error, SB_ERROR_FORMAT, "it does not hold the attributes that the primitive lists");
    for (int i = 0; i < batch->count; i++)
        if (!store_attribute(document, &batch->attributes[i], mesh, i))
            return error_memory(error);
    return !last || store_indices(document, primitive, mesh) ? SB_OK : error_memory(error);
}

static sb_result open_attribute(const document *document, const cJSON *primitive, const cJSON *id,
                                draco_attribute *opened, sb_error *error) {
    if (document_index(id) < 0 || !id->string)
        return error_set(error, SB_ERROR_FORMAT, "an attribute is missing, or has no number");
    int64_t index = document_index(document_member(document_member(primitive, "attributes"), id->string));
    *opened = (draco_attribute){.id = id, .json = document_at(document, DOCUMENT_ACCESSORS, index)};
    TRY(accessor_open(document, index, &opened->layout, error));
    if (opened->layout.count > MOST_VERTICES || opened->layout.width > 4)
        return error_set(error, SB_ERROR_LIMIT, "the limit is %d vertices in a primitive, of 4 components an attribute",
                         MOST_VERTICES);
    return SB_OK;
}

static sb_result decompress_primitive(const model_file *file, document *document, cJSON *primitive,
                                      const cJSON *extension, sb_error *error) {
    const cJSON *ids = document_member(extension, "attributes");
    int64_t view = document_index(document_member(extension, "bufferView"));
    if (!document_at(document, DOCUMENT_VIEWS, view))
        return error_set(error, SB_ERROR_FORMAT, "its buffer view is not in the file");
    accessor indices;
    TRY(accessor_open(document, document_index(document_member(primitive, "indices")), &indices, error));
    draco_batch batch = {.data = document->views.items[view], .index_count = indices.count};
    TRY(open_attribute(document, primitive, document_member(ids, "POSITION"), &batch.position, error));
    // The file has a plain copy too, or another primitive shares these accessors.
    if (batch.position.layout.bytes && indices.bytes)
        return SB_OK;
    model_file_expect(file, (double)batch.position.layout.count + indices.count);
    for (const cJSON *id = ids->child; id;) {
        for (batch.count = 0; id && batch.count < BATCH; id = id->next) {
            TRY(open_attribute(document, primitive, id, &batch.attributes[batch.count], error));
            if (batch.attributes[batch.count++].layout.count != batch.position.layout.count)
                return error_set(error, SB_ERROR_FORMAT, "its attributes differ in their counts");
        }
        const struct aiScene *scene = NULL;
        TRY(run_assimp(&batch, &scene, error));
        sb_result result = store_batch(document, primitive, &batch, !id, scene, error);
        aiReleaseImport(scene);
        TRY(result);
    }
    return SB_OK;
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
