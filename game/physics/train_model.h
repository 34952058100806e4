// What a scene's custom properties say about its train: the lever, the cars, and the parts that move with each car.
// docs/reference/models.md lists the properties.
#pragma once

#include "physics/route.h"

#define TRAIN_MAX_CARS 32

typedef struct train_car {
    sb_object object;
    rigid_transform home;
    aabb bounds;                  // of its body, in its own space, where its length runs along x
    float floor;                  // whatever stands at least this high in its space rides with it
    float wheelbase;              // between the two points that follow the track
    float starts[ROUTE_MAX_LEGS]; // where its middle is along each leg's track as that leg begins
    bool turned[ROUTE_MAX_LEGS];  // its x points against that track
} train_car;

// A car's body is one of its parts too.
typedef struct train_part {
    sb_object object;
    const sb_object_info *info;
    int car;
    rigid_transform offset; // in the car's space, at rest
    float wheel_radius;     // above 0 for a wheel
    float slide;            // how far a door opens along its own x
} train_part;

typedef struct train_model {
    sb_object lever; // id 0: the scene has no train
    const sb_object_info *lever_info;
    rigid_transform lever_home;
    float swing; // radians about the lever's z
    route route;
    train_car cars[TRAIN_MAX_CARS];
    int car_count;
    train_part *parts; // free it when done
    int part_count;
    char error_text[256]; // why the train cannot run, or ""; it then has no cars and no parts
} train_model;

// `start_poses` has the pose that the scene's file gives each of the world's objects. False when out of memory.
bool train_model_read(train_model *model, const sb_world *world, const sb_pose *start_poses);
// Where a car is once it has run `progress` metres of a leg.
rigid_transform train_model_place(const train_model *model, const train_car *car, int leg, float progress);
