#include "can/surface_walk.h"

surface_anchor surface_walk_cast(const sb_world *world, vec3s from, vec3s direction, float range) {
    sb_hit hit = sb_raycast(world, v3_out(from), v3_out(direction), range, (sb_object){0});
    if (!hit.object.id || glms_vec3_dot(v3_in(hit.normal), direction) >= 0)
        return (surface_anchor){0};
    pose pose = pose_in(sb_object_get_info(world, hit.object)->pose);
    return (surface_anchor){hit.object, pose_local_point(&pose, v3_in(hit.point)),
                            pose_local_direction(&pose, v3_in(hit.normal))};
}

bool surface_walk_locate(const sb_world *world, const surface_anchor *anchor, vec3s *point, vec3s *normal) {
    const sb_object_info *info = sb_object_get_info(world, anchor->object);
    if (!info)
        return false;
    pose pose = pose_in(info->pose);
    *point = pose_point(&pose, anchor->point);
    *normal = pose_direction(&pose, anchor->normal);
    return true;
}

surface_anchor surface_walk_step(const sb_world *world, vec3s point, vec3s normal, vec3s way, float length) {
    float lift = 0.4f * length;
    vec3s above = v3_step(point, normal, lift), ahead = v3_step(above, way, length);
    surface_anchor next = surface_walk_cast(world, above, way, length);
    if (!next.object.id)
        next = surface_walk_cast(world, ahead, glms_vec3_negate(normal), lift + length);
    if (!next.object.id)
        next = surface_walk_cast(world, v3_step(ahead, normal, -2 * lift), glms_vec3_negate(way), 2 * length);
    return next;
}
