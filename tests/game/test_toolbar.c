// The toolbar reaches the tools with the mouse alone and with a gamepad alone, and the screen is quiet without it.
#include "game/player.h"

#include "app/tools.h"

#define UNITS_A_PIXEL 5 // the window is 160 by 90, and the interface 800 by 450
#define TILES_Y 77
#define TABS_Y 86

// The cells of both rows are centred, and 84 units wide while they fit.
static int cell_x(int index, int count) {
    return (int)(400 + fminf(84, 776.0f / (float)count) * ((float)index + 0.5f - (float)count / 2)) / UNITS_A_PIXEL;
}

static void the_mouse_alone_takes_a_tool(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_X1);
    assert_int_equal(game->interface.screen, SCREEN_CAN);
    player_click_at(game, cell_x(0, 10), TILES_Y);
    assert_int_equal(game->interface.screen, SCREEN_PLAY);
    assert_int_equal(game->player.hand.grip.cap, SB_CAP_SKINNY);

    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    player_click_at(game, 8, 84);
    assert_int_equal(game->interface.screen, SCREEN_CAN);
    player_wheel(-1);
    player_frames(game, 2);
    player_click_at(game, cell_x(1, 5), TILES_Y);
    assert_ptr_equal(game->player.tool, &stencil_tool);
    player_key(game, SDL_SCANCODE_Y, KMOD_NONE);
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);

    player_click(game, SDL_BUTTON_X1);
    player_click_at(game, 80, TABS_Y);
    assert_int_not_equal(game->interface.toolbar.tab, 0);
    player_click_at(game, 80, 20);
    assert_int_equal(game->interface.screen, SCREEN_PLAY);
    assert_int_equal(game->level.info->rays, 0);
}

static void choose_by_pad(game *game, SDL_Joystick *pad, int tab, int tile) {
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_Y, 1);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, tab);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, tile);
    player_press_pad(game, pad, SDL_CONTROLLER_BUTTON_A, 1);
}

static void a_gamepad_alone_takes_a_tool(void **state) {
    game *game = *state;
    SDL_Joystick *pad = player_plug_pad(game);
    game->player.hand.grip.cap = SB_CAP_FAT;
    choose_by_pad(game, pad, 0, 3);
    assert_int_equal(game->player.hand.grip.cap, SB_CAP_ROLLER);
    choose_by_pad(game, pad, 1, 3);
    assert_true(game->player.hand.straight);
    choose_by_pad(game, pad, 3, 1);
    assert_true(game->player.torch);
    choose_by_pad(game, pad, 3, 1);
    player_unplug_pad(game, pad);
}

static int brightness_of_corner(game *game) {
    uint8_t pixels[8 * 4 * 4];
    player_frames(game, 1);
    game->window.gl.ReadPixels(20, 90 - 15, 8, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    int sum = 0;
    for (int i = 0; i < LENGTH(pixels); i++)
        sum += i % 4 < 3 ? pixels[i] : 0;
    return sum;
}

static void the_statistics_show_only_on_request(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_F2, KMOD_NONE);
    int bare = brightness_of_corner(game);
    player_key(game, SDL_SCANCODE_F2, KMOD_NONE);
    assert_near(brightness_of_corner(game), bare, 0.02 * bare);
    player_key(game, SDL_SCANCODE_GRAVE, KMOD_NONE);
    assert_true(abs(brightness_of_corner(game) - bare) > 0.2 * bare);
}

static void the_mouse_alone_opens_and_closes_the_panels(void **state) {
    game *game = *state;
    static const struct {
        int tab, tile;
        game_screen screen;
    } panels[] = {{3, 7, SCREEN_HELP},
                  {3, 8, SCREEN_MENU},
                  {4, 4, SCREEN_GALLERY},
                  {4, 6, SCREEN_EXPORT},
                  {4, 8, SCREEN_TOGETHER}};
    for (int i = 0; i < LENGTH(panels); i++) {
        player_click(game, SDL_BUTTON_X1);
        player_click_at(game, cell_x(panels[i].tab, 5), TABS_Y);
        player_click_at(game, cell_x(panels[i].tile, 9), TILES_Y);
        assert_int_equal(game->interface.screen, panels[i].screen);
        player_click_at(game, 0, 45);
        assert_int_equal(game->interface.screen, SCREEN_PLAY);
    }
    assert_int_equal(game->level.info->rays, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mouse_alone_takes_a_tool),
        cmocka_unit_test(a_gamepad_alone_takes_a_tool),
        cmocka_unit_test(the_statistics_show_only_on_request),
        cmocka_unit_test(the_mouse_alone_opens_and_closes_the_panels),
    };
    return cmocka_run_group_tests(tests, player_start_room, player_finish);
}
