// The public calls that ask about objects.
#include "api/world.h"

#include "scene/search.h"

object *world_object(const sb_world *world, sb_object handle) {
    object *found = NULL;
    if (world)
        painting_find_object(&world->painting, handle, &found, NULL);
    return found;
}

uint32_t sb_object_count(const sb_world *world) {
    return world ? (uint32_t)world->painting.scene.objects.count : 0;
}

sb_object sb_object_at(const sb_world *world, uint32_t index) {
    bool there = index < sb_object_count(world) && !world->painting.scene.objects.items[index]->removed;
    return there ? painting_handle(&world->painting, world->painting.scene.objects.items[index]) : (sb_object){0};
}

sb_object sb_object_find(const sb_world *world, const char *name) {
    return sb_object_at(world, world && name ? scene_find(&world->painting.scene, name) : SCENE_NONE);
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

static sb_material_info describe_part(const sb_world *world, const object *object, uint32_t part) {
    return (sb_material_info){scene_material_name(&world->painting.scene, object, part),
                              part >= SCENE_LOCKABLE_PARTS || !(object->locks >> part & 1)};
}

// Events name a material, so parts whose materials have one name count once.
sb_material_info sb_object_material_at(const sb_world *world, sb_object handle, uint32_t index) {
    const object *object = world_object(world, handle);
    for (uint32_t part = 0; object && object->source.loaded && part < object->shape->surface.mesh.part_count; part++) {
        sb_material_info info = describe_part(world, object, part);
        uint32_t first = 0;
        while (strcmp(describe_part(world, object, first).name, info.name) != 0)
            first++;
        if (first == part && index-- == 0)
            return info;
    }
    return (sb_material_info){0};
}

sb_material_info sb_object_material_of(const sb_world *world, sb_object handle, uint32_t triangle) {
    const object *object = world_object(world, handle);
    return object && triangle < object->shape->surface.mesh.triangle_count
               ? describe_part(world, object, mesh_part_of(&object->shape->surface.mesh, triangle))
               : (sb_material_info){0};
}

sb_hit sb_raycast(const sb_world *world, sb_vec3 from, sb_vec3 dir, float range, sb_object ignore) {
    sb_hit hit = {0};
    if (!world || !v3_finite(v3_in(from)) || !v3_finite(v3_in(dir)) || !(range >= 0))
        return hit;
    const object *ignored = world_object(world, ignore);
    uint32_t index =
        search_line(&world->painting.scene, v3_in(from), v3_unit(v3_in(dir)), range, search_ignoring(ignored, 0), &hit);
    hit.object = sb_object_at(world, index);
    return hit;
}

float sb_groove_depth(sb_world *world, const sb_hit *hit, float reach) {
    const object *object = hit ? world_object(world, hit->object) : NULL;
    if (!object || hit->triangle >= object->shape->surface.mesh.triangle_count || !(reach > 0) ||
        !isfinite(reach + hit->u + hit->v))
        return 0;
    return relief_groove_depth(&world->relief, &world->painting.scene, object->shape, hit, reach);
}

uint32_t sb_triangles_near(const sb_world *world, sb_vec3 center, float radius, sb_vec3 *corners, uint32_t capacity) {
    return world && corners ? search_ball(&world->painting.scene, v3_in(center), radius, SCENE_NONE, corners, capacity)
                            : 0;
}
