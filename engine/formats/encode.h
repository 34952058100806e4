// From values to a line of JSON, without its line end. Each call gives text for cJSON_free, or NULL when out of memory.
#pragma once

#include "events/schema.h"

// A `scene` of NULL or "", and a fingerprint of 0, are left out.
char *encode_header(const schema_header *header);

// The event must have passed schema_check. Defaults are left out, and so is a time equal to `previous_time`.
char *encode_event(const sb_event *event, double previous_time);
