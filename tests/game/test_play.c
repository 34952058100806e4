// The can, stencils, the orbit view and the gamepad, in the whole game.
#include "game/player.h"

static int start_afresh(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    game->player.hand = hand_make();
    game->player.camera.yaw = 0;
    return 0;
}

static void a_click_shorter_than_a_frame_leaves_a_mark(void **state) {
    game *game = *state;
    assert_int_equal(game->player.camera.mode, CAMERA_WALKING);
    player_click(game, SDL_BUTTON_LEFT);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_near(player_paint_in_sight(game).cover, 0, 0);
    player_key(game, SDL_SCANCODE_Y, KMOD_LCTRL);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    assert_near(player_paint_in_sight(game).cover, 0, 0);
}

static void the_nozzle_stays_in_front_of_what_is_in_sight(void **state) {
    game *game = *state;
    const hand *hand = &game->player.hand;
    player_button(SDL_BUTTON_LEFT, true);
    int on_board = 0;
    for (int step = 0; step < 24; step++) {
        player_move(step < 12 ? 20 : -20, 0);
        player_frames(game, 1);
        sb_hit hit = sb_raycast(game->level.world, hand->grip.nozzle, hand->grip.aim, 9, (sb_object){0});
        assert_int_equal(hit.object.id, game->player.sight.hit.object.id);
        assert_between(hit.distance, hand->gap - 0.001, 1.3);
        on_board += hit.point.z > -1.1f;
    }
    assert_between(on_board, 6, 18);
    player_button(SDL_BUTTON_LEFT, false);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 30}});
    player_frames(game, 2);
    assert_near(hand->grip.nozzle.z, -2 + HAND_MIN_GAP, 0.005);
}

// The least and the most cover along the middle of the line that `count` frames of this input draw on the wall.
static vec2s spray_line(game *game, int count, int reports, int counts_a_report) {
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    game->player.camera.yaw = -30;
    player_frames(game, 1);
    sb_vec3 start = game->player.sight.hit.point;
    player_button(SDL_BUTTON_LEFT, true);
    for (int frame = 0; frame < count; frame++) {
        for (int i = 0; i < reports; i++)
            player_move(counts_a_report, 0);
        player_frames(game, 1);
    }
    player_button(SDL_BUTTON_LEFT, false);
    player_frames(game, 1);
    sb_world *world = game->level.world;
    sb_vec3 end = game->player.sight.hit.point;
    vec2s cover = {{1, 0}};
    for (int i = 4; i <= 16; i++) {
        vec2s at = glms_vec2_lerp((vec2s){{start.x, start.y}}, (vec2s){{end.x, end.y}}, (float)i / 20);
        float sum = 0;
        for (int speck = 0; speck < 8; speck++) {
            sb_hit hit = sb_raycast(world, (sb_vec3){at.x + 0.003f * (float)speck, at.y + 0.01f, -1.9f},
                                    (sb_vec3){0, 0, -1}, 1, (sb_object){0});
            sb_paint paint;
            assert_ok(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, &error));
            sum += paint.cover / 8;
        }
        cover = (vec2s){{fminf(cover.x, sum), fmaxf(cover.y, sum)}};
    }
    return cover;
}

static void a_brisk_line_is_solid_and_a_flick_is_light(void **state) {
    assert_between(spray_line(*state, 10, 6, 5).x, 0.85, 1);
    assert_between(spray_line(*state, 10, 30, 1).x, 0.85, 1);
    vec2s flick = spray_line(*state, 2, 50, 3);
    assert_between(flick.x, 0.4, 0.85);
    assert_between(flick.y, flick.x, flick.x + 0.3);
}

static void the_buff_and_clearing_take_paint_off(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_LEFT);
    float painted = player_paint_in_sight(game).cover;
    player_key(game, SDL_SCANCODE_DELETE, KMOD_LSHIFT);
    assert_near(player_paint_in_sight(game).cover, 0, 0);
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_near(player_paint_in_sight(game).cover, painted, 0);
    player_key(game, SDL_SCANCODE_B, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    assert_between(player_paint_in_sight(game).cover, 0, painted / 4);
}

