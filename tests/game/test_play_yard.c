// The yard in the whole game: the lever, the torch, spraying the train as it passes, and the replay of its trip.
#include "game/player.h"

#include "app/controls.h"

static int start(void **state) {
    static game played;
    player_open(&played, "yard");
    *state = &played;
    return 0;
}

static sb_vec3 position(const game *game, const char *name) {
    const sb_world *world = game->level.world;
    return sb_object_get_info(world, sb_object_find(world, name))->pose.position;
}

// A yaw of 0 looks north, towards the retaining wall.
static void stand(game *game, float x, float z, float pitch) {
    camera camera = game->player.camera;
    camera.eye = (vec3s){{x, 1.62f, z}};
    camera.yaw = 0;
    camera.pitch = pitch;
    controls_place_player(game, &camera);
    player_frames(game, 2);
}

static void it_opens_ready_to_paint_the_train(void **state) {
    game *game = *state;
    assert_string_equal(game->level.scene.text, "yard-1");
    assert_int_equal(game->player.camera.mode, CAMERA_WALKING);
    player_click(game, SDL_BUTTON_LEFT);
    assert_int_equal(game->player.sight.hit.object.id, sb_object_find(game->level.world, "car_1").id);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
    player_key(game, SDL_SCANCODE_T, KMOD_LCTRL);
    assert_true(game->player.torch);
    player_key(game, SDL_SCANCODE_T, KMOD_LCTRL);
}

static void a_still_can_draws_an_unbroken_line_on_the_passing_train(void **state) {
    game *game = *state;
    stand(game, -17, 5.2f, -30);
    assert_int_equal(physics_control_target(game->level.physics), PHYSICS_CONTROL_LEVER);
    player_key(game, SDL_SCANCODE_E, KMOD_NONE);
    stand(game, 0, -3.2f, -6);
    // Nothing is drawn during the wait, which would take long.
    for (int i = 0; position(game, "car_2").z > -5 || position(game, "car_2").x < -4; i++) {
        assert_true(i < 2000);
        controls_update(game, PLAYER_STEP);
    }
    player_button(SDL_BUTTON_LEFT, true);
    player_frames(game, 10);
    player_button(SDL_BUTTON_LEFT, false);
    player_frames(game, 1);
    // The car jumps 45 cm in each frame, and the line is a few centimetres wide.
    sb_world *world = game->level.world;
    sb_vec3 end = game->player.sight.hit.point;
    for (int i = 0; i < 60; i++) {
        sb_hit hit = sb_raycast(world, (sb_vec3){end.x + 1.2f + 0.03f * (float)i, end.y, end.z + 0.2f},
                                (sb_vec3){0, 0, -1}, 1, (sb_object){0});
        assert_int_equal(hit.object.id, sb_object_find(world, "car_2").id);
        sb_paint paint;
        assert_ok(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, &error));
        assert_between(paint.cover, 0.15, 1);
    }
}

static void the_replay_shows_the_trip_and_the_train_then_goes_on(void **state) {
    game *game = *state;
    float before = position(game, "car_2").x;
    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
    assert_near(position(game, "car_2").x, 0, 0.001);
    game->player.playback.time = game->player.playback.duration - 15;
    player_frames(game, 2);
    assert_between(position(game, "car_2").x, -104, -90);
    player_key(game, SDL_SCANCODE_P, KMOD_NONE);
    player_frames(game, 2);
    assert_between(position(game, "car_2").x - before, 0.4, 2.5);
}

static void a_steady_view_rides_with_the_train(void **state) {
    game *game = *state;
    camera on_roof = game->player.camera;
    on_roof.eye = (vec3s){{position(game, "car_2").x, 5.3f, position(game, "car_2").z}};
    controls_place_player(game, &on_roof);
    for (int i = 0; i < 10; i++)
        controls_update(game, PLAYER_STEP);
    player_key(game, SDL_SCANCODE_F, KMOD_NONE);
    float start = position(game, "car_2").x, seat = game->player.camera.eye.x - start;
    for (int i = 0; i < 20; i++)
        controls_update(game, PLAYER_STEP);
    assert_int_equal(game->player.camera.mode, CAMERA_STEADY);
    assert_between(position(game, "car_2").x - start, 3, 20);
    assert_near(game->player.camera.eye.x - position(game, "car_2").x, seat, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_ready_to_paint_the_train),
        cmocka_unit_test(a_still_can_draws_an_unbroken_line_on_the_passing_train),
        cmocka_unit_test(the_replay_shows_the_trip_and_the_train_then_goes_on),
        cmocka_unit_test(a_steady_view_rides_with_the_train),
    };
    return cmocka_run_group_tests(tests, start, player_finish);
}
