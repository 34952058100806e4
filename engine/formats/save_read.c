// Reading a save and checking it against the level, before any of it reaches the world.
#include "formats/save.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/check.h"
#include "formats/page_file.h"
#include "scene/mesh_def.h"
#include "scene/shape.h"

#include <inttypes.h>

#define misfit(error, ...) error_set(error, SB_ERROR_ARGUMENT, "the save does not fit this level: " __VA_ARGS__)

typedef ARRAY(uint64_t) key_list;

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// It sorts the keys.
static bool has_repeat(key_list *keys) {
    if (keys->count > 1)
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    for (size_t i = 1; i < keys->count; i++)
        if (keys->items[i] == keys->items[i - 1])
            return true;
    return false;
}

// NULL if it is not text.
static const char *take_text(byte_stream *stream) {
    size_t size;
    const uint8_t *text = stream_take_run(stream, &size);
    return size > 0 && memchr(text, 0, size) == text + size - 1 ? (const char *)text : NULL;
}

static uint64_t hash_text(const char *text) {
    return hash_bytes(0, text, strlen(text));
}

// A value that the world would refuse from a host is damage in a save.
static sb_result as_damage(sb_result result, sb_error *error) {
    return result == SB_ERROR_ARGUMENT || result == SB_ERROR_FORMAT ? save_damaged(error) : result;
}

sb_result save_read_list(sb_world *world, saved_world *saved, save_item_reader *read_item, sb_error *error) {
    for (uint32_t left = stream_read_number(&saved->stream); left > 0 && !saved->stream.failed; left--)
        TRY(read_item(world, saved, error));
    return saved->stream.failed ? save_damaged(error) : SB_OK;
}

sb_result save_read_bend(sb_world *world, byte_stream *stream, const shape *shape, bend **made, sb_error *error) {
    size_t size;
    const uint8_t *values = stream_take_run(stream, &size);
    *made = NULL;
    if (size == 0)
        return SB_OK;
    if (size != bend_value_count(&shape->basis) * sizeof(float))
        return misfit(error, "an object's mesh has other joints or morph targets than it had");
    return as_damage(bend_create(&shape->basis, values, ++world->scene.serials, made, error), error);
}

static sb_result check_bytes(const uint8_t *bytes, size_t size, sb_error *error) {
    if (size < sizeof SAVE_MAGIC || memcmp(bytes, SAVE_MAGIC, sizeof SAVE_MAGIC) != 0)
        return error_set(error, SB_ERROR_FORMAT, "it is not a Spraybake save");
    byte_stream stream = {.source = bytes, .size = size};
    stream_take(&stream, size - sizeof(uint32_t));
    return stream_check_checksum(&stream)
               ? SB_OK
               : error_set(error, SB_ERROR_FORMAT, "the save is damaged or cut short: its checksum is wrong");
}

static sb_result read_header(saved_world *saved, sb_error *error) {
    byte_stream *stream = &saved->stream;
    stream_take(stream, sizeof SAVE_MAGIC);
    uint32_t version = stream_read_number(stream);
    if (version > SB_SAVE_VERSION)
        return error_set(error, SB_ERROR_VERSION, "the save is of format version %u, and this release reads version %d",
                         version, SB_SAVE_VERSION);
    saved->has_history = stream_read_number(stream);
    sb_event event = sb_make_event(SB_OP_STROKE);
    STREAM_READ(stream, event.time);
    saved->time = event.time;
    saved->last_image = stream_read_number(stream);
    saved->last_mesh = stream_read_number(stream);
    for (saved_layer *layer = saved->layers; layer < saved->layers + SB_MAX_LAYERS; layer++) {
        layer->name = take_text(stream);
        layer->visible = stream_read_number(stream);
        layer->used = stream_read_number(stream);
        if (!STREAM_READ(stream, layer->opacity) || !layer->name || !(layer->opacity >= 0 && layer->opacity <= 1))
            return save_damaged(error);
    }
    return version > 0 && event_check(&event, NULL) == SB_OK ? SB_OK : save_damaged(error);
}

