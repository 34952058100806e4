// Paint that cannot be saved, and how a recording and its scene find each other.
#include "game/player.h"

#include "app/jobs.h"

#include "session/scene_link.h"

#include <signal.h>
#include <spraybake/process.h>
#include <sys/resource.h>

static const painting *out_of_memory; // it runs out of memory once a stroke of its recording has been applied

static void *reallocate(void *user, void *block, size_t size) {
    return out_of_memory && out_of_memory->replaying && out_of_memory->level->info->undos ? NULL : realloc(block, size);
}

static void *allocate(void *user, size_t size) {
    return reallocate(user, NULL, size);
}

static void release(void *user, void *block) {
    free(block);
}

static int start(void **state) {
    static game played;
    assert_ok(sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, &error));
    setenv("TMPDIR", testing_path(""), 1);
    player_start(&played, "room.obj", player_room);
    setenv("HOME", testing_path("home"), 1);
    *state = &played;
    return 0;
}

static path write_file(const char *name, const char *text) {
    assert_ok(folders_write(testing_path(name), text, strlen(text), &error));
    return path_resolved(testing_path(name));
}

static uint64_t events_in(const char *file) {
    sb_replay *replay;
    assert_ok(sb_replay_open(file, &replay, &error));
    uint64_t events = sb_replay_get_info(replay)->events;
    sb_replay_close(replay);
    return events;
}

static void drop(game *game, const char *file) {
    player_drop(file);
    player_frames(game, 1);
}

// Opens a recording of this name in the room, and throws a splat.
static path paint_in(game *game, const char *name) {
    drop(game, testing_path("room.obj"));
    drop(game, testing_path(name));
    player_click(game, SDL_BUTTON_RIGHT);
    assert_true(painting_flush(&game->painting));
    game->notices.count = 0;
    return game->painting.file;
}

static void a_first_line_names_no_folder_outside_the_project(void **state) {
    game *game = *state;
    static const char *const cases[][3] = {
        {"home/job/a.jsonl", "home/job/parts/van.obj", "parts/van.obj"},
        {"home/job/one/two/a.jsonl", "home/job/van.obj", "../../van.obj"},
        {"home/job/one/a.jsonl", "home/job/parts/van.obj", "../parts/van.obj"},
        {"home/job/one/two/a.jsonl", "home/job/parts/van.obj", "van.obj"},
        {"home/art/a.jsonl", "home/job/van.obj", "van.obj"},
        {"home/art/a.jsonl", "home/client/van.obj", "van.obj"},
        {"stick/a.jsonl", "home/job/van.obj", "van.obj"},
        {"a.jsonl", "home/job/van.obj", "van.obj"},
        {"data/spraybake/paintings/van/a.jsonl", "data/van.obj", "van.obj"},
        {"home/job/a.jsonl", "home/job/alley", "./alley"},
    };
    // Every model has a fingerprint of its own, which its recording's first line would hold.
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < (int)SDL_arraysize(cases); i++) {
            path recording = write_file(cases[i][0], ""), model = write_file(cases[i][1], "v 0 0 0\n");
            assert_string_equal(scene_link_name(recording.text, model.text).text, cases[i][2]);
            if (!pass)
                scene_link_remember(recording.text, cases[i][2], (uint64_t)i + 1, model.text, &game->notices);
            assert_string_equal(scene_link_find(recording.text, cases[i][2], (uint64_t)i + 1).text, model.text);
        }
    }
    path recording = write_file("home/job/a.jsonl", ""), beside = write_file("home/job/van.obj", "v 0 0 0\n");
    assert_string_equal(scene_link_find(recording.text, "/gone/van.obj", 99).text, beside.text);
    assert_string_equal(scene_link_find(recording.text, "alley", 99).text, "alley-1");
}

static void a_model_of_another_shape_stands_in_only_in_a_copy(void **state) {
    game *game = *state;
    path file = write_file("lost/a.jsonl", "{\"spraybake\": 1, \"scene\": \"gone.obj\", \"fingerprint\": \"1\"}\n"
                                           "{\"op\": \"clear\", \"object\": \"door\"}\n");
    drop(game, file.text);
    assert_true(player_was_told(game, "gone.obj, which is missing"));
    drop(game, testing_path("room.obj"));
    player_click(game, SDL_BUTTON_RIGHT);
    assert_true(painting_flush(&game->painting));
    assert_int_equal(events_in(file.text), 1);
    assert_int_equal(events_in(testing_path("lost/a_2.jsonl")), 3);
}

static void events_that_came_before_the_lock_are_applied(void **state) {
    game *game = *state;
    path file = paint_in(game, "late/a.jsonl");
    painting *painting = &game->painting;
    painting_source source;
    assert_ok(painting_read(file.text, &source, &error));
    player_click(game, SDL_BUTTON_RIGHT);
    painting_gpu gpu = painting->gpu;
    assert_true(painting_close(painting));
    painting_start(painting, &game->level, &source, gpu);
    sb_replay_close(source.replay);
    assert_string_equal(painting->file.text, file.text);
    assert_int_equal(game->level.info->rays, 2);
}

