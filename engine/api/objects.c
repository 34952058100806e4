// The public calls that ask about objects.
#include "api/world.h"

#include "scene/search.h"

object *world_object(const sb_world *world, sb_object handle) {
    uint32_t index = (uint32_t)handle.id - 1;
    object *found = world && index < world->scene.objects.count ? world->scene.objects.items[index] : NULL;
    return found && !found->removed && world_handle(world, found).id == handle.id ? found : NULL;
}

sb_result world_need_object(const sb_world *world, sb_object handle, object **found, sb_error *error) {
    *found = world_object(world, handle);
    return *found ? SB_OK : error_set(error, SB_ERROR_HANDLE, "the object was removed, or is not of this world");
}

uint32_t sb_object_count(const sb_world *world) {
    return world ? (uint32_t)world->scene.objects.count : 0;
}

sb_object sb_object_at(const sb_world *world, uint32_t index) {
    bool there = index < sb_object_count(world) && !world->scene.objects.items[index]->removed;
    return there ? world_handle(world, world->scene.objects.items[index]) : (sb_object){0};
}

sb_object sb_object_find(const sb_world *world, const char *name) {
    return sb_object_at(world, world && name ? scene_find(&world->scene, name) : SCENE_NONE);
}

const sb_object_info *sb_object_get_info(const sb_world *world, sb_object handle) {
    const object *object = world_object(world, handle);
    return object ? &object->info : NULL;
}

const sb_geometry *sb_object_get_bent_geometry(const sb_world *world, sb_object handle) {
    const object *object = world_object(world, handle);
    if (!object || !bend_clusters(object, object->bend))
        return NULL;
    return object->bend ? &object->bent->geometry : &object->shape->geometry;
}

const char *sb_object_get_property(const sb_world *world, sb_object handle, const char *key) {
    const object *object = world_object(world, handle);
    return object && key ? model_property(&object->properties, key) : NULL;
}

sb_hit sb_raycast(const sb_world *world, sb_vec3 from, sb_vec3 dir, float range, sb_object ignore) {
    sb_hit hit = {0};
    if (!world || !v3_finite(v3_in(from)) || !v3_finite(v3_in(dir)) || !(range >= 0))
        return hit;
    const object *ignored = world_object(world, ignore);
    uint32_t index = search_line(&world->scene, v3_in(from), v3_unit(v3_in(dir)), range,
                                 (line_filter){ignored ? ignored->info.index : SCENE_NONE, 0}, &hit);
    hit.object = sb_object_at(world, index);
    return hit;
}

uint32_t sb_triangles_near(const sb_world *world, sb_vec3 center, float radius, sb_vec3 *corners, uint32_t capacity) {
    return world && corners ? search_ball(&world->scene, v3_in(center), radius, corners, capacity) : 0;
}
