// Reading a model file, through assimp.
#pragma once

#include "base/error.h"
#include "scene/model.h"

// Every mesh passes mesh_check and has a node; there is at least one. On failure `read` is empty.
sb_result import_model(const char *path, const warner *warner, model *read, sb_error *error);
