// Adding and removing meshes and objects, and freeing those that nothing needs any longer.
//
// What a host adds before the level has ended is the level. Whatever else comes and goes is part of the painting, and a
// reset undoes it. The listener gets both kinds, so an event may add what the level already has; it then does nothing.
#include "painting/painting.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/schema.h"
#include "scene/mesh_def.h"

// A number that comes from a mesh's content has this bit, so it is never taken for a place in the level.
#define DERIVED_NUMBER 0x80000000u

// The tag is inverted, so that the handle is never taken for an object's.
sb_mesh spawn_mesh_handle(const painting *painting, uint32_t index) {
    return (sb_mesh){(uint64_t)(~painting->tag + (uint32_t)painting->scene.meshes.items[index].serial) << 32 | index};
}

static sb_result find_mesh(const painting *painting, sb_mesh handle, uint32_t *index, sb_error *error) {
    *index = (uint32_t)handle.id;
    bool good = *index < painting->scene.meshes.count && spawn_mesh_handle(painting, *index).id == handle.id &&
                !painting->scene.meshes.items[*index].removed;
    return good ? SB_OK : error_set(error, SB_ERROR_HANDLE, "the mesh was removed, or is not of this world");
}

static sb_result check_alone(const painting *painting, sb_error *error) {
    return painting->peer
               ? error_set(error, SB_ERROR_ARGUMENT, "a world that has a peer adds and removes by events alone")
               : SB_OK;
}

// The sum leaves out the time, and has a mesh's hash in place of its number and its data.
static void announce_addition(painting *painting, const sb_event *event, uint32_t mesh, bool in_level) {
    sb_event timeless = *event;
    timeless.time = 0, timeless.mesh = 0, timeless.data_size = 0;
    uint64_t hash = schema_hash(painting->scene.meshes.items[mesh].hash, &timeless);
    painting->checksum.additions += hash;
    painting->level_additions += in_level ? hash : 0;
    painting->events += !in_level;
    painting_tell_listener(painting, event);
}

sb_result spawn_copy_mesh(const sb_mesh_def *def, scene_mesh *made, void **data, size_t *size, sb_error *error) {
    TRY(mesh_def_copy(def, made, error));
    if (!(*data = mesh_def_pack(made, size)))
        return error_memory(error);
    made->hash = hash_bytes(0, *data, *size);
    made->number = (uint32_t)made->hash | DERIVED_NUMBER;
    return SB_OK;
}

sb_result spawn_add_mesh(painting *painting, scene_mesh *taken, const void *data, size_t size, sb_mesh *handle,
                         sb_error *error) {
    TRY(check_alone(painting, error));
    while (scene_find_mesh(&painting->scene, taken->number) != SCENE_NONE)
        taken->number = (taken->number + 1) | DERIVED_NUMBER;
    sb_event event = painting_event_now(painting, SB_OP_MESH);
    event.mesh = taken->number;
    event.data = data;
    event.data_size = size;
    bool in_level = taken->in_level = !painting->level_ended;
    taken->place = in_level ? painting->level_meshes + 1 : 0;
    taken->added_at = painting->events;
    uint32_t index;
    TRY(scene_add_mesh(&painting->scene, taken, &index, error));
    painting->level_meshes += in_level;
    announce_addition(painting, &event, index, in_level);
    *handle = spawn_mesh_handle(painting, index);
    return SB_OK;
}

// Two peers may add the same mesh at once. A mesh of the level may have had other normals or UVs in a recording.
static sb_result apply_mesh(painting *painting, const sb_event *event, sb_error *error) {
    scene_mesh made = {.number = event->mesh, .hash = hash_bytes(0, event->data, event->data_size)};
    uint32_t index = scene_find_mesh(&painting->scene, event->mesh);
    const scene_mesh *there = index == SCENE_NONE ? NULL : &painting->scene.meshes.items[index];
    sb_result result = mesh_def_unpack(event->data, event->data_size, &made, error);
    if (result == SB_OK && !there)
        result = scene_add_mesh(&painting->scene, &made, &index, error);
    else if (result == SB_OK && there->hash != made.hash &&
             !(there->in_level && mesh_def_hash(&there->mesh) == mesh_def_hash(&made.mesh)))
        result = error_set(error, SB_ERROR_ARGUMENT, "mesh: the number %u is in use", event->mesh);
    scene_free_mesh(&made);
    if (result == SB_OK && there)
        painting_tell_listener(painting, event);
    else if (result == SB_OK)
        announce_addition(painting, event, index, false);
    return result;
}

