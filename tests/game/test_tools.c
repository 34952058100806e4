// A writer's tools in the whole game: the slots, the steady hand, the projector, wrapped stencils and what is said.

#include "app/tools.h"
#include "game/player.h"

#include <stb_image.h>

#define DRUM_RADIUS 0.3f
#define DRUM_SIDES 32

// A floor, a wall along z = -2 that is two objects, and a drum behind the player, at z = 2.
static const char *make_room(void) {
    static char text[8192] = "o floor\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4\n"
                             "o left\nv -1.5 0 -2\nv -0.1 0 -2\nv -0.1 2.4 -2\nv -1.5 2.4 -2\nf 5 6 7 8\n"
                             "o right\nv -0.1 0 -2\nv 1.5 0 -2\nv 1.5 2.4 -2\nv -0.1 2.4 -2\nf 9 10 11 12\no drum\n";
    for (int i = 0; i <= DRUM_SIDES; i++) {
        float angle = 2 * GLM_PIf * ((float)i + 0.5f) / DRUM_SIDES, x = DRUM_RADIUS * sinf(angle),
              z = 2 + DRUM_RADIUS * cosf(angle);
        SDL_strlcat(text, path_format("v %f 1 %f\nv %f 2.2 %f\n%s", x, z, x, z, i ? "f -4 -2 -1 -3\n" : "").text,
                    sizeof text);
    }
    return text;
}

static int start(void **state) {
    static game played;
    player_start(&played, "room.obj", make_room());
    *state = &played;
    return 0;
}

static int start_afresh(void **state) {
    game *game = *state;
    if (game->player.camera.mode == CAMERA_STEADY)
        player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    game->player.hand = hand_make();
    game->player.hand.grip.drips = false;
    game->player.camera.yaw = game->player.camera.pitch = 0;
    player_frames(game, 1);
    game->notices.count = 0;
    return 0;
}

static float cover_on_wall(game *game, float x, float y) {
    return player_paint_along(game, (sb_vec3){x, y, -1.9f}, (sb_vec3){0, 0, -1}).cover;
}

static void the_cans_the_stencils_and_the_place_last_through_a_restart(void **state) {
    game *game = *state;
    sb_grip *grip = &game->player.hand.grip;
    grip->color = 0x804020;
    player_key(game, SDL_SCANCODE_EQUALS, KMOD_NONE);
    assert_int_equal(grip->color, 0x98644a);
    player_key(game, SDL_SCANCODE_MINUS, KMOD_NONE);
    assert_int_equal(grip->color, 0x804020);
    player_key(game, SDL_SCANCODE_F5, KMOD_NONE);
    player_key(game, SDL_SCANCODE_G, KMOD_NONE);
    player_key(game, SDL_SCANCODE_2, KMOD_LCTRL);
    player_click(game, SDL_BUTTON_LEFT);
    player_key(game, SDL_SCANCODE_LEFTBRACKET, KMOD_NONE);
    player_key(game, SDL_SCANCODE_1, KMOD_NONE);
    const char *card = testing_path("my.tag.png");
    assert_ok(sb_write_png(card, (const uint8_t[]){255, 0}, 2, 1, 1, &error));
    player_drop(card);
    player_wheel(1);
    player_move(200, 50);
    player_key(game, SDL_SCANCODE_D, KMOD_NONE);
    player_frames(game, 8);
    remove(card);
    camera stood = game->player.camera;

    player_restart(game);
    assert_int_equal(grip->cap, SB_CAP_MOP);
    assert_int_equal(grip->color, palette_make().slots[0].color);
    assert_int_equal(game->player.palette.recent[0], 0x804020);
    assert_near(glms_vec3_distance(game->player.camera.eye, stood.eye), 0, 0.01);
    assert_near(game->player.camera.yaw, 20, 0.001);
    assert_string_equal(stencil_name(game->player.stencil.files[game->player.stencil.count - 1]).text, "my.tag");
    player_key(game, SDL_SCANCODE_2, KMOD_NONE);
    assert_true(grip->color == 0x804020 && grip->cap == SB_CAP_SKINNY && grip->finish == SB_FINISH_GLOSS);
    physics_place_player(game->level.physics, (sb_vec3){0, PHYSICS_EYE_HEIGHT, 0});
}

