// Events packed for playing in order. Each keeps only the words in which it differs from the one before.
#pragma once

#include "base/array.h"

#include <spraybake/event.h>

typedef struct event_buffer_entry {
    sb_event event;
    uint64_t line;    // where a recording had it
    size_t name_size; // with its zero byte, or 0 for no name
} event_buffer_entry;

// One that is all zero is empty. Free `bytes.items` when done.
typedef struct event_buffer {
    ARRAY(uint8_t) bytes;
    event_buffer_entry last;
} event_buffer;

// A place on a buffer. One that is all zero is at the start.
typedef struct event_buffer_head {
    size_t offset;
    event_buffer_entry entry;
} event_buffer_head;

// Copies the event with its name and picture. False when out of memory.
bool event_buffer_add(event_buffer *buffer, const sb_event *event, uint64_t line);
// Moves on, and gives an event whose name and picture point into the buffer. False at the end.
bool event_buffer_next(const event_buffer *buffer, event_buffer_head *head, sb_event *event);
