// Flares and tapers from the mouse, the blackbook, and the names that notices use.
#include "game/player.h"

#include "app/panels.h"
#include "app/tools.h"
#include "base/names.h"

#define WALL_Z (-2.0f)

static int start(void **state) {
    static game played;
    static const char wall[] = "o floor\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4\n"
                               "o wall\nv -3 0 -2\nv 3 0 -2\nv 3 2.4 -2\nv -3 2.4 -2\nf 5 6 7 8\n";
    player_start(&played, "wall.obj", wall);
    *state = &played;
    return 0;
}

// Each frame has ten reports of this many counts.
static void move(game *game, int frames, int counts) {
    for (int i = 0; i < 10 * frames; i++) {
        player_move(counts, 0);
        if (i % 10 == 9)
            player_frames(game, 1);
    }
}

static float aim_x(const game *game) {
    return game->player.sight.hit.point.x;
}

static void begin(game *game, float style) {
    player_key(game, SDL_SCANCODE_DELETE, KMOD_LSHIFT);
    game->player.camera.yaw = -25;
    game->player.hand.style = style;
    game->player.hand.grip.drips = false;
    player_frames(game, 20);
}

// Across the line at `x`: its width in metres, and its greatest cover. Specks are averaged out.
static vec2s section(game *game, float x) {
    vec2s found = {0};
    for (int row = -30; row <= 30; row++) {
        float cover = 0, y = game->player.sight.hit.point.y + 0.008f * (float)row;
        for (int i = 0; i < 12; i++)
            cover += player_paint_along(game, (sb_vec3){x + 0.002f * (float)i, y, WALL_Z + 0.1f}, (sb_vec3){0, 0, -1})
                         .cover /
                     12;
        found = (vec2s){{found.x + (cover > 0.08f ? 0.008f : 0), fmaxf(found.y, cover)}};
    }
    return found;
}

// Returns the sections of a slow line and of the flick that ends it.
static void draw_flick(game *game, float style, vec2s sections[2]) {
    begin(game, style);
    player_button(SDL_BUTTON_LEFT, true);
    move(game, 8, 1);
    float slow = aim_x(game);
    move(game, 4, 1);
    move(game, 2, 9);
    float fast = aim_x(game);
    player_button(SDL_BUTTON_LEFT, false);
    move(game, 1, 9);
    player_frames(game, 3);
    sections[0] = section(game, slow);
    sections[1] = section(game, fast - 0.05f);
}

static void a_flick_widens_and_fades(void **state) {
    vec2s flared[2], even[2];
    draw_flick(*state, 0.8f, flared);
    draw_flick(*state, 0, even);
    assert_between(flared[1].x / flared[0].x, 1.4, 4);
    assert_between(flared[1].y / flared[0].y, 0.2, 0.85);
    assert_between(even[1].x / even[0].x, 0.5, 1.05);
    assert_near(flared[0].x, even[0].x, 0.017);
}

static void a_line_ends_sharply_at_rest_and_tapers_on_the_move(void **state) {
    game *game = *state;
    begin(game, 1);
    move(game, 3, 3);
    float start = aim_x(game);
    player_button(SDL_BUTTON_LEFT, true);
    move(game, 8, 3);
    player_frames(game, 2);
    float end = aim_x(game);
    player_button(SDL_BUTTON_LEFT, false);
    move(game, 3, 3);
    assert_between(section(game, start + 0.01f).x / section(game, (start + end) / 2).x, 0.15, 0.7);
    assert_true(section(game, end - 0.02f).y > 0.95f && section(game, end + 0.1f).y == 0);
}

static void the_way_back_from_a_flick_is_not_painted(void **state) {
    game *game = *state;
    begin(game, 1);
    player_button(SDL_BUTTON_LEFT, true);
    move(game, 3, 9);
    player_button(SDL_BUTTON_LEFT, false);
    for (int i = 0; i < 10; i++)
        player_move(-5, 12);
    player_frames(game, 1);
    assert_true(player_paint_in_sight(game).cover == 0 && game->player.hand.grip.pressure == 0);
    game->player.camera.pitch = 0;
}

