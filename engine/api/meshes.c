// Preparing a mesh on any thread, so that adding it and its first object costs the world's thread little.
#include "api/world.h"

#include "base/memory.h"
#include "base/version.h"
#include "events/check.h"
#include "scene/mesh_def.h"
#include "scene/shape.h"

struct sb_prepared_mesh {
    scene_mesh mesh;
    void *data; // of its SB_OP_MESH
    size_t data_size;
    uint32_t tag;  // its world's
    float density; // likewise, which loading a scene may change
};

static sb_result prepare(sb_prepared_mesh *made, const scene_rules *rules, const sb_mesh_def *def, sb_vec3 scale,
                         float density, sb_error *error) {
    static const model_look no_look = {0};
    // Any number but 0 marks it as a host's.
    made->mesh = (scene_mesh){.number = 1, .cloth = def->cloth, .double_sided = def->double_sided};
    TRY(mesh_def_copy(def, &made->mesh.mesh, error));
    TRY(shape_create(&made->mesh, v3_in(scale), density, rules, &no_look, &made->mesh.prepared, error));
    made->data = mesh_def_pack(def, &made->data_size);
    return made->data ? SB_OK : error_memory(error);
}

sb_result sb_mesh_prepare(const sb_world *world, const sb_mesh_def *given, sb_vec3 scale, float density,
                          sb_prepared_mesh **prepared, sb_error *error) {
    if (prepared)
        *prepared = NULL;
    if (!world || !prepared)
        return error_set(error, SB_ERROR_ARGUMENT, "preparing a mesh needs a world, and a place for the result");
    sb_mesh_def def = sb_make_mesh_def(NULL, 0, NULL, 0);
    TRY(version_read_def(&def, given, error));
    TRY(event_check_placement((sb_pose){.rotation.w = 1}, scale, density, error));
    sb_prepared_mesh *made = memory_alloc(sizeof *made);
    if (!made)
        return error_memory(error);
    *made = (sb_prepared_mesh){.tag = world->tag, .density = world->rules.density};
    sb_result result = prepare(made, &world->rules, &def, scale, density, error);
    if (result == SB_OK)
        *prepared = made;
    else
        sb_prepared_mesh_destroy(made);
    return result;
}

static sb_result add(sb_world *world, sb_prepared_mesh *prepared, sb_mesh *handle, sb_error *error) {
    if (!world || !prepared || !handle)
        return error_set(error, SB_ERROR_ARGUMENT, "a prepared mesh needs a world, and a place for its handle");
    if (prepared->tag != world->tag)
        return error_set(error, SB_ERROR_HANDLE, "the mesh was prepared for another world");
    if (prepared->density != world->rules.density)
        return error_set(error, SB_ERROR_ARGUMENT, "the mesh was prepared before loading changed the world's density");
    return world_add_host_mesh(world, &prepared->mesh, prepared->data, prepared->data_size, handle, error);
}

sb_result sb_mesh_add_prepared(sb_world *world, sb_prepared_mesh *prepared, sb_mesh *handle, sb_error *error) {
    sb_result result = add(world, prepared, handle, error);
    sb_prepared_mesh_destroy(prepared);
    return result;
}

void sb_prepared_mesh_destroy(sb_prepared_mesh *prepared) {
    if (!prepared)
        return;
    shape_destroy(prepared->mesh.prepared);
    mesh_free(&prepared->mesh.mesh);
    memory_free(prepared->data);
    memory_free(prepared);
}
