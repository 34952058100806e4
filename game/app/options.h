// The game's command line.
#pragma once

#include "common/scene_options.h"
#include "net/invitation.h"

#include <spraybake/render.h>

typedef struct options {
    const char *scene, *recording, *out; // NULL where not given
    char join[INVITATION_TEXT_SIZE];     // empty if not given
    int width, height;
    sb_mode mode;
    scene_options level;
    bool gl_debug;
    bool help, version;
} options;

extern const char options_usage[];

// The options point into `arguments`.
sb_result options_parse(options *options, int count, char **arguments, sb_error *error);
