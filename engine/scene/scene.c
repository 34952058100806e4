#include "scene/scene.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/rigid.h"
#include "scene/shape.h"

#include <stdio.h>

static const shape no_shape = {0};

static void free_object_parts(object *object) {
    memory_free((char *)object->info.name);
    model_free_properties(&object->properties);
    bend_release(object->bend);
    bend_release(object->announced_bend);
    bend_free_mesh(object->bent);
}

void scene_free_mesh(scene_mesh *mesh) {
    shape_destroy(mesh->prepared);
    mesh->prepared = NULL;
    mesh_free(&mesh->mesh);
}

void scene_free(scene *scene) {
    for (size_t i = 0; i < scene->objects.count; i++) {
        free_object_parts(scene->objects.items[i]);
        memory_free(scene->objects.items[i]);
    }
    shape_free_all(scene);
    for (size_t i = 0; i < scene->meshes.count; i++)
        scene_free_mesh(&scene->meshes.items[i]);
    memory_free(scene->meshes.items);
    memory_free(scene->shapes.items);
    memory_free(scene->objects.items);
    memory_free(scene->free_meshes.items);
    memory_free(scene->free_shapes.items);
    memory_free(scene->idle_shapes.items);
    memory_free(scene->free_objects.items);
    hash_table_free(&scene->mesh_numbers);
    hash_table_free(&scene->shape_keys);
    hash_table_free(&scene->names);
    model_free_look(&scene->look);
    if (scene->source)
        scene->free_source(scene->source);
    animation_free(&scene->animation);
    dynamic_bvh_free(&scene->bvh);
    *scene = (struct scene){.serials = scene->serials, .revision = scene->revision + 1};
}

// The tables and free lists keep room for every slot, so that removing and restoring cannot fail.
sb_result scene_add_mesh(scene *scene, scene_mesh *taken, uint32_t *index, sb_error *error) {
    size_t slots = scene->meshes.count + 1;
    if (!array_reserve(&scene->meshes, 1) || !array_reserve(&scene->free_meshes, slots - scene->free_meshes.count) ||
        !hash_table_reserve(&scene->mesh_numbers, 2 * slots - scene->mesh_numbers.count)) {
        scene_free_mesh(taken);
        return error_memory(error);
    }
    *index = scene->free_meshes.count ? scene->free_meshes.items[--scene->free_meshes.count]
                                      : (uint32_t)scene->meshes.count++;
    taken->removed = true;
    taken->serial = ++scene->serials;
    scene->meshes.items[*index] = *taken;
    *taken = (scene_mesh){0};
    scene_restore_mesh(scene, *index);
    return SB_OK;
}

uint32_t scene_find_mesh(const scene *scene, uint32_t number) {
    uint32_t found = SCENE_NONE;
    hash_search search = hash_table_search(&scene->mesh_numbers, hash_mix(0, number));
    for (uint32_t index; hash_table_next(&search, &index);) {
        if (scene->meshes.items[index].number == number)
            return index;
        found = scene->meshes.items[index].place == number ? index : found;
    }
    return found;
}

static void free_mesh_if_unused(scene *scene, uint32_t index) {
    scene_mesh *mesh = &scene->meshes.items[index];
    if (!mesh->removed || mesh->in_level || mesh->shapes > 0 || mesh->mesh.vertex_count == 0)
        return;
    mesh_free(&mesh->mesh);
    scene->free_meshes.items[scene->free_meshes.count++] = index;
}

void scene_remove_mesh(scene *scene, uint32_t index) {
    scene_mesh *mesh = &scene->meshes.items[index];
    hash_table_remove(&scene->mesh_numbers, hash_mix(0, mesh->number), index);
    hash_table_remove(&scene->mesh_numbers, hash_mix(0, mesh->place), index);
    mesh->removed = true;
    shape_destroy(mesh->prepared);
    mesh->prepared = NULL;
    free_mesh_if_unused(scene, index);
}

void scene_restore_mesh(scene *scene, uint32_t index) {
    scene_mesh *mesh = &scene->meshes.items[index];
    if (mesh->removed && mesh->number > 0)
        hash_table_add(&scene->mesh_numbers, hash_mix(0, mesh->number), index);
    if (mesh->removed && mesh->place > 0)
        hash_table_add(&scene->mesh_numbers, hash_mix(0, mesh->place), index);
    mesh->removed = false;
}

uint32_t scene_find(const scene *scene, const char *name) {
    hash_search search = hash_table_search(&scene->names, hash_text(0, name));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (strcmp(scene->objects.items[index]->info.name, name) == 0)
            return index;
    return SCENE_NONE;
}

