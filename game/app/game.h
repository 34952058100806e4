// The running game: it owns every part, and takes them through each frame. Only the files in app/ see all of it.
#pragma once

#include "app/dynamic_resolution.h"
#include "app/options.h"
#include "app/window.h"
#include "base/settings.h"
#include "common/piece.h"
#include "input/input.h"
#include "play/hand.h"
#include "play/line_aids.h"
#include "play/projector.h"
#include "play/stencil.h"
#include "screens/browser.h"
#include "screens/can_panel.h"
#include "screens/canvas_view.h"
#include "screens/clip_bar.h"
#include "screens/gallery.h"
#include "screens/layers_panel.h"
#include "session/cli_job.h"
#include "session/exporter.h"
#include "session/level.h"
#include "session/playback.h"
#include "sound/sound.h"

// A scene's first frames build shaders, which takes seconds until the driver has them in its cache.
#define GAME_WARM_FRAMES 4
#define GAME_THUMBNAIL_TRIES 8 // more than a page of the gallery

typedef enum game_screen {
    SCREEN_PLAY,
    SCREEN_MENU,
    SCREEN_HELP,
    SCREEN_CAN,
    SCREEN_BROWSER,
    SCREEN_GALLERY,
    SCREEN_LAYERS,
    SCREEN_WARNINGS,
    SCREEN_UNSAVED
} game_screen;

// The rest of a piece, after one of its objects was cleared.
typedef struct game_uncleared {
    sb_object cleared, objects[PIECE_MAX_OBJECTS];
    int count;
    uint64_t changes; // the stroke log's, then; any later stroke or undo ends the offer to clear the rest
} game_uncleared;

// What belongs to the open scene and its painting.
typedef struct game_session {
    level level;
    painting painting;
    playback playback;
    clip_player clips;
    exporter exporter;
    uint64_t bake_total; // the most events that have waited since baking last caught up
    float bake_seconds;  // for how long it has been behind
    int frames;          // shown so far, up to GAME_WARM_FRAMES
    game_uncleared uncleared;
    float mode_seconds[2]; // to draw the view baked, and live
    float since_timing;
    int timings;
} game_session;

typedef struct game_player {
    camera camera;
    hand hand;
    palette palette;
    line_aids aids;
    stencil stencil;
    projector projector;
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
    gallery gallery;
    image_cache images;
    int page; // of the help, or the first warning shown
    can_panel can_panel;
    layers_panel layers_panel;
    canvas_view canvas;
    clip_bar clip_bar;
    command waiting; // for the player to say what becomes of unsaved paint
    path waiting_file;
    path needs_model; // the recording whose model is being asked for
    bool overlay_hidden, screenshot_wanted;
} game_interface;

// What spraybake-cli is doing for the game.
typedef struct game_jobs {
    cli_job photo, time_lapse, thumbnail;
    path thumbnails_tried[GAME_THUMBNAIL_TRIES]; // a ring, so that one that fails is not tried for ever
    int tries;
} game_jobs;

typedef struct game {
    options options;
    path first_scene; // which the options' unit and up axis are for
    settings settings;
    window window;
    input input;
    sound *sound;
    notices notices;
    game_session session;
    game_jobs jobs;
    folders_recent recent;
    game_player player;
    cJSON *known_player; // the can, the slots and the recent folders, as last read or written
    game_interface interface;
    sb_mode mode;
    dynamic_resolution resolution;
    float frame_seconds; // smoothed, for showing
    float still_seconds; // since anything last moved
    bool quitting;       // the game ends once no export, photo or time-lapse is running
    bool force_quit;     // it ends without asking about unsaved paint
    bool failed;         // something was lost, so the exit status is 1
} game;

// Close it even after a failure. `game` must not move.
sb_result game_open(game *game, const options *options, sb_error *error);
// `seconds` is the time since the last frame. False when the game is over.
bool game_frame(game *game, float seconds);
// False if work was lost, or if OpenGL reported an error.
bool game_close(game *game);