static void a_curve_keeps_its_start_in_a_slow_frame(void **state) {
    game *game = *state;
    begin(game, 0);
    game->player.camera.yaw = 0;
    player_button(SDL_BUTTON_LEFT, true);
    player_frames(game, 1);
    vec3s start = vec_in(game->player.sight.hit.point);
    // Up and down again, and then a long way to the right.
    for (int i = 0; i < 400; i++)
        player_move(i >= 100, i < 50 ? -2 : i < 100 ? 2 : 0);
    player_button(SDL_BUTTON_LEFT, false);
    game_frame(game, 0.5f);
    player_frames(game, 2);
    assert_between(player_paint_along(game, (sb_vec3){start.x, start.y + 0.25f, -1.9f}, (sb_vec3){0, 0, -1}).cover, 0.8,
                   1);
}

// Writes the word in the blackbook's second alphabet.
static void write_word(game *game, const char *word) {
    player_key(game, SDL_SCANCODE_J, KMOD_NONE);
    assert_int_equal(game->interface.screen, SCREEN_BLACKBOOK);
    player_key(game, SDL_SCANCODE_RIGHT, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    game->interface.blackbook.word[0] = 0;
    player_type(word);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
}

static void the_blackbook_sets_a_name_or_shows_a_whole_page(void **state) {
    game *game = *state;
    const image_texture *picture = &game->player.sketch.picture;
    write_word(game, "Ro");
    assert_ptr_equal(game->player.tool, &sketch_tool);
    int two = picture->width;
    assert_between((double)two / picture->height, 1, 1.7);
    write_word(game, "WWWWWWWWWWWWWW");
    assert_between((double)picture->width / two, 6, 10);
    write_word(game, "");
    assert_near((double)picture->width / picture->height, 1.75, 0);
    write_word(game, "né");
    assert_true(player_was_told(game, "from A to Z") && game->interface.blackbook.writing);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    player_key(game, SDL_SCANCODE_DOWN, KMOD_NONE);
    player_key(game, SDL_SCANCODE_RETURN, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    player_restart(game);
    assert_true(game->player.sketch.place.pinned && picture->width == 1400);
}

static void objects_are_called_what_a_player_would_call_them(void **state) {
    assert_string_equal(names_object("warehouse_wall_1").text, "the warehouse wall");
    assert_string_equal(names_object("prop_SlattedCrate.003").text, "the slatted crate");
    assert_string_equal(names_object("car_2_door_4").text, "the car door");
    assert_string_equal(names_object("Tür").text, "the tür");
    assert_string_equal(names_object("007").text, "007");
}

static void the_blackbook_has_dark_letters_on_light_paper(void **state) {
    game *game = *state;
    panels_show(game, SCREEN_BLACKBOOK);
    game->notices.count = 0;
    player_frames(game, 2);
    uint8_t page[14][28][4];
    game->window.gl.ReadPixels(9, 90 - 38, 28, 14, GL_RGBA, GL_UNSIGNED_BYTE, page);
    int sum = 0;
    for (int i = 0; i < 14 * 28; i++)
        sum += page[i / 28][i % 28][1];
    assert_between(sum / (14.0 * 28), 150, 235);
    panels_show(game, SCREEN_PLAY);
}

static void a_stall_does_not_flare_a_steady_line(void **state) {
    game *game = *state;
    begin(game, 1);
    player_button(SDL_BUTTON_LEFT, true);
    move(game, 8, 1);
    float steady = aim_x(game);
    move(game, 2, 1);
    // Three seconds at the same speed, which the game plays as half a second.
    for (int i = 0; i < 600; i++)
        player_move(1, 0);
    game_frame(game, 3);
    player_button(SDL_BUTTON_LEFT, false);
    player_frames(game, 3);
    assert_between(section(game, steady + 0.45f).x / section(game, steady).x, 0.3, 1.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flick_widens_and_fades),
        cmocka_unit_test(a_line_ends_sharply_at_rest_and_tapers_on_the_move),
        cmocka_unit_test(the_way_back_from_a_flick_is_not_painted),
        cmocka_unit_test(a_curve_keeps_its_start_in_a_slow_frame),
        cmocka_unit_test(the_blackbook_sets_a_name_or_shows_a_whole_page),
        cmocka_unit_test(objects_are_called_what_a_player_would_call_them),
        cmocka_unit_test(the_blackbook_has_dark_letters_on_light_paper),
        cmocka_unit_test(a_stall_does_not_flare_a_steady_line),
    };
    return cmocka_run_group_tests(tests, start, player_finish);
}
