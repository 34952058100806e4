// Saving, opening and replaying, in the whole game.
#include "game/player.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static int paint_afresh(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    game->player.hand.grip.drips = false;
    player_click(game, SDL_BUTTON_LEFT);
    game->notices.count = 0;
    return 0;
}

static uint32_t wall_checksum(const game *game) {
    sb_world *world = game->level.world;
    const sb_object_info *info = sb_object_get_info(world, sb_object_find(world, "wall"));
    size_t size = (size_t)info->width * (size_t)info->height * 4 * sizeof(uint16_t);
    uint16_t *texels = test_malloc(size);
    assert_ok(sb_read_canvas(world, sb_object_find(world, "wall"), texels, &error));
    uint32_t sum = 0;
    for (size_t i = 0; i < size / sizeof *texels; i++)
        sum = sum * 31 + texels[i];
    test_free(texels);
    return sum;
}

static void new_keeps_the_old_painting_and_the_gallery_opens_it(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_LEFT);
    path old = game->painting.file;
    uint32_t painted = wall_checksum(game);
    double time = game->level.info->time;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    assert_string_not_equal(game->painting.file.text, old.text);
    assert_int_equal(game->level.info->rays, 0);

    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_string_equal(game->painting.file.text, old.text);
    assert_string_equal(painting_current(game->level.scene.text).text, old.text);
    assert_true(game->painting.cached);
    assert_between(game->level.gate.time, time - 0.001, time + 1);
    assert_int_equal(wall_checksum(game), painted);
}

static void a_replay_ends_in_the_same_bytes_and_writes_nothing(void **state) {
    game *game = *state;
    const sb_world_info *info = game->level.info;
    game->level.gate.time += 3;
    player_click(game, SDL_BUTTON_RIGHT);
    uint32_t painted = wall_checksum(game);
    uint64_t rays = info->rays;

    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
    int64_t size = folders_file_size(game->painting.file.text);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RIGHT, KMOD_NONE);
    assert_int_equal(info->rays, rays - 1);
    player_key(game, SDL_SCANCODE_LEFT, KMOD_NONE);
    player_key(game, SDL_SCANCODE_LEFT, KMOD_NONE);
    player_click(game, SDL_BUTTON_RIGHT);
    assert_int_equal(info->rays, 0);
    for (int i = 0; i < 4; i++)
        player_key(game, SDL_SCANCODE_UP, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    player_frames(game, 5);
    assert_int_equal(wall_checksum(game), painted);

    player_key(game, SDL_SCANCODE_LEFT, KMOD_NONE);
    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
    assert_int_equal(wall_checksum(game), painted);
    assert_true(painting_flush(&game->painting));
    assert_int_equal(folders_file_size(game->painting.file.text), size);
}

// Exports as the player would, and has the wall's paint compared with the file at `baked`.
static void assert_export_equals(game *game, const char *baked) {
    game->options.out = testing_path("export");
    remove(testing_path("export/wall_paint.png"));
    player_key(game, SDL_SCANCODE_E, KMOD_LCTRL);
    while (game->jobs.exporter)
        player_frames(game, 1);
    size_t size = 0, baked_size = 0;
    void *got = SDL_LoadFile(testing_path("export/wall_paint.png"), &size), *wanted = SDL_LoadFile(baked, &baked_size);
    assert_true(got && wanted && size == baked_size && !memcmp(got, wanted, size));
    SDL_free(got);
    SDL_free(wanted);
}

static void scribble(game *game, int counts, int frames) {
    player_button(SDL_BUTTON_LEFT, true);
    for (int i = 0; i < frames; i++) {
        player_move(counts, i % 2 ? counts : -counts);
        player_frames(game, 1);
    }
    player_button(SDL_BUTTON_LEFT, false);
    player_frames(game, 1);
}

