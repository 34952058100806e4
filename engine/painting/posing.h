// Bending objects and playing clips, and holding those events back from the listener until they matter to some paint.
#pragma once

#include "scene/scene.h"

#include <spraybake/event.h>

typedef struct held_clip {
    uint32_t clip;
    float at;
    sb_switch partial;
} held_clip;

// A zeroed one has no clips to play.
typedef struct posing {
    animation_state state;
    ARRAY(uint32_t) animated; // the objects that some clip moves or bends
    ARRAY(float) values;      // room for one of their bends
    bool *driven;             // by node: the clip that is being played moves it or a node above it
    bool *alternatives;       // by clip, as in sb_clip_info
    ARRAY(held_clip) held;    // the animate events that the listener has yet to hear, in order
} posing;

// For a scene that has just been loaded. False when out of memory.
bool posing_start(posing *posing, const scene *scene);
void posing_free(posing *posing);

// These carry out SB_OP_BEND and SB_OP_ANIMATE.
sb_result posing_bend(sb_world *world, object *object, const sb_event *event, sb_error *error);
sb_result posing_animate(sb_world *world, const sb_event *event, sb_error *error);

// Commits the object to the state log, after the listener has heard how it is posed. False when out of memory.
bool posing_commit(sb_world *world, object *object, double time);
// The same for what a bend or an animate event has just posed, which may name its object but has no handle.
bool posing_commit_event(sb_world *world, const sb_event *event);
