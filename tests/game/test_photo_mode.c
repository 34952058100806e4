// The photo mode in the whole game: how it frames a subject, the gamepad, the replay, and the gallery's album.
#include "game/player.h"

#include "app/controls.h"
#include "app/jobs.h"

// A wall 40 m long and 3 m high, with another 6 m in front of it.
static const char lane[] = "o floor\nv -40 0 8\nv 40 0 8\nv 40 0 -8\nv -40 0 -8\nf 1 2 3 4\n"
                           "o wall\nv -20 0 -2\nv 20 0 -2\nv 20 3 -2\nv -20 3 -2\nf 5 6 7 8\n"
                           "o opposite\nv 40 0 4\nv -40 0 4\nv -40 5 4\nv 40 5 4\nf 9 10 11 12\n";
// A body, with a head that sticks far out of it.
static const char creature[] = "o body\nv -0.5 0 0\nv 0.5 0 0\nv 0.5 0.4 0\nv -0.5 0.4 0\nf 1 2 3 4\n"
                               "o head\nv 0.5 0.4 0\nv 0.9 0.4 0.3\nv 0.9 0.9 0.3\nf 5 6 7\n";

static game played;

static int finish(void **state) {
    return game_close(&played) ? 0 : -1;
}

static game *start(const char *name, const char *model) {
    player_start(&played, name, model);
    played.settings.photo_size = 240;
    played.settings.quality = SB_QUALITY_LOW;
    return &played;
}

static void dab(game *game, float x, float y, float radius) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    ray.from = (sb_vec3){x, y, -1}, ray.dir = (sb_vec3){0, 0, -1};
    ray.color = 0xff0000, ray.angle = glm_deg(atanf(radius)), ray.amount = 40 * radius * radius;
    assert_true(gate_apply(&game->level.gate, ray));
}

static void face_the_wall(game *game) {
    camera camera = game->player.camera;
    camera_start_walking(&camera, (vec3s){{0, 1.62f, 1}}, (vec3s){{0, 0, -1}});
    controls_place_player(game, &camera);
    assert_ok(sb_update(game->level.world, &error));
    player_frames(game, 2);
}

static bool is_in_frame(const game *game, float x, float y, float z) {
    vec2s seen;
    return camera_project(&game->photo.finder.camera, (vec3s){{x, y, z}}, &seen) && glms_vec2_min(seen) > 0.02f &&
           glms_vec2_max(seen) < 0.98f;
}

static void take_photo(game *game) {
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    player_frames(game, 1);
    jobs_finish_photo(game);
    assert_true(player_was_told(game, "The photo is saved"));
}

static void a_long_piece_is_framed_whole_from_where_one_could_stand(void **state) {
    game *game = start("lane.obj", lane);
    for (int i = -15; i <= 15; i++)
        dab(game, 0.6f * (float)i, 1.2f, 0.6f);
    face_the_wall(game);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    assert_true(is_in_frame(game, -9.4f, 0.8f, -2) && is_in_frame(game, 9.4f, 1.6f, -2));
    vec3s eye = game->photo.finder.camera.eye;
    assert_true(eye.y > 0.3f && eye.z < 4 && game->photo.finder.clearance == 0);
    // Neither the floor nor the wall behind lets the camera through.
    player_hold(SDL_SCANCODE_C, true);
    player_hold(SDL_SCANCODE_S, true);
    player_frames(game, 60);
    player_hold(SDL_SCANCODE_C, false);
    player_hold(SDL_SCANCODE_S, false);
    player_frames(game, 1);
    assert_between(game->photo.finder.camera.eye.y, 0.01, eye.y - 0.1);
    assert_between(game->photo.finder.camera.eye.z, eye.z, 3.99);
}

static void scribbles_beside_a_piece_are_left_out(void **state) {
    game *game = start("scribbles.obj", lane);
    dab(game, -0.3f, 1.6f, 0.5f);
    dab(game, 0.4f, 1.6f, 0.5f);
    for (int i = 0; i < 6; i++)
        dab(game, 1.2f + 0.35f * (float)i, 1.6f, 0.06f);
    face_the_wall(game);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    assert_true(is_in_frame(game, -0.75f, 1.15f, -2) && is_in_frame(game, 0.85f, 2.05f, -2));
    assert_false(is_in_frame(game, 1.9f, 1.6f, -2));
}

static void a_piece_that_is_still_being_baked_is_framed_again_when_it_is_done(void **state) {
    game *game = start("baking.obj", lane);
    face_the_wall(game);
    for (int i = 0; i < 6000; i++)
        dab(game, (float)i / 3000 - 0.5f, 1.6f, 0.05f);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    assert_int_equal(game->photo.subject, PHOTO_PLAYER);
    while (game->level.info->unbaked > 0)
        player_frames(game, 1);
    player_frames(game, 1);
    assert_int_equal(game->photo.subject, PHOTO_PIECE);
    assert_true(is_in_frame(game, -0.5f, 1.6f, -2) && is_in_frame(game, 1.5f, 1.6f, -2));
}

