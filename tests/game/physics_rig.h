// What the physics tests share: a scene of blocks, loaded as a user's would be, and a player who can be told what to
// do.
#pragma once

#include "physics/physics.h"
#include "physics/spatial.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A box that stands on its origin, so that no prop here is centred.
typedef struct block {
    const char *name; // NULL ends a list
    sb_vec3 foot, size;
    const char *extras; // members of a JSON object, or NULL
    float tilt;         // degrees about X
    bool sheet;         // only its face towards +Z, through the origin
} block;

typedef struct rig {
    sb_world *world;
    notices notices;
    gate gate;
    physics *physics;
    const physics_state *state;
    physics_input input;
    double frame; // seconds
    int moves;    // events that the world accepted
    int sounds[SOUND_PLASTIC + 1];
    physics_sound loudest;
} rig;

#define RIG_FLOOR                                                                                                      \
    {                                                                                                                  \
        .name = "floor", .foot = {0, -1, 0}, .size = { 30, 1, 30 }                                                     \
    }
#define RIG_START ((sb_vec3){0, 1.65f, 0})

static inline const char *rig_write_scene(const block *blocks) {
    static const struct {
        float corners[12][3];
        uint32_t box[36], sheet[6];
    } mesh = {
        {{-.5f, 0, -.5f},
         {.5f, 0, -.5f},
         {-.5f, 1, -.5f},
         {.5f, 1, -.5f},
         {-.5f, 0, .5f},
         {.5f, 0, .5f},
         {-.5f, 1, .5f},
         {.5f, 1, .5f},
         {-.5f, 0, 0},
         {.5f, 0, 0},
         {.5f, 1, 0},
         {-.5f, 1, 0}},
        {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5},
        {0, 1, 2, 0, 2, 3}};
    testing_write("blocks.bin", &mesh, sizeof mesh);
    const char *path = testing_path("blocks.gltf");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"blocks.bin\",\"byteLength\":312}],"
          "\"bufferViews\":[{\"buffer\":0,\"byteLength\":312}],\"accessors\":["
          "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":8},"
          "{\"bufferView\":0,\"byteOffset\":96,\"componentType\":5126,\"type\":\"VEC3\",\"count\":4},"
          "{\"bufferView\":0,\"byteOffset\":144,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":36},"
          "{\"bufferView\":0,\"byteOffset\":288,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":6}],"
          "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":2}]},"
          "{\"primitives\":[{\"attributes\":{\"POSITION\":1},\"indices\":3}]}],\"nodes\":[",
          file);
    int count = 0;
    for (const block *b = blocks; b->name; b++)
        fprintf(file,
                "%s{\"name\":\"%s\",\"mesh\":%d,\"translation\":[%f,%f,%f],\"scale\":[%f,%f,%f],"
                "\"rotation\":[%f,0,0,%f],\"extras\":{%s}}",
                count++ ? "," : "", b->name, b->sheet, b->foot.x, b->foot.y, b->foot.z, b->size.x, b->size.y, b->size.z,
                sin(b->tilt * M_PI / 360), cos(b->tilt * M_PI / 360), b->extras ? b->extras : "");
    fputs("],\"scene\":0,\"scenes\":[{\"nodes\":[0", file);
    for (int i = 1; i < count; i++)
        fprintf(file, ",%d", i);
    fputs("]}]}", file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static inline void rig_count_move(void *user, const sb_event *event) {
    rig *rig = user;
    assert_int_equal(event->op, SB_OP_MOVE);
    rig->moves++;
}

static inline void rig_load(rig *rig, const char *path) {
    *rig = (struct rig){.frame = 1.0 / 60, .input.look = {0, 0, -1}};
    sb_world_def def = sb_make_world_def(NULL);
    def.density = 16;
    assert_ok(sb_world_create(&def, &rig->world, &error));
    assert_ok(sb_world_load(rig->world, path, &error));
    sb_listen(rig->world, rig_count_move, rig);
    const sb_world_info *info = sb_world_get_info(rig->world);
    rig->gate = (gate){.world = rig->world, .notices = &rig->notices};
    assert_ok(physics_create(&rig->gate, info->has_camera ? info->camera_position : RIG_START, &rig->physics, &error));
    rig->state = physics_get_state(rig->physics);
}

static inline void rig_close(rig *rig) {
    physics_destroy(rig->physics);
    sb_world_destroy(rig->world);
}

static inline void rig_run(rig *rig, double seconds) {
    for (long frames = lround(seconds / rig->frame); frames > 0; frames--) {
        rig->gate.time += rig->frame;
        assert_ok(physics_update(rig->physics, &rig->input, rig->frame, &error));
        assert_int_equal(rig->notices.count, 0);
        for (uint32_t i = 0; i < rig->state->sound_count; i++) {
            rig->sounds[rig->state->sounds[i].kind]++;
            if (rig->state->sounds[i].strength > rig->loudest.strength)
                rig->loudest = rig->state->sounds[i];
        }
    }
}

// With the player landed.
static inline void rig_open(rig *rig, const block *blocks) {
    rig_load(rig, rig_write_scene(blocks));
    rig_run(rig, 0.5);
}

static inline void rig_walk(rig *rig, float x, float z, double seconds) {
    rig->input.walk = (sb_vec3){x, 0, z};
    rig_run(rig, seconds);
    rig->input.walk = (sb_vec3){0, 0, 0};
}

// Fails unless every prop falls asleep.
static inline void rig_settle(rig *rig) {
    for (int i = 0; i < 80 && rig->state->awake; i++)
        rig_run(rig, 0.25);
    assert_int_equal(rig->state->awake, 0);
}

static inline const sb_object_info *rig_info(const rig *rig, const char *name) {
    const sb_object_info *info = sb_object_get_info(rig->world, sb_object_find(rig->world, name));
    assert_non_null(info);
    return info;
}

static inline sb_vec3 rig_position(const rig *rig, const char *name) {
    return rig_info(rig, name)->pose.position;
}

// The middle of its bounds, in world space.
static inline sb_vec3 rig_middle(const rig *rig, const char *name) {
    const sb_object_info *info = rig_info(rig, name);
    sb_quat q = info->pose.rotation;
    vec3s middle = glms_vec3_center(vec_in(info->low), vec_in(info->high));
    middle = glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, middle);
    return vec_out(glms_vec3_add(middle, vec_in(info->pose.position)));
}

static inline float rig_distance(sb_vec3 a, sb_vec3 b) {
    return glms_vec3_distance(vec_in(a), vec_in(b));
}

static inline void rig_look_at(rig *rig, sb_vec3 point) {
    rig->input.look = vec_out(glms_vec3_sub(vec_in(point), vec_in(rig->state->eye)));
    assert_ok(physics_update(rig->physics, &rig->input, 0, &error));
}

static inline void rig_grab(rig *rig, const char *name) {
    rig_look_at(rig, rig_middle(rig, name));
    assert_true(physics_grab(rig->physics));
    assert_int_equal(rig->state->held.id, sb_object_find(rig->world, name).id);
}

// Turns to look along a direction, and waits for what is carried to follow.
static inline void rig_face(rig *rig, float x, float y, float z) {
    rig->input.look = (sb_vec3){x, y, z};
    rig_run(rig, 1);
}
