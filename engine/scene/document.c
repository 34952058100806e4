#include "scene/document.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const list_names[DOCUMENT_LIST_COUNT] = {"accessors", "animations", "bufferViews", "cameras",
                                                            "images",    "materials",  "meshes",      "nodes",
                                                            "samplers",  "scenes",     "skins",       "textures"};

bool document_start(document *document, cJSON *root) {
    *document = (struct document){.json.root = root};
    for (int list = 0; list < DOCUMENT_LIST_COUNT; list++) {
        const cJSON *array = document_member(root, list_names[list]);
        for (cJSON *item = cJSON_IsArray(array) ? array->child : NULL; item; item = item->next)
            if (!array_push(&document->lists[list], item))
                return false;
    }
    while (document->views.count < document->lists[DOCUMENT_VIEWS].count)
        if (!array_push(&document->views, (document_view){0}))
            return false;
    return root != NULL;
}

bool document_copy(document *copy, const document *from) {
    if (!document_start(copy, cJSON_Duplicate(from->json.root, true)))
        return false;
    for (size_t i = 0; i < copy->views.count; i++)
        copy->views.items[i] = from->views.items[i];
    return true;
}

void document_free(document *document) {
    cJSON_Delete(document->json.root);
    for (int list = 0; list < DOCUMENT_LIST_COUNT; list++)
        memory_free(document->lists[list].items);
    for (size_t i = 0; i < document->blocks.count; i++)
        memory_free(document->blocks.items[i]);
    memory_free(document->blocks.items);
    memory_free(document->views.items);
    *document = (struct document){0};
}

double document_number(const cJSON *object, const char *key, double otherwise) {
    double value = cJSON_GetNumberValue(document_member(object, key));
    return fabs(value) <= FLT_MAX ? value : otherwise;
}

const char *document_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(document_member(object, key));
    return text ? text : "";
}

bool document_floats(const cJSON *object, const char *key, float *values, int count) {
    const cJSON *array = document_member(object, key), *item;
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != count)
        return false;
    cJSON_ArrayForEach(item, array) {
        if (!cJSON_IsNumber(item))
            return false;
    }
    cJSON_ArrayForEach(item, array) *values++ =
        fabs(item->valuedouble) <= FLT_MAX ? (float)item->valuedouble : INFINITY;
    return true;
}

int64_t document_index(const cJSON *value) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < 0x1p48 && number == floor(number) ? (int64_t)number : -1;
}

cJSON *document_at(const document *document, document_list list, int64_t index) {
    return index >= 0 && (uint64_t)index < document->lists[list].count ? document->lists[list].items[index] : NULL;
}

cJSON *document_follow(const document *document, document_list list, const cJSON *object, const char *key) {
    return document_at(document, list, document_index(document_member(object, key)));
}

// A member of the root that is an array, which is made if need be.
static cJSON *root_array(document *document, const char *key) {
    cJSON *array = document_member(document->json.root, key);
    if (cJSON_IsArray(array))
        return array;
    cJSON_DeleteItemFromObjectCaseSensitive(document->json.root, key);
    return json_array(&document->json, document->json.root, key);
}

int document_add(document *document, document_list list, cJSON **item) {
    bool room = array_reserve(&document->lists[list], 1) && array_reserve(&document->views, 1);
    cJSON *made = room ? json_object(&document->json, root_array(document, list_names[list]), NULL) : NULL;
    if (item)
        *item = made;
    if (!made) {
        document->json.failed = true;
        return -1;
    }
    if (list == DOCUMENT_VIEWS)
        document->views.items[document->views.count++] = (document_view){0};
    document->lists[list].items[document->lists[list].count] = made;
    return (int)document->lists[list].count++;
}

bool document_own(document *document, void *block) {
    if (block && array_push(&document->blocks, block))
        return true;
    memory_free(block);
    document->json.failed = true;
    return false;
}

int document_add_view(document *document, void *bytes, size_t size) {
    cJSON *view;
    int index = document_own(document, bytes) ? document_add(document, DOCUMENT_VIEWS, &view) : -1;
    if (index >= 0) {
        document->views.items[index] = (document_view){bytes, size};
        json_number(&document->json, view, "byteLength", (double)size);
    }
    return index;
}

void document_use_extension(document *document, const char *name) {
    cJSON *used = root_array(document, "extensionsUsed"), *item;
    cJSON_ArrayForEach(item, used) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, name) == 0)
            return;
    }
    json_text(&document->json, used, NULL, name);
}

void document_hide_node(document *document, cJSON *node) {
    json *json = &document->json;
    json_add(json, json_object(json, json_object(json, node, "extensions"), "KHR_node_visibility"), "visible",
             cJSON_CreateFalse());
    document_use_extension(document, "KHR_node_visibility");
}

void document_remove_extension(cJSON *object, const char *name) {
    cJSON *extensions = document_member(object, "extensions");
    cJSON_DeleteItemFromObjectCaseSensitive(extensions, name);
    if (extensions && !extensions->child)
        cJSON_DeleteItemFromObjectCaseSensitive(object, "extensions");
}
