// The parts of the overlay during play: the mode and its statistics, the can, the keys that matter now, and guides.
#pragma once

#include "physics/physics.h"
#include "play/hand.h"
#include "play/palette.h"
#include "ui/theme.h"

// A hint with no key, or no button, is left out for that device.
typedef struct hud_hint {
    bool shown;
    const char *key, *button, *action;
} hud_hint;

#define HUD_MAX_HINTS 5

// The can's card is small, and opens for a moment whenever the can is changed.
typedef struct hud_can {
    sb_color color;
    sb_cap cap;
    sb_finish finish;
    float gap, pressure;
    int kept;       // how many slots hold a whole can
    float open_for; // seconds
} hud_can;

// Shows the first HUD_MAX_HINTS that apply, so list the most useful first.
void hud_show_hints(draw *draw, const hud_hint *hints, int count, bool gamepad);
// `mode_seconds` is what drawing this view takes in baked and in live mode, or 0 if that is not known yet.
void hud_show_mode(draw *draw, sb_mode mode, const sb_world_info *world, float frame_seconds, float render_scale,
                   const float mode_seconds[2]);
// One sentence on what live or split mode shows, and why paint is missing there.
path hud_explain_mode(sb_mode mode, const sb_world_info *world);
// A slot that keeps a whole can has the shape of one, and its cap and finish show on it.
void hud_show_slots(draw *draw, rect row, const palette *palette, const sb_grip *grip);
// Call it in each frame.
void hud_follow_can(hud_can *card, const hand *hand, const palette *palette, float seconds);
void hud_show_can(draw *draw, const hud_can *card, const hand *hand, const palette *palette);
// The part of the card that always shows.
rect hud_can_area(const draw *draw);
// A tab above the can that names the layer, if there are several or it is hidden.
void hud_show_layer(draw *draw, const hud_can *card, const sb_world *world, uint32_t layer);
// Both run from 0 to 1.
void hud_show_crosshair(draw *draw, float across, float down);
// A few words beside the pointer.
void hud_show_label(draw *draw, float across, float down, const char *text);
// What a key would do to the thing in the middle of the view.
void hud_show_action(draw *draw, key_hint hint);
// The straight line that letting go would spray.
void hud_show_ruler(draw *draw, const camera *camera, vec3s from, vec3s to, sb_color color);
// A carried prop's footprint where it would land, and a dashed line down to it.
void hud_show_landing(draw *draw, const camera *camera, const physics_landing *landing);
