#include "base/settings.h"

#include "base/basics.h"
#include "common/parse.h"
#include "common/scene_options.h"

static cJSON *transfer(store_cursor json, settings *settings) {
    store_number(json, "sensitivity", SETTINGS_MIN_SENSITIVITY, SETTINGS_MAX_SENSITIVITY, &settings->sensitivity);
    store_flag(json, "invert", &settings->invert);
    store_number(json, "fov", SETTINGS_MIN_FOV, SETTINGS_MAX_FOV, &settings->fov);
    store_number(json, "volume", 0, 1, &settings->volume);
    settings->quality =
        (sb_quality)store_choice(json, "quality", parse_quality_words, SB_QUALITY_HIGH + 1, (int)settings->quality);
    store_number(json, "photo_size", 64, SETTINGS_MAX_PHOTO_SIZE, &settings->photo_size);
    store_number(json, "video_memory", SCENE_OPTIONS_LEAST_MB, SCENE_OPTIONS_MOST_MB, &settings->video_memory);
    return json.node;
}

void settings_load(settings *settings, notices *notices) {
    *settings = (struct settings){.sensitivity = 1,
                                  .fov = 60,
                                  .volume = 0.8f,
                                  .quality = SB_QUALITY_AUTO,
                                  .photo_size = 3840,
                                  .video_memory = 512};
    cJSON_Delete(transfer(
        (store_cursor){store_read(folders_file(FOLDERS_CONFIG, "settings.json").text, notices), false}, settings));
    settings->known = transfer((store_cursor){cJSON_CreateObject(), true}, settings);
}

void settings_save(settings *settings, notices *notices) {
    sb_error error;
    cJSON *root = transfer((store_cursor){cJSON_CreateObject(), true}, settings);
    if (store_write(folders_file(FOLDERS_CONFIG, "settings.json").text, &settings->known, root, notices, &error) !=
        SB_OK)
        notices_add(notices, NOTICE_ERROR, "The settings were not saved: %s", error.message);
}
