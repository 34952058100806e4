// Adding and removing meshes and objects, and freeing those that nothing needs any longer.
//
// What is added before the first event is the level. Whatever comes and goes after that is part of the history, and
// sb_reset undoes it. The listener hears both kinds, so an event may add what the level already has; it then does
// nothing.
#include "api/world.h"

#include "base/memory.h"
#include "base/version.h"
#include "events/check.h"
#include "scene/mesh_def.h"

static bool builds_level(const sb_world *world) {
    return world->release_1_0 || !world->begun;
}

// A mesh's handle has the tag inverted, so that it is never taken for an object's.
static sb_result need_mesh(const sb_world *world, sb_mesh handle, uint32_t *index, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    *index =
        handle.id >> 32 == (uint32_t)~world->tag ? scene_find_mesh(&world->scene, (uint32_t)handle.id) : SCENE_NONE;
    return *index != SCENE_NONE ? SB_OK
                                : error_set(error, SB_ERROR_HANDLE, "the mesh was removed, or is not of this world");
}

static sb_result need_numbered_mesh(const sb_world *world, uint32_t number, uint32_t *index, sb_error *error) {
    *index = scene_find_mesh(&world->scene, number);
    return *index != SCENE_NONE ? SB_OK : error_set(error, SB_ERROR_NOT_FOUND, "mesh: none has the number %u", number);
}

// Takes the mesh and its prepared shape if it succeeds.
static sb_result take_mesh(sb_world *world, scene_mesh *taken, uint32_t number, bool in_level, sb_error *error) {
    scene_mesh *added;
    TRY(scene_add_mesh(&world->scene, &taken->mesh, number, &added, error));
    added->cloth = taken->cloth;
    added->double_sided = taken->double_sided;
    added->prepared = taken->prepared;
    added->in_level = in_level;
    taken->prepared = NULL;
    world->last_mesh = number > world->last_mesh ? number : world->last_mesh;
    return SB_OK;
}

static sb_result add_mesh(sb_world *world, const sb_mesh_def *def, uint32_t number, sb_error *error) {
    scene_mesh made = {.cloth = def->cloth, .double_sided = def->double_sided};
    sb_result result = mesh_def_copy(def, &made.mesh, error);
    if (result == SB_OK)
        result = take_mesh(world, &made, number, false, error);
    mesh_free(&made.mesh);
    return result;
}

static bool is_level_mesh(const scene_mesh *added, const sb_mesh_def *def) {
    const mesh *mesh = &added->mesh;
    return added->in_level && def->positions && def->indices && mesh->vertex_count == def->vertex_count &&
           mesh->triangle_count == def->triangle_count &&
           memcmp((const void *)mesh->positions, (const void *)def->positions, mesh->vertex_count * sizeof(vec3s)) ==
               0 &&
           memcmp(mesh->triangles, def->indices, mesh->triangle_count * sizeof *mesh->triangles) == 0;
}

sb_result world_add_mesh(sb_world *world, const sb_event *event, sb_error *error) {
    uint32_t taken = scene_find_mesh(&world->scene, event->mesh);
    sb_mesh_def def;
    void *arrays;
    sb_result result = mesh_def_unpack(event->data, event->data_size, &def, &arrays, error);
    if (result == SB_OK && taken == SCENE_NONE)
        result = add_mesh(world, &def, event->mesh, error);
    else if (result == SB_OK && !is_level_mesh(&world->scene.meshes.items[taken], &def))
        result = error_set(error, SB_ERROR_ARGUMENT, "mesh: the number %u is in use", event->mesh);
    memory_free(arrays);
    return result;
}

