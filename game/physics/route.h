// The legs of a train's trip, as its lever's properties give them: a track for each, and how the train runs along it.
#pragma once

#include "physics/spatial.h"

#include <spraybake/world.h>

#define ROUTE_MAX_LEGS 8
#define ROUTE_MAX_POINTS 128 // of one track

typedef struct route_leg {
    vec3s points[ROUTE_MAX_POINTS];    // level, at y = 0
    float distances[ROUTE_MAX_POINTS]; // of each point from the first, along the track
    int count;
    float travel; // metres along the track; a negative one runs towards the first point
    float speed;  // the highest, in metres a second
} route_leg;

typedef struct route {
    route_leg legs[ROUTE_MAX_LEGS];
    int count;
} route;

// The object's property as a finite number. False if it has none, or if the text is no such number.
bool route_read_number(const sb_world *world, sb_object object, const char *key, float *number);
// Reads track_N, travel_N and speed_N from N = 1 on. False, with the cause in `error_text`, if one is wrong.
bool route_read(route *route, const sb_world *world, sb_object lever, char *error_text, size_t error_size);

// The point `distance` along the track. Past either end the track runs straight on.
vec3s route_point(const route_leg *leg, float distance);
// How far along the track its nearest point to `point` is.
float route_nearest(const route_leg *leg, vec3s point);

// The seconds that a leg takes, from rest to rest.
float route_duration(const route_leg *leg);
// The signed metres that the train has run `seconds` into the leg.
float route_progress(const route_leg *leg, float seconds);