static void a_model_is_framed_whole_in_every_shape(void **state) {
    game *game = start("creature.obj", creature);
    player_click(game, SDL_BUTTON_LEFT);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    for (int shape = 0; shape < 7; shape++) {
        assert_true(is_in_frame(game, 0.9f, 0.9f, 0.3f) && is_in_frame(game, -0.5f, 0, 0));
        assert_false(is_in_frame(game, 1.6f, 1.5f, 0.3f) && is_in_frame(game, -1.1f, -0.5f, 0));
        if (shape == 6)
            assert_true(game->photo.panel.width == 135 && game->photo.panel.height == 240);
        player_key(game, SDL_SCANCODE_RIGHT, KMOD_NONE);
    }
}

static void a_gamepad_moves_the_camera_and_takes_a_photo(void **state) {
    game *game = start("pad.obj", lane);
    face_the_wall(game);
    SDL_Joystick *pad = player_plug_pad(game);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    viewfinder before = game->photo.finder;
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY, SDL_JOYSTICK_AXIS_MIN);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 3);
    const viewfinder *after = &game->photo.finder;
    assert_true(after->camera.eye.x > before.camera.eye.x + 0.1f && after->camera.pitch > before.camera.pitch + 5);
    assert_true(after->focal_length > before.focal_length);
    assert_near(game->player.camera.eye.x, 0, 1e-3);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    player_frames(game, 3);
    jobs_finish_photo(game);
    assert_true(folders_file_size(game->jobs.photo.out.text) > 0);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_B, 1);
    assert_int_equal(game->interface.screen, SCREEN_PLAY);
    assert_int_equal(game->level.info->rays, 0);
    player_unplug_pad(game, pad);
}

static void the_replay_ends_with_the_photo_mode_and_all_paint_is_back(void **state) {
    game *game = start("replay.obj", lane);
    for (int i = 0; i < 20; i++) {
        game->level.gate.time = i;
        dab(game, 0.1f * (float)i, 1.6f, 0.2f);
    }
    face_the_wall(game);
    player_key(game, SDL_SCANCODE_F4, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RIGHT, KMOD_NONE);
    player_frames(game, 3);
    // It rests 12 s before the end.
    assert_between(game->level.info->rays, 8, 9);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_false(game->painting.replaying);
    assert_int_equal(game->level.info->rays, 20);
}

static void press(game *game, const char *keys) {
    for (; *keys; keys++)
        player_key(game,
                   *keys == '>'   ? SDL_SCANCODE_RIGHT
                   : *keys == 'v' ? SDL_SCANCODE_DOWN
                                  : SDL_SCANCODE_RETURN,
                   KMOD_NONE);
    player_frames(game, 1);
}

static void the_album_shows_photos_and_a_deleted_painting_is_erased_with_them(void **state) {
    game *game = start("album.obj", lane);
    gallery *gallery = &game->interface.gallery;
    dab(game, 0, 1.6f, 0.5f);
    face_the_wall(game);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    take_photo(game);
    take_photo(game);
    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    assert_int_equal(gallery_visible(gallery, gallery->selected)->photos, 2);
    press(game, "vv>>>>!");
    assert_int_equal(gallery->album.count, 2);
    press(game, "!>");
    assert_true(gallery->album.enlarged && gallery->album.selected == 1);
    assert_int_equal(SDL_max(gallery->album.large.width, gallery->album.large.height), 240);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_true(game->interface.screen == SCREEN_GALLERY && !gallery->album.images);

    // What a link among its files leads to is not the painting's.
    const char *outside = testing_path("outside/kept.txt");
    assert_ok(folders_write(outside, "kept", 4, &error));
    assert_true(system_write_link(painting_extra(game->painting.file.text, "link").text, path_parent(outside).text));
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    path deleted = gallery->last_deleted;
    gallery->showing_deleted = true;
    gallery->selected = 0;
    widgets_reset(&game->interface.widgets);
    press(game, "v>!");
    assert_true(folders_file_size(deleted.text) > 0);
    press(game, "!");
    assert_int_equal(folders_file_size(deleted.text), -1);
    assert_false(folders_is_folder(painting_extra(deleted.text, "").text));
    assert_int_equal(folders_file_size(outside), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_long_piece_is_framed_whole_from_where_one_could_stand, finish),
        cmocka_unit_test_teardown(scribbles_beside_a_piece_are_left_out, finish),
        cmocka_unit_test_teardown(a_piece_that_is_still_being_baked_is_framed_again_when_it_is_done, finish),
        cmocka_unit_test_teardown(a_model_is_framed_whole_in_every_shape, finish),
        cmocka_unit_test_teardown(a_gamepad_moves_the_camera_and_takes_a_photo, finish),
        cmocka_unit_test_teardown(the_replay_ends_with_the_photo_mode_and_all_paint_is_back, finish),
        cmocka_unit_test_teardown(the_album_shows_photos_and_a_deleted_painting_is_erased_with_them, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
