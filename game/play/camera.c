#include "play/camera.h"

#include "base/basics.h"
#include "common/piece.h"

#define ORBIT_FOV 40.0f
#define ORBIT_LIFE_SIZE 3.0f // the distance at which the can is its real size
#define FARTHEST_SLIDE 5.0f  // metres from where the player stands
#define EYE_RADIUS 0.15f
#define OPEN_AIR_DISTANCE 3.0f // of the plane, when no wall is in sight
#define MIN_FACING 0.1f
#define NARROWEST_FOV 6.0f
#define WIDEST_FOV 100.0f

void camera_start_walking(camera *camera, vec3s eye, vec3s forward) {
    camera->mode = CAMERA_WALKING;
    camera->eye = eye;
    camera->yaw = glm_deg(atan2f(forward.x, -forward.z));
    camera->pitch = glm_deg(atan2f(forward.y, hypotf(forward.x, forward.z)));
    camera_turn(camera, 0, 0);
}

static float reach_from(const sb_world *world, vec3s point) {
    float farthest = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *object = sb_object_get_info(world, sb_object_at(world, i));
        vec3s local = vec_turn_back(object->pose.rotation, glms_vec3_sub(point, vec_in(object->pose.position)));
        for (size_t vertex = 0; vertex < object->geometry->vertex_count; vertex++) {
            const float *at = object->geometry->positions + 3 * vertex;
            farthest = fmaxf(farthest, glms_vec3_distance(local, (vec3s){{at[0], at[1], at[2]}}));
        }
    }
    return farthest;
}

static float distance_to_show(const camera *camera, float radius) {
    return radius / sinf(atanf(tanf(glm_rad(camera->fov / 2)) * fminf(camera->aspect, 1)));
}

void camera_start_orbit(camera *camera, const sb_world *world) {
    const sb_world_info *info = sb_world_get_info(world);
    vec3s low = vec_in(info->low), high = vec_in(info->high);
    camera->mode = CAMERA_ORBIT;
    camera->fov = ORBIT_FOV;
    camera->pivot = glms_vec3_center(low, high);
    camera->radius = reach_from(world, camera->pivot);
    camera->distance = distance_to_show(camera, camera->radius);
    camera->yaw = -25;
    camera->pitch = -20;
    camera_turn(camera, 0, 0);
}

void camera_circle_sight(camera *camera, const sb_world *world) {
    sb_hit hit = camera_sight(camera, world, 0.5f, 0.5f).hit;
    camera->mode = CAMERA_ORBIT;
    camera->distance = camera->radius = hit.object.id ? fmaxf(hit.distance, 0.1f) : ORBIT_LIFE_SIZE;
    camera->pivot = vec_along(camera->eye, camera_forward(camera), camera->distance);
}

void camera_frame_object(camera *camera, const sb_world *world, sb_object object) {
    const sb_object_info *info = sb_object_get_info(world, object);
    const sb_geometry *shape = sb_object_get_bent_geometry(world, object);
    const sb_world_info *scene = sb_world_get_info(world);
    camera->pivot = glms_vec3_center(vec_in(scene->low), vec_in(scene->high));
    float radius = 0;
    if (shape) {
        vec3s box[2];
        glms_aabb_invalidate(box);
        for (size_t vertex = 0; vertex < shape->vertex_count; vertex++) {
            const float *at = shape->positions + 3 * vertex;
            box[0] = glms_vec3_minv(box[0], (vec3s){{at[0], at[1], at[2]}});
            box[1] = glms_vec3_maxv(box[1], (vec3s){{at[0], at[1], at[2]}});
        }
        radius = glms_aabb_radius(box);
        camera->pivot = glms_vec3_add(vec_in(info->pose.position),
                                      glms_quat_rotatev(quat_in(info->pose.rotation), glms_aabb_center(box)));
    }
    camera->distance = distance_to_show(camera, shape ? radius : reach_from(world, camera->pivot));
    camera_turn(camera, 0, 0);
}

