// A scout does the part of a ray that changes nothing: its survey, and what can be settled about its shadows. On a
// dense mesh that is most of the CPU's work, so scouts can go ahead of the painter on other threads. No GL.
#pragma once

#include "base/workers.h"
#include "paint/veil.h"

enum { SCOUTS = 16 };

typedef struct scout {
    task task;
    const scene *scene;
    const stage *stage;
    const ray *ray;
    bool out;
    survey survey;
    veil veil;
    int depth_size; // that the survey needs, or 0
} scout;

// A zeroed one is ready; its threads start when it first sends scouts ahead.
typedef struct scouts {
    scout all[SCOUTS];
    workers workers;
    bool started;
} scouts;

// The two halves of a scout's work, for the ray that it has been given. False when out of memory.
bool scout_find_objects(scout *scout);
bool scout_find_facets(scout *scout);

// Sets the first `count` to work on their rays. Until each has been waited for, the scene and the stage must not
// change.
void scouts_send(scouts *scouts, int count);
// False if it ran out of memory.
bool scouts_wait(scouts *scouts, const scout *scout);
void scouts_free(scouts *scouts);
