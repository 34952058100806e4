// One tool is in hand at a time, and it comes first for the keys that it overrides.
#include "game/physics_rig.h"
#include "game/player.h"

#include "app/tools.h"

static int start(void **state) {
    static game played;
    const block blocks[] = {{.name = "floor", .foot = {0, -0.1f, 0}, .size = {5, 0.1f, 5}},
                            {.name = "wall", .foot = {0, 0, -2.4f}, .size = {5, 2.4f, 0.1f}},
                            {.name = "prop_box", .foot = {0, 0, -1.2f}, .size = {0.4f, 1.5f, 0.4f}},
                            {0}};
    player_open(&played, rig_write_scene(blocks));
    *state = &played;
    return 0;
}

static void press(game *game, SDL_Scancode key, const tool *expected) {
    player_key(game, key, KMOD_NONE);
    assert_ptr_equal(game->player.tool, expected);
    assert_int_equal(physics_get_state(game->level.physics)->held.id != 0, expected == &prop_tool);
}

static void taking_a_tool_puts_the_last_one_away(void **state) {
    game *game = *state;
    player_frames(game, 10);
    press(game, SDL_SCANCODE_E, &prop_tool);
    press(game, SDL_SCANCODE_F, &can_tool);
    assert_int_equal(game->player.camera.mode, CAMERA_WALKING);
    press(game, SDL_SCANCODE_E, &prop_tool);
    press(game, SDL_SCANCODE_T, &stencil_tool);
    press(game, SDL_SCANCODE_J, &sketch_tool);
    press(game, SDL_SCANCODE_T, &stencil_tool);
    assert_false(game->player.sketch.place.pinned);
    press(game, SDL_SCANCODE_RETURN, &can_tool);
    assert_int_not_equal(game->level.info->stencil_image, 0);
}

static void the_wheel_and_the_arrows_adjust_only_the_tool_in_hand(void **state) {
    game *game = *state;
    hand before = game->player.hand;
    float size = game->player.stencil.size;
    press(game, SDL_SCANCODE_T, &stencil_tool);
    player_wheel(1);
    press(game, SDL_SCANCODE_DOWN, &stencil_tool);
    assert_true(game->player.hand.gap == before.gap && game->player.hand.pressure == before.pressure);
    press(game, SDL_SCANCODE_Y, &can_tool);
    player_wheel(1);
    press(game, SDL_SCANCODE_DOWN, &can_tool);
    assert_true(game->player.hand.gap < before.gap && game->player.hand.pressure < before.pressure);
    assert_near(game->player.stencil.size, 1.1 * size, 1e-5);
}

static void a_replay_refuses_whatever_would_change_the_painting(void **state) {
    game *game = *state;
    player_click(game, SDL_BUTTON_RIGHT);
    press(game, SDL_SCANCODE_P, &replay_tool);
    const SDL_Scancode refused[] = {SDL_SCANCODE_T, SDL_SCANCODE_J, SDL_SCANCODE_E, SDL_SCANCODE_L,
                                    SDL_SCANCODE_DELETE};
    for (int i = 0; i < LENGTH(refused); i++) {
        game->notices.count = 0;
        press(game, refused[i], &replay_tool);
        assert_true(player_was_told(game, "until the replay is stopped"));
    }
    press(game, SDL_SCANCODE_U, &replay_tool);
    assert_true(game->interface.canvas.open);
    press(game, SDL_SCANCODE_P, &can_tool);
    assert_int_equal(game->level.info->rays, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taking_a_tool_puts_the_last_one_away),
        cmocka_unit_test(the_wheel_and_the_arrows_adjust_only_the_tool_in_hand),
        cmocka_unit_test(a_replay_refuses_whatever_would_change_the_painting),
    };
    return cmocka_run_group_tests(tests, start, player_finish);
}
