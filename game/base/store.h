// The small JSON files in which the game keeps its state.
#pragma once

#include "base/notices.h"

#include <cjson/cJSON.h>

// Gives NULL unless the file holds an object. Free it with cJSON_Delete. With `notices`,
// errors are reported, and a damaged file is moved aside.
cJSON *store_read(const char *file, notices *notices);
// Writes the file and takes `root`. A damaged file is moved aside first, and one that cannot be read is an error.
//
// With `known`, which is what this game last read or wrote, only what differs from that is written, so the changes of
// other games stay. A list of texts has the latest first and is joined with theirs, and any other list is merged by
// index. On success `root` becomes `*known`.
sb_result store_write(const char *file, cJSON **known, cJSON *root, notices *notices, sb_error *error);

// An object whose members are read into variables or written from them, so that one function can do both. Reading
// leaves a variable alone if its member is missing or of the wrong kind, so fill in the defaults first.
typedef struct store_cursor {
    cJSON *node; // may be NULL
    bool writing;
} store_cursor;

store_cursor store_object(store_cursor json, const char *key);
// Reading clamps to the range. Writing rounds to six digits, which keeps the file legible.
void store_number(store_cursor json, const char *key, float low, float high, float *value);
void store_flag(store_cursor json, const char *key, bool *value);
// Reading cuts the text to fit.
void store_text(store_cursor json, const char *key, char *text, size_t size);
// An index that is stored as its name. Returns the index that was read, or else `chosen`.
int store_choice(store_cursor json, const char *key, const char *const *names, int count, int chosen);
// An array of exactly `count` finite numbers. False if there is none.
bool store_numbers(store_cursor json, const char *key, float *values, int count);
// The members "position" and "rotation". False if either is missing.
bool store_pose(store_cursor json, sb_pose *pose);
