// Plays the whole game off screen, a fixed step at a time, through SDL's own events.
#pragma once

#include "support/testing.h"

#include "app/game.h"

#define PLAYER_STEP (1.0f / 20)

// A floor 8 m square, a wall along z = -2, and a 0.4 m board that stands 1 m in front of it, to the right.
static const char player_room[] = "o floor\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4\n"
                                  "o wall\nv -1.5 0 -2\nv 1.5 0 -2\nv 1.5 2.4 -2\nv -1.5 2.4 -2\nf 5 6 7 8\n"
                                  "o board\nv 0.2 0 -1\nv 0.6 0 -1\nv 0.6 2 -1\nv 0.2 2 -1\nf 9 10 11 12\n";

// SDL never shuts D-Bus down.
// NOLINTNEXTLINE(bugprone-reserved-identifier,clang-diagnostic-reserved-identifier,misc-definitions-in-headers)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
// NOLINTNEXTLINE(bugprone-reserved-identifier,clang-diagnostic-reserved-identifier,misc-definitions-in-headers)
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so";
}

static inline void player_frames(game *game, int count) {
    for (int i = 0; i < count; i++)
        game_frame(game, PLAYER_STEP);
}

static inline void player_open(game *game, const char *scene) {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv("SDL_AUDIODRIVER", "none", 1);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
    setenv("XDG_DATA_HOME", testing_path("data"), 1);
    setenv("XDG_CONFIG_HOME", testing_path("config"), 1);
    setenv("MESA_SHADER_CACHE_DIR", BUILD_DIR, 0); // or it would follow XDG_CACHE_HOME, and start empty every time
    setenv("XDG_CACHE_HOME", testing_path("cache"), 1);
    testing_gl(); // keeps the driver loaded from one game to the next
    options options = {.scene = scene, .width = 160, .height = 90, .gl_debug = true};
    assert_ok(game_open(game, &options, &error));
    player_frames(game, 1);
}

// `name` is that of an OBJ file to write; each has a current painting of its own.
static inline void player_start(game *game, const char *name, const char *model) {
    player_open(game, testing_write(name, model, strlen(model)));
}

static inline void player_key(game *game, SDL_Scancode place, SDL_Keymod modifiers) {
    SDL_Keysym key = {.scancode = place, .sym = SDL_GetKeyFromScancode(place), .mod = (Uint16)modifiers};
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = key}});
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYUP, .keysym = key}});
    player_frames(game, 1);
}

// These only queue their event. The pointer is in the middle of the window.
static inline void player_hold(SDL_Scancode place, bool down) {
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .state = down, .keysym.scancode = place}});
}

static inline void player_button(Uint8 button, bool down) {
    Uint32 type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    SDL_PushEvent(&(SDL_Event){.button = {.type = type, .button = button, .state = down, .x = 80, .y = 45}});
}

static inline void player_move(int right, int down) {
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 80, .y = 45, .xrel = right, .yrel = down}});
}

// The pointer goes to this pixel of the window, which is 160 by 90.
static inline void player_point(int x, int y) {
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
}

static inline void player_button_at(int x, int y, bool down) {
    Uint32 type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    SDL_PushEvent(&(SDL_Event){.button = {.type = type, .button = SDL_BUTTON_LEFT, .state = down, .x = x, .y = y}});
}

static inline void player_wheel(float notches) {
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = notches}});
}

static inline void player_type(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

static inline void player_drop(const char *file) {
    SDL_Event event = {.type = SDL_DROPFILE};
    SDL_asprintf(&event.drop.file, "%s", file);
    SDL_PushEvent(&event);
}

// Down and up within one frame.
static inline void player_click(game *game, Uint8 button) {
    player_button(button, true);
    player_button(button, false);
    player_frames(game, 2);
}

static inline SDL_Joystick *player_plug_pad(game *game) {
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, 15, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(device);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    player_frames(game, 2);
    return pad;
}

static inline void player_unplug_pad(game *game, SDL_Joystick *pad) {
    SDL_JoystickID id = SDL_JoystickInstanceID(pad);
    SDL_JoystickClose(pad);
    for (int device = 0; device < SDL_NumJoysticks(); device++)
        if (SDL_JoystickGetDeviceInstanceID(device) == id)
            SDL_JoystickDetachVirtual(device);
    player_frames(game, 1);
}

static inline void player_press_pad(game *game, SDL_Joystick *pad, SDL_GameControllerButton button, int times) {
    for (int i = 0; i < 2 * times; i++) {
        SDL_JoystickSetVirtualButton(pad, button, i % 2 == 0);
        player_frames(game, 1);
    }
}

static inline sb_paint player_paint_in_sight(game *game) {
    const sb_hit *hit = &game->player.sight.hit;
    sb_paint paint = {0};
    assert_ok(sb_paint_at(game->level.world, hit->object, hit->u, hit->v, &paint, &error));
    return paint;
}

// The paint on the first surface along a line.
static inline sb_paint player_paint_along(game *game, sb_vec3 from, sb_vec3 dir) {
    sb_hit hit = sb_raycast(game->level.world, from, dir, 9, (sb_object){0});
    sb_paint paint = {0};
    assert_ok(sb_paint_at(game->level.world, hit.object, hit.u, hit.v, &paint, &error));
    return paint;
}

static inline void player_click_at(game *game, int x, int y) {
    player_button_at(x, y, true);
    player_button_at(x, y, false);
    player_frames(game, 2);
}

// A group's set-up.
static inline int player_start_room(void **state) {
    static game played;
    player_start(&played, "room.obj", player_room);
    *state = &played;
    return 0;
}

// A group's teardown. cmocka ignores one that fails, and closing is where the game reports GL errors.
static inline int player_finish(void **state) {
    if (!game_close(*state))
        exit(1);
    return 0;
}

// Quits, and starts the same scene again.
static inline void player_restart(game *game) {
    options options = game->options;
    assert_true(game_close(game));
    assert_ok(game_open(game, &options, &error));
    player_frames(game, 1);
}

static inline bool player_was_told(const game *game, const char *words) {
    for (int i = 0; i < game->notices.count; i++)
        if (strstr(game->notices.items[i].text, words))
            return true;
    return false;
}
