// The public calls that add and remove meshes and objects.
#include "api/world.h"

#include "base/memory.h"
#include "events/schema.h"
#include "scene/shape.h"

struct sb_prepared_mesh {
    scene_mesh mesh;
    void *data; // of its SB_OP_MESH
    size_t data_size;
    uint32_t tag;  // its world's
    float density; // likewise, which loading a scene may change
};

static void free_parts(sb_prepared_mesh *prepared) {
    scene_free_mesh(&prepared->mesh);
    memory_free(prepared->data);
}

static sb_result add(sb_world *world, sb_prepared_mesh *made, sb_mesh *handle, sb_error *error) {
    if (!world || !made || !handle)
        return error_set(error, SB_ERROR_ARGUMENT, "a mesh needs a world, and a place for its handle");
    if (made->mesh.prepared && made->tag != world->painting.tag)
        return error_set(error, SB_ERROR_HANDLE, "the mesh was prepared for another world");
    if (made->mesh.prepared && made->density != world->painting.rules.density)
        return error_set(error, SB_ERROR_ARGUMENT, "the mesh was prepared before loading changed the world's density");
    return world_changed(world,
                         spawn_add_mesh(&world->painting, &made->mesh, made->data, made->data_size, handle, error));
}

sb_result sb_mesh_add(sb_world *world, const sb_mesh_def *def, sb_mesh *handle, sb_error *error) {
    sb_prepared_mesh made = {0};
    sb_result result = spawn_copy_mesh(def, &made.mesh, &made.data, &made.data_size, error);
    if (result == SB_OK)
        result = add(world, &made, handle, error);
    free_parts(&made);
    return result;
}

sb_result sb_mesh_prepare(const sb_world *world, const sb_mesh_def *def, sb_vec3 scale, float density,
                          sb_prepared_mesh **prepared, sb_error *error) {
    static const model_look no_look = {0};
    if (prepared)
        *prepared = NULL;
    if (!world || !prepared)
        return error_set(error, SB_ERROR_ARGUMENT, "preparing a mesh needs a world, and a place for the result");
    TRY(schema_check_placement((sb_pose){.rotation.w = 1}, scale, density, error));
    sb_prepared_mesh *made = memory_alloc(sizeof *made);
    if (!made)
        return error_memory(error);
    const scene_rules *rules = &world->painting.rules;
    *made = (sb_prepared_mesh){.tag = world->painting.tag, .density = rules->density};
    sb_result result = spawn_copy_mesh(def, &made->mesh, &made->data, &made->data_size, error);
    if (result == SB_OK)
        result = shape_create(&made->mesh, v3_in(scale), density, rules, &no_look, &made->mesh.prepared, error);
    if (result == SB_OK)
        *prepared = made;
    else
        sb_prepared_mesh_destroy(made);
    return result;
}

sb_result sb_mesh_add_prepared(sb_world *world, sb_prepared_mesh *prepared, sb_mesh *handle, sb_error *error) {
    sb_result result = add(world, prepared, handle, error);
    sb_prepared_mesh_destroy(prepared);
    return result;
}

void sb_prepared_mesh_destroy(sb_prepared_mesh *prepared) {
    if (prepared)
        free_parts(prepared);
    memory_free(prepared);
}

sb_result sb_mesh_remove(sb_world *world, sb_mesh mesh, sb_error *error) {
    return world ? world_changed(world, spawn_remove_mesh(&world->painting, mesh, error)) : world_missing(error);
}

sb_result sb_object_add(sb_world *world, const sb_object_def *def, sb_object *handle, sb_error *error) {
    return world ? world_changed(world, spawn_add_object(&world->painting, def, handle, error)) : world_missing(error);
}

sb_result sb_object_remove(sb_world *world, sb_object object, sb_error *error) {
    return world ? world_changed(world, spawn_remove_object(&world->painting, object, error)) : world_missing(error);
}
