// Poses as events: what a listener hears of them, undo, replay, caches, clips and exports.
#include "export/exports.h"
#include "support/animated.h"
#include "world/strip.h"

// One strip of each kind, above one another, before a wall.
static sb_world *make_stage(uint64_t undo_budget) {
    sb_world_def def = testing_world_def();
    def.texture_size = 64;
    sb_world *world = props_world_from(def);
    props_set_undo_budget(world, undo_budget);
    for (strip_kind kind = 0; kind < STRIP_KINDS; kind++)
        props_place(world, strip_add(world, kind), (const char *[]){"skinned", "morphed", "cloth"}[kind],
                    props_at(0, 2 * (float)kind, 0));
    props_place(world, props_sheet(world, 3, 6, 1), "wall", props_at(0, 2, -0.2f));
    return world;
}

static void fold_all(sb_world *world, float share) {
    for (strip_kind kind = 0; kind < STRIP_KINDS; kind++)
        strip_fold(world, sb_object_at(world, kind), kind, share);
}

// The strips fold and unfold while a nozzle crosses each in turn, and now and then passes where one has just been.
static void paint_stroke(sb_world *world, int number) {
    props_apply(world, sb_make_event(SB_OP_STROKE));
    for (int i = 9 * number; i < 9 * number + 9; i++) {
        fold_all(world, 0.5f + 0.5f * sinf((float)i));
        sb_vec3 at = {0.8f * cosf(1.7f * (float)i), (float)(2 * (i % 3)), 0};
        props_apply(world, props_ray((sb_vec3){at.x, at.y, 2}, at, sb_random_color((uint32_t)i), 6, 1));
    }
}

static void undo_and_redo_meet_the_old_poses(void **state) {
    // With no room for copies, an undo bakes the pages again.
    for (uint64_t budget = 0; budget <= 1 << 24; budget += 1 << 24) {
        sb_world *world = make_stage(budget);
        uint64_t hashes[4] = {props_hash(world)};
        for (int stroke = 1; stroke < 4; stroke++) {
            paint_stroke(world, stroke);
            hashes[stroke] = props_hash(world);
            assert_int_not_equal(hashes[stroke], hashes[stroke - 1]);
        }
        fold_all(world, 2);
        for (int step = 1; step <= 6; step++) {
            props_apply(world, sb_make_event(step <= 3 ? SB_OP_UNDO : SB_OP_REDO));
            assert_int_equal(props_hash(world), hashes[abs(3 - step)]);
        }
        sb_world_destroy(world);
    }
}

typedef struct relay {
    sb_world *other;
    int poses;
    char clips[100]; // the names that were heard, each after a comma
} relay;

static void pass_on(void *user, const sb_event *heard) {
    relay *relay = user;
    uint8_t bytes[2000];
    size_t size, used;
    sb_event event = sb_make_event(SB_OP_STROKE);
    assert_ok(sb_event_encode(heard, bytes, sizeof bytes, &size, &error));
    assert_ok(sb_event_decode(bytes, size, &event, &used, &error));
    props_apply(relay->other, event);
    if (event.op == SB_OP_ANIMATE)
        FIXTURE_APPEND(relay->clips, ",%s", event.text ? event.text : "");
    relay->poses += event.op == SB_OP_BEND || event.op == SB_OP_ANIMATE;
}