static void play_redo_replay_and_bake_give_the_same_bytes(void **state) {
    game *game = *state;
    const sb_world_info *info = game->level.info;
    game->player.hand.grip.drips = true;
    game->player.hand.gap = HAND_MIN_GAP;
    scribble(game, 0, 10);
    game->player.hand = hand_make();
    player_key(game, SDL_SCANCODE_3, KMOD_NONE);
    scribble(game, -20, 5);
    player_click(game, SDL_BUTTON_RIGHT);
    player_key(game, SDL_SCANCODE_B, KMOD_NONE);
    scribble(game, 20, 5);
    player_key(game, SDL_SCANCODE_B, KMOD_NONE);
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    scribble(game, 0, 1);
    hand_dry(&game->player.hand, &game->level.gate);
    uint32_t played = wall_checksum(game);

    assert_true(painting_flush(&game->painting));
    path bake = path_format("'%s/spraybake-cli' bake '%s' '%s' --out '%s'", BUILD_DIR, game->options.scene,
                            game->painting.file.text, testing_path("baked"));
    assert_int_equal(system(bake.text), 0);
    assert_export_equals(game, testing_path("baked/wall_paint.png"));

    while (info->undos)
        player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_int_not_equal(wall_checksum(game), played);
    while (info->redos)
        player_key(game, SDL_SCANCODE_Y, KMOD_LCTRL);
    assert_int_equal(wall_checksum(game), played);

    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
    player_key(game, SDL_SCANCODE_UP, KMOD_NONE);
    assert_int_not_equal(wall_checksum(game), played);
    while (!game->player.playback.paused)
        player_frames(game, 1);
    assert_int_equal(wall_checksum(game), played);
    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
}

static void damage(void *user, const char *file) {
    assert_int_equal(truncate(file, folders_file_size(file) / 2), 0);
    ++*(int *)user;
}

static void a_damaged_cache_loses_nothing(void **state) {
    game *game = *state;
    path file = game->painting.file;
    uint32_t painted = wall_checksum(game);
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    int damaged = 0;
    folders_list(folders_get(FOLDERS_CACHE).text, damage, &damaged);
    assert_true(damaged > 0);
    player_drop(file.text);
    player_frames(game, 1);
    assert_false(game->painting.cached);
    assert_int_equal(wall_checksum(game), painted);
}

static void a_failed_export_says_so(void **state) {
    game *game = *state;
    game->options.out = testing_write("in the way", "", 0);
    player_key(game, SDL_SCANCODE_E, KMOD_LCTRL);
    assert_true(player_was_told(game, "The export failed"));
    assert_false(player_was_told(game, "Exported"));
}

static void a_failed_save_is_shown_and_tried_again(void **state) {
    game *game = *state;
    path file = game->painting.file;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)folders_file_size(file.text) + 10, usual.rlim_max});
    player_click(game, SDL_BUTTON_LEFT);
    player_frames(game, 6);
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    assert_int_equal(game->interface.screen, SCREEN_UNSAVED);
    player_key(game, SDL_SCANCODE_Q, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(game->quitting);
    assert_non_null(strstr(game->painting.save_error.message, "too large"));
    assert_true(game->painting.unsaved);
    assert_string_equal(game->painting.file.text, file.text);

    player_frames(game, 6);
    assert_true(player_was_told(game, "Saving works again"));
    uint64_t rays = game->level.info->rays;
    player_drop(file.text);
    player_frames(game, 1);
    assert_int_equal(game->level.info->rays, rays);
}

static void a_bad_file_leaves_the_painting_open(void **state) {
    game *game = *state;
    uint32_t painted = wall_checksum(game);
    const char newer[] = "{\"spraybake\": 99}\n";
    player_drop(testing_write("newer.jsonl", newer, strlen(newer)));
    player_drop(testing_write("broken.glb", "glTF", 4));
    player_frames(game, 2);
    assert_true(player_was_told(game, "newer.jsonl"));
    assert_true(player_was_told(game, "broken.glb"));
    assert_int_equal(wall_checksum(game), painted);
}

