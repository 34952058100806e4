// Writing a save: its header, layers, meshes and objects.
#include "formats/save.h"

#include "base/memory.h"
#include "scene/mesh_def.h"

// The place in the save of each of the scene's objects, meshes or shapes, or SCENE_NONE.
typedef struct numbering {
    uint32_t *places, count;
} numbering;

typedef struct writer {
    baker *baker;
    const scene *scene;
    byte_stream *stream;
    bool history;
    bool carry; // the level that the host built
    numbering objects, meshes, layouts;
} writer;

void save_write_bend(byte_stream *stream, const bend *bend) {
    stream_write_run(stream, bend ? bend->values : NULL, bend ? bend->count * sizeof(float) : 0);
}

static void write_text(byte_stream *stream, const char *text) {
    stream_write_run(stream, text, strlen(text) + 1);
}

static uint32_t level_flags(const writer *writer, bool in_level, bool removed, const scene_mesh *mesh) {
    return (in_level ? SAVED_IN_LEVEL : 0u) | (removed ? SAVED_REMOVED : 0u) |
           (in_level && writer->carry && mesh->number != 0 ? SAVED_CARRIED : 0u);
}

static bool needs_data(uint32_t flags) {
    return !(flags & SAVED_IN_LEVEL) || flags & SAVED_CARRIED;
}

static void number_marked(numbering *numbering, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbering->places[i] = numbering->places[i] ? numbering->count++ : SCENE_NONE;
}

// A removed object is saved if it is of the level, or if the saved rays met it. A mesh of the level is saved only if it
// is carried, or something has happened to it.
static void choose(writer *writer) {
    const scene *scene = writer->scene;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        bool met = writer->history && writer->baker->history->states.objects.items[i].uses > 0;
        if (!(writer->objects.places[i] = !object->removed || object->info.in_level || met))
            continue;
        uint32_t mesh = object->shape->mesh;
        writer->meshes.places[mesh] |=
            needs_data(level_flags(writer, object->info.in_level, false, &scene->meshes.items[mesh]));
        writer->layouts.places[object->shape->index] |=
            !object->removed && canvas_store_find(&writer->baker->store, i, LAYERS_COMBINED);
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const scene_mesh *mesh = &scene->meshes.items[i];
        writer->meshes.places[i] |=
            mesh->in_level == mesh->removed || level_flags(writer, mesh->in_level, false, mesh) & SAVED_CARRIED;
    }
    number_marked(&writer->objects, scene->objects.count);
    number_marked(&writer->meshes, scene->meshes.count);
    number_marked(&writer->layouts, scene->shapes.count);
}

static void write_header(const painting *painting, bool history, byte_stream *stream) {
    stream_write(stream, SAVE_MAGIC, sizeof SAVE_MAGIC);
    stream_write_number(stream, SB_SAVE_VERSION);
    stream_write_number(stream, history);
    STREAM_WRITE(stream, painting->time);
    STREAM_WRITE(stream, painting->last_image);
    STREAM_WRITE(stream, painting->checksum);
    stream_write_number(stream, painting->has_rests);
    for (const layer *layer = painting->layers; layer < painting->layers + SB_MAX_LAYERS; layer++) {
        write_text(stream, layer->name ? layer->name : "");
        stream_write_number(stream, layer_is(layer, LAYER_VISIBLE));
        stream_write_number(stream, layer_is(layer, LAYER_USED));
        STREAM_WRITE(stream, layer->settings[LAYER_OPACITY]);
        STREAM_WRITE(stream, layer->settings[LAYER_ORDER]);
        stream_write_number(stream, layer_is(layer, LAYER_ALPHA_LOCK));
    }
    stream_write_number(stream, (uint32_t)painting->posing.held.count);
    stream_write(stream, painting->posing.held.items, painting->posing.held.count * sizeof(held_clip));
}

