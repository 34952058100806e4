#include "base/settings.h"

#include "base/basics.h"
#include "base/folders.h"
#include "base/json.h"
#include "common/parse.h"

static path settings_file(void) {
    return path_format("%s/settings.json", folders_get(FOLDERS_CONFIG).text);
}

const char *settings_quality_name(sb_quality quality) {
    return (const char *const[]){"auto", "low", "medium", "high"}[quality];
}

static cJSON *make_json(const settings *settings) {
    cJSON *root = cJSON_CreateObject();
    json_file_add_number(root, "sensitivity", settings->sensitivity);
    cJSON_AddBoolToObject(root, "invert", settings->invert);
    json_file_add_number(root, "fov", settings->fov);
    json_file_add_number(root, "volume", settings->volume);
    cJSON_AddStringToObject(root, "quality", settings_quality_name(settings->quality));
    json_file_add_number(root, "photo_size", settings->photo_size);
    return root;
}

void settings_load(settings *settings, notices *notices) {
    *settings =
        (struct settings){.sensitivity = 1, .fov = 60, .volume = 0.8f, .quality = SB_QUALITY_AUTO, .photo_size = 3840};
    cJSON *root = json_file_read(settings_file().text, notices);
    json_file_get_number(root, "sensitivity", SETTINGS_MIN_SENSITIVITY, SETTINGS_MAX_SENSITIVITY,
                         &settings->sensitivity);
    json_file_get_number(root, "fov", SETTINGS_MIN_FOV, SETTINGS_MAX_FOV, &settings->fov);
    json_file_get_number(root, "volume", 0, 1, &settings->volume);
    json_file_get_number(root, "photo_size", 64, SETTINGS_MAX_PHOTO_SIZE, &settings->photo_size);
    json_file_get_flag(root, "invert", &settings->invert);
    char quality[16] = "";
    json_file_get_text(root, "quality", quality, sizeof quality);
    parse_quality(quality, &settings->quality);
    cJSON_Delete(root);
    settings->known = make_json(settings);
}

void settings_save(settings *settings, notices *notices) {
    sb_error error;
    if (json_file_write(settings_file().text, &settings->known, make_json(settings), notices, &error) != SB_OK)
        notices_add(notices, NOTICE_ERROR, "The settings were not saved: %s", error.message);
}
