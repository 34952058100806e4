// Where a can's events go: into its world, or to a listener.
#pragma once

#include "events/lattice.h"

#include <spraybake/world.h>

typedef struct outlet {
    sb_world *world;
    sb_listener *listener; // or NULL
    void *user;
    uint32_t seed; // of the last spray
} outlet;

// Rounds the event, and numbers a spray's specks in sequence, so that a codec can write it in a few bytes.
static inline sb_result outlet_emit(outlet *outlet, sb_event *event, float scale, sb_error *error) {
    lattice_round(event, scale);
    event->seed = event->op == SB_OP_SPRAY ? ++outlet->seed : event->seed;
    const sb_object_info *ignored = sb_object_get_info(outlet->world, event->ignore);
    event->ignore = ignored ? event->ignore : (sb_object){0};
    event->ignore_name = ignored ? ignored->name : NULL;
    if (!outlet->listener)
        return sb_apply(outlet->world, event, error);
    outlet->listener(outlet->user, event);
    return SB_OK;
}
