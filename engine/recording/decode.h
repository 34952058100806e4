// From a line's JSON to checked values. Messages start with the field at fault.
#pragma once

#include "recording/schema.h"

#include <cJSON.h>

// Free `header->scene`.
sb_result decode_header(const cJSON *json, schema_header *header, sb_error *error);

// `time` stands in for a missing "t". The event's name and picture point into `json`, which is changed.
sb_result decode_event(cJSON *json, double time, sb_event *event, sb_error *error);
