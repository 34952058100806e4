#include "import/gltf_file.h"

#include "base/base64.h"
#include "base/memory.h"
#include "import/assimp_process.h"
#include "import/draco.h"
#include "import/file_search.h"
#include "import/gltf_json.h"
#include "import/meshopt.h"
#include "import/named_file.h"
#include "import/textures.h"
#include "import/vrm.h"
#include "scene/accessor.h"

#include <string.h>

enum { MOST_EXTENSIONS = 1024 };

typedef struct gltf_buffer {
    cJSON *json;
    document_view content; // its bytes are NULL until it is needed
} gltf_buffer;

typedef struct gltf_reader {
    model_file *file;
    document *document;
    document_view binary; // a GLB file's own buffer
    ARRAY(gltf_buffer) buffers;
} gltf_reader;

static sb_result cut_short(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "the file is cut short");
}

// Narrows `text` from the whole file to its JSON chunk, if it is a GLB file.
static sb_result split_chunks(document_view *text, document_view *binary, sb_error *error) {
    enum { BINARY_CHUNK = 0x004e4942 };
    struct {
        uint32_t magic, version, length, json_length, json_kind;
    } header;
    if (text->size < 4 || memcmp(text->bytes, "glTF", 4) != 0)
        return SB_OK;
    if (text->size < sizeof header)
        return cut_short(error);
    memcpy(&header, text->bytes, sizeof header);
    if (header.version != 2)
        return error_set(error, SB_ERROR_FORMAT, "it is GLB version %u; only version 2 is read", header.version);
    if (header.length > text->size || header.json_length > text->size - sizeof header)
        return cut_short(error);
    uint32_t chunk[2];
    for (size_t at = sizeof header + (header.json_length + (size_t)3) / 4 * 4;
         !binary->bytes && at + sizeof chunk <= text->size; at += sizeof chunk + chunk[0]) {
        memcpy(chunk, text->bytes + at, sizeof chunk);
        if (chunk[1] == BINARY_CHUNK && chunk[0] > text->size - at - sizeof chunk)
            return cut_short(error);
        if (chunk[1] == BINARY_CHUNK)
            *binary = (document_view){text->bytes + at + sizeof chunk, chunk[0]};
    }
    *text = (document_view){text->bytes + sizeof header, header.json_length};
    return SB_OK;
}

// Version 1 has another shape, and goes to assimp.
static sb_result check_json(model_file *file, cJSON *root, sb_error *error) {
    if (!cJSON_IsObject(root))
        return error_set(error, SB_ERROR_FORMAT, "its JSON is not a glTF object");
    const cJSON *asset = document_member(root, "asset");
    const char *version = document_text(asset, "version");
    if (*version == '1' || document_number(asset, "version", 2) < 2 ||
        (*version != '2' && cJSON_IsObject(document_member(root, "meshes")))) {
        file->format = FORMAT_GLTF_1;
        return SB_OK;
    }
    if (*version && *version != '2')
        return error_set(error, SB_ERROR_FORMAT, "it is glTF version %.20s; only versions 1 and 2 are read", version);
    return gltf_json_check(file, root, error);
}

