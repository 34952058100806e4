// The overlay during play: the mode and its figures, the can, the keys that matter now, and the crosshair.
#pragma once

#include "physics/physics.h"
#include "play/hand.h"
#include "play/palette.h"
#include "play/projector.h"
#include "session/playback.h"
#include "ui/draw.h"

typedef enum hud_activity {
    HUD_WALKING,
    HUD_STEADY,
    HUD_ORBITING,
    HUD_CARRYING,
    HUD_PLACING,
    HUD_PROJECTING,
    HUD_WATCHING,
} hud_activity;

typedef struct hud_state {
    hud_activity activity;
    sb_mode mode;
    const sb_world_info *world;
    const hand *hand;
    const palette *palette;
    const projector *projector;
    const playback *playback;
    float frame_seconds, render_scale;
    float mode_seconds[2]; // what drawing this view takes in baked and in live mode, or 0 if it is not known yet
    float aim_x, aim_y;    // 0 to 1
    const char *grab_hint; // what the key that picks things up would do, or NULL
    bool gamepad;
    bool dark;         // the place calls for the torch
    const char *layer; // the name of the one that is painted on, or NULL if there is only one
    bool layer_hidden;
    bool clips; // the scene's can be steered
    bool hide_hints;
} hud_state;

void hud_show(draw *draw, const hud_state *state);
// One sentence on what live or split mode shows, and why paint is missing there.
path hud_explain_mode(sb_mode mode, const sb_world_info *world);
// Where the replay's timeline is on the screen.
rect hud_timeline(const draw *draw);

// The straight line that letting go would spray.
void hud_show_ruler(draw *draw, const camera *camera, vec3s from, vec3s to, sb_color color);
// A carried prop's footprint where it would land, and a dashed line down to it.
void hud_show_landing(draw *draw, const camera *camera, const physics_landing *landing);
