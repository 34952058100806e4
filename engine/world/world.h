// A world owns the parts. The files of this folder are the public API over them.
#pragma once

#include "import/import.h"
#include "paint/view.h"
#include "world/baker.h"
#include "world/live_rays.h"

#include <spraybake/spraybake.h>

struct sb_world {
    scene scene;
    scene_rules rules;
    import_options import_options;
    sb_world_info info;
    uint32_t tag; // the upper half of its handles
    gpu gl;       // all NULL without a loader
    history history;
    live_rays live_rays;
    baker *baker;         // NULL without a loader
    size_t removals_seen; // by the last update
    sb_listener *listener;
    void *listener_user;
};

static inline sb_object world_handle(const sb_world *world, uint32_t object_index) {
    return (sb_object){(uint64_t)world->tag << 32 | (object_index + 1)};
}

// Brings `info` up to date.
void world_refresh(sb_world *world);

// NULL for a bad handle.
object *world_object(const sb_world *world, sb_object handle);
// The same, with an error.
sb_result world_need_object(const sb_world *world, sb_object handle, object **found, sb_error *error);
// Fails if the world has no GL.
sb_result world_need_gl(const sb_world *world, sb_error *error);

// It needs GL, and gives the paint as of the last update.
canvas_view world_canvas(const sb_world *world, uint32_t object_index);
