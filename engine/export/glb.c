#include "export/glb.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// glTF takes these numbers from OpenGL.
enum { UNSIGNED_INT = 5125, FLOAT = 5126, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };

static size_t padding(size_t size) {
    return -size % 4;
}

void glb_start(glb *glb) {
    *glb = (struct glb){.json.root = cJSON_CreateObject()};
    cJSON *asset = json_object(&glb->json, glb->json.root, "asset");
    json_text(&glb->json, asset, "version", "2.0");
    json_text(&glb->json, asset, "generator", "Spraybake " SPRAYBAKE_VERSION);
}

// glTF allows no empty list, so each is made with its first item.
int glb_add(glb *glb, glb_list list, cJSON **item) {
    static const char *const keys[GLB_LISTS] = {"scenes",   "nodes",  "meshes",    "materials",   "textures",
                                                "samplers", "images", "accessors", "bufferViews", "buffers"};
    if (!glb->lists[list])
        glb->lists[list] = json_array(&glb->json, glb->json.root, keys[list]);
    *item = json_object(&glb->json, glb->lists[list], NULL);
    return glb->counts[list]++;
}

static int add_view(glb *glb, glb_piece piece, int target) {
    if (!array_push(&glb->pieces, piece)) {
        glb->json.failed = true;
        if (piece.owned)
            free((void *)piece.bytes);
    }
    cJSON *view;
    int number = glb_add(glb, GLB_VIEWS, &view);
    json_number(&glb->json, view, "buffer", 0);
    json_number(&glb->json, view, "byteOffset", (double)glb->size);
    json_number(&glb->json, view, "byteLength", (double)piece.size);
    if (target)
        json_number(&glb->json, view, "target", target);
    glb->size += piece.size + padding(piece.size);
    return number;
}

int glb_add_image(glb *glb, glb_piece file, const char *mime_type) {
    cJSON *image;
    int number = glb_add(glb, GLB_IMAGES, &image);
    json_number(&glb->json, image, "bufferView", add_view(glb, file, 0));
    json_text(&glb->json, image, "mimeType", mime_type);
    return number;
}

// A width of 1 means indices.
static int add_accessor(glb *glb, const void *values, size_t count, int width, cJSON **accessor) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    glb_piece piece = {.bytes = values, .size = count * (size_t)width * 4};
    int number = glb_add(glb, GLB_ACCESSORS, accessor);
    json_number(&glb->json, *accessor, "bufferView",
                add_view(glb, piece, width > 1 ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER));
    json_number(&glb->json, *accessor, "componentType", width > 1 ? FLOAT : UNSIGNED_INT);
    json_number(&glb->json, *accessor, "count", (double)count);
    json_text(&glb->json, *accessor, "type", types[width]);
    return number;
}

int glb_add_vertices(glb *glb, const void *values, uint32_t count, int width, cJSON **accessor) {
    return add_accessor(glb, values, count, width, accessor);
}

int glb_add_triangles(glb *glb, const uint32_t *indices, uint32_t triangle_count) {
    cJSON *accessor;
    return add_accessor(glb, indices, (size_t)triangle_count * 3, 1, &accessor);
}

static sb_result put(staged_file *file, const void *bytes, size_t size, sb_error *error) {
    return fwrite(bytes, 1, size, file->stream) == size ? SB_OK : platform_error(error, file->path);
}

static sb_result put_piece(staged_file *file, const glb_piece *piece, sb_error *error) {
    uint8_t *read = NULL;
    size_t size = piece->size;
    if (piece->path)
        TRY(platform_read_file(piece->path, piece->size, &read, &size, error));
    sb_result result = size == piece->size
                           ? put(file, read ? read : piece->bytes, size, error)
                           : error_set(error, SB_ERROR_IO, "%s: another program changed it", piece->path);
    free(read);
    TRY(result);
    return put(file, "\0\0\0", padding(size), error);
}

static sb_result put_all(const glb *glb, const char *text, staged_file *file, sb_error *error) {
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
    size_t length = strlen(text), padded = length + padding(length);
    size_t total = 20 + padded + (glb->size > 0 ? 8 + glb->size : 0);
    if (total > UINT32_MAX)
        return error_set(error, SB_ERROR_LIMIT, "%s: it would pass glTF's limit of 4 GB", file->path);
    TRY(put(file, (uint32_t[]){MAGIC, 2, (uint32_t)total, (uint32_t)padded, JSON_CHUNK}, 20, error));
    TRY(put(file, text, length, error));
    TRY(put(file, "   ", padding(length), error));
    if (glb->size > 0)
        TRY(put(file, (uint32_t[]){(uint32_t)glb->size, BINARY_CHUNK}, 8, error));
    for (size_t i = 0; i < glb->pieces.count; i++)
        TRY(put_piece(file, &glb->pieces.items[i], error));
    return platform_seal(file, error);
}

sb_result glb_finish(glb *glb, staged_file *file, sb_error *error) {
    if (glb->size > 0) {
        cJSON *buffer;
        glb_add(glb, GLB_BUFFERS, &buffer);
        json_number(&glb->json, buffer, "byteLength", (double)glb->size);
    }
    char *text = json_finish(&glb->json, false);
    sb_result result = text ? put_all(glb, text, file, error) : error_memory(error);
    cJSON_free(text);
    for (size_t i = 0; i < glb->pieces.count; i++)
        if (glb->pieces.items[i].owned)
            free((void *)glb->pieces.items[i].bytes);
    free(glb->pieces.items);
    return result;
}