static sb_result find_level_mesh(scene *scene, saved_world *saved, uint32_t number, uint32_t *index, sb_error *error) {
    uint64_t hash;
    if (!STREAM_READ(&saved->stream, hash))
        return save_damaged(error);
    bool too_many = ++saved->level_meshes > scene->meshes.count;
    for (size_t tries = 0; !too_many && tries < scene->meshes.count; tries++) {
        *index = saved->next_level_mesh++ % (uint32_t)scene->meshes.count;
        const scene_mesh *mesh = &scene->meshes.items[*index];
        if (mesh->in_level && mesh->number == number && save_hash_mesh(&mesh->mesh) == hash)
            return SB_OK;
    }
    return misfit(error, "the level lacks its mesh number %u, or has another in its place", number);
}

static sb_result stage_mesh(scene *scene, saved_world *saved, uint32_t number, uint32_t *index, sb_error *error) {
    size_t size;
    const uint8_t *data = stream_take_run(&saved->stream, &size);
    sb_mesh_def def;
    void *arrays;
    mesh made = {0};
    scene_mesh *added = NULL;
    sb_result result = mesh_def_unpack(data, size, &def, &arrays, error);
    if (result == SB_OK)
        result = mesh_def_copy(&def, &made, error);
    if (result == SB_OK)
        result = scene_add_mesh(scene, &made, number, &added, error);
    mesh_free(&made);
    memory_free(arrays);
    if (!added)
        return as_damage(result, error);
    added->cloth = def.cloth;
    added->double_sided = def.double_sided;
    added->in_level = true;
    *index = (uint32_t)(added - scene->meshes.items);
    return SB_OK;
}

static sb_result read_mesh(sb_world *world, saved_world *saved, sb_error *error) {
    uint32_t number = stream_read_number(&saved->stream);
    saved_mesh made = {.flags = stream_read_number(&saved->stream)};
    if (number == 0)
        return save_damaged(error);
    if (!array_reserve(&saved->meshes, 1))
        return error_memory(error);
    TRY((made.flags & SAVED_IN_LEVEL ? find_level_mesh : stage_mesh)(&world->scene, saved, number, &made.index, error));
    saved->meshes.items[saved->meshes.count++] = made;
    return SB_OK;
}

// The meshes that will be there are those of the level and those that wait, less the ones that the save removes.
static sb_result check_mesh_numbers(const scene *scene, const saved_world *saved, key_list *keys, sb_error *error) {
    if (!array_reserve(keys, scene->meshes.count))
        return error_memory(error);
    for (size_t i = 0; i < scene->meshes.count; i++)
        keys->items[i] = scene->meshes.items[i].in_level ? scene->meshes.items[i].number : 0;
    for (size_t i = 0; i < saved->meshes.count; i++)
        if (saved->meshes.items[i].flags & SAVED_REMOVED)
            keys->items[saved->meshes.items[i].index] = 0;
    keys->count = 0;
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (keys->items[i] != 0)
            keys->items[keys->count++] = keys->items[i];
    return has_repeat(keys) ? misfit(error, "the level has more meshes than it had") : SB_OK;
}

// An object as it is stored.
typedef struct object_record {
    saved_object object;
    uint64_t shape_hash; // a level object's
    struct {
        uint32_t mesh;
        sb_vec3 scale;
        float density;
    } shape; // another's
    uint32_t width, height;
    uint64_t uv_hash;
} object_record;

// Reads all but its bend. False if it is damaged.
static bool take_object(byte_stream *stream, const saved_world *saved, object_record *record) {
    *record = (object_record){.object.name = take_text(stream)};
    saved_object *made = &record->object;
    made->flags = stream_read_number(stream);
    bool has_shape =
        made->flags & SAVED_IN_LEVEL
            ? STREAM_READ(stream, record->shape_hash)
            : STREAM_READ(stream, record->shape.mesh) && STREAM_READ(stream, made->first_pose) &&
                  STREAM_READ(stream, record->shape.scale) && STREAM_READ(stream, record->shape.density) &&
                  record->shape.mesh < saved->meshes.count &&
                  event_check_placement(made->first_pose, record->shape.scale, record->shape.density, NULL) == SB_OK;
    return made->name && *made->name && has_shape && STREAM_READ(stream, record->width) &&
           STREAM_READ(stream, record->height) && STREAM_READ(stream, record->uv_hash) &&
           STREAM_READ(stream, made->namesakes) && STREAM_READ(stream, made->moved_pose) &&
           STREAM_READ(stream, made->pose) && event_check_pose(made->moved_pose, NULL) == SB_OK &&
           event_check_pose(made->pose, NULL) == SB_OK;
}

