// A command's arguments: reading them, checking them, and the help that lists them.
#pragma once

#include "common/scene_options.h"
#include "net/invitation.h"

#include <spraybake/spraybake.h>

// The sets of options that a command can take.
enum {
    OPTIONS_CANVAS = 1,
    OPTIONS_PAINTING = 2,
    OPTIONS_PICTURE = 4,
    OPTIONS_REPORT = 8,
    OPTIONS_BENCH = 16,
    OPTIONS_PHOTO = 32,
    OPTIONS_TIME_LAPSE = 64,
    OPTIONS_SERVE = 128,
    OPTIONS_JOIN = 256,
    OPTIONS_EXPORT = 1024,
    OPTIONS_ANY_PICTURE = OPTIONS_PICTURE | OPTIONS_PHOTO | OPTIONS_TIME_LAPSE,
};

#define OPTIONS_MAX_FRAMES 1000000

// The words of --glb, in their order.
enum { OPTIONS_GLB_BOTH, OPTIONS_GLB_MODEL, OPTIONS_GLB_SCENE };

// Numbers that were not given are NaN, except in `level` and the lens, where they are 0.
typedef struct options {
    const char *scene, *recording, *out, *poster;
    char invitation[INVITATION_TEXT_SIZE];
    scene_options level;
    invitation listen;
    bool new_key;
    double take_back;
    const char *play, *name;
    bool skip_missing, unlit, json, help;
    sb_mode mode;
    sb_quality quality;
    int width, height;
    int group; // of the benchmark, or -1 for all
    sb_vec3 eye, target;
    double fov, time, frames, fps, from, until;
    double orthographic, exposure, blur, focus; // the lens
    bool torch;
    const char *clip; // a name or a number, or NULL
    double at;
    double longest, seconds;
    bool paint_only, progress;
    double max_size, atlas;
    int glb, preset; // places among the words of their options
    bool layers;
} options;

typedef struct command {
    const char *name, *usage, *summary;
    int operands; // SCENE, then RECORDING
    unsigned sets;
    bool (*run)(const options *options); // says why it failed
} command;

// `arguments` starts with the command's name. For a wrong call it says why, and gives false.
bool options_read(options *options, const command *command, int count, char **arguments);
// Gives the view the projection, exposure, depth of field and torch that were asked for.
void options_set_lens(const options *options, sb_view *view);
void options_print_help(const command *command);
