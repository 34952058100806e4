// The player's preferences, kept as JSON in their config folder.
#pragma once

#include "base/store.h"

#include <spraybake/render.h>

#define SETTINGS_MIN_SENSITIVITY 0.2f
#define SETTINGS_MAX_SENSITIVITY 4.0f
#define SETTINGS_MIN_FOV 40.0f
#define SETTINGS_MAX_FOV 100.0f
#define SETTINGS_MAX_PHOTO_SIZE 7680.0f

typedef struct settings {
    float sensitivity; // a factor on the speed of looking round
    bool invert;
    float fov;    // vertical, in degrees
    float volume; // 0 to 1
    sb_quality quality;
    float photo_size;   // pixels along a photo's longer side
    float video_memory; // MB, for paint
    cJSON *known;       // as last read or written; free it with cJSON_Delete
} settings;

// Gives the default for whatever is missing. Errors become notices.
void settings_load(settings *settings, notices *notices);
// Writes those that this game has changed.
void settings_save(settings *settings, notices *notices);
