// The overlay during play: the mode and its figures, the can, the keys that matter now, and the crosshair.
#pragma once

#include "play/hand.h"
#include "session/playback.h"
#include "ui/draw.h"

typedef enum hud_activity {
    HUD_WALKING,
    HUD_ORBITING,
    HUD_CARRYING,
    HUD_PLACING,
    HUD_WATCHING,
} hud_activity;

typedef struct hud_state {
    hud_activity activity;
    sb_mode mode;
    const sb_world_info *world;
    const hand *hand;
    const playback *playback;
    float frame_seconds, render_scale;
    float aim_x, aim_y;    // 0 to 1
    const char *grab_hint; // what the key that picks things up would do, or NULL
    bool unsaved, gamepad;
    bool hide_hints;
} hud_state;

void hud_show(draw *draw, const hud_state *state);
// Where the replay's timeline is on the screen.
rect hud_timeline(const draw *draw);
