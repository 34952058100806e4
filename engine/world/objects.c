// The public calls on meshes and objects.
#include "world/world.h"

#include "base/version.h"
#include "recording/event.h"
#include "scene/search.h"

#include <stdlib.h>

// A mesh's handle has the tag inverted, so that it is never taken for an object's.
static uint32_t index_in(sb_object handle, uint32_t tag, size_t count) {
    uint32_t index = (uint32_t)handle.id - 1;
    return handle.id >> 32 == tag && index < count ? index : SCENE_NONE;
}

object *world_object(const sb_world *world, sb_object handle) {
    uint32_t index = world ? index_in(handle, world->tag, world->scene.objects.count) : SCENE_NONE;
    return index == SCENE_NONE || world->scene.objects.items[index]->removed ? NULL : world->scene.objects.items[index];
}

sb_result world_need_object(const sb_world *world, sb_object handle, object **found, sb_error *error) {
    *found = world_object(world, handle);
    return *found ? SB_OK : error_set(error, SB_ERROR_HANDLE, "the object was removed, or is not of this world");
}

static void *copy_of(const void *from, size_t size, bool *failed) {
    void *copy = from ? malloc(size) : NULL;
    *failed |= from && !copy;
    return copy ? memcpy(copy, from, size) : NULL;
}

static sb_result copy_mesh(const sb_mesh_def *def, mesh *made, sb_error *error) {
    bool failed = false;
    *made = (mesh){.vertex_count = def->vertex_count, .triangle_count = def->triangle_count, .part_count = 1};
    made->positions = copy_of(def->positions, def->vertex_count * sizeof(vec3s), &failed);
    made->normals = copy_of(def->normals, def->vertex_count * sizeof(vec3s), &failed);
    made->uv_sets[0] = copy_of(def->uvs, def->vertex_count * sizeof(vec2s), &failed);
    made->triangles = copy_of(def->indices, def->triangle_count * sizeof *made->triangles, &failed);
    made->parts = copy_of(&(mesh_part){.count = def->triangle_count}, sizeof(mesh_part), &failed);
    if (failed)
        return error_memory(error);
    TRY(mesh_check(made, error));
    for (uint32_t v = 0; made->normals && v < made->vertex_count; v++)
        made->normals[v] = v3_unit(made->normals[v]);
    return SB_OK;
}

sb_result sb_mesh_add(sb_world *world, const sb_mesh_def *given, sb_mesh *handle, sb_error *error) {
    sb_mesh_def def = sb_make_mesh_def(NULL, 0, NULL, 0);
    TRY(version_read_def(&def, given, error));
    if (!world || !handle || !def.positions || !def.indices || def.vertex_count == 0 || def.triangle_count == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "a mesh needs a world, vertices, triangles and a handle's place");
    if (def.triangle_count > SB_MAX_TRIANGLES || def.vertex_count > 3 * SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "%u triangles on %u vertices; the limit is %d triangles",
                         def.triangle_count, def.vertex_count, SB_MAX_TRIANGLES);
    mesh made;
    sb_result result = copy_mesh(&def, &made, error);
    if (result == SB_OK)
        result = scene_add_mesh(&world->scene, &made, error);
    mesh_free(&made);
    if (result == SB_OK)
        handle->id = (uint64_t)~world->tag << 32 | world->scene.meshes.count;
    return result;
}

static sb_result check_object_def(const sb_object_def *def, sb_error *error) {
    TRY(event_check_pose(def->pose, error));
    vec3s size = glms_vec3_abs(v3_in(def->scale));
    if (!v3_finite(size) || glms_vec3_min(size) == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "scale: must be finite, and not 0 on any axis");
    if (!(def->density > 0 && isfinite(def->density)))
        return error_set(error, SB_ERROR_ARGUMENT, "density: must be a number above 0, not %g", def->density);
    return SB_OK;
}

sb_result sb_object_add(sb_world *world, const sb_object_def *given, sb_object *handle, sb_error *error) {
    sb_object_def def = sb_make_object_def((sb_mesh){0});
    TRY(version_read_def(&def, given, error));
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    scene *scene = &world->scene;
    uint32_t mesh = index_in((sb_object){def.mesh.id}, ~world->tag, scene->meshes.count);
    if (mesh == SCENE_NONE)
        return error_set(error, SB_ERROR_HANDLE, "the mesh is not of this world");
    TRY(check_object_def(&def, error));
    if (!history_reserve(&world->history, scene->objects.count + 1))
        return error_memory(error);
    model_node node = {.name = (char *)def.name,
                       .mesh = mesh,
                       .pose = def.pose,
                       .scale = v3_in(def.scale),
                       .prop = def.name && strncmp(def.name, "prop_", 5) == 0};
    TRY(scene_add_object(scene, &node, def.density, &world->rules, error));
    uint32_t index = (uint32_t)scene->objects.count - 1;
    history_note_change(&world->history, index);
    world_refresh(world);
    if (handle)
        *handle = world_handle(world, index);
    return SB_OK;
}

sb_result sb_object_remove(sb_world *world, sb_object handle, sb_error *error) {
    object *object;
    TRY(world_need_object(world, handle, &object, error));
    scene_remove(&world->scene, object->info.index);
    history_note_change(&world->history, object->info.index);
    return SB_OK;
}

uint32_t sb_object_count(const sb_world *world) {
    return world ? (uint32_t)world->scene.objects.count : 0;
}

sb_object sb_object_at(const sb_world *world, uint32_t index) {
    bool there = index < sb_object_count(world) && !world->scene.objects.items[index]->removed;
    return there ? world_handle(world, index) : (sb_object){0};
}

sb_object sb_object_find(const sb_world *world, const char *name) {
    return sb_object_at(world, world && name ? scene_find(&world->scene, name) : SCENE_NONE);
}

const sb_object_info *sb_object_get_info(const sb_world *world, sb_object handle) {
    const object *object = world_object(world, handle);
    return object ? &object->info : NULL;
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
                                 ignored ? ignored->info.index : SCENE_NONE, &hit);
    hit.object = sb_object_at(world, index);
    return hit;
}

uint32_t sb_triangles_near(const sb_world *world, sb_vec3 center, float radius, sb_vec3 *corners, uint32_t capacity) {
    return world && corners ? search_ball(&world->scene, v3_in(center), radius, corners, capacity) : 0;
}
