// One line of a recording as JSON: cJSON, with bounded memory, errors that name a field, and no regard for the locale.
#pragma once

#include <cJSON.h>
#include <spraybake/base.h>

#define JSON_LINE_MAX_DEPTH 64
#define JSON_LINE_MAX_VALUES 65536

// `text` ends with a zero byte at `length`, and must hold one object. Delete the result with cJSON_Delete.
sb_result json_line_parse(const char *text, size_t length, cJSON **json, sb_error *error);

// Whether the text opens an object and ends before that closes.
bool json_line_is_open(const char *text, size_t length);

// The shortest number that reads back to the same bits, as a float if `single`. NULL when out of memory.
cJSON *json_line_number(double value, bool single);

// A null counts as left out.
cJSON *json_line_member(const cJSON *json, const char *name);
// Takes the value, which may be NULL, and keeps `name` itself. False when out of memory.
bool json_line_add(cJSON *json, const char *name, cJSON *value);