static void a_steady_view_holds_still_and_keeps_the_wall_under_the_pointer(void **state) {
    game *game = *state;
    const camera *camera = &game->player.camera;
    const sb_hit *hit = &game->player.sight.hit;
    vec3s eye = camera->eye;
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    player_move(300, 0);
    player_point(100, 30);
    player_frames(game, 2);
    assert_near(camera->yaw, 0, 0);
    sb_vec3 pointed = hit->point;
    assert_near(pointed.x, 2 * tanf(glm_rad(30)) * 20.5 / 45, 0.01);
    player_wheel(5);
    player_frames(game, 1);
    assert_between(camera->fov, 25, 40);
    assert_near(glms_vec3_distance(vec_in(hit->point), vec_in(pointed)), 0, 0.001);

    SDL_PushEvent(&(SDL_Event){
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .state = 1, .x = 100, .y = 30}});
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 70, .y = 50, .xrel = -30, .yrel = 20}});
    player_frames(game, 1);
    assert_near(glms_vec3_distance(vec_in(hit->point), vec_in(pointed)), 0, 0.001);
    player_button(SDL_BUTTON_RIGHT, false);
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    player_frames(game, 1);
    assert_near(glms_vec3_distance(camera->eye, eye), 0, 0.01);
    assert_int_equal(game->level.info->rays, 0);
}

// Drags from left to right, shaking up and down by 10 pixels. Returns the most that the can strayed, in metres.
static float drag_shakily(game *game) {
    float farthest = 0;
    player_button_at(40, 45, true);
    player_frames(game, 1);
    float level = game->player.hand.target.y;
    for (int x = 50; x <= 120; x += 10) {
        player_point(x, x == 120 ? 45 : x % 20 ? 35 : 55);
        player_frames(game, 1);
        farthest = fmaxf(farthest, fabsf(game->player.hand.target.y - level));
    }
    player_button_at(120, 45, false);
    player_frames(game, 1);
    return farthest;
}

static void smoothing_calms_a_shaky_line_and_the_ruler_straightens_it(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    player_hold(SDL_SCANCODE_R, true);
    assert_between(drag_shakily(game), 0.24, 0.27);
    player_hold(SDL_SCANCODE_R, false);
    float level = game->player.hand.target.y;
    for (int i = -9; i <= 9; i++) {
        assert_between(cover_on_wall(game, 0.1f * (float)i + 0.02f, level), 0.8, 1);
        assert_near(cover_on_wall(game, 0.1f * (float)i + 0.02f, level + 0.2f), 0, 0);
    }
    assert_int_equal(game->level.info->undos, 1);
    for (int i = 0; i < 4; i++)
        player_key(game, SDL_SCANCODE_PERIOD, KMOD_NONE);
    assert_between(drag_shakily(game), 0.01, 0.06);
}

static void a_roller_turns_across_its_path_and_a_splat_can_be_a_metre_wide(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_F10, KMOD_NONE);
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    game->player.hand.straight = true;
    game->player.hand.style = 0;
    drag_shakily(game);
    float level = game->player.hand.target.y;
    assert_near(cover_on_wall(game, 0.3f, level + 0.14f), 1, 0.01);
    assert_near(cover_on_wall(game, 0.3f, level + 0.17f), 0, 0);

    game->player.hand.splat_size = 1;
    sb_event splat = hand_splat(&game->player.hand, &game->player.sight, 1);
    float radius = tanf(glm_rad(splat.angle)) * glms_vec3_distance(vec_in(splat.from), game->player.hand.target);
    assert_between(radius, 1, 1.2);
}

