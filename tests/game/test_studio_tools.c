// The artist's tools in the orbit view: edits to the model, parts, logos, symmetry, a pen, layers and views.
#include "game/player.h"

#include "app/commands.h"
#include "app/tools.h"
#include "session/layers.h"
#include "session/library.h"

#define RED 0xff0000
#define BLUE 0x0000ff

// A box 1 m wide and high and 2 m long about (x, y, 0), whose front face is glass.
static path box(const char *name, float x, float y, float scale) {
    path text = path_format("o %s\n", name);
    for (int i = 0; i < 8; i++)
        text = path_format("%sv %g %g %g\n", text.text, x + scale * (i & 1 ? 0.5 : -0.5),
                           y + scale * (i & 2 ? 0.5 : -0.5), scale * (i & 4 ? 1.0 : -1.0));
    return path_format("%susemtl steel\nf -8 -6 -5 -7\nf -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\n"
                       "usemtl glass\nf -4 -3 -1 -2\n",
                       text.text);
}

static const char *write_van(const char *name, float body_height, const char *second_part) {
    static const char materials[] = "newmtl steel\nKd 0.6 0.6 0.6\nnewmtl glass\nKd 0.3 0.3 0.3\n";
    testing_write("van.mtl", materials, strlen(materials));
    path text =
        path_format("mtllib van.mtl\n%s%s", box("body", 0, body_height, 1).text, box(second_part, 0, -1, 0.4f).text);
    return testing_write(name, text.text, strlen(text.text));
}

// Each test has a model of its own, and so a new painting.
static int start(void **state) {
    static game played;
    static int count;
    static path model;
    model = path_format("%s", write_van(path_format("van%d.obj", count++).text, 0, "axle"));
    player_open(&played, model.text);
    played.player.hand.grip.color = RED;
    played.player.hand.grip.drips = false;
    played.player.hand.grip.cap = SB_CAP_FAT;
    *state = &played;
    return 0;
}

static int finish(void **state) {
    return game_close(*state) ? 0 : -1;
}

// Long enough for an edited model to be loaded.
static void wait_for_files(game *game) {
    for (int i = 0; i < 4; i++)
        game_frame(game, 0.4f);
}

static void choose(game *game, command chosen) {
    commands_run_chosen(game, chosen);
    player_frames(game, 1);
}

static void point_at(game *game, float x, float y, float z, int pixel[2]) {
    vec2s seen;
    assert_true(camera_project(&game->player.camera, (vec3s){{x, y, z}}, &seen));
    pixel[0] = (int)(seen.x * 160);
    pixel[1] = (int)(seen.y * 90);
    player_point(pixel[0], pixel[1]);
    player_frames(game, 1);
}

static void press_pixel(game *game, int x, int y, int frames) {
    player_button_at(x, y, true);
    player_frames(game, frames);
    player_button_at(x, y, false);
    player_frames(game, 2);
}

static void click_on(game *game, float x, float y, float z) {
    int pixel[2];
    point_at(game, x, y, z, pixel);
    press_pixel(game, pixel[0], pixel[1], 4);
}

// The interface is 800 by 450 units.
static void click_unit(game *game, int x, int y) {
    press_pixel(game, x / 5, y / 5, 1);
}

static sb_paint paint_on_side(game *game, float side, float y, float z) {
    assert_ok(sb_update(game->level.world, &error));
    return player_paint_along(game, (sb_vec3){3 * side, y, z}, (sb_vec3){-side, 0, 0});
}

static const sb_object_info *part(const game *game, const char *name) {
    return sb_object_get_info(game->level.world, sb_object_find(game->level.world, name));
}

static void paint_follows_its_part_when_the_model_is_exported_again(void **state) {
    game *game = *state;
    choose(game, COMMAND_VIEW_SIDE);
    click_on(game, 0.5f, 0, 0);
    click_on(game, 0.2f, -1, 0);
    assert_true(paint_on_side(game, 1, 0, 0).cover > 0.5f);
    camera before = game->player.camera;
    path name = path_format("%s", path_name(game->level.scene.text));

    testing_write(name.text, "o body\nv 0 0", 12);
    wait_for_files(game);
    assert_true(player_was_told(game, "still painting the last one"));
    assert_true(paint_on_side(game, 1, 0, 0).cover > 0.5f);

    write_van(name.text, 0.4f, "toolbox");
    player_frames(game, 5);
    assert_non_null(part(game, "axle"));
    wait_for_files(game);
    assert_true(player_was_told(game, "Moved: body. New: toolbox. Gone: axle"));
    assert_true(paint_on_side(game, 1, 0.4f, 0).cover > 0.5f);
    assert_true(paint_on_side(game, 1, 0, 0).cover < 0.05f);
    assert_true(paint_on_side(game, 1, -1, 0).cover == 0);
    assert_near(glms_vec3_distance(game->player.camera.eye, before.eye), 0, 1e-4);

    player_restart(game);
    assert_false(player_was_told(game, "has changed"));
    write_van(name.text, 0, "axle");
    wait_for_files(game);
    assert_true(paint_on_side(game, 1, -1, 0).cover > 0.5f);
}

