#include "can/surface_walk.h"

// In the object's space, as it is bent now. False if the object is gone.
static bool find_corners(const sb_world *world, const surface_anchor *anchor, vec3s corners[3]) {
    const sb_geometry *geometry = sb_object_get_bent_geometry(world, anchor->object);
    for (size_t i = 0; geometry && i < 3; i++) {
        const float *at = geometry->positions + 3 * (size_t)geometry->indices[3 * (size_t)anchor->triangle + i];
        corners[i] = v3(at[0], at[1], at[2]);
    }
    return geometry != NULL;
}

static vec3s barycentric(const vec3s corners[3], vec3s point) {
    vec3s areas;
    for (int i = 0; i < 3; i++)
        areas.raw[i] = glms_vec3_norm(v3_face(point, corners[(i + 1) % 3], corners[(i + 2) % 3]));
    float sum = glms_vec3_hadd(areas);
    return sum > 0 ? glms_vec3_divs(areas, sum) : v3(1, 0, 0);
}

surface_anchor surface_walk_cast(const sb_world *world, vec3s from, vec3s direction, float range, sb_object ignore) {
    sb_hit hit = sb_raycast(world, v3_out(from), v3_out(direction), range, ignore);
    if (!hit.object.id || glms_vec3_dot(v3_in(hit.normal), direction) >= 0)
        return (surface_anchor){0};
    const sb_object_info *info = sb_object_get_info(world, hit.object);
    pose pose = pose_in(info->pose);
    surface_anchor anchor = {hit.object,
                             pose_local_point(&pose, v3_in(hit.point)),
                             pose_local_direction(&pose, v3_in(hit.normal)),
                             info->bends,
                             hit.triangle,
                             v3(1, 0, 0)};
    vec3s corners[3];
    if (anchor.bends && find_corners(world, &anchor, corners))
        anchor.weights = barycentric(corners, anchor.point);
    return anchor;
}

void surface_walk_follow(const sb_world *world, surface_anchor *anchor) {
    vec3s corners[3];
    if (!anchor->bends || !find_corners(world, anchor, corners))
        return;
    anchor->point = glms_vec3_zero();
    for (int i = 0; i < 3; i++)
        anchor->point = v3_step(anchor->point, corners[i], anchor->weights.raw[i]);
    vec3s face = v3_face(corners[0], corners[1], corners[2]);
    if (!glms_vec3_eq(face, 0))
        anchor->normal = v3_unit(face);
}

bool surface_walk_locate(const sb_world *world, const surface_anchor *anchor, vec3s *point, vec3s *normal) {
    const sb_object_info *info = sb_object_get_info(world, anchor->object);
    if (!info)
        return false;
    pose pose = pose_in(info->pose);
    surface_anchor now = *anchor;
    surface_walk_follow(world, &now);
    *point = pose_point(&pose, now.point);
    *normal = pose_direction(&pose, now.normal);
    return true;
}

surface_anchor surface_walk_step(const sb_world *world, vec3s point, vec3s normal, vec3s way, float length) {
    float lift = 0.4f * length;
    vec3s above = v3_step(point, normal, lift), ahead = v3_step(above, way, length);
    surface_anchor next = surface_walk_cast(world, above, way, length, (sb_object){0});
    if (!next.object.id)
        next = surface_walk_cast(world, ahead, glms_vec3_negate(normal), lift + length, (sb_object){0});
    if (!next.object.id)
        next = surface_walk_cast(world, v3_step(ahead, normal, -2 * lift), glms_vec3_negate(way), 2 * length,
                                 (sb_object){0});
    return next;
}