// The middle of the next frame.
static void look(game *game, uint8_t rgb[3]) {
    player_key(game, SDL_SCANCODE_F12, KMOD_NONE);
    const char *said = strstr(game->notices.items[game->notices.count - 1].text, "/screenshots/");
    int width = 0, height = 0;
    uint8_t *pixels =
        stbi_load(path_format("%s%s", folders_get(FOLDERS_DATA).text, said).text, &width, &height, NULL, 3);
    memcpy(rgb, pixels + 3 * (width * (height / 2 + 6) + width / 2 - 10), 3);
    stbi_image_free(pixels);
}

static void a_sketch_shows_blocks_nothing_and_stays_with_its_painting(void **state) {
    game *game = *state;
    const sketch_place *place = &game->player.sketch.place;
    const char *sketch = testing_path("sketch.png");
    assert_ok(sb_write_png(sketch, (const uint8_t[]){255, 0, 0, 255, 0, 0}, 2, 1, 3, &error));
    player_key(game, SDL_SCANCODE_J, KMOD_NONE);
    player_drop(sketch);
    player_frames(game, 2);
    player_click(game, SDL_BUTTON_LEFT);
    assert_true(place->pinned && !game->level.info->rays);
    uint8_t shown[3], dimmed[3], hidden[3];
    look(game, shown);
    player_move(100, 0);
    player_key(game, SDL_SCANCODE_J, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    player_move(-100, 0);
    assert_near(place->pose.position.x, 0, 0.01);
    player_click(game, SDL_BUTTON_LEFT);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);

    assert_ok(sb_write_png(sketch, (const uint8_t[]){0, 255, 0}, 1, 1, 3, &error));
    player_key(game, SDL_SCANCODE_J, KMOD_NONE);
    player_drop(sketch);
    player_frames(game, 2);
    assert_int_equal(game->player.sketch.picture.width, 1);
    player_click(game, SDL_BUTTON_RIGHT);
    assert_int_equal(game->player.sketch.picture.width, 2);

    remove(sketch);
    player_restart(game);
    look(game, dimmed);
    player_key(game, SDL_SCANCODE_K, KMOD_NONE);
    look(game, hidden);
    assert_near(shown[1], 0.4 * hidden[1], 4);
    assert_near(dimmed[1], 0.6 * hidden[1], 4);
    path first = game->painting.file;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    assert_false(place->pinned);

    player_drop(first.text);
    player_frames(game, 2);
    assert_true(place->pinned);
    player_key(game, SDL_SCANCODE_J, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    assert_true(system_describe(painting_extra(first.text, PAINTING_SKETCH).text).size <= 0);
}

static void a_stencils_metadata_stays_out_of_the_painting(void **state) {
    game *game = *state;
    path make = path_format("/usr/bin/python3 -c \"from PIL import Image, PngImagePlugin as p; import sys; "
                            "t = p.PngInfo(); t.add_text('File', '/home/secret'); t.add_itxt('Author', 'secret'); "
                            "Image.new('P', (8, 8)).save(sys.argv[1], pnginfo=t, transparency=1, exif=b'secret'); "
                            "open(sys.argv[1], 'ab').write(b'a secret after the end')\" '%s'",
                            testing_path("private.png"));
    assert_int_equal(system(make.text), 0);
    player_drop(testing_path("private.png"));
    player_frames(game, 2);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    const painting_image *image = painting_find_image(&game->painting, game->level.info->stencil_image);
    assert_true(image && memmem(image->png, image->size, "tRNS", 4) && !memmem(image->png, image->size, "secret", 6));
    player_click(game, SDL_BUTTON_LEFT);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
}

static void a_phones_photo_is_turned_upright(void **state) {
    game *game = *state;
    // A grey JPEG of 16 x 8, dark on the left, whose Exif block asks for a quarter turn clockwise.
    path make = path_format("/usr/bin/python3 -c \"from PIL import Image; import sys; i = Image.new('L', (16, 8), "
                            "255); i.paste(0, (0, 0, 8, 8)); "
                            "e = Image.Exif(); e[274] = 6; i.save(sys.argv[1], exif=e.tobytes())\" '%s'",
                            testing_path("phone.JPG"));
    assert_int_equal(system(make.text), 0);
    player_drop(testing_path("phone.JPG"));
    player_frames(game, 1);
    const image_texture *picture = &game->player.sketch.picture;
    assert_true(picture->width == 8 && picture->height == 16);
    uint8_t pixels[16][8][4];
    game->window.gl.GetTextureImage(picture->name, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    assert_true(pixels[2][4][0] < 20 && pixels[13][4][0] > 235);
    player_drop(testing_write("torn.jpg", "\xff\xd8\xff", 3));
    player_frames(game, 1);
    assert_true(player_was_told(game, "torn.jpg is not a PNG or JPEG"));
}

static float cover_on_drum(game *game, float arc) {
    vec3s out = {{sinf(arc / DRUM_RADIUS), 0, -cosf(arc / DRUM_RADIUS)}};
    return player_paint_along(game, vec_out(vec_along((vec3s){{0, game->player.camera.eye.y, 2}}, out, 0.5f)),
                              vec_out(glms_vec3_negate(out)))
        .cover;
}

static void a_stencil_wraps_round_a_drum_and_its_edge_stays_sharp(void **state) {
    game *game = *state;
    // 70 cm wide, with a hole in the middle 50 cm.
    uint8_t card[70][140];
    for (int i = 0; i < 70 * 140; i++)
        card[i / 140][i % 140] = i % 140 >= 20 && i % 140 < 120 ? 0 : 255;
    assert_ok(sb_write_png(testing_path("slot.png"), (const uint8_t *)card, 140, 70, 1, &error));
    game->player.camera.yaw = 180;
    game->player.stencil.size = 0.7f;
    player_drop(testing_path("slot.png"));
    player_frames(game, 2);
    player_click(game, SDL_BUTTON_LEFT);
    player_restart(game);
    player_move(-88, 0);
    player_button(SDL_BUTTON_LEFT, true);
    for (int i = 0; i < 44; i++) {
        player_move(4, 0);
        player_frames(game, 1);
    }
    player_button(SDL_BUTTON_LEFT, false);
    player_frames(game, 1);
    for (int side = -1; side <= 1; side += 2) {
        assert_between(cover_on_drum(game, 0.235f * (float)side), 0.8, 1);
        assert_between(cover_on_drum(game, 0.265f * (float)side), 0, 0.1);
    }
}

static void undo_and_clearing_say_what_they_did(void **state) {
    game *game = *state;
    game->player.hand.straight = true;
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    drag_shakily(game);
    float level = game->player.hand.target.y;
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    assert_true(player_was_told(game, "Cleared the right. The piece goes on over the left"));
    assert_between(cover_on_wall(game, -0.5f, level), 0.8, 1);
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    assert_near(cover_on_wall(game, -0.5f, level), 0, 0);

    game->player.camera.yaw = 180;
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_true(player_was_told(game, "Undid the clearing of the left"));
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_true(player_was_told(game, "Undid a line on the left, behind you"));
    player_key(game, SDL_SCANCODE_Y, KMOD_LCTRL);
    assert_true(player_was_told(game, "Redid a line"));
}

static void live_mode_times_both_methods_and_says_what_is_missing(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_RIGHT);
    player_key(game, SDL_SCANCODE_TAB, KMOD_NONE);
    player_frames(game, 2);
    assert_true(game->session.mode_seconds[SB_MODE_BAKED] > 0 && game->session.mode_seconds[SB_MODE_LIVE] > 0);
    assert_non_null(strstr(hud_explain_mode(game->mode, game->level.info).text, "its 0 sprays"));
    assert_non_null(strstr(hud_explain_mode(game->mode, game->level.info).text, "other marks, of which there is 1."));
    sb_world_info full = {.rays = SB_LIVE_RAYS + 60, .live_rays = SB_LIVE_RAYS};
    assert_non_null(strstr(hud_explain_mode(game->mode, &full).text, "only the newest 2048 sprays"));
    game->mode = SB_MODE_BAKED;
}

static void a_layer_is_added_painted_on_dimmed_and_hidden(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_F10, KMOD_NONE);
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);
    game->player.hand.grip.color = 0xff0000;
    player_click(game, SDL_BUTTON_LEFT);
    player_key(game, SDL_SCANCODE_PAGEDOWN, KMOD_NONE);
    game->player.hand.grip.color = 0x0000ff;
    player_click(game, SDL_BUTTON_LEFT);
    assert_int_equal(player_paint_in_sight(game).color, 0xff0000);

    player_key(game, SDL_SCANCODE_PAGEUP, KMOD_NONE);
    player_restart(game);
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);
    for (int i = 0; i < 5; i++)
        player_key(game, SDL_SCANCODE_LEFT, KMOD_NONE);
    assert_near(player_paint_in_sight(game).color >> 16, 188, 1);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(player_paint_in_sight(game).color, 0x0000ff);
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);

    uint64_t rays = game->level.info->rays;
    player_click(game, SDL_BUTTON_LEFT);
    player_click(game, SDL_BUTTON_RIGHT);
    assert_int_equal(game->level.info->rays, rays);
    assert_true(player_was_told(game, "This layer is hidden"));
}