// The second "crate" is "crate#2". Recordings hold these names, so the rule never changes. NULL when out of memory.
static char *unique_name(scene *scene, const char *wanted) {
    wanted = wanted && *wanted ? wanted : "object";
    uint32_t first = scene_find(scene, wanted);
    if (first == SCENE_NONE)
        return memory_strdup(wanted);
    uint32_t *name_repeats = &scene->objects.items[first]->name_repeats;
    for (char *name; memory_asprintf(&name, "%s#%u", wanted, *name_repeats + 2) >= 0; memory_free(name)) {
        ++*name_repeats;
        if (scene_find(scene, name) == SCENE_NONE)
            return name;
    }
    return NULL;
}

static sb_object_info describe(const shape *shape) {
    const surface *surface = &shape->surface;
    return (sb_object_info){.low = v3_out(shape->bounds.low),
                            .high = v3_out(shape->bounds.high),
                            .geometry = &shape->geometry,
                            .area = surface->area,
                            .width = surface->width,
                            .height = surface->height,
                            .used = surface->used,
                            .canvas_bytes = scene_canvas_bytes(surface->width, surface->height),
                            .uvs_kept = surface->uvs_kept,
                            .uv_note = surface->uv_note,
                            .bends = shape->basis.deform || shape->basis.cloth};
}

// Leaves a free index last in the list of them. False when out of memory.
static bool reserve_object(scene *scene) {
    size_t slots = scene->objects.count + 1;
    if (!hash_table_reserve(&scene->names, slots - scene->names.count))
        return false;
    if (scene->free_objects.count > 0)
        return true;
    object *made = array_reserve(&scene->objects, 1) && array_reserve(&scene->free_objects, slots) &&
                           dynamic_bvh_grow(&scene->bvh, slots)
                       ? memory_alloc(sizeof *made)
                       : NULL;
    if (!made)
        return false;
    *made = (object){.info.index = (uint32_t)scene->objects.count, .shape = &no_shape, .removed = true};
    scene->free_objects.items[scene->free_objects.count++] = made->info.index;
    scene->objects.items[scene->objects.count++] = made;
    return true;
}

sb_result scene_add_object(scene *scene, model_node *node, float density, const scene_rules *rules, object **added,
                           sb_error *error) {
    if (scene->present >= SB_MAX_OBJECTS)
        return error_set(error, SB_ERROR_LIMIT, "the scene would pass the limit of %d objects", SB_MAX_OBJECTS);
    const shape *shape;
    TRY(shape_get(scene, node->mesh, node->scale, density, rules, &shape, error));
    char *name = reserve_object(scene) ? unique_name(scene, node->name) : NULL;
    if (!name)
        return error_memory(error);
    uint32_t index = scene->free_objects.items[--scene->free_objects.count];
    object *made = scene->objects.items[index];
    *made = (object){.info = describe(shape),
                     .shape = shape,
                     .first_pose = node->pose,
                     .removed = true,
                     .generation = made->generation,
                     .properties = node->properties,
                     .source = node->source,
                     .lod = node->lod};
    node->properties = (property_list){0};
    made->info.name = name;
    made->info.index = index;
    made->info.prop = node->prop && !node->hidden_note;
    made->info.corrected = node->corrected || node->late;
    made->late = node->late;
    made->info.hidden_note = node->hidden_note ? node->hidden_note : "";
    scene_restore(scene, index);
    scene->shapes.items[shape->index]->objects++;
    scene->revision++;
    *added = made;
    return SB_OK;
}

void scene_add_to_level(scene *scene, object *object) {
    const char *name = object->info.name;
    object->info.in_level = true;
    scene->bounds =
        box_join(scene->fingerprint ? scene->bounds : box_empty(), scene->bvh.boxes.items[object->info.index]);
    scene->fingerprint = hash_text(hash_mix(scene->fingerprint, object->shape->hash), name);
    scene->fingerprint = hash_bytes(scene->fingerprint, &object->first_pose, sizeof object->first_pose);
}

static void place(scene *scene, const object *object) {
    dynamic_bvh_set(&scene->bvh, object->info.index,
                    object->removed ? box_empty() : box_placed(scene_object_bounds(object), &object->pose));
    dynamic_bvh_rebuild(&scene->bvh);
}

// A shape counts against the limit on triangles from its making, and later only while an object that is there uses it.
static void count_present(scene *scene, const object *object) {
    shape *shape = scene->shapes.items[object->shape->index];
    scene->present += object->removed ? (size_t)-1 : 1;
    shape->present += object->removed ? (uint32_t)-1 : 1;
    shape_count_triangles(scene, shape, shape->present > 0);
}

void scene_remove(scene *scene, uint32_t index) {
    object *object = scene->objects.items[index];
    hash_table_remove(&scene->names, hash_text(0, object->info.name), index);
    object->removed = true;
    count_present(scene, object);
    place(scene, object);
}

