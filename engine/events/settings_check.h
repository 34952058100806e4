// The rules that a world's settings follow, whether a host or a recording gives them.
#pragma once

#include <spraybake/world.h>

// Refuses values that are out of range.
sb_result settings_check(const sb_world_def *def, sb_error *error);
