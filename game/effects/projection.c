#include "effects/projection.h"

#include "base/basics.h"

#define SPENT_METRES 0.8f // how far mist carries in open air
#define SHADE 0.7f
#define HALO_OF_HARD_EDGE 0.6f

projection_camera projection_make_camera(const sb_frame *frame) {
    projection_camera camera = {.to_sun = vec_in(frame->to_sun),
                                .half_size = {{(float)frame->width / 2, (float)frame->height / 2}}};
    memcpy(camera.view.raw, frame->view, sizeof frame->view);
    memcpy(camera.projection.raw, frame->projection, sizeof frame->projection);
    camera.to_clip = glms_mat4_mul(camera.projection, camera.view);
    camera.turn = glms_mat4_pick3t(camera.view);
    camera.eye = glms_vec3_negate(glms_mat3_mulv(camera.turn, glms_vec3(camera.view.col[3])));
    return camera;
}

vec2s projection_to_pixels(const projection_camera *camera, vec3s point) {
    vec4s clip = glms_mat4_mulv(camera->to_clip, glms_vec4(point, 1));
    float w = fmaxf(clip.w, 1e-9f);
    return (vec2s){{clip.x / w * camera->half_size.x, clip.y / w * camera->half_size.y}};
}

float projection_light(const sb_world *world, const projection_camera *camera, vec3s point) {
    // From a little nearer the eye, to clear the surface that the point lies on.
    vec3s from = glms_vec3_lerp(point, camera->eye, 0.03f);
    return sb_raycast(world, vec_out(from), vec_out(camera->to_sun), FLT_MAX, (sb_object){0}).object.id ? SHADE : 1;
}

projection_cone projection_make_cone(const sb_world *world, const sb_event *ray, float scale) {
    projection_cone cone = {.from = vec_in(ray->from), .axis = glms_vec3_normalize(vec_in(ray->dir))};
    vec3s level = vec_level(cone.axis);
    cone.wide = glms_vec3_scale(glms_vec3_rotate(level, glm_rad(ray->roll), cone.axis), tanf(glm_rad(ray->angle)));
    cone.tall = glms_vec3_scale(glms_vec3_cross(cone.wide, cone.axis), 1 - ray->fan);
    cone.core = 1 - HALO_OF_HARD_EDGE * ray->edge;

    sb_hit hit = sb_raycast(world, ray->from, ray->dir, ray->range, (sb_object){0});
    cone.lands = hit.object.id != 0;
    cone.depth = cone.lands ? hit.distance : SPENT_METRES * scale;
    cone.point = vec_along(cone.from, cone.axis, cone.depth);
    cone.normal = cone.lands ? vec_in(hit.normal) : cone.axis;
    if (glms_vec3_dot(cone.normal, cone.axis) > 0)
        cone.normal = glms_vec3_negate(cone.normal);
    return cone;
}

vec3s projection_landing(const projection_cone *cone, float x, float y) {
    vec3s line = vec_along(vec_along(cone->axis, cone->wide, x), cone->tall, y);
    float facing = fmaxf(-glms_vec3_dot(cone->axis, cone->normal), 1e-4f);
    float closing = fmaxf(-glms_vec3_dot(line, cone->normal), facing / 2);
    return vec_along(cone->from, line, cone->depth * facing / closing);
}
