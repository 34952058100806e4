// A scene's train as it runs: its timetable, doors and lever, and the poses that it gives to the world.
#pragma once

#include "physics/physics.h"
#include "physics/static_geometry.h"
#include "physics/train_model.h"

typedef enum train_phase {
    TRAIN_PARKED,
    TRAIN_BOARDING, // the lever has been pulled, and the train waits for its doors to shut
    TRAIN_RUNNING,
} train_phase;

// Where the player is, as far as the doors care.
typedef enum train_presence { TRAIN_OUTSIDE, TRAIN_IN_DOORWAY, TRAIN_INSIDE } train_presence;

typedef struct train_motion {
    rigid_transform now, before; // after the last two steps
    rigid_transform shown;       // as the world was last told
    vec3s shift;                 // how far the world's car moved in the last update
} train_motion;

typedef struct train {
    train_model model;
    train_motion cars[TRAIN_MAX_CARS];
    train_phase phase;
    int leg;
    float seconds;       // into the leg, or since the lever was pulled
    float doors, lever;  // 0 is at rest, and 1 is open or pulled
    float doors_seconds; // for which they are still to stay open
    bool opening;
    bool unplaced;    // the static geometry lacks its poses
    bool unpublished; // the world may lack them
    bool follows;     // another game gives the world its poses
    double pending_poses;
    physics_train *state;
} train;

// False when out of memory. Free its model's parts either way. One that is all zero is a scene without a train.
bool train_init(train *train, const sb_world *world, const sb_pose *start_poses, physics_train *state);
// Call it when the world's poses may have been changed by something else. The train's own take their place.
void train_sync(train *train);

// Takes up another game's. One that does not fit the route is ignored.
void train_set_timetable(train *train, const physics_timetable *timetable);

void train_step(train *train, static_geometry *statics, train_presence player);
// Applies the poses of `ahead` seconds after the last step. The farther from `eye` the train is, the fewer it gives.
void train_publish(train *train, gate *gate, vec3s eye, double seconds, float ahead);
// During a replay: takes the cars from the world's poses, only so that the train is heard.
void train_follow(train *train, const sb_world *world, vec3s eye, double seconds);

// The part of the train that `object` is, or NULL.
const train_part *train_find(const train *train, sb_object object);
// What the player could work from `eye`, where `seen` is the first surface within reach along `look`.
physics_control train_target(const train *train, vec3s eye, vec3s look, const sb_hit *seen);
// Returns why nothing happens, or NULL.
const char *train_use(train *train, physics_control control);
