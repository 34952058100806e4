#include "import/gltf_json.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"

#include <string.h>

typedef enum json_shape { ANYTHING, OBJECT, LIST, LIST_OF_OBJECTS } json_shape;

typedef struct checker {
    model_file *file;
    ARRAY(const char *) keys; // of the object that is being checked
    hash_table by_hash;
} checker;

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(key, *keys) != 0)
        keys++;
    return *keys != NULL;
}

static json_shape shape_of(const char *key, bool in_root) {
    static const char *const lists[] = {"accessors", "animations", "buffers",   "bufferViews", "cameras",    "channels",
                                        "images",    "mappings",   "materials", "meshes",      "primitives", "samplers",
                                        "scenes",    "skins",      "targets",   "textures",    NULL};
    if (is_among(key, lists) || (in_root && strcmp(key, "nodes") == 0))
        return LIST_OF_OBJECTS;
    if (is_among(key, (const char *const[]){"children", "joints", "nodes", NULL}))
        return LIST;
    return is_among(key, (const char *const[]){"attributes", "extensions", "pbrMetallicRoughness", NULL}) ? OBJECT
                                                                                                          : ANYTHING;
}

static bool has_shape(const cJSON *value, json_shape shape) {
    for (const cJSON *item = value->child; item && shape == LIST_OF_OBJECTS; item = item->next)
        if (!cJSON_IsObject(item))
            return false;
    return shape == ANYTHING || (shape == OBJECT ? cJSON_IsObject(value) : cJSON_IsArray(value));
}

// False when out of memory.
static bool drop_repeated_keys(checker *check, cJSON *object) {
    check->keys.count = 0;
    // Clearing a table takes as long as it is large.
    (check->by_hash.capacity > 256 ? hash_table_free : hash_table_clear)(&check->by_hash);
    for (cJSON *member = object->child, *next; member; member = next) {
        next = member->next;
        uint64_t hash = hash_bytes(0, member->string, strlen(member->string));
        hash_search search = hash_table_search(&check->by_hash, hash);
        bool repeated = false;
        for (uint32_t i; !repeated && check->keys.items && hash_table_next(&search, &i);)
            repeated = strcmp(check->keys.items[i], member->string) == 0;
        if (repeated) {
            model_file_warn(check->file, "its JSON repeats the key \"%.100s\"; the first is used", member->string);
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        } else if (!hash_table_add(&check->by_hash, hash, (uint32_t)check->keys.count) ||
                   !array_push(&check->keys, member->string)) {
            return false;
        }
    }
    return true;
}

// What is known of the keys of a value.
typedef enum json_place { IN_ROOT, IN_KNOWN, IN_OTHER, IN_FOREIGN_EXTENSION } json_place;

// Custom properties are the user's own, and the keys of other extensions than these may mean anything. So may those
// within a member that has no shape of its own, such as the "techniques" of early extensions, but for "extensions".
static sb_result check_value(checker *check, cJSON *value, json_place place, sb_error *error) {
    static const char *const edited[] = {"EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression",
                                         "KHR_materials_variants", NULL};
    if (cJSON_IsObject(value) && !drop_repeated_keys(check, value))
        return error_memory(error);
    bool of_extensions = value->string && strcmp(value->string, "extensions") == 0;
    for (cJSON *member = value->child, *next; member; member = next) {
        next = member->next;
        const char *key = member->string ? member->string : "";
        bool known = place <= IN_KNOWN || (place == IN_OTHER && strcmp(key, "extensions") == 0);
        json_shape shape = !known ? ANYTHING : of_extensions ? OBJECT : shape_of(key, place == IN_ROOT);
        json_place inner = place == IN_FOREIGN_EXTENSION || (of_extensions && !is_among(key, edited))
                               ? IN_FOREIGN_EXTENSION
                           : known && (shape != ANYTHING || !member->string) ? IN_KNOWN
                                                                             : IN_OTHER;
        bool empty = cJSON_IsNull(member) || ((cJSON_IsArray(member) || cJSON_IsObject(member)) && !member->child);
        bool right = has_shape(member, shape);
        if (!right && !empty && !of_extensions)
            return error_set(error, SB_ERROR_FORMAT, "its JSON has a \"%.100s\" that is not %s", key,
                             shape == OBJECT ? "an object"
                             : shape == LIST ? "a list"
                                             : "a list of objects");
        if (!right && !empty)
            model_file_warn(check->file, "a use of the extension %.100s is left out, since it is not a JSON object",
                            key);
        if (!right)
            cJSON_Delete(cJSON_DetachItemViaPointer(value, member));
        else if (member->child && strcmp(key, "extras") != 0)
            TRY(check_value(check, member, inner, error));
    }
    return SB_OK;
}

sb_result gltf_json_check(model_file *file, cJSON *root, sb_error *error) {
    checker check = {.file = file};
    sb_result result = check_value(&check, root, IN_ROOT, error);
    memory_free(check.keys.items);
    hash_table_free(&check.by_hash);
    return result;
}
