// How a scene is read and its canvases are made. A recording remembers this, and the command line can overrule it.
#pragma once

#include <spraybake/world.h>

// What the command line asks for. A field is 0 where it says nothing.
typedef struct level_options {
    float density;
    int texture_size;
    bool has_uv_policy;
    sb_uv_policy uv_policy;
    float unit;
    sb_up_axis up_axis;
    bool double_sided;
} level_options;

// The settings that `recording` remembers, if that file exists, under the options. `*automatic` is set if neither fixes
// the density, which is then the game's to choose.
sb_world_def level_options_resolve(const level_options *options, const char *recording, bool *automatic);
// Whether two worlds have their surfaces in the same places; and the same canvases as well.
bool level_options_same_shape(const sb_world_def *a, const sb_world_def *b);
bool level_options_same(const sb_world_def *a, const sb_world_def *b);