static sb_result parse(gltf_reader *reader, document_view text, sb_error *error) {
    TRY(split_chunks(&text, &reader->binary, error));
    const char *start = (const char *)text.bytes, *stop;
    cJSON *root = json_parse(start, text.size, false, &stop);
    if (!stop)
        return error_memory(error);
    size_t line = 1;
    for (const char *at = start; !root && at < stop; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (!root)
        return error_set(error, SB_ERROR_FORMAT, "its JSON is damaged or cut short on line %zu", line);
    sb_result result = check_json(reader->file, root, error);
    bool started = document_start(reader->document, root);
    return result != SB_OK || started ? result : error_memory(error);
}

static double decompressed_bytes(const cJSON *view) {
    const cJSON *compression = meshopt_find_extension(view);
    return fabs(document_number(compression, "count", 0) * document_number(compression, "byteStride", 0));
}

// An attribute is stored as up to four floats a vertex.
static double draco_bytes(const document *document, const cJSON *primitive) {
    const cJSON *attributes = document_member(primitive, "attributes"), *index;
    double bytes = 0;
    cJSON_ArrayForEach(index, attributes) bytes +=
        16 * fabs(document_number(document_at(document, DOCUMENT_ACCESSORS, document_index(index)), "count", 0));
    return document_extension(primitive, DRACO_EXTENSION) ? bytes : 0;
}

// What decompressing the meshes, and copying the images out of their buffer views, would take.
static double derived_bytes(const document *document) {
    double bytes = 0;
    for (size_t i = 0; i < document->views.count; i++)
        bytes += decompressed_bytes(document->lists[DOCUMENT_VIEWS].items[i]);
    for (size_t m = 0; m < document->lists[DOCUMENT_MESHES].count; m++) {
        const cJSON *primitives = document_member(document->lists[DOCUMENT_MESHES].items[m], "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) bytes += draco_bytes(document, primitive);
    }
    for (size_t i = 0; i < document->lists[DOCUMENT_IMAGES].count; i++) {
        const cJSON *view =
            document_follow(document, DOCUMENT_VIEWS, document->lists[DOCUMENT_IMAGES].items[i], "bufferView");
        bytes += fmax(document_number(view, "byteLength", 0), decompressed_bytes(view));
    }
    return bytes;
}

static sb_result check_limits(model_file *file, const document *document, sb_error *error) {
    if (cJSON_GetArraySize(document_member(document->json.root, "extensionsRequired")) > MOST_EXTENSIONS)
        return error_set(error, SB_ERROR_LIMIT, "it requires more extensions than the limit of %d", MOST_EXTENSIONS);
    TRY(model_file_count(file, TOTAL_DATA, derived_bytes(document), error));
    double triangles = 0;
    for (size_t m = 0; m < document->lists[DOCUMENT_MESHES].count; m++) {
        const cJSON *primitives = document_member(document->lists[DOCUMENT_MESHES].items[m], "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) triangles += (double)accessor_count_triangles(document, primitive);
    }
    TRY(model_file_limit_triangles(triangles, error));
    size_t objects = 0;
    for (size_t n = 0; n < document->lists[DOCUMENT_NODES].count; n++)
        objects += document_member(document->lists[DOCUMENT_NODES].items[n], "mesh") != NULL;
    return model_file_limit_objects(objects, error);
}

static bool is_data_uri(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

// Free `bytes`.
static sb_result decode_data_uri(const char *uri, uint8_t **bytes, size_t *size, sb_error *error) {
    const char *data = strstr(uri, ";base64,");
    char *text = memory_strdup(data ? data + strlen(";base64,") : "");
    if (!text)
        return error_memory(error);
    if (data && base64_decode(text, size)) {
        *bytes = (uint8_t *)text;
        return SB_OK;
    }
    memory_free(text);
    return error_set(error, SB_ERROR_FORMAT, "its data URI is not base64");
}

static sb_result load_buffer(gltf_reader *reader, gltf_buffer *buffer, sb_error *error) {
    const char *uri = document_text(buffer->json, "uri");
    if (!*uri) {
        buffer->content = reader->binary;
        return reader->binary.bytes ? SB_OK : error_set(error, SB_ERROR_FORMAT, "it has no uri and no data");
    }
    uint8_t *bytes;
    size_t size;
    if (is_data_uri(uri)) {
        TRY(decode_data_uri(uri, &bytes, &size, error));
    } else {
        named_file read;
        sb_error cause;
        sb_result result = named_file_read(reader->file, uri, &read, &cause);
        if (result == SB_ERROR_NOT_FOUND)
            return error_set(error, SB_ERROR_FORMAT, "the file %.300s is missing", uri);
        if (result != SB_OK)
            return error_set(error, result, "%.300s: %s", uri, cause.message);
        bytes = read.bytes;
        size = read.size;
    }
    buffer->content = (document_view){bytes, size};
    return document_own(reader->document, bytes) ? model_file_count(reader->file, TOTAL_DATA, (double)size, error)
                                                 : error_memory(error);
}

static gltf_buffer *find_buffer(const gltf_reader *reader, const cJSON *range) {
    int64_t index = document_index(document_member(range, "buffer"));
    return index >= 0 && (size_t)index < reader->buffers.count ? &reader->buffers.items[index] : NULL;
}

// The bytes that the `buffer`, `byteOffset` and `byteLength` of `range` refer to.
static sb_result find_range(gltf_reader *reader, const cJSON *range, document_view *found, sb_error *error) {
    gltf_buffer *buffer = find_buffer(reader, range);
    const cJSON *given = document_member(range, "byteOffset");
    int64_t offset = given ? document_index(given) : 0, length = document_index(document_member(range, "byteLength"));
    if (!buffer || offset < 0 || length < 0)
        return error_set(error, SB_ERROR_FORMAT, "its buffer, byteOffset or byteLength is missing or wrong");
    sb_result result = buffer->content.bytes ? SB_OK : load_buffer(reader, buffer, error);
    // Some writers overstate a view's length. Its accessors are checked against what is there.
    if (result == SB_OK && (size_t)(offset + length) > buffer->content.size) {
        if (document_number(buffer->json, "byteLength", 0) > (double)buffer->content.size)
            result = error_set(error, SB_ERROR_FORMAT, "it is cut short, at %zu bytes", buffer->content.size);
        offset = (size_t)offset < buffer->content.size ? offset : (int64_t)buffer->content.size;
        length = (int64_t)buffer->content.size - offset;
    }
    if (result == SB_OK)
        *found = (document_view){buffer->content.bytes + offset, (size_t)length};
    else
        error_prefix(error, "buffer %td", buffer - reader->buffers.items);
    return result;
}

static sb_result read_view(gltf_reader *reader, cJSON *view, document_view *content, sb_error *error) {
    const cJSON *compression = meshopt_find_extension(view);
    TRY(find_range(reader, compression ? compression : view, content, error));
    if (compression)
        TRY(meshopt_decompress(reader->document, compression, content, error));
    cJSON_DeleteItemFromObjectCaseSensitive(view, "buffer");
    cJSON_DeleteItemFromObjectCaseSensitive(view, "byteOffset");
    cJSON_DeleteItemFromObjectCaseSensitive(view, "byteLength");
    json_number(&reader->document->json, view, "byteLength", (double)content->size);
    if (compression)
        document_remove_extension(view, compression->string);
    return SB_OK;
}

static sb_result read_views(gltf_reader *reader, sb_error *error) {
    document *document = reader->document;
    cJSON *buffers = document_member(document->json.root, "buffers"), *buffer;
    cJSON_ArrayForEach(buffer, buffers) {
        if (!array_push(&reader->buffers, (gltf_buffer){.json = buffer}))
            return error_memory(error);
    }
    for (size_t i = 0; i < document->views.count; i++) {
        sb_result result =
            read_view(reader, document->lists[DOCUMENT_VIEWS].items[i], &document->views.items[i], error);
        if (result != SB_OK) {
            error_prefix(error, "buffer view %zu", i);
            return result;
        }
    }
    cJSON_DeleteItemFromObjectCaseSensitive(document->json.root, "buffers");
    return SB_OK;
}

static sb_result read_image(gltf_reader *reader, size_t index, sb_error *error) {
    document *document = reader->document;
    cJSON *image = document->lists[DOCUMENT_IMAGES].items[index];
    cJSON_DeleteItemFromObjectCaseSensitive(image, TEXTURES_OUTSIDE);
    const char *uri = document_text(image, "uri");
    if (!*uri)
        return SB_OK;
    if (!is_data_uri(uri))
        return textures_attach_file(reader->file, document, image, uri, false, error);
    uint8_t *bytes;
    size_t size;
    sb_error cause;
    sb_result result = decode_data_uri(uri, &bytes, &size, &cause);
    if (result == SB_OK)
        textures_attach(document, image, bytes, size);
    else
        model_file_warn(reader->file, "image %zu: %s", index, cause.message);
    return result == SB_ERROR_MEMORY ? error_memory(error) : SB_OK;
}

static bool is_listed(const cJSON *names, const char *name) {
    const cJSON *item;
    cJSON_ArrayForEach(item, names) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, name) == 0)
            return true;
    }
    return false;
}

// Some of these give warnings of their own, where they lose something.
static bool is_understood(const char *name) {
    static const char *const names[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_texture_avif",
                                        "EXT_texture_webp",
                                        "KHR_animation_pointer",
                                        "KHR_lights_punctual",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_mesh_quantization",
                                        "KHR_node_visibility",
                                        "KHR_texture_basisu",
                                        "KHR_texture_transform",
                                        "KHR_xmp",
                                        "KHR_xmp_json_ld",
                                        "MSFT_lod",
                                        "MSFT_texture_dds"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_decoded(const char *name) {
    return strcmp(name, DRACO_EXTENSION) == 0 || strcmp(name, "EXT_meshopt_compression") == 0 ||
           strcmp(name, "KHR_meshopt_compression") == 0;
}

// Warns of the extensions that are not read, and takes those that have been decoded off the list.
static void review_extensions(model_file *file, cJSON *root, const char *key) {
    cJSON *names = document_member(root, key);
    const cJSON *required = document_member(root, "extensionsRequired");
    for (cJSON *item = cJSON_IsArray(names) ? names->child : NULL, *next; item; item = next) {
        next = item->next;
        const char *name = cJSON_GetStringValue(item);
        if (name && is_decoded(name))
            cJSON_Delete(cJSON_DetachItemViaPointer(names, item));
        else if (!name || is_understood(name))
            continue;
        else if (names == required)
            model_file_warn(file, "it requires the extension %s, which is not supported, so it may look wrong here",
                            name);
        else if (!is_listed(required, name))
            model_file_warn(file, "the extension %s has no effect here; model.glb keeps it", name);
    }
    if (names && !names->child)
        cJSON_DeleteItemFromObjectCaseSensitive(root, key);
}

static sb_result read_parts(gltf_reader *reader, sb_error *error) {
    document *document = reader->document;
    TRY(check_limits(reader->file, document, error));
    review_extensions(reader->file, document->json.root, "extensionsRequired");
    review_extensions(reader->file, document->json.root, "extensionsUsed");
    TRY(read_views(reader, error));
    if (document->json.failed)
        return error_memory(error);
    if (draco_is_used(document))
        TRY(assimp_process_run(reader->file, document, error));
    for (size_t i = 0; i < document->lists[DOCUMENT_IMAGES].count; i++)
        TRY(read_image(reader, i, error));
    vrm_attach_maps(document);
    return document->json.failed ? error_memory(error) : SB_OK;
}

sb_result gltf_file_read(model_file *file, document *document, sb_error *error) {
    uint8_t *bytes;
    size_t size;
    TRY(file_search_read(file->path, &bytes, &size, error));
    gltf_reader reader = {.file = file, .document = document};
    sb_result result = parse(&reader, (document_view){bytes, size}, error);
    if (result != SB_OK || !reader.binary.bytes)
        memory_free(bytes);
    else if (!document_own(document, bytes))
        result = error_memory(error);
    if (result == SB_OK && file->format == FORMAT_GLTF)
        result = read_parts(&reader, error);
    memory_free(reader.buffers.items);
    return result;
}
