// Reading a recording from start to end, one line in memory at a time.
#pragma once

#include "base/array.h"
#include "events/schema.h"

#include <cJSON.h>
#include <stdio.h>

typedef struct reader {
    FILE *stream;
    const char *path;     // for messages
    schema_header header; // its scene is NULL if the file ends before its first line does
    uint64_t line;        // the number of the line last read
    uint64_t torn_line;   // that of a last line that was cut short, or 0
    uint64_t whole_bytes; // where the last whole line ends
    bool ends_line;       // a line end comes just before that place
    double time;          // the latest event's
    ARRAY(char) text;
    cJSON *json;
} reader;

// Reads the first line. Call reader_close whatever the result; the stream stays the caller's.
sb_result reader_open(reader *reader, FILE *stream, const char *path, sb_error *error);
// `found` is false at the end. The event's name and picture last until the next call.
sb_result reader_next(reader *reader, sb_event *event, bool *found, sb_error *error);
// Goes to the end without parsing, except for a last line that has no line end.
sb_result reader_skip_rest(reader *reader, sb_error *error);
void reader_close(reader *reader);

// Puts the file and the line before the message of a failure, and returns `result`.
sb_result reader_locate(const char *path, uint64_t line, sb_result result, sb_error *error);
