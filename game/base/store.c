#include "base/store.h"

#include "base/basics.h"
#include "base/folders.h"

#include <SDL_rwops.h>

#define LARGEST_NUMBER 1e12
#define LONGEST_LIST 16

// A damaged file is moved aside only if `notices` is given. The caller must then hold the folder's lock.
static sb_result load(const char *file, cJSON **root, notices *notices, sb_error *error) {
    *root = NULL;
    size_t size = 0;
    if (folders_file_size(file) <= 0)
        return SB_OK;
    char *text = folders_is_folder(file) ? NULL : SDL_LoadFile(file, &size);
    *root = text && strlen(text) == size ? cJSON_ParseWithOpts(text, NULL, true) : NULL;
    SDL_free(text);
    if (cJSON_IsObject(*root))
        return SB_OK;
    cJSON_Delete(*root);
    *root = NULL;
    if (!size)
        return FAIL(error, SB_ERROR_IO, "%s cannot be read, and is left as it is", file);
    path aside = path_format("%s.damaged", file);
    for (int copy = 2; folders_file_size(aside.text) >= 0; copy++)
        aside = path_format("%s.damaged-%d", file, copy);
    if (!notices || rename(file, aside.text) != 0)
        return FAIL(error, SB_ERROR_FORMAT, "%s is damaged, and is left as it is", file);
    notices_add(notices, NOTICE_WARNING, "%s is damaged. It is kept as %s", path_name(file),
                path_short(aside.text).text);
    return SB_OK;
}

cJSON *store_read(const char *file, notices *notices) {
    cJSON *root = NULL;
    sb_error error;
    path real = path_resolved(file);
    int lock = notices ? folders_lock(path_parent(real.text).text) : -1;
    sb_result result = load(real.text, &root, lock >= 0 ? notices : NULL, &error);
    system_unlock(lock);
    if (notices)
        notices_check(notices, result, &error);
    return root;
}

// The index of the first item before `end` that equals `wanted`, or -1.
static int find(const cJSON *list, const cJSON *wanted, int end) {
    for (int i = 0; i < end; i++)
        if (cJSON_Compare(cJSON_GetArrayItem(list, i), wanted, true))
            return i;
    return -1;
}

// Merges lists that have the latest first. The tail of `now` that is still in the order of `before` was not used since
// then. The items ahead of it were, so they go before the stored ones.
static cJSON *merge_recent(const cJSON *stored, const cJSON *before, const cJSON *now) {
    int used = cJSON_GetArraySize(now), end = cJSON_GetArraySize(before);
    while (used > 0 && (end = find(before, cJSON_GetArrayItem(now, used - 1), end)) >= 0)
        used--;
    cJSON *merged = cJSON_CreateArray();
    for (int i = 0; i < used + cJSON_GetArraySize(stored) && cJSON_GetArraySize(merged) < LONGEST_LIST; i++) {
        const cJSON *item = i < used ? cJSON_GetArrayItem(now, i) : cJSON_GetArrayItem(stored, i - used);
        if (find(merged, item, cJSON_GetArraySize(merged)) < 0)
            cJSON_AddItemToArray(merged, cJSON_Duplicate(item, true));
    }
    return merged;
}

static cJSON *merge(const cJSON *stored, const cJSON *before, const cJSON *now) {
    if (stored && cJSON_Compare(before, now, true))
        return cJSON_Duplicate(stored, true);
    if (!cJSON_IsArray(stored) || !cJSON_IsArray(now))
        return cJSON_Duplicate(now, true);
    if (cJSON_IsString(now->child))
        return merge_recent(stored, before, now);
    cJSON *merged = cJSON_CreateArray();
    for (int i = 0; i < cJSON_GetArraySize(now); i++)
        cJSON_AddItemToArray(
            merged, merge(cJSON_GetArrayItem(stored, i), cJSON_GetArrayItem(before, i), cJSON_GetArrayItem(now, i)));
    return merged;
}

