// All that the running game holds. Only the files in app/ see it.
#pragma once

#include "app/dynamic_resolution.h"
#include "app/options.h"
#include "app/studio.h"
#include "app/window.h"
#include "base/settings.h"
#include "common/piece.h"
#include "screens/blackbook.h"
#include "screens/browser.h"
#include "screens/can_panel.h"
#include "screens/canvas_view.h"
#include "screens/clip_bar.h"
#include "screens/gallery.h"
#include "screens/hud.h"
#include "screens/layers_panel.h"
#include "screens/photo_panel.h"
#include "screens/together_panel.h"
#include "screens/toolbar.h"
#include "session/cli_job.h"
#include "session/export_settings.h"
#include "session/model_watch.h"
#include "session/photo_file.h"
#include "sound/sound.h"

// A scene's first frames build shaders, which takes seconds until the driver has them in its cache.
#define GAME_WARM_FRAMES 4
#define GAME_THUMBNAIL_TRIES 8 // more than a page of the gallery
#define GAME_MAX_STENCILS 256

typedef enum game_screen {
    SCREEN_PLAY,
    SCREEN_MENU,
    SCREEN_HELP,
    SCREEN_CAN,
    SCREEN_BROWSER,
    SCREEN_GALLERY,
    SCREEN_LAYERS,
    SCREEN_BLACKBOOK,
    SCREEN_EXPORT,
    SCREEN_TOGETHER,
    SCREEN_WARNINGS,
    SCREEN_UNSAVED,
    SCREEN_PHOTO,
    SCREEN_COUNT
} game_screen;

// The rest of a piece, after one of its objects was cleared.
typedef struct game_uncleared {
    sb_object objects[PIECE_MAX_OBJECTS];
    int count;
} game_uncleared;

// The other painters; see friends.h.
typedef struct game_friends {
    bool shared;                                 // the painting was shared in the last frame
    effects_figure figures[EFFECTS_MAX_FIGURES]; // in the order of the visit's others
    float walked[EFFECTS_MAX_FIGURES];           // metres into a pair of steps
    struct {
        uint32_t image; // the painting's picture that the effects were last given, or 0
        bool cut;       // they took it
    } stencils[EFFECTS_MAX_FIGURES];
    bool driving; // this game gives everybody the train's poses
    uint32_t train_turn, train_uses;
    physics_timetable timetable; // the driver's, as last heard
} game_friends;

// What starts again with each scene, besides its level and its painting.
typedef struct game_session {
    clip_player clips;
    model_watch watch;
    game_friends friends;
    uint64_t bake_total; // the most events that have waited since baking last caught up
    float bake_seconds;  // for how long it has been behind
    int frames;          // shown so far, up to GAME_WARM_FRAMES
    game_uncleared uncleared;
    float mode_seconds[2]; // to draw the view baked, and live
    float since_timing;
    int timings;
} game_session;

typedef struct stencil {
    char *files[GAME_MAX_STENCILS]; // the built-in ones, then those that the player brought
    int count, chosen;
    uint8_t *png; // the chosen file's bytes, while it is being placed
    size_t png_size;
    float aspect;         // width over height
    float size;           // metres along its longer side, at life size
    float turn, lift;     // degrees; metres off the surface, at life size
    surface_grid grid;    // where it would go now
    surface_grid up_grid; // where the one that is up was put
    uint32_t shown;       // the painting's picture that the effects hold, or 0
} stencil;

typedef struct sketch_place {
    bool pinned;
    sb_pose pose;
    float size; // metres along its longer side
    float opacity;
} sketch_place;

typedef struct sketch {
    image_texture picture;
    path source;                // of a picture that has not been pinned yet, or ""
    sketch_place place, before; // `before` is what cancelling goes back to
    bool hidden;
    bool following; // while it is in hand, it goes where the player looks
    float turn;     // degrees, while it follows
    surface_grid grid;
} sketch;

typedef struct playback {
    sb_replay *replay;
    double time, duration;
    float speed;
    bool paused;
} playback;