void camera_turn(camera *camera, float yaw, float pitch) {
    camera->yaw = remainderf(camera->yaw + yaw, 360);
    // The renderer has +X to the right when it looks straight up or down, which fits no other yaw.
    float steepest = camera->mode == CAMERA_ORBIT && camera->yaw == 0 ? 90 : 89;
    camera->pitch = glm_clamp(camera->pitch + pitch, -steepest, steepest);
    if (camera->mode == CAMERA_ORBIT)
        camera->eye = vec_along(camera->pivot, camera_forward(camera), -camera->distance);
}

void camera_zoom(camera *camera, float notches) {
    // Framing a small part may have come nearer than the wheel does.
    float nearest = fminf(camera->radius * 0.05f, camera->distance);
    camera->distance = glm_clamp(camera->distance * powf(0.88f, notches), nearest, camera->radius * 10);
    camera_turn(camera, 0, 0);
}

static vec3s camera_up(const camera *camera) {
    return glms_vec3_cross(camera_right(camera), camera_forward(camera));
}

void camera_pan(camera *camera, float right, float down_share) {
    float height = 2 * camera->distance * tanf(glm_rad(camera->fov / 2));
    camera->pivot = vec_along(camera->pivot, camera_right(camera), -right * height);
    camera->pivot = vec_along(camera->pivot, camera_up(camera), down_share * height);
    camera_turn(camera, 0, 0);
}

vec3s camera_forward(const camera *camera) {
    float yaw = glm_rad(camera->yaw), pitch = glm_rad(camera->pitch);
    return (vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)}};
}

vec3s camera_right(const camera *camera) {
    return (vec3s){{cosf(glm_rad(camera->yaw)), 0, sinf(glm_rad(camera->yaw))}};
}

float camera_scale(const camera *camera) {
    return camera->mode == CAMERA_ORBIT ? camera->distance / ORBIT_LIFE_SIZE : 1;
}

static bool is_orthographic(const camera *camera) {
    return camera->orthographic && camera->mode == CAMERA_ORBIT;
}

// An orthographic view starts outside the model, however far it is zoomed in.
static float orthographic_depth(const camera *camera) {
    return fmaxf(camera->distance, 2 * camera->radius);
}

// From the eye to where the point would be in perspective, if it is to be seen where it is.
static vec3s seen_offset(const camera *camera, vec3s point) {
    vec3s offset = glms_vec3_sub(point, camera->eye), forward = camera_forward(camera);
    return is_orthographic(camera) ? vec_along(offset, forward, camera->distance - glms_vec3_dot(offset, forward))
                                   : offset;
}

sb_view camera_view(const camera *camera, int width, int height) {
    sb_view view = sb_make_view(width, height);
    view.eye = vec_out(camera->eye);
    view.target =
        vec_out(camera->mode == CAMERA_ORBIT ? camera->pivot : vec_along(camera->eye, camera_forward(camera), 10));
    view.fov = camera->fov;
    if (is_orthographic(camera)) {
        view.eye = vec_out(vec_along(camera->pivot, camera_forward(camera), -orthographic_depth(camera)));
        view.orthographic = 2 * camera->distance * tanf(glm_rad(camera->fov / 2));
    }
    return view;
}

bool camera_project(const camera *camera, vec3s point, vec2s *seen) {
    vec3s offset = seen_offset(camera, point);
    float height = 2 * glms_vec3_dot(offset, camera_forward(camera)) * tanf(glm_rad(camera->fov / 2));
    if (height <= 1e-3f * glms_vec3_norm(offset))
        return false;
    *seen = (vec2s){{0.5f + glms_vec3_dot(offset, camera_right(camera)) / (height * camera->aspect),
                     0.5f - glms_vec3_dot(offset, camera_up(camera)) / height}};
    return true;
}

vec3s camera_line(const camera *camera, float x, float y) {
    float half_height = tanf(glm_rad(camera->fov / 2));
    vec3s line = vec_along(camera_forward(camera), camera_right(camera), (2 * x - 1) * half_height * camera->aspect);
    return glms_vec3_normalize(vec_along(line, camera_up(camera), (1 - 2 * y) * half_height));
}