sb_result spawn_place(painting *painting, const sb_event *event, uint32_t mesh, object **added, sb_error *error) {
    size_t count = painting->scene.objects.count + 1;
    if (!state_log_reserve(&painting->history.states, count) || !array_reserve(&painting->removed, count))
        return error_memory(error);
    model_node node = {.name = (char *)event->name,
                       .mesh = mesh,
                       .pose = event->pose,
                       .scale = v3_in(event->scale),
                       .prop = event->name && strncmp(event->name, "prop_", 5) == 0};
    TRY(scene_add_object(&painting->scene, &node, event->density, &painting->rules, added, error));
    (*added)->added_at = painting->events;
    state_log_note(&painting->history.states, (*added)->info.index);
    return SB_OK;
}

static sb_result add_object(painting *painting, sb_event *event, uint32_t mesh, bool in_level, sb_error *error) {
    object *added;
    TRY(spawn_place(painting, event, mesh, &added, error));
    if (in_level)
        scene_add_to_level(&painting->scene, added);
    rests_follow_addition(painting, added);
    const scene_rules *rules = &painting->rules;
    if (added->shape->surface.limited)
        error_warn(&rules->warner,
                   "%s: its density is lowered from %g to %.3g texels a metre, to fit the limit of %d texels a side",
                   added->info.name, rules->density * event->density, 1 / surface_texel_size(&added->shape->surface),
                   rules->max_size);
    event->name = added->info.name;
    event->object = painting_handle(painting, added);
    announce_addition(painting, event, mesh, in_level);
    return SB_OK;
}

sb_result spawn_add_object(painting *painting, const sb_object_def *def, sb_object *handle, sb_error *error) {
    uint32_t mesh;
    TRY(check_alone(painting, error));
    TRY(error_check_def(def, error));
    TRY(find_mesh(painting, def->mesh, &mesh, error));
    TRY(schema_check_placement(def->pose, def->scale, def->density, error));
    sb_event event = painting_event_now(painting, SB_OP_ADD);
    event.mesh = painting->scene.meshes.items[mesh].number;
    event.name = def->name;
    event.pose = def->pose;
    event.scale = def->scale;
    event.density = def->density;
    TRY(add_object(painting, &event, mesh, !painting->level_ended, error));
    if (handle)
        *handle = event.object;
    return SB_OK;
}

// Later events name the object, so it must get the very name that the event has.
static sb_result apply_add(painting *painting, sb_event *event, uint32_t mesh, sb_error *error) {
    uint32_t index = scene_find(&painting->scene, event->name);
    if (index == SCENE_NONE)
        return add_object(painting, event, mesh, false, error);
    const object *there = painting->scene.objects.items[index];
    if (!there->info.in_level || there->shape->mesh != mesh)
        return error_set(error, SB_ERROR_ARGUMENT, "object: the scene already has one named \"%s\"", event->name);
    event->object = painting_handle(painting, there);
    painting_tell_listener(painting, event);
    return SB_OK;
}

// The list keeps room for every object, and holds each once.
void spawn_take_away(painting *painting, object *object) {
    if (!object->removed)
        scene_remove(&painting->scene, object->info.index);
    state_log_note(&painting->history.states, object->info.index);
    if (!object->listed)
        painting->removed.items[painting->removed.count++] = object->info.index;
    object->listed = painting->must_collect = true;
}

