// Animated models and places in the game: the bar, its keys and buttons, and what the recording keeps.
#include "game/player.h"
#include "support/animated.h"
#include "support/props.h"

static vec3s flag(const game *game) {
    return animated_middle(game->level.world, "flag");
}

static void keys_and_the_gamepad_steer_a_clip(void **state) {
    game game;
    player_open(&game, animated_write("keys.gltf", false));
    player_frames(&game, 2);
    assert_point(flag(&game), 0, 0, 0);
    player_key(&game, SDL_SCANCODE_RETURN, 0);
    player_frames(&game, 3);
    player_key(&game, SDL_SCANCODE_RETURN, 0);
    player_frames(&game, 2);
    assert_point(flag(&game), 4 * PLAYER_STEP, 0, 0);
    player_key(&game, SDL_SCANCODE_SLASH, 0);
    player_key(&game, SDL_SCANCODE_SEMICOLON, 0);
    assert_point(flag(&game), 0, 29.0f / 30, 0);
    player_key(&game, SDL_SCANCODE_SLASH, 0);
    player_key(&game, SDL_SCANCODE_APOSTROPHE, 0);
    assert_point(animated_middle(game.level.world, "door"), -1.5f, 0, 0.01f);
    player_key(&game, SDL_SCANCODE_SLASH, 0);
    assert_int_equal(game.session.clips.chosen, CLIP_PLAYER_DEFAULT);
    assert_point(animated_middle(game.level.world, "door"), -1.5f, 0, 0);

    SDL_Joystick *pad = player_plug_pad(&game);
    float fan_angle = game.player.hand.fan_angle;
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, 1);
    player_frames(&game, 1);
    player_press_pad(&game, pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 2);
    player_press_pad(&game, pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 3);
    assert_point(flag(&game), 0, 0.1f, 0);
    assert_true(game.player.hand.fan_angle == fan_angle);
    player_press_pad(&game, pad, SDL_CONTROLLER_BUTTON_X, 1);
    player_frames(&game, 1);
    assert_point(flag(&game), 0, 0.1f + 2 * PLAYER_STEP, 0);
    player_unplug_pad(&game, pad);
    assert_true(game_close(&game));
}

static void the_pointer_works_the_bar_and_does_not_spray_through_it(void **state) {
    game game;
    player_open(&game, animated_write("pointer.gltf", false));
    player_click_at(&game, 80, 84);
    player_click_at(&game, 140, 71);
    assert_int_equal(game.session.clips.chosen, 1);
    player_button_at(110, 84, true);
    player_frames(&game, 1);
    player_point(159, 45);
    player_frames(&game, 2);
    assert_point(flag(&game), 0, 1, 0);
    player_button_at(123, 45, false);
    player_frames(&game, 1);
    assert_near(flag(&game).y, 0.5, 0.03);
    player_click_at(&game, 59, 84);
    assert_true(game.session.clips.playing);
    assert_int_equal(game.level.info->rays, 0);
    assert_true(game_close(&game));
}

static void a_model_that_is_sprayed_as_it_runs_opens_again_as_it_was_left(void **state) {
    game game;
    player_open(&game, animated_write("runs.gltf", false));
    uint64_t bare = props_hash(game.level.world);
    vec2s seen;
    assert_true(camera_project(&game.player.camera, v3(0.3f, 0, 0), &seen));
    player_key(&game, SDL_SCANCODE_RETURN, 0);
    player_button_at((int)(160 * seen.x), (int)(90 * seen.y), true);
    player_frames(&game, 6);
    player_button_at((int)(160 * seen.x), (int)(90 * seen.y), false);
    player_frames(&game, 20);
    vec3s last = flag(&game);
    assert_between(player_paint_along(&game, (sb_vec3){last.x + 0.1f, 0, 1}, (sb_vec3){0, 0, -1}).cover, 0.3, 1);
    uint64_t painted = props_hash(game.level.world);
    assert_int_not_equal(painted, bare);
    player_restart(&game);
    assert_point(flag(&game), last.x, 0, 0);
    assert_true(game.session.clips.chosen == 0 && !game.session.clips.playing);
    assert_near(clip_player_position(&game.session.clips), last.x, 1e-5);
    assert_int_equal(props_hash(game.level.world), painted);
    assert_true(game_close(&game));
}

static void a_clip_is_found_again_by_its_name(void **state) {
    game game;
    const char *model = animated_write("renumbered.gltf", false);
    player_open(&game, model);
    player_key(&game, SDL_SCANCODE_SLASH, 0);
    player_click(&game, SDL_BUTTON_RIGHT);
    assert_int_equal(game.session.clips.chosen, 0);

    char *text = SDL_LoadFile(model, NULL), *first = strstr(text, "slide"), *second = strstr(text, "lift");
    path rest = path_format("%.*s", (int)(second - first) - 5, first + 5);
    char *swapped = NULL;
    SDL_asprintf(&swapped, "%.*slift%sslide%s", (int)(first - text), text, rest.text, second + 4);
    testing_write("renumbered.gltf", swapped, strlen(swapped));
    SDL_free(swapped);
    SDL_free(text);
    player_restart(&game);
    assert_int_equal(game.session.clips.chosen, 1);
    assert_true(game_close(&game));
}

static void a_place_loops_its_clips_and_records_none_of_that(void **state) {
    game game;
    player_open(&game, animated_write("place.gltf", true));
    assert_int_equal(game.player.camera.mode, CAMERA_WALKING);
    long long size = folders_file_size(game.painting.file.text);
    for (int i = 0; i < 37; i++)
        game_frame(&game, 0.5f);
    assert_point(flag(&game), 0.5f + PLAYER_STEP, 0, 0);
    assert_point(animated_middle(game.level.world, "door"), -1.5f, 0, (2.5f + PLAYER_STEP) / 4);
    assert_int_equal(folders_file_size(game.painting.file.text), size);
    // Its clock still stops in a long pause.
    assert_near(game.level.gate.time, 15, 0.01);
    assert_true(game_close(&game));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_the_gamepad_steer_a_clip),
        cmocka_unit_test(the_pointer_works_the_bar_and_does_not_spray_through_it),
        cmocka_unit_test(a_model_that_is_sprayed_as_it_runs_opens_again_as_it_was_left),
        cmocka_unit_test(a_clip_is_found_again_by_its_name),
        cmocka_unit_test(a_place_loops_its_clips_and_records_none_of_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
