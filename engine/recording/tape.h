// Events packed for playing in order. Each keeps only the words in which it differs from the one before.
#pragma once

#include "base/array.h"

#include <spraybake/event.h>

typedef struct tape_entry {
    sb_event event;
    uint64_t line;    // where a recording had it
    size_t name_size; // with its zero byte, or 0 for no name
} tape_entry;

// One that is all zero is empty. Free `bytes.items` when done.
typedef struct tape {
    ARRAY(uint8_t) bytes;
    tape_entry last;
} tape;

// A place on a tape. One that is all zero is at the start.
typedef struct tape_head {
    size_t offset;
    tape_entry entry;
} tape_head;

// Copies the event with its name and picture. False when out of memory.
bool tape_add(tape *tape, const sb_event *event, uint64_t line);
// Moves on, and gives an event whose name and picture point into the tape. False at the end.
bool tape_next(const tape *tape, tape_head *head, sb_event *event);
