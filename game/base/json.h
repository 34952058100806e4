// The small JSON files in which the game keeps its state. Each getter leaves its value alone if the member is missing
// or of the wrong kind, so a caller fills in the defaults first.
#pragma once

#include "base/notices.h"

#include <cjson/cJSON.h>

// Gives NULL, which the getters accept, unless the file holds an object. Free it with cJSON_Delete. With `notices`,
// errors are reported, and a damaged file is moved aside.
cJSON *json_file_read(const char *file, notices *notices);
// Writes the file and takes `root`. A damaged file is moved aside first, and one that cannot be read is an error.
//
// With `known`, which is what this game last read or wrote, only what differs from that is written, so the changes of
// other games stay. A list of texts has the latest first and is joined with theirs, and any other list is merged by
// index. On success `root` becomes `*known`.
sb_result json_file_write(const char *file, cJSON **known, cJSON *root, notices *notices, sb_error *error);

// The value is clamped to the range.
void json_file_get_number(const cJSON *object, const char *key, float low, float high, float *value);
void json_file_get_flag(const cJSON *object, const char *key, bool *value);
// The text is cut to fit.
void json_file_get_text(const cJSON *object, const char *key, char *text, size_t size);
// Reads an array of exactly `count` finite numbers. Returns false if there is none.
bool json_file_get_numbers(const cJSON *object, const char *key, float *values, int count);

// Rounds to six digits, which keeps the file legible.
void json_file_add_number(cJSON *object, const char *key, float value);
void json_file_add_numbers(cJSON *object, const char *key, const float *values, int count);
