// Playing a recording into a world, forwards and back.
#include "files.h"
#include "support/posing.h"

#include <math.h>

#define MOVE(name, t, x)                                                                                               \
    "{\"op\":\"move\",\"t\":" #t ",\"object\":\"" name "\",\"position\":[" #x ",0,0],\"rotation\":[0,0,0,1]}\n"

static sb_world *world_with_sign(void) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    sb_world_def def = sb_make_world_def(NULL);
    def.warn = posing_hear;
    *posing_warnings() = 0;
    sb_mesh_def mesh_def = sb_make_mesh_def(corners, 3, indices, 1);
    sb_world *world = NULL;
    sb_mesh mesh = {0};
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_mesh_add(world, &mesh_def, &mesh, &error));
    sb_object_def sign = sb_make_object_def(mesh);
    sign.name = "sign";
    assert_ok(sb_object_add(world, &sign, &(sb_object){0}, &error));
    return world;
}

static float sign_x(const sb_world *world) {
    return sb_object_get_info(world, sb_object_find(world, "sign"))->pose.position.x;
}

static void seeking_gives_the_world_at_that_time(void **state) {
    sb_world *world = world_with_sign();
    sb_replay *replay = NULL;
    const char *text = HEADER MOVE("sign", 1, 10) SPRAY "}\n" MOVE("sign", 3, 30) SPRAY ",\"t\":2}\n";
    assert_ok(sb_replay_open(files_write(text), &replay, &error));
    assert_true(sb_replay_get_info(replay)->duration == 3);
    const struct {
        double time, x;
        uint64_t applied, rays;
    } stops[] = {{0.5, 0, 0, 0}, {1, 10, 2, 1}, {INFINITY, 30, 4, 2}, {3, 30, 4, 2}, {2.5, 10, 2, 1}, {0, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        assert_ok(sb_replay_seek(replay, world, stops[i].time, false, &error));
        assert_true(sign_x(world) == stops[i].x);
        assert_int_equal(sb_replay_get_info(replay)->applied, stops[i].applied);
        assert_int_equal(sb_world_get_info(world)->rays, stops[i].rays);
    }
    sb_replay_close(replay);
    sb_world_destroy(world);
}

static void an_unknown_object_is_refused_or_counted(void **state) {
    sb_world *world = world_with_sign();
    sb_replay *replay = NULL;
    const char *text = HEADER MOVE("sign", 1, 10) "\n" MOVE("gone", 2, 20) MOVE("sign", 3, 30);
    assert_ok(sb_replay_open(files_write(text), &replay, &error));
    assert_refused(sb_replay_seek(replay, world, INFINITY, false, &error), SB_ERROR_NOT_FOUND,
                   "painting.jsonl: line 4: object: the scene has none named \"gone\"");
    assert_true(sign_x(world) == 10);
    assert_ok(sb_replay_seek(replay, world, INFINITY, true, &error));
    assert_true(sign_x(world) == 30);
    assert_int_equal(sb_replay_get_info(replay)->skipped, 1);
    sb_replay_close(replay);
    sb_world_destroy(world);
}

// The undo takes back the fill that is skipped, and not the spray before it.
static void any_event_that_does_not_fit_is_skipped_named_and_copied(void **state) {
    const char *text = HEADER SPRAY "}\n{\"op\":\"stroke\"}\n{\"spraybake\":2}\n"
                                    "{\"op\":\"fill\",\"color\":\"#102030\",\"object\":\"gone\"}\n{\"op\":\"undo\"}\n"
                                    "{\"op\":\"animate\",\"clip\":\"Wave\"}\n{\"op\":\"animate\",\"clip\":\"Wave\"}\n"
                                    "{\"op\":\"bend\",\"object\":\"sign\"}\n" MOVE("sign", 3, 30);
    const char *copy = testing_path("skipped.jsonl");
    sb_world *world = world_with_sign();
    sb_replay *replay = NULL;
    sb_recorder *recorder = NULL;
    assert_ok(sb_replay_open(files_write(text), &replay, &error));
    assert_ok(sb_replay_seek(replay, world, INFINITY, true, &error));
    assert_true(sign_x(world) == 30 && sb_replay_get_info(replay)->skipped == 4);
    assert_true(sb_world_get_info(world)->rays == 1 && sb_world_get_info(world)->undos == 1);
    assert_warned("painting.jsonl: line 7 is skipped: clip: the scene has none named \"Wave\"");
    assert_warned("line 9 is skipped: sign: its mesh has no joints");
    assert_null(strstr(posing_warnings(), "line 8"));
    assert_ok(sb_recorder_open_with_settings(copy, NULL, 0, NULL, &recorder, &error));
    assert_ok(sb_recorder_add_replay(recorder, replay, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    assert_int_equal(files_info(copy).events, 8);
    sb_replay_close(replay);
    sb_world_destroy(world);
}

static void a_listening_recorder_writes_what_was_played(void **state) {
    const char *text = HEADER MOVE("sign", 1, 10) SPRAY "}\n{\"op\":\"clear\",\"object\":\"sign\"}\n"
                                                        "{\"op\":\"clear\"}\n{\"op\":\"undo\",\"t\":2.5}\n";
    const char *copy = testing_path("copy.jsonl");
    sb_world *world = world_with_sign();
    sb_replay *replay = NULL;
    sb_recorder *recorder = NULL;
    assert_ok(sb_replay_open(files_write(text), &replay, &error));
    assert_ok(sb_recorder_open_with_settings(copy, NULL, 0, NULL, &recorder, &error));
    sb_listen(world, sb_recorder_add, recorder);
    assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    files_assert_text(copy, text);
    sb_replay_close(replay);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_gives_the_world_at_that_time),
        cmocka_unit_test(an_unknown_object_is_refused_or_counted),
        cmocka_unit_test(any_event_that_does_not_fit_is_skipped_named_and_copied),
        cmocka_unit_test(a_listening_recorder_writes_what_was_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