// A hundred bytes can ask for a large mesh to be unwrapped at another scale, so this is counted before any is.
// `shapes` starts empty, and gets their hashes, with the upper bits as its values.
static sb_result count_triangles(const scene *scene, const saved_world *saved, hash_table *shapes, sb_error *error) {
    byte_stream stream = saved->stream;
    uint64_t triangles = 0;
    object_record record;
    for (uint32_t left = stream_read_number(&stream); left > 0 && take_object(&stream, saved, &record); left--) {
        size_t size;
        stream_take_run(&stream, &size);
        uint64_t hash = hash_bytes(0, &record.shape, sizeof record.shape);
        bool known = record.object.flags & SAVED_IN_LEVEL;
        hash_search search = hash_table_search(shapes, hash);
        for (uint32_t rest; !known && hash_table_next(&search, &rest);)
            known = rest == hash >> 33;
        if (known)
            continue;
        if (!hash_table_add(shapes, hash, (uint32_t)(hash >> 33)))
            return error_memory(error);
        triangles += scene->meshes.items[saved->meshes.items[record.shape.mesh].index].mesh.triangle_count;
    }
    if (triangles > SAVE_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT,
                         "the save's added objects have %" PRIu64 " triangles; the limit is %" PRIu64, triangles,
                         SAVE_MAX_TRIANGLES);
    return SB_OK;
}

static sb_result find_level_object(scene *scene, saved_world *saved, object_record *record, sb_error *error) {
    saved_object *made = &record->object;
    hash_search search = hash_table_search(&saved->level_names, hash_text(made->name));
    while (!made->shape && hash_table_next(&search, &made->index))
        if (strcmp(scene->objects.items[made->index]->info.name, made->name) == 0)
            made->shape = scene->objects.items[made->index]->shape;
    if (!made->shape)
        return misfit(error, "the level has no object named \"%s\"", made->name);
    hash_table_remove(&saved->level_names, hash_text(made->name), made->index);
    return made->shape->hash == record->shape_hash ? SB_OK
                                                   : misfit(error, "%s has another shape than it had", made->name);
}

// The shape counts against the limit on triangles once an object has it.
static sb_result stage_shape(sb_world *world, saved_world *saved, object_record *record, sb_error *error) {
    saved_object *made = &record->object;
    TRY(as_damage(shape_get(&world->scene, saved->meshes.items[record->shape.mesh].index, v3_in(record->shape.scale),
                            record->shape.density, &world->rules, &made->shape, error),
                  error));
    shape_count_triangles(&world->scene, world->scene.shapes.items[made->shape->index], made->shape->present > 0);
    return SB_OK;
}

static sb_result read_object(sb_world *world, saved_world *saved, sb_error *error) {
    byte_stream *stream = &saved->stream;
    object_record record;
    if (!take_object(stream, saved, &record))
        return save_damaged(error);
    TRY(record.object.flags & SAVED_IN_LEVEL ? find_level_object(&world->scene, saved, &record, error)
                                             : stage_shape(world, saved, &record, error));
    saved_object made = record.object;
    const surface *surface = &made.shape->surface;
    if (record.width != (uint32_t)surface->width || record.height != (uint32_t)surface->height)
        return misfit(error, "%s had a canvas of %u × %u texels, and this world's settings give it %d × %d", made.name,
                      record.width, record.height, surface->width, surface->height);
    if (record.uv_hash != made.shape->uv_hash)
        return misfit(error, "%s has other paint UVs or normals than it had", made.name);
    if (!array_reserve(&saved->objects, 1))
        return error_memory(error);
    TRY(save_read_bend(world, stream, made.shape, &made.bend, error));
    saved->objects.items[saved->objects.count++] = made;
    return SB_OK;
}

