// A quick look at a model file, to refuse what is past a limit before assimp spends time and memory on it, and what
// assimp would misread.
#pragma once

#include "import/source.h"

// Also fills in the source's `gltf` and `extra_byte`.
sb_result preflight_check(model_file *source, sb_error *error);

// Fails if a scene has too many.
sb_result preflight_triangles(double count, sb_error *error);
sb_result preflight_objects(size_t count, sb_error *error);

// A glTF object's member, or NULL.
static inline cJSON *preflight_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// The items of one of a glTF file's lists, by number.
typedef struct gltf_list {
    const cJSON **items;
    size_t count;
} gltf_list;

// False when out of memory. Free `items`.
bool preflight_list(const cJSON *gltf, const char *key, gltf_list *list);
// The item that a JSON number refers to, or NULL.
const cJSON *preflight_item(const gltf_list *list, const cJSON *number);
