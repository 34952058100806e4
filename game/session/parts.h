// Hiding and locking the parts of a scene. Each change is an event, so the painting keeps it.
#pragma once

#include "base/gate.h"

// One use of a material.
typedef struct parts_material {
    sb_object object;
    uint32_t index;
    const char *name; // only while the list is being made
} parts_material;

// The scene's materials, each once, in the order of their names. A zeroed one is empty.
typedef struct parts_materials {
    parts_material *items;
    int count;
} parts_materials;

// Whether the object is one that the scene shows, unless the player hides it.
bool parts_is_listed(const sb_world *world, sb_object object);
// Replaces the list. It is empty when memory runs out.
void parts_list_materials(parts_materials *list, const sb_world *world);
void parts_free_materials(parts_materials *list);

void parts_set_visible(gate *gate, sb_object object, bool visible);
// Shows this object alone. With the id 0, it shows them all.
void parts_isolate(gate *gate, sb_object object);
bool parts_is_isolated(const sb_world *world, sb_object object);
void parts_set_locked(gate *gate, sb_object object, bool locked);
// On every object that has the material. NULL stands for all materials.
void parts_lock_material(gate *gate, const char *material, bool locked);
// Gives the new parts of an edited model the lock of each material that is locked on all the others.
void parts_lock_new(gate *gate);
void parts_unlock_all(gate *gate);
