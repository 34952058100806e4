// Saving and loading the paint under a node.
//
// A file has MAGIC, its version and a count. Then come, for each mesh instance, its path from that node and the core's
// bytes for its paint, each after its length, and last a CRC-32.
#include "godot/nodes/nodes.h"

#include "base/byte_stream.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"

#define MAGIC "SBGODOT\n"

enum { VERSION = 1 };

static sb_result write_bodies(world_node *world, variant node, const body_list *bodies, FILE *file, sb_error *error) {
    byte_stream stream = {.file = file};
    stream_write(&stream, MAGIC, strlen(MAGIC));
    stream_write_number(&stream, VERSION);
    stream_write_number(&stream, (uint32_t)bodies->count);
    for (size_t i = 0; i < bodies->count; i++) {
        paint_bytes saved = {0};
        const char *path = gd_text(gd_call(node, "get_path_to", gd_object(bodies->items[i]->id)));
        worker_do(world->stage.worker, (task){task_save, .object = bodies->items[i]->object, .answer = &saved});
        if (saved.error.code != SB_OK)
            return error_set(error, saved.error.code, "%s: %s", path, saved.error.message);
        stream_write_run(&stream, path, strlen(path) + 1);
        stream_write_run(&stream, saved.bytes, saved.size);
        sb_save_free(saved.bytes);
    }
    stream_write_checksum(&stream);
    return stream.failed ? error_set(error, SB_ERROR_IO, "it could not be written") : SB_OK;
}

// The worker must know every mesh as it stands before its paint is read or replaced.
static bool settle_bodies(world_node *world, const char *method, variant node, body_list *bodies) {
    if (world_ready(world, method)) {
        world->stage.needs_poses = true;
        stage_finish(&world->stage);
        return world_find_bodies(world, method, node, bodies);
    }
    return false;
}

variant world_save_paint(instance *self, const variant *arguments) {
    body_list bodies;
    if (!settle_bodies((world_node *)self, "save_paint", arguments[0], &bodies))
        return gd_int(GODOT_FAILED);
    staged_file file = {0};
    sb_error error;
    sb_result result = platform_stage(
        &file, gd_text(gd_call(gd_singleton("ProjectSettings"), "globalize_path", arguments[1])), &error);
    if (result == SB_OK)
        result = write_bodies((world_node *)self, arguments[0], &bodies, file.stream, &error);
    if (result == SB_OK)
        result = platform_commit(&file, &error);
    platform_discard(&file);
    memory_free(bodies.items);
    if (result != SB_OK)
        gd_error("SpraybakeWorld.save_paint(): %s was not saved: %s.", gd_text(arguments[1]), error.message);
    return gd_int(result == SB_OK ? GODOT_OK : GODOT_FILE_CANT_WRITE);
}

// Leaves the stream at the first mesh. Returns what is wrong with the file, or NULL.
static const char *check_file(byte_stream *stream, uint32_t *count) {
    const uint8_t *magic = stream_take(stream, strlen(MAGIC));
    if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)) != 0)
        return "it is not a file from save_paint()";
    if (stream_read_number(stream) > VERSION)
        return "it comes from a newer release of Spraybake";
    *count = stream_read_number(stream);
    byte_stream rest = *stream;
    for (uint32_t i = 0; i < *count && !rest.failed; i++) {
        size_t size;
        const uint8_t *path = stream_take_run(&rest, &size);
        if (size == 0 || path[size - 1] != 0)
            return "it is damaged";
        stream_take_run(&rest, &size);
    }
    return stream_check_checksum(&rest) && !rest.failed ? NULL : "it is damaged";
}

static bool restore_bodies(world_node *world, variant node, const char *file, byte_stream *stream, uint32_t count) {
    bool whole = true;
    for (uint32_t i = 0; i < count; i++) {
        paint_bytes saved = {0};
        const char *path = (const char *)stream_take_run(stream, &saved.size);
        saved.bytes = (void *)stream_take_run(stream, &saved.size);
        const body *body = stage_find(&world->stage, gd_id(gd_call(node, "get_node_or_null", gd_string(path))));
        if (!body || !body->object) {
            gd_warn("SpraybakeWorld.load_paint(): %s has paint for \"%s\", which is not a mesh here.", file, path);
            continue;
        }
        worker_do(world->stage.worker, (task){task_restore, .object = body->object, .answer = &saved});
        if (saved.error.code != SB_OK) {
            gd_error("SpraybakeWorld.load_paint(): %s: \"%s\" keeps its paint: %s.", file, path, saved.error.message);
            whole = false;
        }
    }
    return whole;
}

// Godot reads the file, which may be inside an exported game's pack.
variant world_load_paint(instance *self, const variant *arguments) {
    body_list bodies;
    if (!settle_bodies((world_node *)self, "load_paint", arguments[0], &bodies))
        return gd_int(GODOT_FAILED);
    memory_free(bodies.items);
    const char *file = gd_text(arguments[1]);
    variant classes = gd_singleton("ClassDB"), access = gd_string("FileAccess"),
            bytes = gd_call(classes, "class_call_static", access, gd_string("get_file_as_bytes"), arguments[1]),
            opened = gd_call(classes, "class_call_static", access, gd_string("get_open_error"));
    byte_stream stream = {.source = gd_items(bytes), .size = gd_size(bytes)};
    uint32_t count = 0;
    const char *fault = gd_true(opened) ? "it is missing or cannot be read" : check_file(&stream, &count);
    if (fault) {
        gd_error("SpraybakeWorld.load_paint(): %s was not loaded: %s.", file, fault);
        return gd_true(opened) ? opened : gd_int(GODOT_FILE_CORRUPT);
    }
    return gd_int(restore_bodies((world_node *)self, arguments[0], file, &stream, count) ? GODOT_OK : GODOT_FAILED);
}