static void a_new_part_gets_the_lock_of_its_material(void **state) {
    game *game = *state;
    parts_lock_material(&game->level.gate, "glass", true);
    write_van(path_format("%s", path_name(game->level.scene.text)).text, 0, "toolbox");
    wait_for_files(game);
    for (int restarts = 0; restarts < 2; restarts++) {
        sb_object toolbox = sb_object_find(game->level.world, "toolbox");
        for (uint32_t i = 0; i < 2; i++) {
            sb_material_info material = sb_object_material_at(game->level.world, toolbox, i);
            assert_int_equal(material.takes_paint, !strcmp(material.name, "steel"));
        }
        player_restart(game);
    }
}

static void write_texture(int side) {
    static const uint8_t black[512 * 512 * 3];
    assert_ok(folders_make(testing_path("maps/steel"), &error));
    assert_ok(sb_write_png(testing_path("maps/steel/color.png"), black, side, side, 3, &error));
}

static void an_edited_material_library_or_texture_is_reloaded(void **state) {
    game *game = *state;
    static const char materials[] = "newmtl steel\nmap_Kd maps/steel/color.png\nnewmtl glass\n";
    write_texture(2);
    testing_write("van.mtl", materials, strlen(materials));
    wait_for_files(game);
    assert_true(player_was_told(game, "Reloaded van"));
    game->notices.count = 0;
    write_texture(4);
    wait_for_files(game);
    assert_true(player_was_told(game, "Reloaded van"));
}

static void a_huge_model_keeps_the_detail_of_its_texture(void **state) {
    game *game = *state;
    static const char materials[] = "newmtl steel\nmap_Kd maps/steel/color.png\n",
                      model[] = "mtllib sign.mtl\no sign\nv 0 0 0\nv 20 0 0\nv 0 20 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                                "usemtl steel\nf 1/1 2/2 3/3\no field\nv 0 0 -9\nv 900 0 -9\nv 0 900 -9\nf 4 5 6\n";
    write_texture(512);
    testing_write("sign.mtl", materials, strlen(materials));
    player_drop(testing_write("sign.obj", model, strlen(model)));
    player_frames(game, 1);
    assert_true(player_was_told(game, "sign.obj is large"));
    assert_true(game->level.info->density * 20 < 256);
    assert_int_equal(part(game, "sign")->width, 512);
}

static void an_older_recording_gains_rests_only_on_its_own_model(void **state) {
    game *game = *state;
    for (int changed = 0; changed < 2; changed++) {
        path text = path_format("{\"spraybake\": 2, \"fingerprint\": \"%016" PRIx64 "\"}\n"
                                "{\"op\": \"fill\", \"object\": \"body\", \"color\": \"#ff0000\"}\n",
                                game->level.info->fingerprint + (uint64_t)changed);
        player_drop(testing_write(changed ? "changed.jsonl" : "same.jsonl", text.text, strlen(text.text)));
        player_frames(game, 1);
        painting_source source;
        assert_ok(painting_read(game->painting.file.text, &source, &error));
        assert_int_equal(sb_replay_get_info(source.replay)->has_rests, !changed);
        sb_replay_close(source.replay);
    }
}

static void rests_alone_are_no_painting(void **state) {
    game *game = *state;
    player_restart(game);
    assert_true(game->painting.has_rests);
    assert_false(game->painting.has_paint);
    library library = {0};
    library_scan(&library, &game->recent);
    for (int i = 0; i < library.count; i++)
        assert_string_not_equal(library.entries[i].file.text, game->painting.file.text);
    library_free(&library);
}

