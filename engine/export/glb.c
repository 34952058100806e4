#include "export/glb.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/png.h"
#include "scene/accessor.h"
#include "scene/image.h"

bool glb_start(glb *glb, const document *from) {
    *glb = (struct glb){0};
    if (from)
        return document_copy(&glb->document, from);
    if (!document_start(&glb->document, cJSON_CreateObject()))
        return false;
    json *json = &glb->document.json;
    cJSON *asset = json_object(json, json->root, "asset");
    json_text(json, asset, "version", "2.0");
    json_text(json, asset, "generator", "Spraybake " SPRAYBAKE_VERSION);
    return true;
}

void glb_free(glb *glb) {
    document_free(&glb->document);
    memory_free(glb->file_views.items);
    hash_table_free(&glb->by_path);
}

cJSON *glb_set(glb *glb, cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    return json_add(&glb->document.json, object, key, value);
}

void glb_set_number(glb *glb, cJSON *object, const char *key, double value) {
    cJSON *member = document_member(object, key);
    if (cJSON_IsNumber(member))
        cJSON_SetNumberValue(member, value);
    else
        glb_set(glb, object, key, cJSON_CreateNumber(value));
}

cJSON *glb_member(glb *glb, cJSON *object, const char *key) {
    cJSON *member = document_member(object, key);
    return cJSON_IsObject(member) ? member : glb_set(glb, object, key, cJSON_CreateObject());
}

int glb_add_copy(glb *glb, document_list list, const cJSON *original, cJSON **copy) {
    int index = document_add(&glb->document, list, copy);
    for (const cJSON *member = cJSON_IsObject(original) ? original->child : NULL; member; member = member->next)
        json_add(&glb->document.json, *copy, member->string, cJSON_Duplicate(member, true));
    return index;
}

int glb_add_view(glb *glb, const void *bytes, size_t size, int target) {
    cJSON *view;
    int index = document_add(&glb->document, DOCUMENT_VIEWS, &view);
    if (index >= 0)
        glb->document.views.items[index] = (document_view){bytes, size};
    if (target)
        glb_set_number(glb, view, "target", target);
    return index;
}

int glb_add_accessor(glb *glb, const void *values, size_t count, int width) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    cJSON *item;
    int index = document_add(&glb->document, DOCUMENT_ACCESSORS, &item);
    glb_set_number(glb, item, "bufferView",
                   glb_add_view(glb, values, count * (size_t)width * 4, width > 1 ? GLB_VERTICES : GLB_INDICES));
    glb_set_number(glb, item, "componentType", width > 1 ? GLTF_FLOAT : GLTF_UNSIGNED_INT);
    glb_set_number(glb, item, "count", (double)count);
    json_text(&glb->document.json, item, "type", types[width]);
    return index;
}

static int add_image(glb *glb, int view, const char *mime_type) {
    cJSON *image;
    int index = document_add(&glb->document, DOCUMENT_IMAGES, &image);
    glb_set_number(glb, image, "bufferView", view);
    json_text(&glb->document.json, image, "mimeType", mime_type);
    return index;
}

// The document owns the result. It has no bytes if the image is damaged.
static document_view encode_as_png(glb *glb, document_view file) {
    decoded_image decoded;
    sb_result result = image_decode(file.bytes, file.size, &decoded.pixels, &decoded.width, &decoded.height, NULL);
    glb->document.json.failed |= result == SB_ERROR_MEMORY;
    if (result != SB_OK)
        return (document_view){0};
    uint8_t *bytes = png_encode(decoded.pixels, decoded.width, decoded.height, 4, &file.size);
    memory_free(decoded.pixels);
    return document_own(&glb->document, bytes) ? (document_view){bytes, file.size} : (document_view){0};
}

int glb_add_image(glb *glb, const uint8_t *bytes, size_t size) {
    bool png = size > 4 && memcmp(bytes, "\x89PNG", 4) == 0, jpeg = size > 4 && memcmp(bytes, "\xff\xd8\xff", 3) == 0;
    document_view file = png || jpeg ? (document_view){bytes, size} : encode_as_png(glb, (document_view){bytes, size});
    return file.bytes ? add_image(glb, glb_add_view(glb, file.bytes, file.size, 0), jpeg ? "image/jpeg" : "image/png")
                      : -1;
}

void glb_convert_images(glb *glb) {
    document *document = &glb->document;
    for (size_t i = 0; i < document->lists[DOCUMENT_IMAGES].count; i++) {
        cJSON *image = document->lists[DOCUMENT_IMAGES].items[i];
        int64_t view = document_index(document_member(image, "bufferView"));
        if (*document_text(image, "mimeType") || !document_at(document, DOCUMENT_VIEWS, view))
            continue;
        document_view encoded = encode_as_png(glb, document->views.items[view]);
        if (encoded.bytes)
            document->views.items[view] = encoded;
        glb_set(glb, image, "mimeType", cJSON_CreateString("image/png"));
    }
}

int glb_add_texture(glb *glb, texture_slot slot) {
    static const int wraps[] = {
        [WRAP_REPEAT] = TEXTURE_REPEAT, [WRAP_CLAMP] = TEXTURE_CLAMP, [WRAP_MIRROR] = TEXTURE_MIRROR};
    int *known = &glb->samplers[slot.wrap_u][slot.wrap_v][slot.nearest];
    cJSON *sampler, *texture;
    if (!*known) {
        *known = 1 + document_add(&glb->document, DOCUMENT_SAMPLERS, &sampler);
        glb_set_number(glb, sampler, "magFilter", slot.nearest ? TEXTURE_NEAREST : TEXTURE_LINEAR);
        glb_set_number(glb, sampler, "minFilter", TEXTURE_TRILINEAR);
        glb_set_number(glb, sampler, "wrapS", wraps[slot.wrap_u]);
        glb_set_number(glb, sampler, "wrapT", wraps[slot.wrap_v]);
    }
    int index = document_add(&glb->document, DOCUMENT_TEXTURES, &texture);
    glb_set_number(glb, texture, "source", slot.image);
    glb_set_number(glb, texture, "sampler", *known - 1);
    return index;
}

