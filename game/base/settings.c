#include "base/settings.h"

#include "base/basics.h"
#include "base/folders.h"
#include "common/parse.h"

#include <SDL_rwops.h>
#include <cjson/cJSON.h>
#include <errno.h>

static path settings_file(void) {
    return path_format("%s/settings.json", folders_get(FOLDERS_CONFIG).text);
}

static void read_number(const cJSON *root, const char *key, float low, float high, float *value) {
    const cJSON *item = cJSON_GetObjectItem(root, key);
    if (cJSON_IsNumber(item))
        *value = (float)SDL_clamp(item->valuedouble, low, high);
}

sb_result settings_load(settings *settings, sb_error *error) {
    *settings = (struct settings){.sensitivity = 1, .fov = 60, .volume = 0.8f, .quality = SB_QUALITY_AUTO};
    path file = settings_file();
    char *text = folders_file_size(file.text) > 0 ? SDL_LoadFile(file.text, NULL) : NULL;
    if (!text)
        return SB_OK;
    cJSON *root = cJSON_Parse(text);
    SDL_free(text);
    if (!root)
        return fail(error, SB_ERROR_FORMAT, "%s is not valid JSON, so the default settings apply", file.text);
    read_number(root, "sensitivity", SETTINGS_MIN_SENSITIVITY, SETTINGS_MAX_SENSITIVITY, &settings->sensitivity);
    read_number(root, "fov", SETTINGS_MIN_FOV, SETTINGS_MAX_FOV, &settings->fov);
    read_number(root, "volume", 0, 1, &settings->volume);
    settings->invert = cJSON_IsTrue(cJSON_GetObjectItem(root, "invert"));
    const char *quality = cJSON_GetStringValue(cJSON_GetObjectItem(root, "quality"));
    if (quality)
        parse_quality(quality, &settings->quality);
    cJSON_Delete(root);
    return SB_OK;
}

static sb_result write_file(const settings *settings, sb_error *error) {
    static const char *const qualities[] = {"auto", "low", "medium", "high"};
    path file = settings_file(), draft = path_format("%s.new", file.text);
    RETURN_IF_FAILED(folders_make(path_parent(file.text).text, error));
    FILE *stream = fopen(draft.text, "w");
    if (stream) {
        fprintf(stream,
                "{\n  \"sensitivity\": %.2f,\n  \"invert\": %s,\n  \"fov\": %.0f,\n  \"volume\": %.2f,\n"
                "  \"quality\": \"%s\"\n}\n",
                settings->sensitivity, settings->invert ? "true" : "false", settings->fov, settings->volume,
                qualities[settings->quality]);
        if (fclose(stream) == 0 && rename(draft.text, file.text) == 0)
            return SB_OK;
    }
    fail(error, SB_ERROR_IO, "%s: %s", file.text, strerror(errno));
    remove(draft.text);
    return SB_ERROR_IO;
}

sb_result settings_save(const settings *settings, sb_error *error) {
    sb_error cause;
    if (write_file(settings, &cause) == SB_OK)
        return SB_OK;
    return fail(error, cause.code, "The settings were not saved: %s", cause.message);
}
