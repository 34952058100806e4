// From a line's JSON to checked values. Messages start with the field at fault.
#pragma once

#include "events/schema.h"

#include <cJSON.h>

// Free `header->scene`.
// A line with a version and no op raises the format's version from there on.
bool decode_is_version(const cJSON *json);
sb_result decode_version(const cJSON *json, int *found, sb_error *error);
sb_result decode_header(const cJSON *json, schema_header *header, sb_error *error);

// `time` stands in for a missing "t". The event's name and picture point into `json`, which is changed.
sb_result decode_event(cJSON *json, int version, double time, sb_event *event, sb_error *error);
