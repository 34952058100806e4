// Saving in a test.
#pragma once

#include "support/props.h"

#include "base/hash.h"

typedef struct save {
    uint8_t *bytes; // free it with sb_save_free
    size_t size;
} save;

static inline save saves_make(sb_world *world, bool history) {
    void *bytes;
    size_t size;
    assert_ok(sb_save_to_memory(world, history, &bytes, &size, &error));
    return (save){bytes, size};
}

static inline void saves_copy(sb_world *from, bool history, sb_world *to) {
    save made = saves_make(from, history);
    assert_ok(sb_load_from_memory(to, made.bytes, made.size, &error));
    sb_save_free(made.bytes);
}

static inline void saves_apply(sb_world *world, sb_op op, uint32_t author) {
    sb_event event = sb_make_event(op);
    event.author = author;
    props_apply(world, event);
}

// The level that version_2.jsonl was recorded in.
static inline sb_world *saves_level(bool keep_history) {
    sb_world_def def = testing_world_def();
    def.texture_size = 64;
    def.keep_history = keep_history;
    sb_world *world = props_world_from(def);
    assert_ok(sb_world_load(world, SOURCE_DIR "/tests/save/level.gltf", &error));
    return world;
}

static inline void saves_play(sb_world *world, const char *recording) {
    sb_replay *replay;
    assert_ok(sb_replay_open(recording, &replay, &error));
    assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    sb_replay_close(replay);
}

// That level, after the recording's events, which are of every kind.
static inline sb_world *saves_painting(bool keep_history) {
    sb_world *world = saves_level(keep_history);
    saves_play(world, SOURCE_DIR "/tests/save/version_2.jsonl");
    return world;
}

// Of each object's name, pose, settings, bent vertices and paint, in any order.
static inline uint64_t saves_hash(sb_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object object = sb_object_at(world, i);
        const sb_object_info *info = sb_object_get_info(world, object);
        if (!info)
            continue;
        const sb_geometry *bent = sb_object_get_bent_geometry(world, object);
        props_canvas canvas = props_read(world, object);
        uint64_t hash = hash_bytes(info->blocks + 2u * info->takes_paint, info->name, strlen(info->name));
        hash = hash_bytes(hash, &info->pose, sizeof info->pose);
        hash = hash_bytes(hash, bent->positions, bent->vertex_count * sizeof(sb_vec3));
        sum += hash_bytes(hash, canvas.texels, (size_t)canvas.width * canvas.height * 8);
        free(canvas.texels);
    }
    return sum;
}
