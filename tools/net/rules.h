// What a guest may send, and how fast. The host has no such limits.
#pragma once

#include <spraybake/event.h>

enum {
    RULES_MAX_BYTES = 8 << 20,    // of one picture or bend
    RULES_MAX_PIXELS = 128 << 20, // of all the pictures that one guest adds to a painting
    RULES_MAX_TEXT = 255,         // bytes of a layer's name
    RULES_MAX_LEAP = 86400,       // seconds by which an event may be later than all before it
    // A guest's events wait while it has used more work than this. A thin ray is 1.
    RULES_WORK_A_SECOND = 5000,
    RULES_WORK_AT_ONCE = 20000,
};

// Whether the event is of a kind and a size that this author may send as a guest, and acts for nobody else.
sb_result rules_check(const sb_event *event, uint32_t author, sb_error *error);
// An estimate of what it costs the other painters to bake.
double rules_work(const sb_event *event);
// What the event's picture counts for against RULES_MAX_PIXELS, or 0.
uint64_t rules_pixels(const sb_event *event);
// Whether it is part of its author's stroke.
bool rules_is_undoable(const sb_event *event);
