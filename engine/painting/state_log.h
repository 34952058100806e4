// How the objects stood for each ray of the history: their poses, flags and bends, as a log of changes.
//
// A change is logged only when a ray comes near the object, where it was or where it is. So an object that moves or
// bends out of the paint's way adds nothing, and one that no ray ever came near can be freed.
#pragma once

#include "painting/ray.h"
#include "scene/scene.h"

// What a ray needs to know of an object.
typedef struct object_state {
    sb_pose pose;
    uint32_t flags; // such as OBJECT_BLOCKS; 0 where the object is absent
    bend *bend;     // NULL is its still pose
    uint32_t group;
    uint64_t locks;
} object_state;

// It holds references to both bends.
typedef struct state_change {
    uint32_t object;
    object_state before, after;
} state_change;

typedef struct logged_object {
    object_state state; // the latest that was logged; it holds a reference to the bend
    uint32_t uses;      // how many changes in the log are of this object
    bool pending;       // the scene may have it otherwise
} logged_object;

// A zeroed one with `scene` set is empty.
typedef struct state_log {
    const scene *scene;
    ARRAY(state_change) changes;
    ARRAY(logged_object) objects;
    dynamic_bvh pending; // around each pending object: as it was logged, as it was announced and as it is
    size_t pending_count;
    ARRAY(uint32_t) reached; // the result of state_log_find_reached
} state_log;

void state_log_free(state_log *log);
// Forgets every change, and makes every object pending.
void state_log_reset(state_log *log);
// Forgets the first changes. The log can no longer seek to before the rest.
void state_log_trim(state_log *log, size_t count);

// Makes room to follow this many objects. False when out of memory.
bool state_log_reserve(state_log *log, size_t objects);
// The scene has added, moved, bent, set or removed the object.
void state_log_note(state_log *log, uint32_t index);
// Lists the pending objects that the cone may reach, in the scene's order.
void state_log_find_reached(state_log *log, const cone *cone);
// Logs a state that came from a save; note the object afterwards. False when out of memory.
bool state_log_add(state_log *log, uint32_t object, object_state state);
// Logs the object as it was announced. False when out of memory.
bool state_log_commit(state_log *log, uint32_t index);
// True if any of the changes from `first` up to `end` may matter to a ray with this cone.
bool state_log_touches(const state_log *log, uint32_t first, uint32_t end, const cone *cone);
// A hash of one change, with its object's name and shape. The sum over a run of changes depends only on how the objects
// stand before and after the run, so it does not matter at which moment between two rays a pose was logged.
uint64_t state_log_hash(const state_log *log, uint32_t index);
