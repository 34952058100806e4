#include "painting/adopt.h"

#include "base/memory.h"
#include "scene/shape.h"

void saved_painting_free(saved_painting *saved) {
    for (int i = 0; i < SB_MAX_LAYERS; i++)
        memory_free(saved->layers[i].name);
    for (size_t i = 0; i < saved->meshes.count; i++)
        scene_free_mesh(&saved->meshes.items[i].mesh);
    for (size_t i = 0; i < saved->objects.count; i++) {
        shape_destroy(saved->objects.items[i].made);
        bend_release(saved->objects.items[i].present.bend);
        bend_release(saved->objects.items[i].announced.bend);
    }
    for (size_t i = 0; i < saved->changes.count; i++)
        bend_release(saved->changes.items[i].after.bend);
    history_clear(&saved->history);
    memory_free(saved->clips.items);
    memory_free(saved->meshes.items);
    memory_free(saved->objects.items);
    memory_free(saved->changes.items);
}

// A removed object's name may be another's by now, so it gets whichever is free.
static sb_result add_object(painting *painting, const saved_painting *saved, saved_object *added, sb_error *error) {
    sb_event event = {
        .name = added->name, .pose = added->first_pose, .scale = added->source.scale, .density = added->source.density};
    uint32_t index = saved->meshes.items[added->source.mesh].index;
    scene_mesh *mesh = &painting->scene.meshes.items[index];
    shape *prepared = mesh->prepared;
    object *object;
    mesh->prepared = added->made;
    sb_result result = spawn_place(painting, &event, index, &object, error);
    added->made = mesh->prepared;
    mesh->prepared = prepared;
    TRY(result);
    added->index = object->info.index;
    if (added->flags & SAVED_REMOVED)
        spawn_take_away(painting, object);
    return SB_OK;
}

static void restore_object(scene *scene, const saved_object *saved) {
    object *object = scene->objects.items[saved->index];
    const saved_pose *announced = saved->flags & SAVED_HELD ? &saved->announced : &saved->present;
    scene_move(scene, saved->index, saved->present.pose);
    scene_bend(scene, saved->index, bend_retain(announced->bend));
    scene_announce_pose(object);
    scene_bend(scene, saved->index, bend_retain(saved->present.bend));
    object->announced_pose = announced->pose;
    object->held = saved->flags & SAVED_HELD;
    object->placed_by_move = saved->flags & SAVED_PLACED_BY_MOVE;
    if (saved->flags & SAVED_RESTED)
        object->rest = (rest){saved->rest_pose, saved->rest_shift, true};
    object->locks = saved->locks;
    object->info.group = saved->group;
    object->info.change = (sb_change)saved->change;
    object->info.visible = !(saved->flags & SAVED_HIDDEN);
    object->moved_pose = saved->moved_pose;
    object->name_repeats = saved->name_repeats;
    object->posed_by_clip = saved->flags & SAVED_POSED_BY_CLIP;
    object->info.blocks = saved->flags & SAVED_BLOCKS;
    object->info.takes_paint = saved->flags & SAVED_TAKES_PAINT;
}

static sb_result adopt_scene(painting *painting, saved_painting *saved, sb_error *error) {
    scene *scene = &painting->scene;
    saved_mesh *meshes = saved->meshes.items;
    saved_object *objects = saved->objects.items;
    scene->serials = saved->serials;
    for (size_t i = 0; i < saved->meshes.count; i++)
        if (meshes[i].index == SCENE_NONE)
            TRY(scene_add_mesh(scene, &meshes[i].mesh, &meshes[i].index, error));
    for (size_t i = 0; i < saved->objects.count; i++)
        if (objects[i].index != SCENE_NONE && objects[i].flags & SAVED_REMOVED)
            spawn_take_away(painting, scene->objects.items[objects[i].index]);
    for (size_t i = 0; i < saved->objects.count; i++)
        if (objects[i].index == SCENE_NONE)
            TRY(add_object(painting, saved, &objects[i], error));
    for (size_t i = 0; i < saved->objects.count; i++)
        restore_object(scene, &objects[i]);
    for (size_t i = 0; i < saved->meshes.count; i++)
        if (meshes[i].flags & SAVED_REMOVED)
            scene_remove_mesh(scene, meshes[i].index);
    return SB_OK;
}

static bool adopt_history(painting *painting, saved_painting *saved, bool strokes) {
    history *history = &painting->history, emptied = *history;
    const saved_object *objects = saved->objects.items;
    *history = saved->history;
    history->depth = emptied.depth;
    history->revision = emptied.revision;
    for (size_t i = 0; i < history->authors.count; i++)
        history_expire(&history->authors.items[i], strokes ? history->depth : 0);
    if (!strokes)
        history_trim(history, (history_cut){(uint32_t)history->entries.count, (uint32_t)history->strokes.count, 0});
    history->states = emptied.states;
    saved->history = (struct history){0};
    for (size_t i = 0; i < history->entries.count; i++) {
        entry *entry = &history->entries.items[i];
        if (entry->object == SCENE_NONE || entry->generation == HISTORY_NONE)
            continue;
        entry->object = objects[entry->object].index;
        entry->generation = painting->scene.objects.items[entry->object]->generation;
    }
    for (size_t i = 0; strokes && i < saved->changes.count; i++)
        if (!state_log_add(&history->states, objects[saved->changes.items[i].object].index,
                           saved->changes.items[i].after))
            return false;
    for (size_t i = 0; i < saved->objects.count; i++) {
        state_log_note(&history->states, objects[i].index);
        if (objects[i].flags & SAVED_REMOVED && !state_log_commit(&history->states, objects[i].index))
            return false;
    }
    return true;
}

sb_result painting_adopt(painting *painting, saved_painting *saved, bool strokes, sb_error *error) {
    painting_reset(painting);
    strokes &= painting->history.depth > 0;
    for (size_t i = 0; !strokes && i < saved->history.entries.count; i++)
        saved->history.entries.items[i].changes = 0;
    sb_result result = adopt_scene(painting, saved, error);
    if (result == SB_OK && !adopt_history(painting, saved, strokes))
        result = error_memory(error);
    if (result != SB_OK) {
        painting_reset(painting);
        return result;
    }
    for (int i = 0; i < SB_MAX_LAYERS; i++) {
        painting->layers[i] = saved->layers[i];
        saved->layers[i].name = NULL;
    }
    for (size_t i = 0; i < saved->clips.count; i++)
        painting->posing.held.items[painting->posing.held.count++] = saved->clips.items[i];
    painting->has_rests = painting->rests_stale = saved->has_rests;
    painting->time = saved->time;
    painting->last_image = saved->last_image;
    painting->checksum = saved->checksum;
    painting->level_ended = true;
    return SB_OK;
}
