#include "play/steady.h"

#include "base/basics.h"
#include "common/piece.h"

#define FARTHEST_SLIDE 5.0f // metres from where the player stands
#define EYE_RADIUS 0.15f
#define OPEN_AIR_DISTANCE 3.0f // of the plane, when no wall is in sight
#define LEAST_FACING 0.1f
#define NARROWEST_FOV 6.0f
#define WIDEST_FOV 100.0f

void steady_begin(camera *camera, const sb_world *world) {
    sight sight = camera_sight(camera, world, 0.5f, 0.5f);
    bool hit = sight.hit.object.id;
    camera->steady = true;
    camera->stood = camera->eye;
    camera->pivot = vec_along(sight.from, sight.dir, hit ? sight.hit.distance : OPEN_AIR_DISTANCE);
    camera->wall_normal =
        hit ? vec_in(piece_wall_normal(world, vec_out(sight.from), sight.hit, 0.35f)) : glms_vec3_negate(sight.dir);
}

void steady_end(camera *camera) {
    if (camera->steady)
        camera->eye = camera->stood;
    camera->steady = false;
}

static vec3s point_on_wall(const camera *camera, vec2s seen) {
    vec3s line = camera_line(camera, seen.x, seen.y);
    float away = glms_vec3_dot(glms_vec3_sub(camera->eye, camera->pivot), camera->wall_normal);
    return vec_along(camera->eye, line, away / fmaxf(-glms_vec3_dot(line, camera->wall_normal), LEAST_FACING));
}

static void slide(camera *camera, const sb_world *world, vec3s way) {
    way = vec_along(way, camera->wall_normal, -glms_vec3_dot(way, camera->wall_normal));
    float length = glms_vec3_norm(way);
    if (!isnormal(length))
        return;
    sb_hit hit = sb_raycast(world, vec_out(camera->eye), vec_out(way), length + EYE_RADIUS, (sb_object){0});
    vec3s eye = vec_along(camera->eye, way, hit.object.id ? fmaxf(0, hit.distance - EYE_RADIUS) / length : 1);
    if (glms_vec3_distance(eye, camera->stood) < FARTHEST_SLIDE)
        camera->eye = eye;
}

void steady_pan(camera *camera, const sb_world *world, vec2s from, vec2s to) {
    slide(camera, world, glms_vec3_sub(point_on_wall(camera, from), point_on_wall(camera, to)));
}

void steady_zoom(camera *camera, const sb_world *world, float notches, vec2s fixed) {
    vec3s before = point_on_wall(camera, fixed);
    camera->fov =
        glm_clamp(2 * glm_deg(atanf(tanf(glm_rad(camera->fov / 2)) * powf(0.87f, notches))), NARROWEST_FOV, WIDEST_FOV);
    slide(camera, world, glms_vec3_sub(before, point_on_wall(camera, fixed)));
}
