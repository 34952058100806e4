// A world with no GL, which is all that a server or a scripted painter needs.
#pragma once

#include <spraybake/world.h>

// `scene` is a place's name or a model's path. The loader in `settings` is ignored. Destroy the world whatever the
// result.
sb_result headless_load(const char *scene, sb_world_def settings, bool keep_history, sb_world **world, sb_error *error);
