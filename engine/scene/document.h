// A model file as a glTF 2 document in memory. glTF files are read into one and the other formats are converted into
// one, so that the importer has one form to read and the exporter has one form to edit.
//
// The document stands alone, and differs from its file in these ways only:
// - It has no `buffers`. The bytes of each buffer view are in `views`, and a view's JSON has no `buffer` or
//   `byteOffset`: a writer lays the views out and adds those.
// - Meshopt and Draco data is decoded, and those extensions are gone. Quantized accessors stay as they are.
// - Each image that was found has a `bufferView` and no `uri`. It has a `mimeType` if image_mime_type knows it;
//   a writer must encode any other kind, such as TGA, as PNG. An image that is missing keeps its `uri`, less the
//   folders. One from outside the model's folder is a new PNG of its pixels, or a blank one if no material shows it.
// - The materials of a VRM 0 avatar have the extension DOCUMENT_TOON_MAPS, which a writer must take out.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/json.h"

// It has the number of the material's `entry` in VRM's own list, and a texture reference for each toon map there.
#define DOCUMENT_TOON_MAPS "spraybake toon maps"

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
};

typedef enum document_list {
    DOCUMENT_ACCESSORS,
    DOCUMENT_ANIMATIONS,
    DOCUMENT_VIEWS,
    DOCUMENT_CAMERAS,
    DOCUMENT_IMAGES,
    DOCUMENT_MATERIALS,
    DOCUMENT_MESHES,
    DOCUMENT_NODES,
    DOCUMENT_SAMPLERS,
    DOCUMENT_SCENES,
    DOCUMENT_SKINS,
    DOCUMENT_TEXTURES,
    DOCUMENT_LIST_COUNT
} document_list;

typedef struct document_view {
    const uint8_t *bytes;
    size_t size;
} document_view;

typedef struct document {
    json json;                                 // its root is NULL if there is no document
    ARRAY(cJSON *) lists[DOCUMENT_LIST_COUNT]; // the items of the top-level arrays, for look-up by index
    ARRAY(document_view) views;                // one for each buffer view
    ARRAY(void *) blocks;                      // the memory that this document owns, which the views point into
} document;

// Takes the JSON, whatever the result, and indexes it. The views start empty. False when out of memory.
bool document_start(document *document, cJSON *root);
// Makes a copy to edit. It shares the views' bytes, so `from` must outlive it. Always free it.
bool document_copy(document *copy, const document *from);
void document_free(document *document);

// An object's member, or NULL. `object` may be NULL.
static inline cJSON *document_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline cJSON *document_extension(const cJSON *object, const char *name) {
    return document_member(document_member(object, "extensions"), name);
}

// A member that is a finite number, or else `otherwise`.
double document_number(const cJSON *object, const char *key, double otherwise);
// A member that is text, or else "".
const char *document_text(const cJSON *object, const char *key);
// Fills `values` from a member that is an array of exactly `count` numbers. Otherwise false, and they stay.
bool document_floats(const cJSON *object, const char *key, float *values, int count);
// The value as an index or a size, or -1 if it is not a whole number from 0 up.
int64_t document_index(const cJSON *value);

// The item with this index, or NULL.
cJSON *document_at(const document *document, document_list list, int64_t index);
// The item that a member of `object` refers to, or NULL.
cJSON *document_follow(const document *document, document_list list, const cJSON *object, const char *key);

// The functions that add things return the new index. When out of memory they set `json.failed` and return -1.

// Appends an empty object to a list. `item` may be NULL.
int document_add(document *document, document_list list, cJSON **item);
// Takes memory from memory_alloc, to free with the document. False, with the memory freed, when out of memory.
bool document_own(document *document, void *block);
// Takes the bytes, which come from memory_alloc. NULL counts as out of memory.
int document_add_view(document *document, void *bytes, size_t size);
// Adds a name to `extensionsUsed`, unless it is there.
void document_use_extension(document *document, const char *name);
// Gives a node that has no extensions KHR_node_visibility, which hides it and all below it.
void document_hide_node(document *document, cJSON *node);
// Deletes an extension from an object, and its `extensions` too if that leaves them empty.
void document_remove_extension(cJSON *object, const char *name);
