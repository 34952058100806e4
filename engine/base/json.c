#include "base/json.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>

// cJSON reports both kinds of failure alike.
cJSON *json_parse(const char *text, size_t size, bool whole, const char **stop) {
    *stop = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size, stop, whole);
    if (!root && errno == ENOMEM)
        *stop = NULL;
    return root;
}

cJSON *json_add(json *json, cJSON *parent, const char *key, cJSON *taken) {
    if (key ? cJSON_AddItemToObject(parent, key, taken) : cJSON_AddItemToArray(parent, taken))
        return taken;
    cJSON_Delete(taken);
    json->failed = true;
    return NULL;
}

cJSON *json_object(json *json, cJSON *parent, const char *key) {
    return json_add(json, parent, key, cJSON_CreateObject());
}

cJSON *json_array(json *json, cJSON *parent, const char *key) {
    return json_add(json, parent, key, cJSON_CreateArray());
}

void json_number(json *json, cJSON *parent, const char *key, double value) {
    json_add(json, parent, key, cJSON_CreateNumber(value));
}

void json_floats(json *json, cJSON *parent, const char *key, const float *values, int count) {
    json_add(json, parent, key, cJSON_CreateFloatArray(values, count));
}

void json_text(json *json, cJSON *parent, const char *key, const char *text) {
    char *valid = text ? text_as_utf8(text) : NULL;
    json_add(json, parent, key, valid ? cJSON_CreateString(valid) : text ? NULL : cJSON_CreateNull());
    memory_free(valid);
}

char *json_finish(json *json, bool indented) {
    char *text = json->failed ? NULL : cJSON_PrintBuffered(json->root, 4096, indented);
    cJSON_Delete(json->root);
    json->root = NULL;
    return text;
}
