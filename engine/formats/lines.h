// A recording's lines, to and from checked values. Messages start with the field at fault.
#pragma once

#include "events/schema.h"

#include <cJSON.h>

// A line with a version and no op raises the format's version from there on.
bool decode_is_version(const cJSON *json);
sb_result decode_version(const cJSON *json, int *found, sb_error *error);
// Free `header->scene`.
sb_result decode_header(const cJSON *json, schema_header *header, sb_error *error);

// `time` stands in for a missing "t". The event's name and picture point into `json`, which is changed.
sb_result decode_event(cJSON *json, int version, double time, sb_event *event, sb_error *error);

// From values to a line of JSON, without its line end. Each call gives text for cJSON_free, or NULL when out of memory.

// A `scene` of NULL or "", and a fingerprint of 0, are left out.
char *encode_header(const schema_header *header);

// The event must have passed schema_check. Defaults are left out, and so is a time equal to `previous_time`.
char *encode_event(const sb_event *event, double previous_time);

// The world's settings that a recording's first line remembers, so that it bakes as it was painted.
// Adds the settings that differ from their defaults. False when out of memory.
bool settings_encode(cJSON *header, const sb_world_def *def);
// Sets those that the line has. An error names the field.
sb_result settings_decode(const cJSON *header, sb_world_def *def, sb_error *error);
// Copies the settings of `remembered` that differ from their defaults into a caller's definition.
sb_result settings_apply(const sb_world_def *remembered, sb_world_def *def, sb_error *error);