// A world that bakes between the calls gives the removed strip's place to a new one, and the other does not.
static void the_order_of_poses_does_not_depend_on_the_pace_of_baking(void **state) {
    for (int by_ray = 0; by_ray < 2; by_ray++) {
        uint64_t checksums[2];
        for (int baking = 0; baking < 2; baking++) {
            sb_world *world = make_stage(0);
            sb_mesh mesh = strip_add(world, STRIP_CLOTH);
            props_apply(world, props_ray((sb_vec3){0, 4, 2}, (sb_vec3){0, 4, 0}, 0xff0000, 6, 1));
            sb_object gone = props_place(world, mesh, "gone", props_at(0, 0, 0.1f));
            sb_object first = props_place(world, mesh, "first", props_at(0, 0, 0.2f));
            assert_ok(sb_object_remove(world, gone, &error));
            assert_ok(baking ? sb_update(world, &error) : SB_OK);
            sb_object second = props_place(world, mesh, "second", props_at(0, 0, 0.3f));
            assert_int_equal(sb_object_get_info(world, second)->index < sb_object_get_info(world, first)->index,
                             baking);
            strip_fold(world, first, STRIP_CLOTH, 0.3f);
            strip_fold(world, second, STRIP_CLOTH, 0.6f);
            assert_ok(by_ray ? sb_spray(world, (sb_vec3){0, 0, 2}, (sb_vec3){0, 0, -1}, 0, 30, 1, &error)
                             : sb_flush_poses(world, &error));
            checksums[baking] = sb_world_get_info(world)->checksum;
            sb_world_destroy(world);
        }
        assert_int_equal(checksums[0], checksums[1]);
    }
}

static void a_listener_hears_only_the_poses_that_paint_comes_near(void **state) {
    sb_world *world = make_stage(0);
    relay relay = {make_stage(0), 0};
    sb_listen(world, pass_on, &relay);
    for (int frame = 0; frame < 200; frame++) {
        fold_all(world, (float)frame / 200);
        props_apply(world, props_ray((sb_vec3){1.4f, 1, 0.2f}, (sb_vec3){1.4f, 1, -0.2f}, 0xff, 10, 0.01f));
    }
    assert_int_equal(relay.poses, 0);
    for (int i = 0; i < 2; i++)
        props_apply(world, props_ray((sb_vec3){-0.5f, 0, 2}, (sb_vec3){-0.5f, 0, 0}, 0xff, 6, 1));
    assert_int_equal(relay.poses, 1);
    for (int stroke = 0; stroke < 3; stroke++)
        paint_stroke(world, stroke);
    assert_int_equal(props_hash(relay.other), props_hash(world));

    fold_all(world, 3);
    relay.poses = 0;
    for (int i = 0; i < 2; i++)
        assert_ok(sb_flush_poses(world, &error));
    assert_int_equal(relay.poses, 3);
    assert_point(animated_middle(relay.other, "cloth"), -1.5f, 4, 0.75f);
    // The other world has the strips where this ray passes, until it hears that they have left.
    fold_all(world, 0);
    props_apply(world, props_ray((sb_vec3){-2.3f, 0, 3}, (sb_vec3){-2.3f, 0, 0}, 0xff, 3, 1));
    assert_int_equal(props_hash(relay.other), props_hash(world));
    sb_world_destroy(relay.other);
    sb_world_destroy(world);
}

static void ignore_event(void *user, const sb_event *event) {
}

// A flush between two strokes is what a painting that was closed and continued has.
static void a_recording_gives_the_same_paint_and_fits_the_cache(void **state) {
    sb_world *world = make_stage(0), *copy = make_stage(0), *cached = make_stage(0);
    const char *path = testing_path("poses.jsonl"), *cache = testing_path("poses.canvases");
    sb_recorder *recorder;
    assert_ok(sb_recorder_open_with_settings(path, "stage", 0, NULL, &recorder, &error));
    sb_listen(world, sb_recorder_add, recorder);
    for (int stroke = 0; stroke < 3; stroke++) {
        paint_stroke(world, stroke);
        fold_all(world, 0.123f);
        assert_ok(sb_flush_poses(world, &error));
    }
    assert_ok(sb_recorder_close(recorder, &error));
    assert_ok(sb_cache_save(world, cache, &error));
    sb_listen(cached, ignore_event, NULL);
    for (int i = 0; i < 2; i++) {
        sb_replay *replay;
        assert_ok(sb_replay_open(path, &replay, &error));
        assert_ok(sb_replay_seek(replay, i ? cached : copy, INFINITY, false, &error));
        sb_replay_close(replay);
    }
    assert_int_equal(props_hash(copy), props_hash(world));
    assert_ok(sb_cache_load(cached, cache, &error));
    assert_int_equal(sb_world_get_info(cached)->unbaked, 0);
    assert_int_equal(props_hash(cached), props_hash(world));
    sb_world_destroy(cached);
    sb_world_destroy(copy);
    sb_world_destroy(world);
}