static void a_recording_in_use_is_continued_in_a_copy(void **state) {
    game *game = *state;
    path taken = game->painting.file;
    uint64_t rays = game->level.info->rays;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    sb_recorder *other = NULL;
    assert_ok(sb_recorder_open_with_settings(taken.text, "", 0, NULL, &other, &error));
    player_drop(taken.text);
    player_frames(game, 1);
    assert_true(player_was_told(game, "Another game"));
    path copy = game->painting.file;
    assert_string_not_equal(copy.text, taken.text);
    assert_ok(sb_recorder_close(other, &error));
    player_drop(copy.text);
    player_frames(game, 1);
    assert_int_equal(game->level.info->rays, rays);
}

static void a_changed_scene_keeps_what_still_applies(void **state) {
    game *game = *state;
    sb_event move = sb_make_event(SB_OP_MOVE);
    move.name = "board";
    assert_true(gate_apply(&game->level.gate, move));
    player_drop(testing_write("room.obj", player_room, (size_t)(strstr(player_room, "o board") - player_room)));
    player_frames(game, 2);
    assert_true(player_was_told(game, "room.obj has changed, and each part keeps its paint. Gone: board"));
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
}

static void a_recording_remembers_how_its_model_was_read(void **state) {
    game *game = *state;
    const char tile[] = "o wall\nv -90 0 -90\nv 90 0 -90\nv 90 0 90\nv -90 0 90\nf 1 2 3 4\n";
    const char *model = testing_write("tile.obj", tile, strlen(tile));
    game->first_scene = level_scene_name(model);
    game->options.level = (scene_options){.unit = 0.001f, .up_axis = SB_UP_Z, .texture_size = 96};
    player_drop(model);
    player_frames(game, 2);
    player_click(game, SDL_BUTTON_RIGHT);
    assert_near(game->level.info->high.y, 0.09, 1e-6);

    game->options.level = (scene_options){0};
    player_drop(model);
    player_frames(game, 2);
    assert_near(game->level.info->high.y, 0.09, 1e-6);
    assert_int_equal(game->level.info->rays, 1);
    path bake = path_format("'%s/spraybake-cli' bake '%s' '%s' --out '%s'", BUILD_DIR, model, game->painting.file.text,
                            testing_path("tile"));
    assert_int_equal(system(bake.text), 0);
    assert_export_equals(game, testing_path("tile/wall_paint.png"));
}

static void the_importers_warnings_are_shown(void **state) {
    game *game = *state;
    const char library[] = "newmtl a\nmap_Kd gone.png\n";
    const char model[] = "mtllib bare.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    testing_write("bare.mtl", library, strlen(library));
    player_drop(testing_write("bare.obj", model, strlen(model)));
    player_frames(game, 1);
    assert_true(player_was_told(game, "gone.png"));
    assert_non_null(strstr(game->level.warnings->texts[0], "gone.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_keeps_the_old_painting_and_the_gallery_opens_it),
        cmocka_unit_test_setup(a_replay_ends_in_the_same_bytes_and_writes_nothing, paint_afresh),
        cmocka_unit_test_setup(play_redo_replay_and_bake_give_the_same_bytes, paint_afresh),
        cmocka_unit_test_setup(a_damaged_cache_loses_nothing, paint_afresh),
        cmocka_unit_test_setup(a_failed_export_says_so, paint_afresh),
        cmocka_unit_test_setup(a_failed_save_is_shown_and_tried_again, paint_afresh),
        cmocka_unit_test_setup(a_bad_file_leaves_the_painting_open, paint_afresh),
        cmocka_unit_test_setup(a_recording_in_use_is_continued_in_a_copy, paint_afresh),
        cmocka_unit_test_setup(a_changed_scene_keeps_what_still_applies, paint_afresh),
        cmocka_unit_test(a_recording_remembers_how_its_model_was_read),
        cmocka_unit_test(the_importers_warnings_are_shown),
    };
    return cmocka_run_group_tests(tests, player_start_room, player_finish);
}
