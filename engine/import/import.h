// Reading a model file. Every format first becomes a glTF document in memory, and the model is made from that.
#pragma once

#include "base/error.h"
#include "scene/model.h"

#include <spraybake/world.h>

// The fields of sb_world_def that say how a file is read. All zero reads it as it declares itself.
typedef struct import_options {
    float unit;
    sb_up_axis up_axis;
    bool double_sided;
} import_options;

// Every mesh passes mesh_check and has a node; there is at least one. On failure `read` is empty. `options` may be
// NULL.
sb_result import_model(const char *path, const import_options *options, const warner *warner, model *read,
                       sb_error *error);