vec3s camera_line_to(const camera *camera, vec3s point) {
    return glms_vec3_normalize(seen_offset(camera, point));
}

sight camera_sight_along(const camera *camera, const sb_world *world, vec3s direction) {
    vec3s from = camera->eye, forward = camera_forward(camera);
    float range = 1000 * camera_scale(camera);
    if (is_orthographic(camera)) {
        vec3s at_pivot = vec_along(from, direction, camera->distance / glms_vec3_dot(direction, forward));
        from = vec_along(at_pivot, forward, -orthographic_depth(camera));
        direction = forward;
        range += 2 * orthographic_depth(camera);
    }
    sb_hit hit = sb_raycast(world, vec_out(from), vec_out(direction), range, (sb_object){0});
    return (sight){from, direction, camera_right(camera), camera_up(camera), hit};
}

sight camera_sight(const camera *camera, const sb_world *world, float x, float y) {
    return camera_sight_along(camera, world, camera_line(camera, x, y));
}

sb_pose camera_pose_in_sight(const sight *sight, float degrees, float lift, float fallback) {
    vec3s normal = sight->hit.object.id ? vec_in(sight->hit.normal) : sight->dir;
    if (glms_vec3_dot(normal, sight->dir) > 0)
        normal = glms_vec3_negate(normal);
    vec3s up = fabsf(normal.y) < 0.9f ? (vec3s){{0, 1, 0}} : glms_vec3_cross(normal, sight->right);
    mat3s axes;
    axes.col[0] = glms_vec3_rotate(glms_vec3_normalize(glms_vec3_cross(up, normal)), glm_rad(-degrees), normal);
    axes.col[1] = glms_vec3_cross(normal, axes.col[0]);
    axes.col[2] = normal;
    vec3s point = sight->hit.object.id ? vec_in(sight->hit.point) : vec_along(sight->from, sight->dir, fallback);
    return pose_out(vec_along(point, normal, lift), glms_mat3_quat(axes));
}

void camera_begin_steady(camera *camera, const sb_world *world) {
    sight sight = camera_sight(camera, world, 0.5f, 0.5f);
    bool hit = sight.hit.object.id;
    camera->mode = CAMERA_STEADY;
    camera->stood = camera->eye;
    camera->pivot = vec_along(sight.from, sight.dir, hit ? sight.hit.distance : OPEN_AIR_DISTANCE);
    camera->wall_normal =
        hit ? vec_in(piece_wall_normal(world, vec_out(sight.from), sight.hit, 0.35f)) : glms_vec3_negate(sight.dir);
}

void camera_end_steady(camera *camera) {
    if (camera->mode != CAMERA_STEADY)
        return;
    camera->eye = camera->stood;
    camera->mode = CAMERA_WALKING;
}

static vec3s point_on_wall(const camera *camera, vec2s seen) {
    vec3s line = camera_line(camera, seen.x, seen.y);
    float away = glms_vec3_dot(glms_vec3_sub(camera->eye, camera->pivot), camera->wall_normal);
    return vec_along(camera->eye, line, away / fmaxf(-glms_vec3_dot(line, camera->wall_normal), MIN_FACING));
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

void camera_pan_steady(camera *camera, const sb_world *world, vec2s from, vec2s to) {
    slide(camera, world, glms_vec3_sub(point_on_wall(camera, from), point_on_wall(camera, to)));
}

void camera_zoom_steady(camera *camera, const sb_world *world, float notches, vec2s fixed) {
    vec3s before = point_on_wall(camera, fixed);
    camera->fov =
        glm_clamp(2 * glm_deg(atanf(tanf(glm_rad(camera->fov / 2)) * powf(0.87f, notches))), NARROWEST_FOV, WIDEST_FOV);
    slide(camera, world, glms_vec3_sub(before, point_on_wall(camera, fixed)));
}

void camera_carry_steady(camera *camera, vec3s stood) {
    vec3s shift = glms_vec3_sub(stood, camera->stood);
    camera->eye = glms_vec3_add(camera->eye, shift);
    camera->pivot = glms_vec3_add(camera->pivot, shift);
    camera->stood = stood;
}
