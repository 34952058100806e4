#include "physics/route.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define ACCELERATION 1.3f // metres a second, each second; braking is the same
#define MIN_SPEED 0.1f
#define MAX_SPEED 20.0f
#define MAX_TRAVEL 1e4f

// Reads a finite number and the spaces after it.
static bool take_number(const char **text, float *number) {
    char *end;
    *number = strtof(*text, &end);
    bool found = end != *text && isfinite(*number);
    while (isspace((unsigned char)*end))
        end++;
    *text = end;
    return found;
}

bool route_read_number(const sb_world *world, sb_object object, const char *key, float *number) {
    const char *text = sb_object_get_property(world, object, key);
    return text && take_number(&text, number) && !*text;
}

static bool read_track(route_leg *leg, const char *text) {
    for (leg->count = 0; *text; leg->count++) {
        int i = leg->count;
        float x, z;
        if (i == ROUTE_MAX_POINTS || !take_number(&text, &x) || *text++ != ',' || !take_number(&text, &z))
            return false;
        leg->points[i] = spatial_vector(x, 0, z);
        leg->distances[i] = i ? leg->distances[i - 1] + glms_vec3_distance(leg->points[i - 1], leg->points[i]) : 0;
        if (i && !(leg->distances[i] > leg->distances[i - 1] && isfinite(leg->distances[i])))
            return false;
    }
    return leg->count >= 2;
}

bool route_read(route *route, const sb_world *world, sb_object lever, char *error_text, size_t error_size) {
    for (route->count = 0;; route->count++) {
        char track[24], travel[24], speed[24];
        snprintf(track, sizeof track, "track_%d", route->count + 1);
        snprintf(travel, sizeof travel, "travel_%d", route->count + 1);
        snprintf(speed, sizeof speed, "speed_%d", route->count + 1);
        const char *text = sb_object_get_property(world, lever, track);
        if (!text && route->count > 0)
            return true;
        route_leg *leg = &route->legs[route->count];
        if (route->count == ROUTE_MAX_LEGS)
            snprintf(error_text, error_size, "a trip has at most %d tracks", ROUTE_MAX_LEGS);
        else if (!text || !read_track(leg, text))
            snprintf(error_text, error_size, "%s must be 2 to %d different points, each as x,z", track,
                     ROUTE_MAX_POINTS);
        else if (!route_read_number(world, lever, travel, &leg->travel) || fabsf(leg->travel) > MAX_TRAVEL)
            snprintf(error_text, error_size, "%s must be a distance of at most %g m", travel, MAX_TRAVEL);
        else if (!route_read_number(world, lever, speed, &leg->speed) || leg->speed < MIN_SPEED ||
                 leg->speed > MAX_SPEED)
            snprintf(error_text, error_size, "%s must be from %g to %g m/s", speed, MIN_SPEED, MAX_SPEED);
        else
            continue;
        return false;
    }
}

vec3s route_point(const route_leg *leg, float distance) {
    int i = 1;
    while (i < leg->count - 1 && leg->distances[i] < distance)
        i++;
    float share = (distance - leg->distances[i - 1]) / (leg->distances[i] - leg->distances[i - 1]);
    return vec_along(leg->points[i - 1], glms_vec3_sub(leg->points[i], leg->points[i - 1]), share);
}

float route_nearest(const route_leg *leg, vec3s point) {
    float least = FLT_MAX, nearest = 0;
    for (int i = 1; i < leg->count; i++) {
        vec3s from = leg->points[i - 1], way = glms_vec3_normalize(glms_vec3_sub(leg->points[i], from));
        float along = glms_vec3_dot(glms_vec3_sub(point, from), way);
        along = glm_clamp(along, i == 1 ? -FLT_MAX : 0,
                          i == leg->count - 1 ? FLT_MAX : leg->distances[i] - leg->distances[i - 1]);
        float aside = glms_vec3_distance(spatial_level(point), vec_along(from, way, along));
        if (aside < least) {
            least = aside;
            nearest = leg->distances[i - 1] + along;
        }
    }
    return nearest;
}

// A short leg ends before the train has reached its speed.
static float top_speed(const route_leg *leg) {
    return fmaxf(fminf(leg->speed, sqrtf(fabsf(leg->travel) * ACCELERATION)), 1e-6f);
}

float route_duration(const route_leg *leg) {
    return fabsf(leg->travel) / top_speed(leg) + top_speed(leg) / ACCELERATION;
}

float route_progress(const route_leg *leg, float seconds) {
    float duration = route_duration(leg), speed = top_speed(leg), ramp = speed / ACCELERATION;
    float gone = glm_clamp(seconds, 0, duration), left = duration - gone;
    float run = gone < ramp   ? ACCELERATION * gone * gone / 2
                : left < ramp ? fabsf(leg->travel) - ACCELERATION * left * left / 2
                              : speed * (gone - ramp / 2);
    return copysignf(run, leg->travel);
}
