#include "physics/train_model.h"

#include <stdio.h>
#include <stdlib.h>

#define OFF_TRACK 0.25f // metres by which a car may miss the start of a leg, or its home after the last

static bool refuse(train_model *model, const char *name, const char *cause) {
    snprintf(model->error_text, sizeof model->error_text, "%.80s: %.160s", name, cause);
    return false;
}

// Leaves `number` as it is if the object has no such property.
static bool read_optional(train_model *model, const sb_world *world, sb_object object, const char *key, float *number) {
    if (!sb_object_get_property(world, object, key) || route_read_number(world, object, key, number))
        return true;
    char cause[64];
    snprintf(cause, sizeof cause, "%s must be a number", key);
    return refuse(model, sb_object_get_info(world, object)->name, cause);
}

rigid_transform train_model_place(const train_model *model, const train_car *car, int leg, float progress) {
    const route_leg *track = &model->route.legs[leg];
    float middle = car->starts[leg] + progress, half = car->turned[leg] ? -car->wheelbase / 2 : car->wheelbase / 2;
    vec3s front = route_point(track, middle + half), back = route_point(track, middle - half);
    vec3s position = vec_along(glms_vec3_center(front, back), GLMS_YUP, car->home.position.y);
    return (rigid_transform){position, glms_quatv(atan2f(back.z - front.z, front.x - back.x), GLMS_YUP)};
}

// Follows the car through the trip, to find where it joins each track.
static bool put_on_tracks(train_model *model, train_car *car, const char *name) {
    rigid_transform at = car->home;
    for (int leg = 0; leg < model->route.count; leg++) {
        const route_leg *track = &model->route.legs[leg];
        float start = car->starts[leg] = route_nearest(track, at.position);
        vec3s way = glms_vec3_sub(route_point(track, start + 1), route_point(track, start - 1));
        car->turned[leg] = glms_vec3_dot(way, glms_quat_rotatev(at.rotation, spatial_vector(1, 0, 0))) < 0;
        if (glms_vec3_distance(train_model_place(model, car, leg, 0).position, at.position) > OFF_TRACK) {
            char cause[64];
            snprintf(cause, sizeof cause, "it is not on track_%d when that leg begins", leg + 1);
            return refuse(model, name, cause);
        }
        at = train_model_place(model, car, leg, track->travel);
    }
    return glms_vec3_distance(at.position, car->home.position) <= OFF_TRACK ||
           refuse(model, name, "the trip does not end where it began");
}

static bool read_car(train_model *model, const sb_world *world, sb_object object, const sb_pose *start_poses) {
    const sb_object_info *info = sb_object_get_info(world, object);
    if (sb_object_find(world, sb_object_get_property(world, object, "car_of")).id != model->lever.id)
        return refuse(model, info->name, "car_of must name the scene's first lever");
    if (model->car_count == TRAIN_MAX_CARS)
        return refuse(model, info->name, "a train has at most 32 cars");
    train_car *car = &model->cars[model->car_count++];
    *car = (train_car){.object = object,
                       .home = spatial_from_pose(start_poses[info->index]),
                       .bounds = {vec_in(info->low), vec_in(info->high)},
                       .floor = info->high.y,
                       .wheelbase = 0.7f * (info->high.x - info->low.x)};
    if (!read_optional(model, world, object, "floor", &car->floor) ||
        !read_optional(model, world, object, "wheelbase", &car->wheelbase))
        return false;
    return car->wheelbase > 0 ? put_on_tracks(model, car, info->name)
                              : refuse(model, info->name, "wheelbase must be above 0");
}

static bool read_part(train_model *model, const sb_world *world, sb_object object, sb_object car,
                      const sb_pose *start_poses) {
    train_part *part = &model->parts[model->part_count++];
    *part = (train_part){.object = object, .info = sb_object_get_info(world, object)};
    while (part->car < model->car_count && model->cars[part->car].object.id != car.id)
        part->car++;
    if (part->car == model->car_count)
        return refuse(model, part->info->name, "part_of must name a car");
    part->offset =
        spatial_compose(spatial_invert(model->cars[part->car].home), spatial_from_pose(start_poses[part->info->index]));
    return read_optional(model, world, object, "wheel_radius", &part->wheel_radius) &&
           read_optional(model, world, object, "slide", &part->slide);
}

static bool read_train(train_model *model, const sb_world *world, const sb_pose *start_poses) {
    char cause[128];
    float degrees = 0;
    if (!read_optional(model, world, model->lever, "lever", &degrees))
        return false;
    model->swing = glm_rad(degrees);
    if (!route_read(&model->route, world, model->lever, cause, sizeof cause))
        return refuse(model, model->lever_info->name, cause);
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object object = sb_object_at(world, i);
        if (sb_object_get_property(world, object, "car_of") && !read_car(model, world, object, start_poses))
            return false;
    }
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object object = sb_object_at(world, i);
        const char *owner = sb_object_get_property(world, object, "part_of");
        bool is_car = sb_object_get_property(world, object, "car_of");
        if ((is_car || owner) &&
            !read_part(model, world, object, is_car ? object : sb_object_find(world, owner), start_poses))
            return false;
    }
    return model->car_count > 0 || refuse(model, model->lever_info->name, "no object has it as its car_of");
}

bool train_model_read(train_model *model, const sb_world *world, const sb_pose *start_poses) {
    memset(model, 0, sizeof *model);
    for (uint32_t i = 0; i < sb_object_count(world) && !model->lever.id; i++)
        if (sb_object_get_property(world, sb_object_at(world, i), "lever"))
            model->lever = sb_object_at(world, i);
    if (!model->lever.id)
        return true;
    model->lever_info = sb_object_get_info(world, model->lever);
    model->lever_home = spatial_from_pose(start_poses[model->lever_info->index]);
    model->parts = calloc(sb_object_count(world) + 1, sizeof *model->parts);
    if (model->parts && !read_train(model, world, start_poses))
        model->car_count = model->part_count = 0;
    return model->parts != NULL;
}
