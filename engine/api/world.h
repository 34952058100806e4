// A world owns the parts. The files of this folder are the public API over them.
#pragma once

#include "bake/baker.h"
#include "base/inputs.h"
#include "painting/live_rays.h"
#include "painting/posing.h"

#include <spraybake/spraybake.h>

typedef struct world_layer {
    char *name; // may be NULL
    bool visible, used;
    float opacity;
} world_layer;

enum { WORLD_COVERAGE_SCORES = 8 };

struct sb_world {
    scene scene;
    scene_rules rules;
    sb_world_def def; // as it was made
    sb_world_info info;
    uint32_t tag;     // tells its handles from another world's
    bool release_1_0; // the program was built against that release
    bool begun;       // an event has been applied since the start or the last reset
    gpu gl;           // all NULL without a loader
    history history;
    live_rays live_rays;
    baker *baker; // NULL without a loader
    posing posing;
    world_layer layers[SB_MAX_LAYERS];
    uint32_t last_mesh;      // the highest number given to a mesh
    ARRAY(uint32_t) removed; // objects whose canvases, or who themselves, are still to be freed
    bool must_collect;       // a mesh has been removed since then
    int exports;             // in progress; they keep removed objects from being freed
    sb_score *coverage_scores[WORLD_COVERAGE_SCORES]; // for sb_coverage, the last used first
    inputs inputs;                                    // the model's files, and the recordings that were played
    sb_listener *listener;
    void *listener_user;
};

static inline sb_object world_handle(const sb_world *world, const object *object) {
    return (sb_object){(uint64_t)(world->tag + object->generation) << 32 | (object->info.index + 1)};
}

// Brings `info` up to date.
void world_refresh(sb_world *world);
// An event with no fields set, at the latest event's time.
sb_event world_event_now(const sb_world *world, sb_op op);
// Passes an accepted event to the listener, if there is one and it knows the op.
void world_announce(sb_world *world, const sb_event *event);

// NULL for a bad handle.
object *world_object(const sb_world *world, sb_object handle);
// The same, with an error.
sb_result world_need_object(const sb_world *world, sb_object handle, object **found, sb_error *error);
// Fails if the world has no GL.
sb_result world_need_gl(const sb_world *world, sb_error *error);
// Bakes all that waits. It fails only if the paint of this object, or with SCENE_NONE of any, is not whole.
sb_result world_update_for_reading(sb_world *world, uint32_t object, sb_error *error);

// Makes room for this many objects in the world's own lists. False when out of memory.
bool world_reserve_objects(sb_world *world, size_t count);
// Numbers and adds a mesh, and announces it with this data. It takes the mesh and its prepared shape if it succeeds.
sb_result world_add_host_mesh(sb_world *world, scene_mesh *taken, const void *data, size_t data_size, sb_mesh *handle,
                              sb_error *error);
// These carry out the events of their names.
sb_result world_add_mesh(sb_world *world, const sb_event *event, sb_error *error);
sb_result world_remove_mesh(sb_world *world, const sb_event *event, sb_error *error);
sb_result world_add_object(sb_world *world, const sb_event *event, sb_error *error);
void world_remove_object(sb_world *world, object *object);
sb_result world_set_layer(sb_world *world, const sb_event *event, sb_error *error);
// Takes away what was added since the level was built, and brings back what was removed.
void world_reset_objects(sb_world *world);
void world_reset_layers(sb_world *world);
// Frees the removed objects that nothing needs any longer. With a baker it needs borrowed GL state.
void world_collect(sb_world *world);
void world_free_queries(sb_world *world);

// It needs GL, and gives the paint as of the last update.
canvas_view world_canvas(const sb_world *world, uint32_t object_index);