void scene_restore(scene *scene, uint32_t index) {
    object *object = scene->objects.items[index];
    if (object->removed) {
        hash_table_add(&scene->names, hash_text(0, object->info.name), index);
        object->removed = false;
        count_present(scene, object);
    }
    object->info.blocks = object->info.takes_paint = !*object->info.hidden_note || object->lod.level > 0;
    object->info.visible = true;
    object->info.group = 0;
    object->info.change = SB_CHANGE_NONE;
    object->rest = (rest){object->first_pose, RIGID_NONE, false};
    object->locks = 0;
    object->placed_by_move = false;
    bend_release(object->bend);
    object->bend = NULL;
    object->moved_pose = object->announced_pose = object->first_pose;
    scene_move(scene, index, object->first_pose);
    scene_announce_pose(object);
}

void scene_free_object(scene *scene, uint32_t index) {
    object *object = scene->objects.items[index];
    shape *shape = scene->shapes.items[object->shape->index];
    free_object_parts(object);
    *object =
        (struct object){.info.index = index, .shape = &no_shape, .removed = true, .generation = object->generation + 1};
    scene->free_objects.items[scene->free_objects.count++] = index;
    scene->revision++;
    if (--shape->objects == 0 && !shape->idle)
        scene->idle_shapes.items[scene->idle_shapes.count++] = shape->index;
    shape->idle |= shape->objects == 0;
}

uint32_t scene_free_idle_shape(scene *scene) {
    enum { MOST_KEPT = 16, MOST_KEPT_TRIANGLES = 500000 };
    uint64_t triangles = 0;
    for (size_t i = scene->idle_shapes.count, newer = 0; i-- > 0;) {
        uint32_t *place = &scene->idle_shapes.items[i], index = *place;
        shape *shape = scene->shapes.items[index];
        uint32_t mesh = shape->mesh;
        triangles += shape->objects == 0 ? shape->source_triangles : 0;
        if (shape->objects == 0 && !scene->meshes.items[mesh].removed && ++newer <= MOST_KEPT &&
            triangles <= MOST_KEPT_TRIANGLES)
            continue;
        memmove(place, place + 1, (--scene->idle_shapes.count - i) * sizeof *place);
        shape->idle = false;
        if (shape->objects > 0)
            continue;
        shape_free(scene, shape);
        free_mesh_if_unused(scene, mesh);
        return index;
    }
    return SCENE_NONE;
}

void scene_move(scene *scene, uint32_t index, sb_pose to) {
    object *object = scene->objects.items[index];
    object->info.pose = to;
    object->pose = pose_in(to);
    object->posed_by_clip = false;
    place(scene, object);
}

const char *scene_material_name(const scene *scene, const object *object, uint32_t part) {
    uint32_t material = object->shape->surface.mesh.parts[part].material;
    if (!object->source.loaded)
        return NULL;
    const char *name = material < scene->look.materials.count ? scene->look.materials.items[material].name : NULL;
    return name ? name : "";
}

sb_pose scene_met_pose(const object *object) {
    return object->placed_by_move ? object->announced_pose
                                  : rigid_carry(object->first_pose, object->rest.pose, object->announced_pose);
}

uint64_t scene_share_locks(const object *from, uint64_t locks, const object *to) {
    const mesh *locked = &from->shape->surface.mesh, *mesh = &to->shape->surface.mesh;
    uint64_t shared = 0;
    for (; locks; locks &= locks - 1)
        for (uint32_t i = 0, part = (uint32_t)__builtin_ctzll(locks);
             part < locked->part_count && i < mesh->part_count && i < SCENE_LOCKABLE_PARTS; i++)
            shared |= (uint64_t)(mesh->parts[i].material == locked->parts[part].material) << i;
    return shared;
}

pose scene_follower_pose(const scene *scene, const object *follower, const pose *leader) {
    pose first = pose_in(scene->objects.items[follower->lod.leader - 1]->first_pose),
         own = pose_in(follower->first_pose);
    return (pose){glms_mat3_mul(leader->turn, glms_mat3_mul(glms_mat3_transpose(first.turn), own.turn)),
                  pose_point(leader, pose_local_point(&first, own.position))};
}

void scene_bend(scene *scene, uint32_t index, bend *bend) {
    object *object = scene->objects.items[index];
    bend_release(object->bend);
    object->bend = bend;
    place(scene, object);
}

void scene_announce_pose(object *object) {
    bend_retain(object->bend);
    bend_release(object->announced_bend);
    object->announced_bend = object->bend;
    object->announced_pose = object->posed_by_clip ? object->info.pose : object->announced_pose;
    object->placed_by_move &= !object->posed_by_clip;
    object->held = false;
}
