// A recording's events, to be played as one painter's own.
#pragma once

#include "net/wire.h"

#include <spraybake/event.h>

// A zeroed one is empty.
typedef struct script {
    wire_queue events; // those that are left, packed
    wire_queue images; // the numbers of its pictures, in the order that they were met
    sb_error failure;
} script;

// Checks each event on the world, which has none, and is reset afterwards. Free the script whatever the result.
sb_result script_read(script *script, const char *path, sb_world *world, bool skip_missing, sb_error *error);
// Applies the next event to this author's world, with picture numbers of theirs, and `delay` seconds later than it was.
sb_result script_play(script *script, sb_world *world, uint32_t author, double delay, sb_error *error);
void script_free(script *script);