static int find_baked_image(glb *glb, const image_file *file) {
    const char *path = file->staged.temporary;
    uint64_t hash = hash_mix(0, (uintptr_t)path);
    hash_search search = hash_table_search(&glb->by_path, hash);
    for (uint32_t i; hash_table_next(&search, &i);)
        if (glb->file_views.items[i].path == path)
            return glb->file_views.items[i].image;
    int view = glb_add_view(glb, NULL, file->size, 0), image = add_image(glb, view, "image/png");
    glb->document.json.failed |= !array_push(&glb->file_views, (glb_file_view){view, image, path}) ||
                                 !hash_table_add(&glb->by_path, hash, (uint32_t)glb->file_views.count - 1);
    // Editors name a texture after its image.
    glb_set(glb, document_at(&glb->document, DOCUMENT_IMAGES, image), "name", cJSON_CreateString(file->name));
    return image;
}

int glb_add_baked_texture(glb *glb, const export_images *images, uint32_t set, int map, wrap_mode wrap) {
    int image = find_baked_image(glb, &images->sets[set].files[map]);
    return glb_add_texture(glb, (texture_slot){.image = image, .wrap_u = wrap, .wrap_v = wrap});
}

void glb_set_bounds(glb *glb, int index) {
    accessor read;
    float *values = NULL, low[4], high[4];
    if (accessor_open(&glb->document, index, &read, NULL) != SB_OK || read.width > 4 ||
        !(values = memory_calloc((size_t)read.count + 1, 4 * sizeof *values))) {
        glb->document.json.failed = true;
        return;
    }
    read.normalized = false; // bounds are of the numbers as they are stored
    accessor_read_floats(&read, 4, values);
    for (size_t i = 0; i < 4; i++) {
        low[i] = high[i] = values[i];
        for (size_t at = i; at < (size_t)read.count * 4; at += 4)
            low[i] = glm_min(low[i], values[at]), high[i] = glm_max(high[i], values[at]);
    }
    memory_free(values);
    cJSON *item = document_at(&glb->document, DOCUMENT_ACCESSORS, index);
    glb_set(glb, item, "min", cJSON_CreateFloatArray(low, read.width));
    glb_set(glb, item, "max", cJSON_CreateFloatArray(high, read.width));
}

static size_t padding(size_t size) {
    return -size % 4;
}

static sb_result put(staged_file *file, const void *bytes, size_t size, sb_error *error) {
    return size == 0 || fwrite(bytes, 1, size, file->stream) == size ? SB_OK : platform_error(error, file->path);
}

// With a path, the bytes are that file's. A view that has no bytes is written as zeros.
static sb_result put_view(staged_file *file, document_view view, const char *path, sb_error *error) {
    uint8_t *read = NULL;
    size_t size = view.size;
    if (path)
        TRY(platform_read_file(path, view.size, &read, &size, error));
    else if (!view.bytes && !(read = memory_calloc(size + 1, 1)))
        return error_memory(error);
    sb_result result = size == view.size ? put(file, read ? read : view.bytes, size, error)
                                         : error_set(error, SB_ERROR_IO, "%s: another program changed it", path);
    memory_free(read);
    TRY(result);
    return put(file, "\0\0\0", padding(size), error);
}

static sb_result put_all(const glb *glb, const char *text, size_t binary, staged_file *file, sb_error *error) {
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
    size_t length = strlen(text), padded = length + padding(length);
    size_t total = 20 + padded + (binary > 0 ? 8 + binary : 0);
    if (total > UINT32_MAX)
        return error_set(error, SB_ERROR_LIMIT, "%s: it would pass glTF's limit of 4 GB; export smaller images",
                         file->path);
    TRY(put(file, (uint32_t[]){MAGIC, 2, (uint32_t)total, (uint32_t)padded, JSON_CHUNK}, 20, error));
    TRY(put(file, text, length, error));
    TRY(put(file, "   ", padding(length), error));
    if (binary > 0)
        TRY(put(file, (uint32_t[]){(uint32_t)binary, BINARY_CHUNK}, 8, error));
    for (size_t i = 0, next = 0; i < glb->document.views.count; i++) {
        bool in_file = next < glb->file_views.count && (size_t)glb->file_views.items[next].view == i;
        TRY(put_view(file, glb->document.views.items[i], in_file ? glb->file_views.items[next++].path : NULL, error));
    }
    return platform_seal(file, error);
}

sb_result glb_write(glb *glb, staged_file *file, sb_error *error) {
    document *document = &glb->document;
    json *json = &document->json;
    size_t size = 0;
    for (size_t i = 0; i < document->views.count; i++) {
        cJSON *view = document->lists[DOCUMENT_VIEWS].items[i];
        glb_set_number(glb, view, "buffer", 0);
        glb_set_number(glb, view, "byteOffset", (double)size);
        glb_set_number(glb, view, "byteLength", (double)document->views.items[i].size);
        size += document->views.items[i].size + padding(document->views.items[i].size);
    }
    if (size > 0)
        json_number(json, json_object(json, json_array(json, json->root, "buffers"), NULL), "byteLength", (double)size);
    char *text = json_finish(json, false);
    sb_result result = text ? put_all(glb, text, size, file, error) : error_memory(error);
    cJSON_free(text);
    return result;
}
