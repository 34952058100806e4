// The world's settings that a recording's first line remembers, so that it bakes as it was painted.
#pragma once

#include <cJSON.h>
#include <spraybake/world.h>

// Adds the settings that differ from their defaults. False when out of memory.
bool settings_encode(cJSON *header, const sb_world_def *def);
// Sets those that the line has. An error names the field.
sb_result settings_decode(const cJSON *header, sb_world_def *def, sb_error *error);
// Copies the settings of `remembered` that differ from their defaults into a caller's definition.
sb_result settings_apply(const sb_world_def *remembered, sb_world_def *given, sb_error *error);
