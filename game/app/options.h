// The game's command line.
#pragma once

#include "common/scene_options.h"

#include <spraybake/render.h>

typedef struct options {
    const char *scene, *recording, *out, *join; // NULL where not given
    int width, height;
    sb_mode mode;
    scene_options level;
    bool gl_debug;
    bool help, version;
} options;

extern const char options_usage[];

// The options point into `arguments`.
sb_result options_parse(options *options, int count, char **arguments, sb_error *error);