static void parts_are_locked_filled_hidden_and_isolated(void **state) {
    game *game = *state;
    int glass[2];
    point_at(game, 0, 0, 1, glass);
    // The bar's click ends in the same frame as the next one starts.
    player_button_at(148, 32, true);
    player_frames(game, 1);
    player_button_at(148, 32, false);
    press_pixel(game, glass[0], glass[1], 1);
    assert_ptr_equal(game->player.tool, &parts_tool);
    assert_int_equal(game->level.info->rays, 0);
    click_unit(game, 170, 64);
    click_on(game, 0, 0.5f, 0);
    assert_int_equal(paint_on_side(game, -1, 0, 0).color, RED);
    assert_true(player_paint_along(game, (sb_vec3){0, 0, 3}, (sb_vec3){0, 0, -1}).cover == 0);
    assert_true(paint_on_side(game, 1, -1, 0).cover == 0);

    // The first row's padlock, and the second row's eye.
    click_unit(game, 190, 196);
    click_unit(game, 30, 216);
    assert_false(part(game, "body")->takes_paint);
    assert_false(part(game, "axle")->visible);
    player_restart(game);
    assert_false(part(game, "axle")->visible);
    choose(game, COMMAND_PARTS);
    click_unit(game, 110, 104);
    click_unit(game, 110, 216);
    assert_true(part(game, "axle")->visible && !part(game, "body")->visible);
    click_unit(game, 60, 137);
    click_unit(game, 160, 137);
    assert_true(part(game, "body")->visible && part(game, "body")->takes_paint);
    assert_true(sb_object_material_at(game->level.world, sb_object_find(game->level.world, "axle"), 1).takes_paint);
}

static void a_gamepad_works_the_bar_and_the_panels(void **state) {
    game *game = *state;
    SDL_Joystick *pad = player_plug_pad(game);
    static const vec2s places[] = {{{740, 163}}, {{40, 104}}, {{400, 200}}}; // Parts, Hide, and the body
    for (int i = 0; i < LENGTH(places); i++) {
        game->player.aim_x = places[i].x / 800;
        game->player.aim_y = places[i].y / 450;
        player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_A, 1);
    }
    assert_false(part(game, "body")->visible);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_B, 1);
    assert_ptr_equal(game->player.tool, &can_tool);
    player_unplug_pad(game, pad);
}

static void take_logo(game *game) {
    uint8_t pixels[16][32][3] = {0};
    for (int i = 0; i < 16 * 32; i++)
        pixels[i / 32][i % 32][i % 32 < 16 ? 0 : 2] = 255;
    assert_ok(sb_write_png(testing_path("logo.png"), pixels[0][0], 32, 16, 3, &error));
    choose(game, COMMAND_LOGO);
    player_drop(testing_path("logo.png"));
    player_frames(game, 2);
    assert_ptr_equal(game->player.tool, &logo_tool);
}

