// The player's preferences, kept as JSON in their config folder.
#pragma once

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
    float photo_size; // pixels along a photo's longer side
} settings;

// Gives the default for whatever is missing. A file that is not JSON is an error, and gives all the defaults.
sb_result settings_load(settings *settings, sb_error *error);
sb_result settings_save(const settings *settings, sb_error *error);
// As the settings file and the tool spell it.
const char *settings_quality_name(sb_quality quality);
