// Writing a save: its header, layers, meshes and objects.
#include "formats/save.h"

#include "base/hash.h"
#include "base/memory.h"
#include "formats/page_file.h"
#include "scene/mesh_def.h"

// The place in the save of each of the scene's objects or meshes, or SCENE_NONE.
typedef struct numbering {
    uint32_t *places, count;
} numbering;

uint64_t save_hash_mesh(const mesh *mesh) {
    uint64_t hash = hash_bytes(0, mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    return hash_bytes(hash, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
}

void save_write_bend(byte_stream *stream, const bend *bend) {
    stream_write_run(stream, bend ? bend->values : NULL, bend ? bend->count * sizeof(float) : 0);
}

static void write_text(byte_stream *stream, const char *text) {
    stream_write_run(stream, text, strlen(text) + 1);
}

// A removed object is saved if it is of the level, or if the saved rays met it. A mesh of the level is saved only if
// something has happened to it.
static void choose(const sb_world *world, bool history, numbering *objects, numbering *meshes) {
    const scene *scene = &world->scene;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        bool saved =
            !object->removed || object->in_level || (history && world->history.states.objects.items[i].uses > 0);
        objects->places[i] = saved ? objects->count++ : SCENE_NONE;
        if (saved && !object->in_level)
            meshes->places[object->shape->mesh] = 1;
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const scene_mesh *mesh = &scene->meshes.items[i];
        meshes->places[i] = meshes->places[i] || mesh->in_level == mesh->removed ? meshes->count++ : SCENE_NONE;
    }
}

static void write_header(const sb_world *world, bool history, byte_stream *stream) {
    stream_write(stream, SAVE_MAGIC, sizeof SAVE_MAGIC);
    stream_write_number(stream, SB_SAVE_VERSION);
    stream_write_number(stream, history);
    STREAM_WRITE(stream, world->info.time);
    stream_write_number(stream, world->info.last_image);
    stream_write_number(stream, world->last_mesh);
    for (uint32_t i = 0; i < SB_MAX_LAYERS; i++) {
        sb_layer_info layer = sb_layer_get_info(world, i);
        write_text(stream, layer.name);
        stream_write_number(stream, layer.visible);
        stream_write_number(stream, layer.used);
        STREAM_WRITE(stream, layer.opacity);
    }
}

static sb_result write_mesh(const scene_mesh *mesh, byte_stream *stream, sb_error *error) {
    stream_write_number(stream, mesh->number);
    stream_write_number(stream, (mesh->in_level ? SAVED_IN_LEVEL : 0u) | (mesh->removed ? SAVED_REMOVED : 0u));
    if (mesh->in_level) {
        uint64_t hash = save_hash_mesh(&mesh->mesh);
        STREAM_WRITE(stream, hash);
        return SB_OK;
    }
    sb_mesh_def def = mesh_def_of(&mesh->mesh, mesh->cloth, mesh->double_sided);
    size_t size;
    void *data = mesh_def_pack(&def, &size);
    if (!data)
        return error_memory(error);
    if (size <= UINT32_MAX)
        stream_write_run(stream, data, size);
    memory_free(data);
    return size <= UINT32_MAX ? SB_OK
                              : error_set(error, SB_ERROR_LIMIT, "mesh %u takes %zu bytes; the limit is %u",
                                          mesh->number, size, UINT32_MAX);
}

static void write_object(const object *object, const numbering *meshes, byte_stream *stream) {
    const sb_object_info *info = &object->info;
    const shape *shape = object->shape;
    write_text(stream, info->name);
    stream_write_number(stream, (object->in_level ? SAVED_IN_LEVEL : 0u) | (object->removed ? SAVED_REMOVED : 0u) |
                                    (info->blocks ? SAVED_BLOCKS : 0u) | (info->takes_paint ? SAVED_TAKES_PAINT : 0u) |
                                    (object->posed_by_clip ? SAVED_POSED_BY_CLIP : 0u));
    if (object->in_level) {
        STREAM_WRITE(stream, shape->hash);
    } else {
        stream_write_number(stream, meshes->places[shape->mesh]);
        STREAM_WRITE(stream, object->first_pose);
        STREAM_WRITE(stream, shape->basis.scale.raw);
        STREAM_WRITE(stream, shape->density);
    }
    stream_write_number(stream, (uint32_t)info->width);
    stream_write_number(stream, (uint32_t)info->height);
    STREAM_WRITE(stream, shape->uv_hash);
    stream_write_number(stream, object->namesakes);
    STREAM_WRITE(stream, object->moved_pose);
    STREAM_WRITE(stream, info->pose);
    save_write_bend(stream, object->bend);
}

static sb_result write_all(const sb_world *world, bool history, numbering *objects, numbering *meshes,
                           byte_stream *stream, sb_error *error) {
    const scene *scene = &world->scene;
    choose(world, history, objects, meshes);
    write_header(world, history, stream);
    stream_write_number(stream, meshes->count);
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (meshes->places[i] != SCENE_NONE)
            TRY(write_mesh(&scene->meshes.items[i], stream, error));
    stream_write_number(stream, objects->count);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (objects->places[i] != SCENE_NONE)
            write_object(scene->objects.items[i], meshes, stream);
    if (!save_write_history(&world->history, history, objects->places, stream))
        return error_memory(error);
    return page_file_write(world->baker, stream, history, objects->places, error);
}

sb_result save_write(const sb_world *world, bool history, byte_stream *stream, sb_error *error) {
    numbering objects = {memory_calloc(world->scene.objects.count + 1, sizeof(uint32_t)), 0};
    numbering meshes = {memory_calloc(world->scene.meshes.count + 1, sizeof(uint32_t)), 0};
    sb_result result = objects.places && meshes.places ? write_all(world, history, &objects, &meshes, stream, error)
                                                       : error_memory(error);
    memory_free(objects.places);
    memory_free(meshes.places);
    return result;
}