static void animate(sb_world *world, uint32_t clip, float at, sb_switch partial) {
    sb_event event = sb_make_event(SB_OP_ANIMATE);
    event.clip = clip;
    event.at = at;
    event.partial = partial;
    props_apply(world, event);
}

static void partial_clips_play_side_by_side(void **state) {
    const char *path = animated_write("model.gltf", false);
    sb_world *world = exports_open(path, 32);
    relay relay = {exports_open(path, 32), 0};
    sb_listen(world, pass_on, &relay);
    assert_true(!sb_clip_at(world, 0).alternative && sb_clip_at(world, 1).alternative);
    assert_false(sb_clip_at(world, 2).alternative);
    for (int frame = 0; frame <= 100; frame++) {
        animate(world, 0, (float)frame / 100, SB_ON);
        animate(world, 2, (float)frame / 50, SB_ON);
    }
    assert_int_equal(relay.poses, 0);
    exports_spray(world, 1, 0, 0xff0000, SB_FINISH_MATTE);
    exports_spray(world, -1.5f, 0, 0xff0000, SB_FINISH_MATTE);
    assert_string_equal(relay.clips, ",slide,");
    assert_point(animated_middle(relay.other, "flag"), 1, 0, 0);
    assert_point(animated_middle(relay.other, "door"), -1.5f, 0, 0.5f);
    assert_int_equal(props_hash(relay.other), props_hash(world));

    animate(world, 1, 9, SB_KEEP);
    assert_point(animated_middle(world, "flag"), 0, 1, 0);
    assert_point(animated_middle(world, "door"), -1.5f, 0, 0);
    assert_between(props_look(world, (sb_vec3){0, 1, 1}, (sb_vec3){0, 1, 0}).cover, 0.95, 1);
    sb_event event = sb_make_event(SB_OP_ANIMATE);
    event.clip = 3;
    assert_refused(sb_apply(world, &event, &error), SB_ERROR_NOT_FOUND, "has 3, and none numbered 3");
    event.text = "dance";
    assert_refused(sb_apply(world, &event, &error), SB_ERROR_NOT_FOUND, "none named \"dance\"");
    sb_world_destroy(relay.other);
    sb_world_destroy(world);
}

static void the_scene_is_exported_in_its_last_pose_and_the_model_is_not(void **state) {
    sb_world *world = exports_open(animated_write("model.gltf", false), 32);
    const char *folders[] = {testing_path("still"), testing_path("posed")};
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    assert_ok(sb_world_export(world, folders[0], &error));
    animate(world, 0, 1.5f, SB_ON);
    animate(world, 2, 1, SB_ON);
    assert_ok(sb_world_export(world, folders[1], &error));
    sb_world_destroy(world);
    size_t sizes[2];
    uint8_t *models[] = {exports_read(folders[0], "model.glb", &sizes[0]),
                         exports_read(folders[1], "model.glb", &sizes[1])};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(models[0], models[1], sizes[0]);
    free(models[0]);
    free(models[1]);

    world = exports_open(testing_path("posed/scene.glb"), 32);
    assert_point(animated_middle(world, "flag"), 1.5f, 0, 0);
    assert_point(animated_middle(world, "door"), -1.5f, 0, 0.25f);
    sb_world_destroy(world);
    world = exports_open(testing_path("posed/model.glb"), 32);
    assert_point(animated_middle(world, "flag"), 0, 0, 0);
    animate(world, 1, 0.5f, SB_KEEP);
    assert_point(animated_middle(world, "flag"), 0, 0.5f, 0);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_meet_the_old_poses),
        cmocka_unit_test(the_order_of_poses_does_not_depend_on_the_pace_of_baking),
        cmocka_unit_test(a_listener_hears_only_the_poses_that_paint_comes_near),
        cmocka_unit_test(a_recording_gives_the_same_paint_and_fits_the_cache),
        cmocka_unit_test(partial_clips_play_side_by_side),
        cmocka_unit_test(the_scene_is_exported_in_its_last_pose_and_the_model_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
