// The world's settings on a recording's first line.
#include "support/testing.h"

static void a_new_file_remembers_them_and_keeps_them(void **state) {
    const char *path = testing_path("settings.jsonl");
    sb_world_def def = sb_make_world_def(NULL), read = def;
    assert_refused(sb_recording_get_settings(path, &read, &error), SB_ERROR_NOT_FOUND, "settings.jsonl");
    def.density = 300.1f;
    def.min_scene_texels = 1 << 22;
    def.texture_size = 1024;
    def.uv_policy = SB_UV_KEEP;
    def.unit = 0.0254f;
    def.up_axis = SB_UP_X;
    def.double_sided = true;
    sb_recorder *recorder;
    assert_ok(sb_recorder_open_with_settings(path, "part.stl", 7, &def, &recorder, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    assert_ok(sb_recorder_open_with_settings(path, "part.stl", 7, NULL, &recorder, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    read.undo_depth = 5;
    assert_ok(sb_recording_get_settings(path, &read, &error));
    assert_true(read.density == def.density && read.min_scene_texels == def.min_scene_texels);
    assert_true(read.texture_size == 1024 && read.uv_policy == SB_UV_KEEP && read.undo_depth == 5);
    assert_true(read.unit == def.unit && read.up_axis == SB_UP_X && read.double_sided);
}

static void a_line_without_them_changes_nothing(void **state) {
    const char line[] = "{\"spraybake\": 1}\n";
    sb_world_def def = sb_make_world_def(NULL);
    def.density = 77;
    def.up_axis = SB_UP_Z;
    assert_ok(sb_recording_get_settings(testing_write("plain.jsonl", line, sizeof line - 1), &def, &error));
    assert_true(def.density == 77 && def.up_axis == SB_UP_Z);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_file_remembers_them_and_keeps_them),
        cmocka_unit_test(a_line_without_them_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