// Whether the window shows more red than blue at a point of the model.
static bool looks_red(game *game, float x, float y, float z) {
    vec2s seen;
    uint8_t pixel[4];
    camera_project(&game->player.camera, (vec3s){{x, y, z}}, &seen);
    player_frames(game, 1);
    game->window.gl.ReadPixels((int)(seen.x * 160), 89 - (int)(seen.y * 90), 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    assert_true(abs(pixel[0] - pixel[2]) > 100);
    return pixel[0] > pixel[2];
}

// The logo is red at its left, and blue at its right.
static void a_logo_lands_as_its_preview_shows_on_both_sides(void **state) {
    game *game = *state;
    choose(game, COMMAND_SYMMETRY);
    for (int variant = 0; variant < 4; variant++) {
        bool flipped = variant & 1, mirrored = variant & 2;
        choose(game, COMMAND_SYMMETRY);
        click_unit(game, mirrored ? 160 : 60, 213);
        camera_turn(&game->player.camera, -90 - game->player.camera.yaw, -game->player.camera.pitch);
        take_logo(game);
        logo *logo = &game->player.studio.logo;
        *logo = (struct logo){logo->file, logo->png,  logo->preview, .flipped = flipped,
                              .size = 1,  .turn = 45, .opacity = 1};
        click_on(game, 0.5f, 0, 0);
        assert_int_equal(game->level.info->rays, 0);
        game->notices.count = 0;
        // Turned clockwise, its left end is up, and towards +Z on this side.
        assert_int_equal(looks_red(game, 0.5f, 0.2f, 0.2f), !flipped);
        camera_turn(&game->player.camera, 180, 0);
        bool twin_is_red = looks_red(game, -0.5f, 0.2f, 0.2f);
        assert_int_equal(twin_is_red, flipped != mirrored);

        player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
        assert_int_equal(paint_on_side(game, 1, 0.2f, 0.2f).color, flipped ? BLUE : RED);
        assert_int_equal(paint_on_side(game, -1, 0.2f, 0.2f).color, twin_is_red ? RED : BLUE);
        assert_true(paint_on_side(game, 1, 0.3f, -0.3f).cover == 0 && paint_on_side(game, -1, 0.3f, -0.3f).cover == 0);
        player_key(game, SDL_SCANCODE_Z, KMOD_CTRL);
        assert_true(paint_on_side(game, 1, 0.2f, 0.2f).cover == 0 && paint_on_side(game, -1, 0.2f, 0.2f).cover == 0);
    }
}

static void a_large_picture_is_reduced_and_a_bad_one_is_refused(void **state) {
    game *game = *state;
    static uint8_t pixels[2][5000];
    take_logo(game);
    player_drop(testing_write("bad.png", "no", 2));
    player_frames(game, 1);
    assert_true(player_was_told(game, "bad.png is not a PNG or JPEG"));
    assert_int_equal(game->player.studio.logo.preview.width, 32);
    assert_ok(sb_write_png(testing_path("wide.png"), pixels[0], 5000, 2, 1, &error));
    player_drop(testing_path("wide.png"));
    click_on(game, 0, 0, 1);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_true(player_was_told(game, "Stamped wide"));
}

static sb_event spray_with_pen(game *game, pen_reading reading) {
    SDL_Event event = pen_make_event(reading);
    SDL_PushEvent(&event);
    click_on(game, 0.5f, 0, 0);
    sb_event first = sb_make_event(SB_OP_STROKE);
    assert_true(sb_stroke_get_event(game->level.world, 0, game->level.info->undos - 1, &first));
    return first;
}

// Round the middle of the side, as a light coat lands in specks.
static float mean_cover(game *game) {
    float sum = 0;
    for (int row = -4; row <= 4; row++)
        for (int column = -4; column <= 4; column++)
            sum += paint_on_side(game, 1, 0.01f * (float)row, 0.01f * (float)column).cover;
    return sum / 81;
}

static void a_pen_presses_slants_and_buffs(void **state) {
    game *game = *state;
    choose(game, COMMAND_VIEW_SIDE);
    choose(game, COMMAND_ORTHOGRAPHIC);
    spray_with_pen(game, (pen_reading){.present = true, .pressure = 0.1f});
    float light = mean_cover(game);
    player_key(game, SDL_SCANCODE_Z, KMOD_CTRL);
    // From this side, the screen's right is -Z.
    sb_event ray = spray_with_pen(game, (pen_reading){.present = true, .pressure = 1, .tilt_x = 45});
    assert_near(ray.dir.z, -ray.dir.x, 1e-3);
    ray = spray_with_pen(game, (pen_reading){.present = true, .pressure = 1, .tilt_y = 45});
    assert_near(ray.dir.y, -ray.dir.x, 1e-3);
    float heavy = mean_cover(game);
    assert_true(light > 0 && light < 0.8f * heavy);
    spray_with_pen(game, (pen_reading){.present = true, .eraser = true, .pressure = 1});
    assert_true(mean_cover(game) < heavy / 2);
    assert_int_equal(game->player.hand.grip.finish, SB_FINISH_MATTE);
}

static void layers_are_reordered_merged_locked_and_deleted_and_each_undone(void **state) {
    game *game = *state;
    gate *gate = &game->level.gate;
    sb_grip *grip = &game->player.hand.grip;
    grip->cap = SB_CAP_ROLLER;
    game->player.hand.style = 0;
    choose(game, COMMAND_VIEW_SIDE);
    click_on(game, 0.5f, 0, 0);
    layers_add(gate, &grip->layer);
    grip->color = BLUE;
    click_on(game, 0.5f, 0, 0);
    assert_int_equal(player_paint_in_sight(game).color, BLUE);
    static const struct {
        int x, y;
        sb_color color;
        int count;
    } buttons[] = {{653, 147, RED, 2}, {715, 176, BLUE, 1}, {736, 147, RED, 1}}; // Lower, Merge down and Delete
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);
    for (int i = 0; i < LENGTH(buttons); i++) {
        grip->layer = 1;
        click_unit(game, buttons[i].x, buttons[i].y);
        assert_int_equal(player_paint_in_sight(game).color, buttons[i].color);
        assert_int_equal(layers_list(gate->world, grip->layer).count, buttons[i].count);
        player_key(game, SDL_SCANCODE_Z, KMOD_CTRL);
        assert_int_equal(player_paint_in_sight(game).color, BLUE);
        assert_int_equal(layers_list(gate->world, grip->layer).count, 2);
    }
    click_unit(game, 590, 176);
    player_key(game, SDL_SCANCODE_L, KMOD_NONE);
    click_on(game, 0.5f, 0, 0.7f);
    assert_true(player_paint_in_sight(game).cover == 0);
    player_key(game, SDL_SCANCODE_Z, KMOD_CTRL);
    player_key(game, SDL_SCANCODE_Z, KMOD_CTRL);
    assert_false(sb_layer_get_info(gate->world, grip->layer).alpha_lock);
}

