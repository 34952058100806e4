// How a scene is read and its canvases are made. A recording remembers this, and a command line can overrule it.
#pragma once

#include <spraybake/recording.h>

// The game's `min_scene_texels` when it chooses the density, so that a model the size of a coin gets a real canvas.
#define SCENE_OPTIONS_GAME_TEXELS (4 << 20)
#define SCENE_OPTIONS_LEAST_MB 64
#define SCENE_OPTIONS_MOST_MB 65536

// What the command line asks for. A field is 0 where it says nothing.
typedef struct scene_options {
    double density, texture_size;
    bool has_uv_policy;
    sb_uv_policy uv_policy;
    float unit;
    sb_up_axis up_axis;
    bool double_sided;
    double video_memory; // MB. No recording remembers this one
} scene_options;

// The default definition, overruled by what `replay` remembers and then by the options. `replay` may be NULL.
sb_world_def scene_options_resolve(const scene_options *options, const sb_replay *replay);
// Whether a recording or an option chose the density of such a definition. If neither did, the program may choose.
bool scene_options_has_density(const sb_world_def *def);
