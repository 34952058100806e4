// Where two hulls touch or are about to, found by separating axes.
//
// ODE's own colliders see only what overlaps already, treat triangles as one-sided and give most round pairs a single
// point. Contacts found ahead of time let its solver stop a fast prop at a wall of no thickness, from either side.
#pragma once

#include "physics/hull.h"

#define COLLIDE_MAX_CONTACTS 96
#define COLLIDE_MARGIN 0.004f // metres that a sweep stops short

typedef struct contact {
    vec3s position;
    vec3s normal; // towards the first hull
    float gap;    // negative where they overlap
} contact;

typedef struct contact_set {
    contact items[COLLIDE_MAX_CONTACTS];
    int count;
} contact_set;

// Adds the points where `a` is within `margin` of `b`. A full set is thinned to make room.
void collide_contacts(const hull *a, const hull *b, float margin, contact_set *set);
// Keeps at most `limit` contacts: the closest, and those that differ most from it in place and direction.
void collide_thin(contact_set *set, int limit);

typedef struct impact {
    float share;  // of the move that is free, 0 to 1
    vec3s normal; // towards the moving hull
    float depth;  // how far they overlapped at the start, or 0
} impact;

// Whether `b` stops `a` from making `move`. Hulls that overlap already may part or slide, but go no deeper.
bool collide_sweep(const hull *a, vec3s move, const hull *b, impact *impact);