sb_result world_add_host_mesh(sb_world *world, scene_mesh *taken, const void *data, size_t data_size, sb_mesh *handle,
                              sb_error *error) {
    sb_event event = world_event_now(world, SB_OP_MESH);
    for (event.mesh = world->last_mesh + 1;
         event.mesh == 0 || scene_find_mesh(&world->scene, event.mesh) != SCENE_NONE;)
        event.mesh++;
    TRY(take_mesh(world, taken, event.mesh, builds_level(world), error));
    world->last_mesh = event.mesh;
    event.data = data;
    event.data_size = data_size;
    world_announce(world, &event);
    handle->id = (uint64_t)~world->tag << 32 | event.mesh;
    return SB_OK;
}

sb_result sb_mesh_add(sb_world *world, const sb_mesh_def *given, sb_mesh *handle, sb_error *error) {
    sb_mesh_def def = sb_make_mesh_def(NULL, 0, NULL, 0);
    TRY(version_read_def(&def, given, error));
    if (!world || !handle)
        return error_set(error, SB_ERROR_ARGUMENT, "a mesh needs a world, and a place for its handle");
    scene_mesh made = {.cloth = def.cloth, .double_sided = def.double_sided};
    void *data = NULL;
    size_t size = 0;
    sb_result result = mesh_def_copy(&def, &made.mesh, error);
    if (result == SB_OK && world->listener && !world->release_1_0 && !(data = mesh_def_pack(&def, &size)))
        result = error_memory(error);
    if (result == SB_OK)
        result = world_add_host_mesh(world, &made, data, size, handle, error);
    mesh_free(&made.mesh);
    memory_free(data);
    return result;
}

sb_result world_remove_mesh(sb_world *world, const sb_event *event, sb_error *error) {
    uint32_t index;
    TRY(need_numbered_mesh(world, event->mesh, &index, error));
    scene_remove_mesh(&world->scene, index);
    world->must_collect = true;
    return SB_OK;
}

sb_result sb_mesh_remove(sb_world *world, sb_mesh handle, sb_error *error) {
    uint32_t index;
    TRY(need_mesh(world, handle, &index, error));
    sb_event event = world_event_now(world, SB_OP_REMOVE_MESH);
    event.mesh = (uint32_t)handle.id;
    if (!builds_level(world))
        return sb_apply(world, &event, error);
    world->scene.meshes.items[index].in_level = false;
    world_announce(world, &event);
    return world_remove_mesh(world, &event, error);
}

bool world_reserve_objects(sb_world *world, size_t count) {
    return state_log_reserve(&world->history.states, count) && array_reserve(&world->removed, count);
}

static sb_result add_object(sb_world *world, const sb_event *event, uint32_t mesh, bool in_level, object **added,
                            sb_error *error) {
    if (!world->baker)
        world_collect(world);
    if (!world_reserve_objects(world, world->scene.objects.count + 1))
        return error_memory(error);
    model_node node = {.name = (char *)event->name,
                       .mesh = mesh,
                       .pose = event->pose,
                       .scale = v3_in(event->scale),
                       .prop = event->name && strncmp(event->name, "prop_", 5) == 0};
    TRY(scene_add_object(&world->scene, &node, event->density, &world->rules, added, error));
    if (in_level)
        scene_add_to_level(&world->scene, *added);
    state_log_note(&world->history.states, (*added)->info.index);
    const surface *surface = &(*added)->shape->surface;
    if (surface->limited)
        error_warn(&world->rules.warner,
                   "%s: its density is lowered from %g to %.3g texels a metre, to fit the limit of %d texels a side",
                   (*added)->info.name, world->rules.density * event->density, 1 / surface_texel_size(surface),
                   world->rules.max_size);
    return SB_OK;
}

// Later events name the object, so it must get the very name that the event has.
sb_result world_add_object(sb_world *world, const sb_event *event, sb_error *error) {
    uint32_t mesh;
    object *added;
    TRY(need_numbered_mesh(world, event->mesh, &mesh, error));
    uint32_t taken = scene_find(&world->scene, event->name);
    const object *other = taken == SCENE_NONE ? NULL : world->scene.objects.items[taken];
    if (other && other->in_level && other->shape->mesh == mesh)
        return SB_OK;
    if (other)
        return error_set(error, SB_ERROR_ARGUMENT, "object: the scene already has one named \"%s\"", event->name);
    return add_object(world, event, mesh, false, &added, error);
}