static void losing_the_focus_lets_go_of_the_cap(void **state) {
    game *game = *state;
    player_button(SDL_BUTTON_LEFT, true);
    player_frames(game, 1);
    assert_near(game->player.hand.grip.pressure, 1, 0);
    SDL_PushEvent(&(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    player_frames(game, 1);
    assert_near(game->player.hand.grip.pressure, 0, 0);
}

static void a_typed_colour_is_sprayed_and_picked_up_again(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_Q, KMOD_NONE);
    SDL_Keysym azerty_a = {.scancode = SDL_SCANCODE_Q, .sym = SDLK_a};
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = azerty_a}});
    SDL_PushEvent(&(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = "#20a0Fc"}});
    player_frames(game, 2);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    player_key(game, SDL_SCANCODE_3, KMOD_NONE);
    assert_int_equal(game->player.hand.grip.color, palette_make().slots[2].color);
    player_key(game, SDL_SCANCODE_I, KMOD_NONE);
    assert_int_equal(game->player.hand.grip.color, 0x20a0fc);
}

static void keys_go_by_position_and_shortcuts_by_letter(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_RIGHT);
    assert_int_equal(game->level.info->rays, 1);
    SDL_Keysym azerty_z = {.scancode = SDL_SCANCODE_W, .sym = SDLK_z};
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = azerty_z}});
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYUP, .keysym = azerty_z}});
    player_frames(game, 1);
    assert_near(game->input.frame.walk_ahead, 1, 0);
    azerty_z.mod = KMOD_LCTRL;
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = azerty_z}});
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYUP, .keysym = azerty_z}});
    player_frames(game, 2);
    assert_int_equal(game->level.info->rays, 0);
}

static void a_dropped_stencil_is_placed_and_recorded_once(void **state) {
    game *game = *state;
    const sb_world_info *info = game->level.info;
    player_drop(testing_write("text.PNG", "not a picture", 13));
    player_frames(game, 1);
    assert_true(player_was_told(game, "text.PNG is not a PNG"));

    const char *card = testing_path("card.png");
    assert_ok(sb_write_png(card, (const uint8_t[]){255, 255, 255, 0, 255, 255, 255, 0}, 4, 2, 1, &error));
    player_drop(card);
    player_frames(game, 1);
    player_key(game, SDL_SCANCODE_UP, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    assert_int_equal(info->rays, 0);
    assert_near(info->stencil_pose.position.z, -1.988, 0.001);
    assert_near(info->stencil_width / info->stencil_height, 2, 0.001);
    player_click(game, SDL_BUTTON_LEFT);
    assert_near(player_paint_in_sight(game).cover, 0, 0);

    player_key(game, SDL_SCANCODE_T, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(info->last_image, 1);
    player_key(game, SDL_SCANCODE_Y, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
}

static void a_walker_orbits_the_point_in_sight_and_comes_back(void **state) {
    game *game = *state;
    const camera *camera = &game->player.camera;
    player_frames(game, 1);
    vec3s eye = camera->eye;
    player_key(game, SDL_SCANCODE_O, KMOD_NONE);
    player_key(game, SDL_SCANCODE_D, KMOD_NONE);
    assert_near(camera->pivot.z, -2, 0.001);
    assert_between(camera->eye.x - eye.x, 0.05, 0.3);
    player_key(game, SDL_SCANCODE_O, KMOD_NONE);
    player_frames(game, 1);
    assert_near(glms_vec3_distance(camera->eye, eye), 0, 0.02);
}

static void a_gamepad_sprays_by_pressure_and_works_the_menu(void **state) {
    game *game = *state;
    SDL_Joystick *pad = player_plug_pad(game);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, -16000);
    player_frames(game, 3);
    assert_near(game->player.hand.grip.pressure, 0.47, 0.02);
    assert_between(game->player.camera.yaw, -10, -1);
    assert_true(game->level.info->rays > 0);

    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_START, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_UP, 3);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 2);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_B, 1);
    assert_int_equal(game->interface.screen, SCREEN_PLAY);
    settings saved;
    settings_load(&saved, &game->notices);
    cJSON_Delete(saved.known);
    assert_near(saved.volume, 0.7, 0.001);

    player_unplug_pad(game, pad);
    assert_null(game->input.pad);
}