static void a_plain_colour_drops_a_kept_finish_and_keeps_a_chosen_one(void **state) {
    game *game = *state;
    sb_grip *grip = &game->player.hand.grip;
    grip->finish = SB_FINISH_CHROME;
    player_key(game, SDL_SCANCODE_9, KMOD_NONE);
    assert_int_equal(grip->finish, SB_FINISH_CHROME);
    player_key(game, SDL_SCANCODE_9, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_0, KMOD_NONE);
    assert_int_equal(grip->finish, SB_FINISH_MATTE);
    player_key(game, SDL_SCANCODE_9, KMOD_NONE);
    assert_int_equal(grip->finish, SB_FINISH_CHROME);
}

static void the_new_tools_work_from_a_gamepad(void **state) {
    game *game = *state;
    SDL_Joystick *pad = player_plug_pad(game);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_RIGHTSTICK, 1);
    assert_true(game->player.camera.mode == CAMERA_STEADY);
    game->player.hand.grip.color = 0x123456;
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_Y, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 7);
    game->interface.can_panel.slot_cursor = 0;
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(game->player.palette.slots[9].color, 0x123456);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_A, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 3);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_A, 1);
    assert_true(game->interface.screen == SCREEN_BROWSER && game->interface.browser.purpose == COMMAND_OPEN_SKETCH);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_B, 1);
    player_unplug_pad(game, pad);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_cans_the_stencils_and_the_place_last_through_a_restart, start_afresh),
        cmocka_unit_test_setup(a_steady_view_holds_still_and_keeps_the_wall_under_the_pointer, start_afresh),
        cmocka_unit_test_setup(smoothing_calms_a_shaky_line_and_the_ruler_straightens_it, start_afresh),
        cmocka_unit_test_setup(a_roller_turns_across_its_path_and_a_splat_can_be_a_metre_wide, start_afresh),
        cmocka_unit_test_setup(a_stencils_metadata_stays_out_of_the_painting, start_afresh),
        cmocka_unit_test_setup(a_sketch_shows_blocks_nothing_and_stays_with_its_painting, start_afresh),
        cmocka_unit_test_setup(a_phones_photo_is_turned_upright, start_afresh),
        cmocka_unit_test_setup(a_stencil_wraps_round_a_drum_and_its_edge_stays_sharp, start_afresh),
        cmocka_unit_test_setup(undo_and_clearing_say_what_they_did, start_afresh),
        cmocka_unit_test_setup(live_mode_times_both_methods_and_says_what_is_missing, start_afresh),
        cmocka_unit_test_setup(a_layer_is_added_painted_on_dimmed_and_hidden, start_afresh),
        cmocka_unit_test_setup(a_plain_colour_drops_a_kept_finish_and_keeps_a_chosen_one, start_afresh),
        cmocka_unit_test_setup(the_new_tools_work_from_a_gamepad, start_afresh),
    };
    return cmocka_run_group_tests(tests, start, player_finish);
}