static sb_result write_mesh(const writer *writer, const scene_mesh *mesh, sb_error *error) {
    byte_stream *stream = writer->stream;
    uint32_t flags = level_flags(writer, mesh->in_level, mesh->removed, mesh);
    STREAM_WRITE(stream, mesh->number);
    STREAM_WRITE(stream, flags);
    if (mesh->in_level) {
        uint64_t hash = mesh_def_hash(&mesh->mesh);
        STREAM_WRITE(stream, mesh->place);
        STREAM_WRITE(stream, hash);
    }
    if (!needs_data(flags))
        return SB_OK;
    size_t size;
    void *data = mesh_def_pack(mesh, &size);
    if (!data)
        return error_memory(error);
    if (size <= UINT32_MAX)
        stream_write_run(stream, data, size);
    memory_free(data);
    return size <= UINT32_MAX
               ? SB_OK
               : error_set(error, SB_ERROR_LIMIT, "a mesh takes %zu bytes; the limit is %u", size, UINT32_MAX);
}

static void write_object(const writer *writer, const object *object) {
    byte_stream *stream = writer->stream;
    const sb_object_info *info = &object->info;
    const shape *shape = object->shape;
    uint32_t flags = level_flags(writer, info->in_level, object->removed, &writer->scene->meshes.items[shape->mesh]) |
                     (info->blocks ? SAVED_BLOCKS : 0u) | (info->takes_paint ? SAVED_TAKES_PAINT : 0u) |
                     (object->posed_by_clip ? SAVED_POSED_BY_CLIP : 0u) | (object->held ? SAVED_HELD : 0u) |
                     (info->visible ? 0u : SAVED_HIDDEN) | (object->placed_by_move ? SAVED_PLACED_BY_MOVE : 0u) |
                     (object->rest.given ? SAVED_RESTED : 0u);
    write_text(stream, info->name);
    STREAM_WRITE(stream, flags);
    if (info->in_level)
        STREAM_WRITE(stream, shape->hash);
    if (needs_data(flags)) {
        stream_write_number(stream, writer->meshes.places[shape->mesh]);
        STREAM_WRITE(stream, object->first_pose);
        STREAM_WRITE(stream, shape->scale.raw);
        STREAM_WRITE(stream, shape->density);
    }
    stream_write_number(stream, (uint32_t)info->width);
    stream_write_number(stream, (uint32_t)info->height);
    STREAM_WRITE(stream, shape->uv_hash);
    stream_write_number(stream, writer->layouts.places[shape->index]);
    STREAM_WRITE(stream, object->name_repeats);
    STREAM_WRITE(stream, object->moved_pose);
    STREAM_WRITE(stream, info->pose);
    save_write_bend(stream, object->bend);
    if (object->held) {
        STREAM_WRITE(stream, object->announced_pose);
        save_write_bend(stream, object->announced_bend);
    }
    STREAM_WRITE(stream, info->group);
    stream_write_number(stream, info->change);
    STREAM_WRITE(stream, object->locks);
    if (object->rest.given) {
        STREAM_WRITE(stream, object->rest.pose);
        STREAM_WRITE(stream, object->rest.shift);
    }
}

static sb_result write_all(writer *writer, sb_error *error) {
    const scene *scene = writer->scene;
    byte_stream *stream = writer->stream;
    choose(writer);
    write_header(writer->baker->painting, writer->history, stream);
    stream_write_number(stream, writer->meshes.count);
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (writer->meshes.places[i] != SCENE_NONE)
            TRY(write_mesh(writer, &scene->meshes.items[i], error));
    stream_write_number(stream, writer->layouts.count);
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (writer->layouts.places[i] != SCENE_NONE && !save_write_layout(&scene->shapes.items[i]->surface, stream))
            return error_memory(error);
    stream_write_number(stream, writer->objects.count);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (writer->objects.places[i] != SCENE_NONE)
            write_object(writer, scene->objects.items[i]);
    if (!save_write_history(writer->baker->history, writer->history, writer->objects.places, stream))
        return error_memory(error);
    return page_file_write(writer->baker, stream, writer->history, writer->objects.places, error);
}

sb_result save_write(baker *baker, bool history, byte_stream *stream, sb_error *error) {
    const scene *scene = &baker->painting->scene;
    uint32_t *places =
        memory_calloc(scene->objects.count + scene->meshes.count + scene->shapes.count + 1, sizeof *places);
    if (!places)
        return error_memory(error);
    writer writer = {baker,
                     scene,
                     stream,
                     history && baker->history->depth > 0,
                     !baker->painting->level_ended_by_host,
                     .objects.places = places,
                     .meshes.places = places + scene->objects.count,
                     .layouts.places = places + scene->objects.count + scene->meshes.count};
    sb_result result = write_all(&writer, error);
    memory_free(places);
    return result;
}
