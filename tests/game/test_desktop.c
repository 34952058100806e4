// What a real desktop does to the game: lost video memory, several gamepads, a scaled display and its file system.
#include "game/player.h"

#include "app/controls.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static GLenum GLAD_API_PTR report_reset(void) {
    return 0x92bb; // GL_PURGED_CONTEXT_RESET_NV
}

static void count_file(void *count, const char *file) {
    ++*(int *)count;
}

static void lost_video_memory_is_baked_again_and_never_cached(void **state) {
    game *game = *state;
    GLint strategy = 0;
    game->window.gl.GetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
    assert_int_equal(strategy, GL_LOSE_CONTEXT_ON_RESET);
    player_move(-100, 0);
    player_click(game, SDL_BUTTON_LEFT);
    float cover = player_paint_in_sight(game).cover;
    assert_between(cover, 0.3, 1);

    game->window.gl.GetGraphicsResetStatus = report_reset;
    player_frames(game, 2);
    assert_true(player_was_told(game, "graphics memory was lost"));
    assert_false(game->window.lost);
    assert_near(game->player.camera.yaw, -10, 0.001);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);
    int caches = 0;
    folders_list(folders_get(FOLDERS_CACHE).text, count_file, &caches);
    assert_int_equal(caches, 0);
}

static void the_gpu_timer_gives_a_result_without_waiting(void **state) {
    window *window = &((game *)*state)->window;
    window->gl.Finish();
    assert_true(window_timer_poll(&window->timer, &window->gl));
    assert_between(window->timer.seconds, 0, 600);
    assert_false(window_timer_poll(&window->timer, &window->gl));
}

static void a_second_gamepad_waits_its_turn_and_leaves_the_first(void **state) {
    game *game = *state;
    SDL_Joystick *first = player_plug_pad(game), *second = player_plug_pad(game);
    assert_ptr_equal(SDL_GameControllerGetJoystick(game->input.pad), first);
    player_press_pad(game, second, SDL_CONTROLLER_BUTTON_START, 2);
    assert_ptr_equal(SDL_GameControllerGetJoystick(game->input.pad), second);
    player_unplug_pad(game, second);
    assert_ptr_equal(SDL_GameControllerGetJoystick(game->input.pad), first);
    player_unplug_pad(game, first);
    assert_null(game->input.pad);
}

// How far a drag of a tenth of the window slides the view, with this many pixels to a mouse count.
static float pan_at_scale(game *game, int scale) {
    vec3s before = game->player.camera.pivot;
    player_hold(SDL_SCANCODE_LSHIFT, true);
    player_button(SDL_BUTTON_MIDDLE, true);
    player_move(9, 0);
    input_poll(&game->input, game->window.handle, true, PLAYER_STEP);
    game->window.width *= scale;
    game->window.height *= scale;
    controls_update(game, PLAYER_STEP);
    player_button(SDL_BUTTON_MIDDLE, false);
    player_hold(SDL_SCANCODE_LSHIFT, false);
    player_frames(game, 1);
    return glms_vec3_distance(before, game->player.camera.pivot);
}

static void panning_follows_the_pointer_at_any_display_scale(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_O, KMOD_NONE);
    const camera *camera = &game->player.camera;
    float tenth = 0.2f * camera->distance * tanf(glm_rad(camera->fov / 2));
    assert_near(pan_at_scale(game, 1), tenth, 0.001);
    assert_near(pan_at_scale(game, 2), tenth, 0.001);
}

static void the_games_folders_are_private_and_others_are_not(void **state) {
    struct stat status;
    mode_t usual = umask(022);
    assert_int_equal(stat(testing_path("data"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    assert_ok(folders_make(testing_path("chosen"), &error));
    assert_int_equal(stat(testing_path("chosen"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0755);
    umask(usual);
}

static const char *watched;
static int syncs_before_rename;

// Stands in for the C library's, to see whether the watched file exists yet.
int fsync(int fd) {
    syncs_before_rename += watched && folders_file_size(watched) < 0;
    return (int)syscall(SYS_fsync, fd);
}

static void settings_are_on_the_disk_before_they_replace_the_old(void **state) {
    watched = testing_path("config/spraybake/settings.json");
    remove(watched);
    game *game = *state;
    settings_save(&game->settings, &game->notices);
    assert_int_equal(syncs_before_rename, 1);
    assert_true(folders_file_size(watched) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lost_video_memory_is_baked_again_and_never_cached),
        cmocka_unit_test(the_gpu_timer_gives_a_result_without_waiting),
        cmocka_unit_test(a_second_gamepad_waits_its_turn_and_leaves_the_first),
        cmocka_unit_test(panning_follows_the_pointer_at_any_display_scale),
        cmocka_unit_test(the_games_folders_are_private_and_others_are_not),
        cmocka_unit_test(settings_are_on_the_disk_before_they_replace_the_old),
    };
    return cmocka_run_group_tests(tests, player_start_room, player_finish);
}