static sb_result read_objects(sb_world *world, saved_world *saved, key_list *keys, sb_error *error) {
    const scene *scene = &world->scene;
    hash_table shapes = {0};
    sb_result result = count_triangles(scene, saved, &shapes, error);
    hash_table_free(&shapes);
    TRY(result);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->in_level &&
            !hash_table_add(&saved->level_names, hash_text(scene->objects.items[i]->info.name), i))
            return error_memory(error);
    TRY(save_read_list(world, saved, read_object, error));
    for (size_t i = 0; i < saved->level_names.capacity; i++)
        if (saved->level_names.slots[i].value_after)
            return misfit(error, "it has no object named \"%s\"",
                          scene->objects.items[saved->level_names.slots[i].value_after - 1]->info.name);
    keys->count = 0;
    for (size_t i = 0; i < saved->objects.count; i++)
        if (!(saved->objects.items[i].flags & SAVED_REMOVED) &&
            !array_push(keys, hash_text(saved->objects.items[i].name)))
            return error_memory(error);
    return keys->count > SB_MAX_OBJECTS || has_repeat(keys) ? save_damaged(error) : SB_OK;
}

static uint32_t pages_across(int texels) {
    return (uint32_t)(texels + PAGE_SIDE - 1) / PAGE_SIDE;
}

static uint32_t page_side(int texels, uint32_t page) {
    uint32_t left = (uint32_t)texels - page * PAGE_SIDE;
    return left < PAGE_SIDE ? left : PAGE_SIDE;
}

// The bytes that it adds up are the least that the paint can take.
static sb_result check_pages(const sb_world *world, const saved_world *saved, const listed_pages *pages, key_list *keys,
                             sb_error *error) {
    uint64_t bytes = 0;
    keys->count = 0;
    for (size_t i = 0; i < pages->count; i++) {
        listed_page page = pages->items[i];
        if (page.object >= saved->objects.count)
            return save_damaged(error);
        const surface *surface = &saved->objects.items[page.object].shape->surface;
        uint32_t across = pages_across(surface->width);
        if (page.number >= across * pages_across(surface->height))
            return save_damaged(error);
        if (page.has_texels)
            bytes += scene_canvas_bytes((int)page_side(surface->width, page.number % across),
                                        (int)page_side(surface->height, page.number / across));
        if (!array_push(keys, (uint64_t)page.object << 32 | (page.number * SB_MAX_LAYERS + page.layer)))
            return error_memory(error);
    }
    const canvas_memory *memory = &world->baker->store.memory;
    if (bytes > memory->limit)
        return error_set(error, SB_ERROR_LIMIT, "the save has at least %.1f MB of paint, and the %s is %.1f MB",
                         (double)bytes / (1 << 20), memory->limit_name, (double)memory->limit / (1 << 20));
    return has_repeat(keys) ? save_damaged(error) : SB_OK;
}

static sb_result read_all(sb_world *world, saved_world *saved, key_list *keys, listed_pages *pages, sb_error *error) {
    TRY(check_bytes(saved->stream.source, saved->stream.size, error));
    TRY(read_header(saved, error));
    TRY(save_read_list(world, saved, read_mesh, error));
    TRY(read_objects(world, saved, keys, error));
    TRY(check_mesh_numbers(&world->scene, saved, keys, error));
    TRY(save_read_history(world, saved, error));
    byte_stream rest = saved->stream;
    TRY(as_damage(page_file_list(&saved->history, &rest, pages, error), error));
    return rest.at == rest.size ? check_pages(world, saved, pages, keys, error) : save_damaged(error);
}

sb_result save_read(sb_world *world, const void *bytes, size_t size, saved_world *saved, sb_error *error) {
    *saved = (saved_world){.stream = {.source = bytes, .size = size}, .serials = world->scene.serials};
    history_start(&saved->history, &world->scene, world->history.kept);
    key_list keys = {0};
    listed_pages pages = {0};
    sb_result result = read_all(world, saved, &keys, &pages, error);
    memory_free(keys.items);
    memory_free(pages.items);
    return result;
}