// Clears the window to magenta, and tells whether the next frame draws over that.
static bool draws(game *game) {
    const GladGLContext *gl = &game->window.gl;
    uint8_t pixel[4];
    gl->ClearColor(1, 0, 1, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    player_frames(game, 1);
    gl->ReadPixels(80, 60, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] != 255 || pixel[1] != 0 || pixel[2] != 255;
}

static void wait_for(game *game, int seconds) {
    for (int i = 0; i < 2 * seconds; i++)
        game_frame(game, 0.5f);
}

static void a_still_window_sleeps_until_something_changes(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_LEFT);
    wait_for(game, 12);
    assert_true(draws(game)); // the paint is drying
    wait_for(game, 12);
    assert_true(game_is_asleep(game));
    assert_false(draws(game));
    SDL_PushEvent(&(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_EXPOSED}});
    assert_true(draws(game));
    wait_for(game, 4);
    assert_false(draws(game));
    notices_add(&game->notices, NOTICE_HINT, "Something has happened");
    assert_true(draws(game));
}

static void a_model_of_any_size_is_painted_in_orbit(void **state) {
    game *game = *state;
    const char *const sizes[] = {"0.004", "9500"};
    for (int i = 0; i < 2; i++) {
        const char *s = sizes[i];
        path model = path_format("v -%s -%s 0\nv %s -%s 0\nv 0 %s 0\nf 1 2 3\n", s, s, s, s, s);
        player_drop(testing_write(i ? "huge.obj" : "tiny.obj", model.text, strlen(model.text)));
        player_frames(game, 1);
        assert_true(game->player.camera.mode == CAMERA_ORBIT);
        player_key(game, SDL_SCANCODE_DELETE, KMOD_LSHIFT);
        player_key(game, SDL_SCANCODE_U, KMOD_NONE);
        player_click(game, SDL_BUTTON_LEFT);
        assert_between(player_paint_in_sight(game).cover, 0.3, 1);
        float share = 0;
        assert_ok(sb_coverage(game->level.world, game->player.sight.hit.object, 0, 1, &share, &error));
        assert_between(share, 0.0005, 0.05);
    }
    assert_true(player_was_told(game, "huge.obj is large"));
    // At the usual density its canvas passed the limit, but that is no longer true.
    assert_false(player_was_told(game, "density is lowered"));
    uint64_t rays = game->level.info->rays;
    player_button(SDL_BUTTON_RIGHT, true);
    player_move(50, 0);
    player_button(SDL_BUTTON_RIGHT, false);
    player_frames(game, 1);
    assert_near(game->player.camera.yaw, -5, 0.01);
    assert_int_equal(game->level.info->rays, rays);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_shorter_than_a_frame_leaves_a_mark),
        cmocka_unit_test_setup(the_nozzle_stays_in_front_of_what_is_in_sight, start_afresh),
        cmocka_unit_test_setup(a_brisk_line_is_solid_and_a_flick_is_light, start_afresh),
        cmocka_unit_test_setup(the_buff_and_clearing_take_paint_off, start_afresh),
        cmocka_unit_test_setup(losing_the_focus_lets_go_of_the_cap, start_afresh),
        cmocka_unit_test_setup(a_typed_colour_is_sprayed_and_picked_up_again, start_afresh),
        cmocka_unit_test_setup(keys_go_by_position_and_shortcuts_by_letter, start_afresh),
        cmocka_unit_test_setup(a_dropped_stencil_is_placed_and_recorded_once, start_afresh),
        cmocka_unit_test_setup(a_walker_orbits_the_point_in_sight_and_comes_back, start_afresh),
        cmocka_unit_test_setup(a_gamepad_sprays_by_pressure_and_works_the_menu, start_afresh),
        cmocka_unit_test_setup(a_still_window_sleeps_until_something_changes, start_afresh),
        cmocka_unit_test_setup(a_model_of_any_size_is_painted_in_orbit, start_afresh),
    };
    return cmocka_run_group_tests(tests, player_start_room, player_finish);
}
