// Reading a save's header, meshes and objects, and fitting them to the level.
#include "formats/save.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/schema.h"
#include "scene/mesh_def.h"
#include "scene/shape.h"

#include <inttypes.h>

// In the shapes that loading must make again. Those of removed objects count, since the history may need them.
#define MOST_TRIANGLES (4 * (uint64_t)SB_MAX_TRIANGLES)

// NULL if it is not text.
static const char *take_text(save_reader *save) {
    byte_run text = save_take_run(save);
    return text.size > 0 && memchr(text.bytes, 0, text.size) == text.bytes + text.size - 1 ? (const char *)text.bytes
                                                                                           : NULL;
}

static bool take_pose(save_reader *save, sb_pose *pose) {
    return STREAM_READ(&save->stream, *pose) && schema_check_pose(*pose, NULL) == SB_OK;
}

// A value that the world would refuse from a host is damage in a save.
static sb_result as_damage(sb_result result, sb_error *error) {
    return result == SB_ERROR_ARGUMENT || result == SB_ERROR_FORMAT ? save_damaged(error) : result;
}

sb_result save_read_list(save_reader *save, save_item_reader *read_item, sb_error *error) {
    for (uint32_t left = stream_read_number(&save->stream); left > 0 && !save->stream.failed; left--)
        TRY(read_item(save, error));
    return save->stream.failed ? save_damaged(error) : SB_OK;
}

sb_result save_make_bend(save_reader *save, byte_run values, const shape *shape, bend **made, sb_error *error) {
    if (values.size == 0)
        return SB_OK;
    if (values.size != bend_value_count(&shape->basis) * sizeof(float))
        return save_does_not_fit(error, "an object's mesh has other joints or morph targets than it had");
    return as_damage(bend_create(&shape->basis, values.bytes, ++save->saved.serials, made, error), error);
}

// The CRC stands for the events that a version 1 save does not count, and for whatever any save's pages hold from
// before its entries. So no other painting's checksum or cache is taken for this one's.
static sb_result check_bytes(save_reader *save, sb_error *error) {
    byte_stream stream = save->stream;
    if (stream.size < sizeof SAVE_MAGIC || memcmp(stream.source, SAVE_MAGIC, sizeof SAVE_MAGIC) != 0)
        return error_set(error, SB_ERROR_FORMAT, "it is not a Spraybake save");
    stream_take(&stream, stream.size - sizeof(uint32_t));
    save->saved.checksum.sequence = save->saved.history.trimmed_hash = hash_mix(stream.size, stream.checksum);
    return stream_check_checksum(&stream)
               ? SB_OK
               : error_set(error, SB_ERROR_FORMAT, "the save is damaged or cut short: its checksum is wrong");
}

static sb_result read_header(save_reader *save, sb_error *error) {
    byte_stream *stream = &save->stream;
    saved_painting *saved = &save->saved;
    stream_take(stream, sizeof SAVE_MAGIC);
    if ((save->version = stream_read_number(stream)) > SB_SAVE_VERSION)
        return error_set(error, SB_ERROR_VERSION, "the save is of format version %u, and this release reads version %d",
                         save->version, SB_SAVE_VERSION);
    save->has_history = stream_read_number(stream);
    sb_event event = sb_make_event(SB_OP_STROKE);
    STREAM_READ(stream, event.time);
    saved->time = event.time;
    saved->last_image = stream_read_number(stream);
    if (save->version == 1)
        stream_read_number(stream);
    else
        STREAM_READ(stream, saved->checksum);
    saved->has_rests = save->version > 1 && stream_read_number(stream);
    for (layer *layer = saved->layers; layer < saved->layers + SB_MAX_LAYERS; layer++) {
        const char *name = take_text(save);
        float *settings = layer->settings;
        settings[LAYER_VISIBLE] = stream_read_number(stream) ? 1 : 0;
        settings[LAYER_USED] = stream_read_number(stream) ? 1 : 0;
        STREAM_READ(stream, settings[LAYER_OPACITY]);
        settings[LAYER_ORDER] = (float)(layer - saved->layers);
        if (save->version > 1 && STREAM_READ(stream, settings[LAYER_ORDER]))
            settings[LAYER_ALPHA_LOCK] = stream_read_number(stream) ? 1 : 0;
        if (stream->failed || !name || !layer_setting_is_good(LAYER_OPACITY, settings[LAYER_OPACITY]) ||
            !layer_setting_is_good(LAYER_ORDER, settings[LAYER_ORDER]))
            return save_damaged(error);
        if (*name && !(layer->name = memory_strdup(name)))
            return error_memory(error);
    }
    return save->version > 0 && schema_check(&event, NULL) == SB_OK ? SB_OK : save_damaged(error);
}

