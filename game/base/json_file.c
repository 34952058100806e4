#include "base/json_file.h"

#include "base/basics.h"
#include "base/folders.h"

#include <SDL_rwops.h>

#define LARGEST_NUMBER 1e12

sb_result json_file_read(const char *file, cJSON **root, sb_error *error) {
    char *text = folders_file_size(file) > 0 ? SDL_LoadFile(file, NULL) : NULL;
    *root = text ? cJSON_Parse(text) : NULL;
    bool damaged = text && !*root;
    SDL_free(text);
    return damaged ? fail(error, SB_ERROR_FORMAT, "%s is not valid JSON, so the defaults apply", file) : SB_OK;
}

sb_result json_file_write(const char *file, cJSON *root, sb_error *error) {
    char *text = cJSON_Print(root), *old = SDL_LoadFile(file, NULL);
    sb_result result = SB_OK;
    if (!text)
        result = fail(error, SB_ERROR_MEMORY, "%s: out of memory", file);
    else if (!old || strcmp(old, text) != 0)
        result = folders_write(file, text, strlen(text), error);
    SDL_free(old);
    cJSON_free(text);
    cJSON_Delete(root);
    return result;
}

void json_file_get_number(const cJSON *object, const char *key, float low, float high, float *value) {
    const cJSON *item = cJSON_GetObjectItem(object, key);
    if (cJSON_IsNumber(item))
        *value = (float)SDL_clamp(item->valuedouble, low, high);
}

void json_file_get_flag(const cJSON *object, const char *key, bool *value) {
    const cJSON *item = cJSON_GetObjectItem(object, key);
    if (cJSON_IsBool(item))
        *value = cJSON_IsTrue(item);
}

void json_file_get_text(const cJSON *object, const char *key, char *text, size_t size) {
    const char *found = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    if (found)
        SDL_utf8strlcpy(text, found, size);
}

bool json_file_get_numbers(const cJSON *object, const char *key, float *values, int count) {
    const cJSON *array = cJSON_GetObjectItem(object, key);
    if (cJSON_GetArraySize(array) != count)
        return false;
    for (int i = 0; i < count; i++)
        if (!(fabs(cJSON_GetNumberValue(cJSON_GetArrayItem(array, i))) < LARGEST_NUMBER))
            return false;
    for (int i = 0; i < count; i++)
        values[i] = (float)cJSON_GetArrayItem(array, i)->valuedouble;
    return true;
}

void json_file_add_number(cJSON *object, const char *key, float value) {
    cJSON_AddNumberToObject(object, key, strtod(path_format("%.6g", value).text, NULL));
}

void json_file_add_numbers(cJSON *object, const char *key, const float *values, int count) {
    cJSON_AddItemToObject(object, key, cJSON_CreateFloatArray(values, count));
}