static void a_recording_that_stops_half_way_is_not_appended_to(void **state) {
    game *game = *state;
    path file = write_file("half/a.jsonl", "{\"spraybake\": 2}\n{\"op\": \"clear\"}\n"
                                           "{\"op\": \"layer\", \"layer\": 1, \"name\": \"Top\"}\n");
    out_of_memory = &game->painting;
    drop(game, file.text);
    out_of_memory = NULL;
    assert_true(player_was_told(game, "stops short"));
    player_click(game, SDL_BUTTON_RIGHT);
    assert_true(painting_flush(&game->painting));
    assert_int_equal(events_in(file.text), 2);
    assert_int_equal(events_in(testing_path("half/a_2.jsonl")), 4);
}

static void a_time_lapse_and_a_deletion_follow_the_painting_to_its_copy(void **state) {
    game *game = *state;
    path file = paint_in(game, "synced/a.jsonl");
    write_file("synced/a.jsonl", "{\"spraybake\": 1}\n");
    player_key(game, SDL_SCANCODE_F4, KMOD_NONE);
    player_key(game, SDL_SCANCODE_F4, KMOD_NONE);
    assert_non_null(strstr(game->jobs.video.out.text, "synced/a_2-extras"));
    jobs_abandon_cli(game);
    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    write_file("synced/a_2.jsonl", "{\"spraybake\": 1}\n");
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_int_equal(events_in(file.text) + events_in(testing_path("synced/a_2.jsonl")), 0);
    assert_true(events_in(game->interface.gallery.last_deleted.text) >= 2);
}

static void count_recording(void *count, const char *file) {
    *(int *)count += path_has_extension(file, ".jsonl.");
}

static void limit_files(rlim_t size) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SDL_min(size, limit.rlim_max), limit.rlim_max});
}

static GLenum GLAD_API_PTR report_reset(void) {
    return GL_UNKNOWN_CONTEXT_RESET;
}

static void a_full_disk_loses_nothing_even_with_the_graphics_memory(void **state) {
    game *game = *state;
    int before = 0, after = 0;
    path gallery = scene_link_gallery(game->level.scene.text);
    folders_list(gallery.text, count_recording, &before);
    limit_files(0);
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    player_click(game, SDL_BUTTON_RIGHT);
    drop(game, testing_path("room.obj"));
    game_screen asked = game->interface.screen;
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    game->window.gl.GetGraphicsResetStatus = report_reset;
    player_frames(game, 1);
    folders_list(gallery.text, count_recording, &after);
    limit_files(RLIM_INFINITY);
    assert_int_equal(asked, SCREEN_UNSAVED);
    assert_int_equal(after, before);
    assert_non_null(strstr(SDL_GetWindowTitle(game->window.handle), "NOT SAVED"));

    player_frames(game, 1);
    assert_false(game->window.lost || game->painting.unsaved);
    assert_int_equal(game->level.info->rays, 1);
}

static void paint_that_came_back_from_a_temporary_file_is_still_unsaved(void **state) {
    game *game = *state;
    path gallery = scene_link_gallery(game->level.scene.text), file = game->painting.file;
    assert_int_equal(rename(gallery.text, testing_path("old gallery")), 0);
    assert_ok(folders_write(gallery.text, "", 0, &error));
    player_click(game, SDL_BUTTON_RIGHT);
    game->window.gl.GetGraphicsResetStatus = report_reset;
    player_frames(game, 2);
    assert_int_equal(game->level.info->rays, 2);
    assert_true(game->painting.unsaved);
    remove(gallery.text);
    assert_true(painting_flush(&game->painting));
    assert_true(events_in(file.text) >= 4);
}

static void a_file_that_cannot_be_read_is_not_replaced(void **state) {
    game *game = *state;
    path file = path_format("%s/settings.json", folders_get(FOLDERS_CONFIG).text);
    remove(file.text);
    assert_ok(folders_make(file.text, &error));
    game->settings.fov = 77;
    settings_save(&game->settings, &game->notices);
    assert_true(player_was_told(game, "cannot be read, and is left as it is"));
    assert_int_equal(remove(file.text), 0);

    write_file("config/spraybake/settings.json", "{\"volume\": 0.25, \"of a later release\": true}");
    settings_save(&game->settings, &game->notices);
    cJSON *saved = store_read(file.text, NULL);
    assert_near(cJSON_GetNumberValue(cJSON_GetObjectItem(saved, "fov")), 77, 0);
    assert_near(cJSON_GetNumberValue(cJSON_GetObjectItem(saved, "volume")), 0.25, 0);
    assert_true(cJSON_HasObjectItem(saved, "of a later release"));
    cJSON_Delete(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_line_names_no_folder_outside_the_project),
        cmocka_unit_test(a_model_of_another_shape_stands_in_only_in_a_copy),
        cmocka_unit_test(events_that_came_before_the_lock_are_applied),
        cmocka_unit_test(a_recording_that_stops_half_way_is_not_appended_to),
        cmocka_unit_test(a_time_lapse_and_a_deletion_follow_the_painting_to_its_copy),
        cmocka_unit_test(a_full_disk_loses_nothing_even_with_the_graphics_memory),
        cmocka_unit_test(paint_that_came_back_from_a_temporary_file_is_still_unsaved),
        cmocka_unit_test(a_file_that_cannot_be_read_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, start, player_finish);
}