// A clip that the model no longer has is left out. The poses that it gave are saved with the objects.
static sb_result read_clip(save_reader *save, sb_error *error) {
    held_clip clip = {0};
    size_t clips = save->level->scene.animation.clips.count;
    if (!STREAM_READ(&save->stream, clip) || !(clip.at >= 0 && clip.at <= 1e15f) || clip.partial > SB_ON)
        return save_damaged(error);
    if (clip.clip >= clips || save->saved.clips.count > clips)
        return SB_OK;
    for (size_t i = 0; i < save->saved.clips.count; i++)
        if (clip.partial != SB_ON ||
            (save->saved.clips.items[i].clip == clip.clip && save->saved.clips.items[i].partial == SB_ON))
            return save_damaged(error);
    return array_push(&save->saved.clips, clip) ? SB_OK : error_memory(error);
}

// Takes a mesh of the level out of the table, so that each is compared once.
static uint32_t find_level_mesh(save_reader *save, uint32_t key, uint64_t hash) {
    hash_search search = hash_table_search(&save->level_meshes, hash_mix(0, key));
    uint32_t index;
    if (!hash_table_next(&search, &index))
        return SCENE_NONE;
    const scene_mesh *mesh = &save->level->scene.meshes.items[index];
    bool same = mesh_def_hash(&mesh->mesh) == hash;
    hash_table_remove(&save->level_meshes, hash_mix(0, key), index);
    if (same)
        hash_table_remove(&save->level_meshes, hash_mix(0, key == mesh->place ? mesh->number : mesh->place), index);
    return same ? index : SCENE_NONE;
}

static sb_result read_mesh(save_reader *save, sb_error *error) {
    byte_stream *stream = &save->stream;
    uint32_t number = stream_read_number(stream), flags = stream_read_number(stream);
    if (number == 0)
        return save_damaged(error);
    if (!array_push(&save->saved.meshes, (saved_mesh){flags, SCENE_NONE, {.number = number}}))
        return error_memory(error);
    saved_mesh *made = &save->saved.meshes.items[save->saved.meshes.count - 1];
    if (flags & SAVED_IN_LEVEL) {
        uint32_t place = save->version == 1 ? number : stream_read_number(stream);
        uint64_t hash = 0;
        STREAM_READ(stream, hash);
        if ((made->index = find_level_mesh(save, number, hash)) == SCENE_NONE)
            made->index = find_level_mesh(save, place, hash);
        if (!(flags & SAVED_CARRIED))
            return made->index != SCENE_NONE
                       ? SB_OK
                       : save_does_not_fit(error, "the level lacks its mesh number %u, or has another in its place",
                                           place);
    }
    byte_run data = save_take_run(save);
    if (made->index != SCENE_NONE)
        return SB_OK;
    made->mesh.hash = hash_bytes(0, data.bytes, data.size);
    return as_damage(mesh_def_unpack(data.bytes, data.size, &made->mesh, error), error);
}

static sb_result read_layout(save_reader *save, sb_error *error) {
    return array_push(&save->layouts, save_take_run(save)) ? SB_OK : error_memory(error);
}

static sb_result read_object(save_reader *save, sb_error *error) {
    byte_stream *stream = &save->stream;
    saved_object made = {.name = take_text(save), .index = SCENE_NONE};
    object_record record = {.layout = SCENE_NONE};
    made.flags = stream_read_number(stream);
    bool good = made.name && *made.name && (!(made.flags & SAVED_IN_LEVEL) || STREAM_READ(stream, record.shape_hash));
    if (!(made.flags & SAVED_IN_LEVEL) || made.flags & SAVED_CARRIED)
        good = good && STREAM_READ(stream, made.source.mesh) && made.source.mesh < save->saved.meshes.count &&
               STREAM_READ(stream, made.first_pose) && STREAM_READ(stream, made.source.scale) &&
               STREAM_READ(stream, made.source.density) &&
               schema_check_placement(made.first_pose, made.source.scale, made.source.density, NULL) == SB_OK;
    good = good && STREAM_READ(stream, record.width) && record.width - 1 < SB_MAX_PAGED_SIZE &&
           STREAM_READ(stream, record.height) && record.height - 1 < SB_MAX_PAGED_SIZE &&
           STREAM_READ(stream, record.uv_hash) && (save->version == 1 || STREAM_READ(stream, record.layout)) &&
           STREAM_READ(stream, made.name_repeats) && take_pose(save, &made.moved_pose);
    for (int i = 0; i <= (made.flags & SAVED_HELD ? 1 : 0); i++) {
        good = good && take_pose(save, i ? &made.announced.pose : &made.present.pose);
        record.bends[i] = save_take_run(save);
    }
    if (save->version > 1)
        good = good && STREAM_READ(stream, made.group) && made.group <= SB_MAX_GROUP &&
               STREAM_READ(stream, made.change) && made.change <= SB_CHANGE_NEW && STREAM_READ(stream, made.locks);
    if (made.flags & SAVED_RESTED)
        good = good && take_pose(save, &made.rest_pose) && take_pose(save, &made.rest_shift);
    if (!good)
        return save_damaged(error);
    return array_push(&save->records, record) && array_push(&save->saved.objects, made) ? SB_OK : error_memory(error);
}