typedef struct game_player {
    camera camera;
    hand hand;
    palette palette;
    const struct tool *tool; // the one in hand; see tools.h
    stencil stencil;
    sketch sketch;
    playback playback;
    studio studio;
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
    hud_can can_card;
    bool statistics_shown;
    toolbar toolbar;
    dock dock;
    can_panel can_panel;
    layers_panel layers_panel;
    blackbook blackbook;
    together_panel together;
    canvas_view canvas;
    clip_bar clip_bar;
    command waiting; // for the player to say what becomes of unsaved paint
    path waiting_file;
    path needs_model; // the recording whose model is being asked for
    bool overlay_hidden, screenshot_wanted;
} game_interface;

// The photo mode. The lens and the panel's choices last from one use to the next.
typedef struct game_photo {
    bool open;
    viewfinder finder;
    photo_panel panel;
    photo_subject subject;
    piece piece;
    bool framed_early; // paint was still being baked then
    photo_kind kind;   // the panel's, as last acted on; and likewise its aspect and the start of its stretch
    float aspect;
    double shown_start;
    bool started_replay; // the replay ends with the photo mode
    float held_focus;    // during a preview, as a video keeps one focus whatever passes through its frame
    bool announced;      // a frame has said that the photo is being taken
    bool holding;        // the left button went down on the picture
    float travel;        // mouse counts since then
    image_texture picture;
    GLuint framebuffer;
} game_photo;

// What runs in the background.
typedef struct game_jobs {
    sb_export *exporter; // NULL when idle
    export_settings export_settings;
    path export_folder;
    float export_progress;
    photo_file photo;
    cli_job video, thumbnail;
    float shown_progress;                        // of the video
    path thumbnails_tried[GAME_THUMBNAIL_TRIES]; // a ring, so that one that fails is not tried for ever
    int tries;
} game_jobs;

typedef struct game {
    options options;
    path first_scene; // which the options' unit and up axis are for
    settings settings;
    float followed_memory; // the setting for video memory, when it was last acted on
    window window;
    input input;
    path file; // that came with the command that is being run
    sound *sound;
    notices notices;
    level level;
    painting painting;
    company company;
    game_session session;
    game_jobs jobs;
    game_photo photo;
    folders_recent recent;
    game_player player;
    cJSON *known_player; // the can, the slots and the recent folders, as last read or written
    game_interface interface;
    sb_mode mode;
    dynamic_resolution resolution;
    float frame_seconds;     // smoothed, for showing
    float still_seconds;     // since anything last moved
    float unchanged_seconds; // since anything happened that could change the picture
    bool quitting;           // the game ends once no export, photo or video is running
    bool force_quit;         // it ends without asking about unsaved paint
    bool failed;             // something was lost, so the exit status is 1
} game;

// What a command does. A list of these ends with one for COMMAND_NONE.
typedef struct binding {
    command command;
    void (*run)(game *game, int value);
    int value;      // for a numbered command, such as COMMAND_SLOT, its number is given instead
    unsigned flags; // without any, it runs only in the scene, and not during a replay
} binding;

#define BINDING_ON(screen) (1 << (screen)) // it also runs while that panel is open

enum {
    BINDING_ON_PANELS = BINDING_ON(SCREEN_COUNT) - 1,
    BINDING_IN_REPLAY = 1 << 16,
    BINDING_ANYWHERE = BINDING_ON_PANELS | BINDING_IN_REPLAY,
    BINDING_KEEPS_PANEL = 1 << 17, // the panel that it is chosen on stays open
    BINDING_LEAVES = 1 << 18,      // it closes the painting, so the player is asked first if paint would be lost
    BINDING_OPENS = 1 << 19,       // it closes the panel, and its file's folder becomes a recent one
    BINDING_KEYS = 1 << 20,        // only from the keyboard
    BINDING_PAD = 1 << 21,         // only from the gamepad
    BINDING_WITH_B = 1 << 22,      // only while the crouch button is held
};
