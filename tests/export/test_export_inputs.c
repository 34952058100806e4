// The library's own writers spare the files that a world was read from.
#include "support/models.h"
#include "support/props.h"

#define READ "was read from this file"

static void saves_and_caches_spare_what_was_read(void **state) {
    sb_world_def def = testing_world_def();
    def.texture_size = 16;
    sb_world *world = props_world_from(def);
    const char *model = models_wall("{" MODELS_SQUARE "}", "{}"), *save = testing_path("a.save");
    const char *recording = models_text("a.jsonl", "{\"spraybake\": 1}\n"), *moved = testing_path("moved.jsonl");
    sb_replay *replay;
    assert_ok(sb_world_load(world, model, &error));
    assert_ok(sb_replay_open(recording, &replay, &error));
    assert_ok(sb_world_check_output(world, recording, &error));
    assert_ok(sb_replay_seek(replay, world, 1, false, &error));
    sb_replay_close(replay);
    const char *paths[] = {model, recording, testing_path("square.bin"), testing_path("picture.png")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_refused(sb_save_to_file(world, true, paths[i], &error), SB_ERROR_IO, READ);
        assert_refused(sb_cache_save(world, paths[i], &error), SB_ERROR_IO, READ);
    }

    // It is known under a new name, and so is the copy that a sync client puts in its place.
    assert_int_equal(rename(recording, moved), 0);
    assert_ok(sb_world_check_output(world, recording, &error));
    assert_refused(sb_world_check_output(world, moved, &error), SB_ERROR_IO, READ);
    assert_refused(sb_world_check_output(world, models_text("a.jsonl", "a copy"), &error), SB_ERROR_IO, READ);

    assert_ok(sb_save_to_file(world, true, save, &error));
    assert_ok(sb_load_from_file(world, save, &error));
    assert_ok(sb_save_to_file(world, true, save, &error));
    assert_refused(sb_save_to_file(world, true, model, &error), SB_ERROR_IO, READ);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(saves_and_caches_spare_what_was_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