static sb_result find_level_object(save_reader *save, saved_object *saved, uint64_t shape_hash, sb_error *error) {
    object *const *objects = save->level->scene.objects.items;
    hash_search search = hash_table_search(&save->level_names, hash_text(0, saved->name));
    for (uint32_t index; !saved->shape && hash_table_next(&search, &index);)
        if (strcmp(objects[index]->info.name, saved->name) == 0)
            saved->shape = objects[saved->index = index]->shape;
    if (!saved->shape)
        return saved->flags & SAVED_CARRIED
                   ? SB_OK
                   : save_does_not_fit(error, "the level has no object named \"%s\"", saved->name);
    hash_table_remove(&save->level_names, hash_text(0, saved->name), saved->index);
    return saved->shape->hash == shape_hash ? SB_OK
                                            : save_does_not_fit(error, "%s has another shape than it had", saved->name);
}

// Adds the key to the table, and gives the value that it had there before, or SCENE_NONE.
static sb_result find_repeat(hash_table *table, uint64_t key, uint32_t value, const uint64_t *keys, uint32_t *earlier,
                             sb_error *error) {
    hash_search search = hash_table_search(table, key);
    while (hash_table_next(&search, earlier))
        if (keys[*earlier] == key)
            return SB_OK;
    *earlier = SCENE_NONE;
    return hash_table_add(table, key, value) ? SB_OK : error_memory(error);
}

static const scene_mesh *mesh_of(const save_reader *save, const saved_object *object) {
    const saved_mesh *mesh = &save->saved.meshes.items[object->source.mesh];
    return mesh->index == SCENE_NONE ? &mesh->mesh : &save->level->scene.meshes.items[mesh->index];
}

// A hundred bytes can ask for a large mesh to be unwrapped at another scale, so the triangles are counted before any
// is. `keys` has room for one for each object.
static sb_result make_shapes(save_reader *save, hash_table *table, uint64_t *keys, sb_error *error) {
    saved_object *objects = save->saved.objects.items;
    const painting *level = save->level;
    uint64_t triangles = 0;
    uint32_t first;
    for (uint32_t i = 0; i < save->saved.objects.count; i++) {
        if (objects[i].shape)
            continue;
        TRY(find_repeat(table, keys[i] = hash_bytes(1, &objects[i].source, sizeof objects[i].source), i, keys, &first,
                        error));
        triangles += first == SCENE_NONE ? mesh_of(save, &objects[i])->mesh.triangle_count : 0;
    }
    if (triangles > MOST_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT,
                         "the save's added objects have %" PRIu64 " triangles; the limit is %" PRIu64, triangles,
                         MOST_TRIANGLES);
    for (uint32_t i = 0; i < save->saved.objects.count; i++) {
        saved_object *object = &objects[i];
        if (object->shape)
            continue;
        TRY(find_repeat(table, keys[i], i, keys, &first, error));
        uint32_t mesh = save->saved.meshes.items[object->source.mesh].index;
        vec3s scale = v3_in(object->source.scale);
        object->shape =
            first != i ? objects[first].shape : shape_find(&level->scene, mesh, scale, object->source.density);
        if (!object->shape)
            TRY(as_damage(shape_create(mesh_of(save, object), scale, object->source.density, &level->rules,
                                       &level->scene.look, &object->made, error),
                          error));
        object->shape = object->made ? object->made : object->shape;
    }
    return SB_OK;
}

