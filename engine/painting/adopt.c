// Giving the world a save that has been checked, and freeing what the world did not take.
#include "formats/save.h"

#include "base/hash.h"
#include "base/memory.h"
#include "formats/page_file.h"
#include "gpu/state.h"
#include "scene/shape.h"

// A removed object's name may be another's by now, so it gets whichever is free.
static sb_result add_object(sb_world *world, saved_object *saved, sb_error *error) {
    model_node node = {.name = (char *)saved->name,
                       .mesh = saved->shape->mesh,
                       .pose = saved->first_pose,
                       .scale = saved->shape->basis.scale,
                       .prop = strncmp(saved->name, "prop_", 5) == 0};
    object *added;
    TRY(scene_add_object(&world->scene, &node, saved->shape->density, &world->rules, &added, error));
    saved->index = added->info.index;
    if (saved->flags & SAVED_REMOVED)
        world_remove_object(world, added);
    return SB_OK;
}

static sb_result restore_objects(sb_world *world, saved_world *saved, sb_error *error) {
    scene *scene = &world->scene;
    saved_object *objects = saved->objects.items;
    if (!world_reserve_objects(world, scene->objects.count + saved->objects.count))
        return error_memory(error);
    for (size_t i = 0; i < saved->objects.count; i++)
        if (objects[i].flags & SAVED_IN_LEVEL && objects[i].flags & SAVED_REMOVED)
            world_remove_object(world, scene->objects.items[objects[i].index]);
    for (size_t i = 0; i < saved->objects.count; i++)
        if (!(objects[i].flags & SAVED_IN_LEVEL))
            TRY(add_object(world, &objects[i], error));
    for (size_t i = 0; i < saved->objects.count; i++) {
        object *object = scene->objects.items[objects[i].index];
        scene_move(scene, objects[i].index, objects[i].pose);
        scene_bend(scene, objects[i].index, bend_retain(objects[i].bend));
        object->moved_pose = objects[i].moved_pose;
        object->namesakes = objects[i].namesakes;
        object->posed_by_clip = objects[i].flags & SAVED_POSED_BY_CLIP;
        object->info.blocks = objects[i].flags & SAVED_BLOCKS;
        object->info.takes_paint = objects[i].flags & SAVED_TAKES_PAINT;
    }
    return SB_OK;
}

static sb_result restore_layers(sb_world *world, const saved_world *saved, sb_error *error) {
    sb_event event = sb_make_event(SB_OP_LAYER);
    for (; event.layer < SB_MAX_LAYERS; event.layer++) {
        const saved_layer *layer = &saved->layers[event.layer];
        event.text = *layer->name ? layer->name : NULL;
        event.visible = layer->visible ? SB_ON : SB_OFF;
        event.opacity = layer->opacity;
        TRY(world_set_layer(world, &event, error));
        world->layers[event.layer].used = layer->used;
    }
    return SB_OK;
}

static void forget_strokes(history *history) {
    history->entries.count = history->strokes.count = history->wipes.count = history->stencils.count = 0;
    for (size_t i = 0; i < history->authors.count; i++) {
        author *author = &history->authors.items[i];
        author->last = author->next = HISTORY_NONE;
        author->undos = author->redos = 0;
        author->in_stroke = false;
    }
}

// The world keeps its own state log, and the save is left with the world's emptied lists. The hash of the save stands
// for whatever its pages hold from before its entries, so that no other painting's cache is taken for this one's.
static bool restore_history(sb_world *world, saved_world *saved) {
    history loaded = saved->history, *history = &world->history;
    loaded.states = history->states;
    loaded.revision = history->revision + 1;
    loaded.dropped_hash = hash_bytes(saved->stream.size, saved->stream.source + saved->stream.size - 4, 4);
    history->states = saved->history.states;
    saved->history = *history;
    *history = loaded;
    if (!history->kept)
        forget_strokes(history);
    for (size_t i = 0; i < history->entries.count; i++) {
        entry *entry = &history->entries.items[i];
        if (entry->object == SCENE_NONE || entry->generation == HISTORY_NONE)
            continue;
        entry->object = saved->objects.items[entry->object].index;
        entry->generation = world->scene.objects.items[entry->object]->generation;
    }
    for (size_t i = 0; history->kept && i < saved->changes.count; i++) {
        const state_change *change = &saved->changes.items[i];
        if (!state_log_add(&history->states, saved->objects.items[change->object].index, change->after))
            return false;
    }
    for (size_t i = 0; i < saved->objects.count; i++)
        state_log_note(&history->states, saved->objects.items[i].index);
    return true;
}

static sb_result restore_pages(sb_world *world, saved_world *saved, uint32_t entries, sb_error *error) {
    uint32_t *indices = memory_calloc(saved->objects.count + 1, sizeof *indices);
    if (!indices)
        return error_memory(error);
    for (size_t i = 0; i < saved->objects.count; i++)
        indices[i] = saved->objects.items[i].index;
    page_file_reading reading = {entries, indices, (uint32_t)saved->objects.count,
                                 !(saved->has_history && world->history.kept)};
    host_state host;
    state_borrow(&world->gl, &host);
    baker_start_over(world->baker);
    sb_result result = page_file_read(world->baker, &saved->stream, &reading, error);
    baker_skip(world->baker, (uint32_t)world->history.entries.count);
    state_return(&world->gl, &host);
    memory_free(indices);
    return result;
}

static sb_result restore_all(sb_world *world, saved_world *saved, sb_error *error) {
    uint32_t entries = (uint32_t)saved->history.entries.count;
    TRY(restore_objects(world, saved, error));
    TRY(restore_layers(world, saved, error));
    if (!restore_history(world, saved))
        return error_memory(error);
    TRY(restore_pages(world, saved, entries, error));
    if (entries > 0 && !world->history.kept)
        error_warn(&world->rules.warner, "the save's history is left out, as this world does not keep one");
    world->last_mesh = saved->last_mesh > world->last_mesh ? saved->last_mesh : world->last_mesh;
    world->info.last_image = saved->last_image;
    world->info.time = saved->time;
    world->begun = true;
    return SB_OK;
}

sb_result save_restore(sb_world *world, saved_world *saved, sb_error *error) {
    sb_reset(world);
    sb_result result = restore_all(world, saved, error);
    if (result != SB_OK)
        sb_reset(world);
    world_refresh(world);
    return result;
}

void save_release(sb_world *world, saved_world *saved, bool restored) {
    scene *scene = &world->scene;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        shape *shape = scene->shapes.items[i];
        if (shape && shape->serial > saved->serials && shape->objects == 0)
            shape_free(scene, shape);
    }
    for (size_t i = 0; i < saved->meshes.count; i++) {
        saved_mesh mesh = saved->meshes.items[i];
        scene->meshes.items[mesh.index].in_level &= mesh.flags & SAVED_IN_LEVEL;
        if (restored ? mesh.flags & SAVED_REMOVED : !(mesh.flags & SAVED_IN_LEVEL))
            scene_remove_mesh(scene, mesh.index);
    }
    for (size_t i = 0; i < saved->objects.count; i++)
        bend_release(saved->objects.items[i].bend);
    for (size_t i = 0; i < saved->changes.count; i++)
        bend_release(saved->changes.items[i].after.bend);
    history_free(&saved->history);
    hash_table_free(&saved->level_names);
    memory_free(saved->meshes.items);
    memory_free(saved->objects.items);
    memory_free(saved->changes.items);
}
