#include "painting/mirror.h"

#include "geometry/rigid.h"

static vec3s reflect(const mirror *mirror, vec3s direction) {
    return v3_step(direction, mirror->normal, -2 * glms_vec3_dot(direction, mirror->normal));
}

// It stays within the limit on an event's positions.
static vec3s reflect_point(const mirror *mirror, vec3s point) {
    float height = glms_vec3_dot(glms_vec3_sub(point, mirror->point), mirror->normal);
    return glms_vec3_clamp(v3_step(point, mirror->normal, -2 * height), -0.999e15f, 0.999e15f);
}

ray mirror_ray(const mirror *mirror, const ray *original) {
    ray twin = *original;
    twin.from = reflect_point(mirror, original->from);
    twin.axis = reflect(mirror, original->axis);
    twin.to = original->kind == RAY_DRIP ? reflect_point(mirror, original->to) : twin.to;
    twin.flags |= mirror->readable ? 0 : RAY_MIRRORED;
    twin.roll = 0;
    if (original->kind == RAY_SPRAY || original->kind == RAY_DECAL) {
        cone level = ray_cone(&twin);
        vec3s right = glms_vec3_negate(reflect(mirror, ray_cone(original).right));
        twin.roll = glm_deg(atan2f(glms_vec3_dot(right, level.up), glms_vec3_dot(right, level.right)));
    }
    return twin;
}

// Mirroring in the plane and then in the card's own X is a half turn about each of the two normals.
stencil *mirror_stencil(const mirror *mirror, const stencil *original) {
    sb_pose about_normal = {.rotation = {mirror->normal.x, mirror->normal.y, mirror->normal.z, 0}};
    sb_pose pose = rigid_compose(rigid_compose(about_normal, original->pose), (sb_pose){.rotation.x = 1});
    pose.position = v3_out(reflect_point(mirror, v3_in(original->pose.position)));
    return stencil_create(original->picture, pose, original->width, original->height);
}