// No two of the objects that will be there may share a name, and no two of the meshes a number.
static sb_result check_repeats(save_reader *save, hash_table *table, uint64_t *keys, sb_error *error) {
    const saved_painting *saved = &save->saved;
    const scene *scene = &save->level->scene;
    uint32_t count = 0, earlier;
    for (size_t i = 0; i < saved->objects.count; i++)
        if (!(saved->objects.items[i].flags & SAVED_REMOVED))
            keys[count++] = hash_text(0, saved->objects.items[i].name);
    uint32_t names = count;
    for (size_t i = 0; i < scene->meshes.count; i++)
        keys[count++] = scene->meshes.items[i].in_level ? scene->meshes.items[i].number : 0;
    for (const saved_mesh *mesh = saved->meshes.items; mesh < saved->meshes.items + saved->meshes.count; mesh++)
        if (mesh->flags & SAVED_REMOVED && mesh->index != SCENE_NONE)
            keys[names + mesh->index] = 0;
        else if (!(mesh->flags & SAVED_REMOVED) && mesh->index == SCENE_NONE)
            keys[count++] = mesh->mesh.number;
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] == 0)
            continue;
        TRY(find_repeat(table, keys[i] = hash_mix(0, keys[i]), i, keys, &earlier, error));
        if (earlier != SCENE_NONE)
            return i < names ? save_damaged(error) : save_does_not_fit(error, "the level has more meshes than it had");
    }
    return names > SB_MAX_OBJECTS ? save_damaged(error) : SB_OK;
}

static sb_result fit_objects(save_reader *save, sb_error *error) {
    const scene *scene = &save->level->scene;
    saved_object *objects = save->saved.objects.items;
    for (size_t i = 0; i < save->saved.objects.count; i++)
        if (objects[i].flags & SAVED_IN_LEVEL)
            TRY(find_level_object(save, &objects[i], save->records.items[i].shape_hash, error));
    for (size_t i = 0; i < save->level_names.capacity; i++)
        if (save->level_names.slots[i].value_after &&
            !scene->objects.items[save->level_names.slots[i].value_after - 1]->late)
            return save_does_not_fit(error, "it has no object named \"%s\"",
                                     scene->objects.items[save->level_names.slots[i].value_after - 1]->info.name);
    hash_table table = {0};
    uint64_t *keys =
        memory_calloc(save->saved.objects.count + save->saved.meshes.count + scene->meshes.count + 1, sizeof *keys);
    sb_result result = keys ? check_repeats(save, &table, keys, error) : error_memory(error);
    hash_table_clear(&table);
    if (result == SB_OK)
        result = make_shapes(save, &table, keys, error);
    hash_table_free(&table);
    memory_free(keys);
    TRY(result);
    for (size_t i = 0; i < save->saved.objects.count; i++) {
        TRY(save_make_bend(save, save->records.items[i].bends[0], objects[i].shape, &objects[i].present.bend, error));
        TRY(save_make_bend(save, save->records.items[i].bends[1], objects[i].shape, &objects[i].announced.bend, error));
    }
    return SB_OK;
}

// Those that have been removed count too.
static bool index_level(save_reader *save) {
    const scene *scene = &save->level->scene;
    bool room = true;
    for (uint32_t i = 0; i < scene->objects.count && room; i++)
        room = !scene->objects.items[i]->info.in_level ||
               hash_table_add(&save->level_names, hash_text(0, scene->objects.items[i]->info.name), i);
    for (uint32_t i = 0; i < scene->meshes.count && room; i++) {
        const scene_mesh *mesh = &scene->meshes.items[i];
        room = !mesh->in_level || mesh->number == 0 ||
               (hash_table_add(&save->level_meshes, hash_mix(0, mesh->number), i) &&
                hash_table_add(&save->level_meshes, hash_mix(0, mesh->place), i));
    }
    return room;
}

sb_result save_read(const painting *level, const void *bytes, size_t size, save_reader *save, sb_error *error) {
    *save = (struct save_reader){.level = level,
                                 .stream = {.source = bytes, .size = size},
                                 .saved.serials = level->scene.serials,
                                 .old_density = level->rules.density};
    TRY(check_bytes(save, error));
    TRY(read_header(save, error));
    if (!index_level(save))
        return error_memory(error);
    if (save->version > 1)
        TRY(save_read_list(save, read_clip, error));
    TRY(save_read_list(save, read_mesh, error));
    if (save->version > 1)
        TRY(save_read_list(save, read_layout, error));
    TRY(save_read_list(save, read_object, error));
    TRY(fit_objects(save, error));
    TRY(save_read_history(save, error));
    return save_read_paint(save, error);
}

void save_free(save_reader *save) {
    for (size_t i = 0; i < save->records.count; i++) {
        if (save->records.items[i].old_layout)
            surface_free(save->records.items[i].old_layout);
        memory_free(save->records.items[i].old_layout);
    }
    for (size_t i = 0; i < save->pictures.count; i++)
        picture_release(save->pictures.items[i]);
    for (size_t i = 0; i < save->stencils.count; i++)
        stencil_release(save->stencils.items[i]);
    saved_painting_free(&save->saved);
    hash_table_free(&save->level_meshes);
    hash_table_free(&save->level_names);
    memory_free(save->records.items);
    memory_free(save->layouts.items);
    memory_free(save->pictures.items);
    memory_free(save->stencils.items);
    memory_free(save->pages.items);
}