// A removal is logged at once, so that the object can be freed when the rays that met it have been trimmed.
sb_result spawn_apply(painting *painting, sb_event *event, object *subject, sb_error *error) {
    if (event->op == SB_OP_MESH)
        return apply_mesh(painting, event, error);
    uint32_t mesh = subject ? 0 : scene_find_mesh(&painting->scene, event->mesh);
    if (mesh == SCENE_NONE)
        return error_set(error, SB_ERROR_NOT_FOUND, "mesh: none has the number %u", event->mesh);
    if (event->op == SB_OP_ADD)
        return apply_add(painting, event, mesh, error);
    if (subject) {
        spawn_take_away(painting, subject);
        state_log_commit(&painting->history.states, subject->info.index);
    } else {
        scene_remove_mesh(&painting->scene, mesh);
        painting->must_collect = true;
    }
    painting_announce(painting, event);
    return SB_OK;
}

// While the level is being built, what is removed before any other event has happened leaves it for good.
static sb_result remove_by_host(painting *painting, const sb_event *event, bool *in_level, uint64_t added_at,
                                sb_error *error) {
    bool for_good = *in_level && !painting->level_ended && added_at == painting->events;
    TRY(check_alone(painting, error));
    if (!posing_reserve(painting, 1))
        return error_memory(error);
    *in_level &= !for_good;
    TRY(painting_apply(painting, event, error));
    painting->events -= for_good;
    painting->level_additions += for_good ? painting->checksum.sequence : 0;
    return SB_OK;
}

sb_result spawn_remove_mesh(painting *painting, sb_mesh handle, sb_error *error) {
    uint32_t index;
    TRY(find_mesh(painting, handle, &index, error));
    scene_mesh *mesh = &painting->scene.meshes.items[index];
    sb_event event = painting_event_now(painting, SB_OP_REMOVE_MESH);
    event.mesh = mesh->number;
    return remove_by_host(painting, &event, &mesh->in_level, mesh->added_at, error);
}

sb_result spawn_remove_object(painting *painting, sb_object handle, sb_error *error) {
    object *object;
    TRY(painting_find_object(painting, handle, &object, error));
    sb_event event = painting_event_now(painting, SB_OP_REMOVE);
    event.object = handle;
    return remove_by_host(painting, &event, &object->info.in_level, object->added_at, error);
}

void spawn_reset(painting *painting) {
    scene *scene = &painting->scene;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->info.in_level && scene->objects.items[i]->info.name)
            spawn_take_away(painting, scene->objects.items[i]);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->info.in_level) {
            scene_restore(scene, i);
            scene->objects.items[i]->name_repeats = 0;
            scene->objects.items[i]->added_at = 0;
        }
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        if (!scene->meshes.items[i].in_level && !scene->meshes.items[i].removed) {
            scene_remove_mesh(scene, i);
            painting->must_collect = true;
        }
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        if (scene->meshes.items[i].in_level) {
            scene_restore_mesh(scene, i);
            scene->meshes.items[i].added_at = 0;
        }
}

// True if the object needs no more attention. With unlimited undo, one that a ray came near stays until a reset.
static bool collect_object(painting *painting, object *object, const spawn_follower *follower) {
    uint32_t index = object->info.index;
    bool logged = painting->history.states.objects.items[index].uses > 0;
    if (!object->removed)
        return true;
    if (follower)
        follower->object_removed(follower->user, index);
    if (object->info.in_level || (logged && painting->history.depth == HISTORY_UNLIMITED))
        return true;
    if (logged || painting->exports > 0)
        return false;
    scene_free_object(&painting->scene, index);
    return true;
}

void spawn_collect(painting *painting, const spawn_follower *follower) {
    if (!painting->must_collect)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < painting->removed.count; i++) {
        object *object = painting->scene.objects.items[painting->removed.items[i]];
        if (collect_object(painting, object, follower))
            object->listed = false;
        else
            painting->removed.items[kept++] = object->info.index;
    }
    painting->removed.count = kept;
    for (uint32_t shape; painting->exports == 0 && (shape = scene_free_idle_shape(&painting->scene)) != SCENE_NONE;)
        if (follower)
            follower->shape_freed(follower->user, shape);
    painting->must_collect = painting->exports > 0;
}