sb_result sb_object_add(sb_world *world, const sb_object_def *given, sb_object *handle, sb_error *error) {
    sb_object_def def = sb_make_object_def((sb_mesh){0});
    uint32_t mesh;
    TRY(version_read_def(&def, given, error));
    TRY(need_mesh(world, def.mesh, &mesh, error));
    TRY(event_check_placement(def.pose, def.scale, def.density, error));
    sb_event event = world_event_now(world, SB_OP_ADD);
    event.mesh = (uint32_t)def.mesh.id;
    event.name = def.name;
    event.pose = def.pose;
    event.scale = def.scale;
    event.density = def.density;
    object *added;
    TRY(add_object(world, &event, mesh, builds_level(world), &added, error));
    world_refresh(world);
    event.name = added->info.name;
    event.object = world_handle(world, added);
    world_announce(world, &event);
    if (handle)
        *handle = event.object;
    return SB_OK;
}

// The list keeps room for every object, and holds each once.
void world_remove_object(sb_world *world, object *object) {
    if (!object->removed)
        scene_remove(&world->scene, object->info.index);
    state_log_note(&world->history.states, object->info.index);
    if (!object->listed)
        world->removed.items[world->removed.count++] = object->info.index;
    object->listed = true;
}

sb_result sb_object_remove(sb_world *world, sb_object handle, sb_error *error) {
    object *object;
    TRY(world_need_object(world, handle, &object, error));
    sb_event event = world_event_now(world, SB_OP_REMOVE);
    event.object = handle;
    if (!builds_level(world))
        return sb_apply(world, &event, error);
    object->in_level = false;
    world_remove_object(world, object);
    event.name = object->info.name;
    world_announce(world, &event);
    return SB_OK;
}

void world_reset_objects(sb_world *world) {
    scene *scene = &world->scene;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->in_level && scene->objects.items[i]->info.name)
            world_remove_object(world, scene->objects.items[i]);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->in_level) {
            scene_restore(scene, i);
            // The names that repeats were given are free again.
            if (!world->release_1_0)
                scene->objects.items[i]->namesakes = 0;
        }
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        if (!scene->meshes.items[i].in_level && !scene->meshes.items[i].removed) {
            scene_remove_mesh(scene, i);
            world->must_collect = true;
        }
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        if (scene->meshes.items[i].in_level)
            scene_restore_mesh(scene, i);
}

// True if the object needs no more attention. One that a kept history's rays came near stays until a reset.
static bool collect_object(sb_world *world, object *object) {
    uint32_t index = object->info.index;
    state_log *states = &world->history.states;
    const logged_object *logged = &states->objects.items[index];
    if (!object->removed)
        return true;
    if (world->baker)
        baker_drop_canvases(world->baker, index);
    if (object->in_level || (logged->uses > 0 && world->history.kept))
        return true;
    if (logged->uses > 0 || (logged->state.flags && world->history.entries.count > 0) || world->exports > 0)
        return false;
    if (world->baker)
        baker_forget_object(world->baker, index);
    state_log_forget(states, index);
    scene_free_object(&world->scene, index, !world->release_1_0);
    return true;
}

void world_collect(sb_world *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->removed.count; i++) {
        object *object = world->scene.objects.items[world->removed.items[i]];
        if (collect_object(world, object))
            object->listed = false;
        else
            world->removed.items[kept++] = object->info.index;
    }
    world->removed.count = kept;
    for (uint32_t shape; world->exports == 0 && (shape = scene_free_idle_shape(&world->scene)) != SCENE_NONE;)
        if (world->baker)
            baker_forget_shape(world->baker, shape);
    world->must_collect &= world->exports > 0;
}