static sb_result update(const char *file, const cJSON *before, const cJSON *now, notices *notices, sb_error *error) {
    cJSON *stored = NULL;
    RETURN_IF_FAILED(load(file, &stored, notices, error));
    cJSON *merged = cJSON_Duplicate(stored && before ? stored : now, true);
    for (const cJSON *member = stored && before && now ? now->child : NULL; member; member = member->next) {
        const cJSON *old = cJSON_GetObjectItemCaseSensitive(stored, member->string);
        cJSON *value = merge(old, cJSON_GetObjectItemCaseSensitive(before, member->string), member);
        (old ? cJSON_ReplaceItemInObjectCaseSensitive : cJSON_AddItemToObject)(merged, member->string, value);
    }
    char *text = cJSON_Print(merged);
    sb_result result = SB_OK;
    if (!text)
        result = FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", file);
    else if (!cJSON_Compare(stored, merged, true))
        result = folders_write(file, text, strlen(text), error);
    cJSON_free(text);
    cJSON_Delete(merged);
    cJSON_Delete(stored);
    return result;
}

sb_result store_write(const char *file, cJSON **known, cJSON *root, notices *notices, sb_error *error) {
    path real = path_resolved(file), folder = path_parent(real.text);
    sb_result result = folders_make(folder.text, error);
    int lock = folders_lock(folder.text);
    if (result == SB_OK)
        result = lock >= 0 ? update(real.text, known ? *known : NULL, root, notices, error)
                           : FAIL(error, SB_ERROR_BUSY, "%s cannot be locked", folder.text);
    system_unlock(lock);
    bool kept = known && result == SB_OK;
    cJSON_Delete(kept ? *known : root);
    if (kept)
        *known = root;
    return result;
}

store_cursor store_object(store_cursor json, const char *key) {
    json.node = json.writing ? cJSON_AddObjectToObject(json.node, key) : cJSON_GetObjectItem(json.node, key);
    return json;
}

void store_number(store_cursor json, const char *key, float low, float high, float *value) {
    const cJSON *item = cJSON_GetObjectItem(json.node, key);
    if (json.writing)
        cJSON_AddNumberToObject(json.node, key, strtod(path_format("%.6g", *value).text, NULL));
    else if (cJSON_IsNumber(item))
        *value = (float)SDL_clamp(item->valuedouble, low, high);
}

void store_flag(store_cursor json, const char *key, bool *value) {
    const cJSON *item = cJSON_GetObjectItem(json.node, key);
    if (json.writing)
        cJSON_AddBoolToObject(json.node, key, *value);
    else if (cJSON_IsBool(item))
        *value = cJSON_IsTrue(item);
}

void store_text(store_cursor json, const char *key, char *text, size_t size) {
    const cJSON *item = cJSON_GetObjectItem(json.node, key);
    if (json.writing)
        cJSON_AddStringToObject(json.node, key, text);
    else if (cJSON_IsString(item))
        SDL_utf8strlcpy(text, item->valuestring, size);
}

int store_choice(store_cursor json, const char *key, const char *const *names, int count, int chosen) {
    path name = path_format("%s", names[chosen]);
    store_text(json, key, name.text, sizeof name.text);
    for (int i = 0; i < count; i++)
        chosen = SDL_strcasecmp(name.text, names[i]) ? chosen : i;
    return chosen;
}

bool store_numbers(store_cursor json, const char *key, float *values, int count) {
    if (json.writing)
        return cJSON_AddItemToObject(json.node, key, cJSON_CreateFloatArray(values, count));
    const cJSON *array = cJSON_GetObjectItem(json.node, key);
    bool valid = cJSON_GetArraySize(array) == count;
    for (int i = 0; valid && i < count; i++)
        valid = fabs(cJSON_GetNumberValue(cJSON_GetArrayItem(array, i))) < LARGEST_NUMBER;
    for (int i = 0; valid && i < count; i++)
        values[i] = (float)cJSON_GetArrayItem(array, i)->valuedouble;
    return valid;
}

bool store_pose(store_cursor json, sb_pose *pose) {
    vec3s position = vec_in(pose->position);
    versors rotation = quat_in(pose->rotation);
    bool valid = store_numbers(json, "position", position.raw, 3) && store_numbers(json, "rotation", rotation.raw, 4);
    *pose = valid ? pose_out(position, rotation) : *pose;
    return valid;
}
