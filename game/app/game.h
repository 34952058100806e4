// The running game: it owns every part, and takes them through each frame. Only the files in app/ see all of it.
#pragma once

#include "app/dynamic_resolution.h"
#include "app/options.h"
#include "app/window.h"
#include "base/settings.h"
#include "input/input.h"
#include "play/hand.h"
#include "play/stencil.h"
#include "screens/browser.h"
#include "screens/can_panel.h"
#include "screens/canvas_view.h"
#include "session/exporter.h"
#include "session/level.h"
#include "session/playback.h"
#include "sound/sound.h"

// A scene's first frames build shaders, which takes seconds until the driver has them in its cache.
#define GAME_WARM_FRAMES 4

typedef enum game_screen { SCREEN_PLAY, SCREEN_MENU, SCREEN_HELP, SCREEN_CAN, SCREEN_BROWSER } game_screen;

// What belongs to the open scene and its painting.
typedef struct game_session {
    level level;
    painting painting;
    playback playback;
    exporter exporter;
    uint64_t bake_total; // the most events that have waited since baking last caught up
    float bake_seconds;  // for how long it has been behind
    int frames;          // shown so far, up to GAME_WARM_FRAMES
    bool warned;         // that quitting would lose paint
} game_session;

typedef struct game_player {
    camera camera;
    hand hand;
    stencil stencil;
    float aim_x, aim_y; // 0 to 1, across and down the window
    sight sight;        // through that place
    float press;        // how far down the cap is
    bool torch;
} game_player;

typedef struct game_interface {
    draw *draw;
    widgets widgets;
    game_screen screen;
    browser browser;
    can_panel can_panel;
    canvas_view canvas;
    bool overlay_hidden, screenshot_wanted;
} game_interface;

typedef struct game {
    options options;
    path first_scene; // which the options' unit and up axis are for
    settings settings;
    window window;
    input input;
    sound *sound;
    notices notices;
    game_session session;
    game_player player;
    game_interface interface;
    sb_mode mode;
    dynamic_resolution resolution;
    float frame_seconds; // smoothed, for showing
    float still_seconds; // since anything last moved
    bool quitting;       // the game ends once no export is running
    bool failed;         // something was lost, so the exit status is 1
} game;

// Close it even after a failure. `game` must not move.
sb_result game_open(game *game, const options *options, sb_error *error);
// `seconds` is the time since the last frame. False when the game is over.
bool game_frame(game *game, float seconds);
// False if work was lost, or if OpenGL reported an error.
bool game_close(game *game);
