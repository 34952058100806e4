// The small JSON files in which the game keeps its state. Each getter leaves its value alone if the member is missing
// or of the wrong kind, so a caller fills in the defaults first.
#pragma once

#include <cjson/cJSON.h>
#include <spraybake/base.h>

// A file that is missing or empty gives a NULL root, which the getters accept. Free the root with cJSON_Delete.
sb_result json_file_read(const char *file, cJSON **root, sb_error *error);
// Replaces the file, unless it has this text already, and frees `root`.
sb_result json_file_write(const char *file, cJSON *root, sb_error *error);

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