static void straight_views_aim_where_they_show(void **state) {
    game *game = *state;
    static const struct {
        command command;
        vec3s point, forward;
    } views[] = {{COMMAND_VIEW_FRONT, {{0.3f, 0.2f, 1}}, {{0, 0, -1}}},
                 {COMMAND_VIEW_FRONT, {{0.3f, 0.2f, -1}}, {{0, 0, 1}}},
                 {COMMAND_VIEW_SIDE, {{0.5f, 0.2f, 0.7f}}, {{-1, 0, 0}}},
                 {COMMAND_VIEW_TOP, {{0.3f, 0.5f, 0.7f}}, {{0, -1, 0}}}};
    choose(game, COMMAND_ORTHOGRAPHIC);
    for (int i = 0; i < LENGTH(views); i++) {
        vec3s at = views[i].point;
        choose(game, views[i].command);
        click_on(game, at.x, at.y, at.z);
        assert_near(glms_vec3_distance(game->player.sight.dir, views[i].forward), 0, 1e-6);
        assert_near(glms_vec3_distance(vec_in(game->player.sight.hit.point), at), 0, 0.05);
        player_key(game, SDL_SCANCODE_F2, KMOD_NONE);
        game_frame(game, 0.5f);
        game_frame(game, 0.5f);
        game_frame(game, 0.5f);
        game->notices.count = 0;
        assert_true(looks_red(game, at.x, at.y, at.z));
        player_key(game, SDL_SCANCODE_F2, KMOD_NONE);
    }
    player_restart(game);
    assert_true(game->player.camera.orthographic && game->player.camera.pitch == -90);
    float distance = game->player.camera.distance;
    choose(game, COMMAND_VIEW_SIDE);
    choose(game, COMMAND_FRAME_PART);
    click_on(game, 0.2f, -1, 0);
    assert_near(glms_vec3_distance(game->player.camera.pivot, (vec3s){{0, -1, 0}}), 0, 1e-5);
    assert_true(game->player.camera.distance < distance / 2);
}

static void a_painting_remembers_how_it_is_exported(void **state) {
    game *game = *state;
    click_on(game, 0, 0, 1);
    choose(game, COMMAND_EXPORT_DIALOG);
    const SDL_Scancode keys[] = {SDL_SCANCODE_DOWN, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN, SDL_SCANCODE_RIGHT,
                                 SDL_SCANCODE_DOWN, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN, SDL_SCANCODE_RETURN};
    for (int i = 0; i < LENGTH(keys); i++)
        player_key(game, keys[i], KMOD_NONE);
    path folder = path_format("%s", testing_path("textures"));
    assert_ok(folders_make(folder.text, &error));
    player_drop(folder.text);
    player_frames(game, 1);
    assert_int_equal(game->interface.screen, SCREEN_EXPORT);
    player_restart(game);
    sb_export_def def = export_settings_def(&game->jobs.export_settings);
    assert_true(def.atlas == 512 && def.preset == SB_PRESET_UNREAL && def.layers);
    player_key(game, SDL_SCANCODE_E, KMOD_CTRL);
    while (game->jobs.exporter)
        player_frames(game, 1);
    assert_true(folders_file_size(
                    path_format("%s/%s-export/model.glb", folder.text, path_stem(game->painting.file.text).text).text) >
                0);
}

#define WITH_A_VAN(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_A_VAN(paint_follows_its_part_when_the_model_is_exported_again),
        WITH_A_VAN(a_new_part_gets_the_lock_of_its_material),
        WITH_A_VAN(an_edited_material_library_or_texture_is_reloaded),
        WITH_A_VAN(a_huge_model_keeps_the_detail_of_its_texture),
        WITH_A_VAN(an_older_recording_gains_rests_only_on_its_own_model),
        WITH_A_VAN(rests_alone_are_no_painting),
        WITH_A_VAN(parts_are_locked_filled_hidden_and_isolated),
        WITH_A_VAN(a_gamepad_works_the_bar_and_the_panels),
        WITH_A_VAN(a_logo_lands_as_its_preview_shows_on_both_sides),
        WITH_A_VAN(a_large_picture_is_reduced_and_a_bad_one_is_refused),
        WITH_A_VAN(a_pen_presses_slants_and_buffs),
        WITH_A_VAN(layers_are_reordered_merged_locked_and_deleted_and_each_undone),
        WITH_A_VAN(straight_views_aim_where_they_show),
        WITH_A_VAN(a_painting_remembers_how_it_is_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
