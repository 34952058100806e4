#include "scene/scene.h"

#include "base/hash.h"
#include "scene/shape.h"

#include <stdio.h>
#include <stdlib.h>

void scene_free(scene *scene) {
    for (size_t i = 0; i < scene->objects.count; i++) {
        object *object = scene->objects.items[i];
        free((char *)object->info.name);
        model_free_properties(&object->properties);
        free(object);
    }
    shape_free_all(scene);
    for (size_t i = 0; i < scene->meshes.count; i++)
        mesh_free(&scene->meshes.items[i]);
    free(scene->meshes.items);
    free(scene->shapes.items);
    free(scene->objects.items);
    free(scene->names);
    model_free_look(&scene->look);
    model_free_source(&scene->source);
    animation_free(&scene->animation);
    dynamic_bvh_free(&scene->bvh);
    *scene = (struct scene){0};
}

sb_result scene_add_mesh(scene *scene, mesh *taken, sb_error *error) {
    if (!array_push(&scene->meshes, *taken)) {
        mesh_free(taken);
        return error_memory(error);
    }
    *taken = (mesh){0};
    return SB_OK;
}

// The slot of the last object that had this name, or the free one where it would go.
static uint32_t *name_slot(const scene *scene, const char *name) {
    for (size_t at = hash_bytes(0, name, strlen(name));; at++) {
        uint32_t *slot = &scene->names[at % scene->name_slots];
        if (*slot == SCENE_NONE || strcmp(scene->objects.items[*slot]->info.name, name) == 0)
            return slot;
    }
}

uint32_t scene_find(const scene *scene, const char *name) {
    uint32_t index = scene->names ? *name_slot(scene, name) : SCENE_NONE;
    return index != SCENE_NONE && !scene->objects.items[index]->removed ? index : SCENE_NONE;
}

static bool reserve_name(scene *scene) {
    if (scene->objects.count * 2 < scene->name_slots)
        return true;
    size_t slots = scene->objects.count * 4 + 64;
    uint32_t *names = malloc(slots * sizeof *names);
    if (!names)
        return false;
    free(scene->names);
    scene->names = memset(names, 255, slots * sizeof *names);
    scene->name_slots = slots;
    for (uint32_t i = 0; i < scene->objects.count; i++)
        *name_slot(scene, scene->objects.items[i]->info.name) = i;
    return true;
}

// The second "crate" is "crate#2". Recordings hold these names, so the rule never changes. NULL when out of memory.
static char *unique_name(scene *scene, const char *wanted) {
    wanted = wanted && *wanted ? wanted : "object";
    uint32_t first = scene_find(scene, wanted);
    if (first == SCENE_NONE)
        return strdup(wanted);
    for (char *name; asprintf(&name, "%s#%u", wanted, ++scene->objects.items[first]->namesakes + 1) >= 0; free(name))
        if (scene_find(scene, name) == SCENE_NONE)
            return name;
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
                            .uv_note = surface->uv_note};
}

sb_result scene_add_object(scene *scene, model_node *node, float density, const scene_rules *rules, sb_error *error) {
    uint32_t index = (uint32_t)scene->objects.count;
    if (index - scene->removed_count >= SB_MAX_OBJECTS)
        return error_set(error, SB_ERROR_LIMIT, "the scene would pass the limit of %d objects", SB_MAX_OBJECTS);
    const shape *shape;
    TRY(shape_get(scene, node->mesh, node->scale, density, rules, &shape, error));
    if (!array_reserve(&scene->objects, 1) || !reserve_name(scene) || !dynamic_bvh_grow(&scene->bvh, index + 1))
        return error_memory(error);
    object *made = malloc(sizeof *made);
    char *name = made ? unique_name(scene, node->name) : NULL;
    if (!name) {
        free(made);
        return error_memory(error);
    }
    *made = (object){.info = describe(shape), .shape = shape, .first_pose = node->pose, .properties = node->properties};
    node->properties = (property_list){0};
    made->source = node->source;
    made->info.name = name;
    made->info.index = index;
    made->info.prop = node->prop;
    *name_slot(scene, name) = index;
    scene->objects.items[scene->objects.count++] = made;
    scene_move(scene, index, node->pose);

    scene->bounds = box_join(index > 0 ? scene->bounds : box_empty(), scene->bvh.boxes.items[index]);
    scene->fingerprint = hash_bytes(hash_mix(scene->fingerprint, shape->hash), name, strlen(name));
    scene->fingerprint = hash_bytes(scene->fingerprint, &node->pose, sizeof node->pose);
    return SB_OK;
}

void scene_remove(scene *scene, uint32_t index) {
    scene->objects.items[index]->removed = true;
    scene->removed_count++;
    dynamic_bvh_set(&scene->bvh, index, box_empty());
}

void scene_move(scene *scene, uint32_t index, sb_pose to) {
    object *object = scene->objects.items[index];
    object->info.pose = to;
    object->pose = pose_in(to);
    dynamic_bvh_set(&scene->bvh, index, box_placed(object->shape->bounds, &object->pose));
    dynamic_bvh_rebuild(&scene->bvh);
}
