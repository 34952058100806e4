#include "screens/hints.h"

#include "base/basics.h"
#include "ui/theme.h"

#define HINT_HEIGHT 19.0f
#define KEYS_WIDTH 66.0f

enum {
    WALKING = 1 << HUD_WALKING,
    STEADY = 1 << HUD_STEADY,
    ORBITING = 1 << HUD_ORBITING,
    CARRYING = 1 << HUD_CARRYING,
    PLACING = 1 << HUD_PLACING,
    PROJECTING = 1 << HUD_PROJECTING,
    WATCHING = 1 << HUD_WATCHING,
    PAINTING = WALKING | STEADY | ORBITING,
};

typedef enum condition {
    ALWAYS,
    HAS_PAINT,
    IS_DARK,
    NO_SKETCH,
    HAS_SKETCH,
    SKETCH_SHOWN,
    SKETCH_HIDDEN,
    SKETCH_STILL
} condition;

// A hint with no key, or no button, is left out for that device.
static const struct {
    unsigned activities;
    const char *key, *button, *action;
    condition condition;
} hints[] = {
    {PAINTING, "Click", "RT", "spray", ALWAYS},
    {WALKING, "Right", "LT", "splat", ALWAYS},
    {ORBITING, "Right", NULL, "splat; drag to turn", ALWAYS},
    {ORBITING, NULL, "LT", "splat", ALWAYS},
    {WALKING, "{W}{A}{S}{D}", NULL, "walk", ALWAYS},
    {WALKING, "Wheel", "LB RB", "can distance", ALWAYS},
    {WALKING, "{F}", "R3", "steady hand", ALWAYS},
    {STEADY, "Right", NULL, "drag to pan", ALWAYS},
    {STEADY, NULL, "L stick", "pan", ALWAYS},
    {STEADY | ORBITING, "Wheel", NULL, "zoom; Ctrl: distance", ALWAYS},
    {STEADY | ORBITING, NULL, "LB RB", "zoom", ALWAYS},
    {STEADY | ORBITING, "{R}", "A", "hold: straight line", ALWAYS},
    {STEADY, "{,} {.}", NULL, "smoothing", ALWAYS},
    {STEADY, "{F}", "R3", "look round again", ALWAYS},
    {PAINTING, "{Q}", NULL, "colour and can", ALWAYS},
    {PAINTING, NULL, "Y", "can, sketch, layers", ALWAYS},
    {PAINTING, "{J}", NULL, "project a sketch", NO_SKETCH},
    {PAINTING, "{J}", NULL, "adjust the sketch", HAS_SKETCH},
    {PAINTING, "{K}", NULL, "hide the sketch", SKETCH_SHOWN},
    {PAINTING, "{K}", NULL, "show the sketch", SKETCH_HIDDEN},
    {WALKING, "Ctrl+T", NULL, "torch", IS_DARK},
    {PAINTING, "{L}", NULL, "layers", HAS_PAINT},
    {PAINTING, "F3 F4", NULL, "photo, time-lapse", HAS_PAINT},
    {WALKING | ORBITING, "Ctrl+O", NULL, "gallery", HAS_PAINT},
    {ORBITING, "{U}", NULL, "canvas", ALWAYS},
    {WALKING | ORBITING, "Tab", NULL, "mode", ALWAYS},
    {WALKING | ORBITING, "Ctrl+E", NULL, "export", ALWAYS},
    {PAINTING, "F1", NULL, "all keys", ALWAYS},
    {PAINTING, NULL, "Start", "menu, photo", ALWAYS},

    {CARRYING, "{E}", "X", "drop", ALWAYS},
    {CARRYING, "Right", "LT", "throw", ALWAYS},
    {CARRYING, "{F}", "R3", "freeze in the air", ALWAYS},
    {CARRYING, "{R}", NULL, "hold to turn", ALWAYS},
    {CARRYING, NULL, "D-pad", "turn", ALWAYS},
    {CARRYING, "Wheel", "RB LB", "push, pull", ALWAYS},

    {PLACING, "Click", "A", "put it up", ALWAYS},
    {PLACING, "{T}", "X", "next stencil", ALWAYS},
    {PROJECTING, "Click", "A", "pin it", ALWAYS},
    {PROJECTING, "{E}", "X", "move it", SKETCH_STILL},
    {PLACING | PROJECTING, "Wheel", "LB RB", "size", ALWAYS},
    {PLACING | PROJECTING, "← →", "← →", "turn", ALWAYS},
    {PLACING, "↑ ↓", "↑ ↓", "lift, lower", ALWAYS},
    {PLACING, "{J}", NULL, "project it instead", ALWAYS},
    {PROJECTING, "↑ ↓", "↑ ↓", "brighter, dimmer", ALWAYS},
    {PROJECTING, "{J}", "Y", "another picture", ALWAYS},
    {PROJECTING, "Del", "R3", "take it away", ALWAYS},
    {PLACING | PROJECTING, "Right", "B", "cancel", ALWAYS},

    {WATCHING, "Enter", "A", "pause, play", ALWAYS},
    {WATCHING, "← →", "← →", "scrub", ALWAYS},
    {WATCHING, "↑ ↓", "↑ ↓", "speed", ALWAYS},
    {WATCHING, "Tab", "Back", "mode", ALWAYS},
    {WATCHING, "{P}", "B", "back to painting", ALWAYS},
};

void hints_show(draw *draw, const hud_state *state) {
    const projector *projector = state->projector;
    const bool holds[] = {[ALWAYS] = true,
                          [HAS_PAINT] = state->world->rays > 0,
                          [IS_DARK] = state->dark,
                          [NO_SKETCH] = !projector->place.pinned,
                          [HAS_SKETCH] = projector->place.pinned,
                          [SKETCH_SHOWN] = projector->place.pinned && !projector->hidden,
                          [SKETCH_HIDDEN] = projector->place.pinned && projector->hidden,
                          [SKETCH_STILL] = !projector->following};
    key_hint shown[LENGTH(hints)];
    int count = 0;
    float width = 0;
    for (int i = 0; i < LENGTH(hints); i++) {
        const char *keys = state->gamepad ? hints[i].button : hints[i].key;
        if (!keys || !(hints[i].activities >> state->activity & 1) || !holds[hints[i].condition])
            continue;
        shown[count++] = (key_hint){keys, hints[i].action};
        width = fmaxf(width, KEYS_WIDTH + 18 + draw_text_width(draw, THEME_SMALL, hints[i].action));
    }
    rect panel = {draw_screen(draw).width - width - THEME_MARGIN, THEME_MARGIN, width, HINT_HEIGHT * (float)count + 12};
    draw_box(draw, panel, THEME_RADIUS, THEME_GLASS);
    for (int i = 0; i < count; i++)
        theme_key_hint(draw, panel.x + KEYS_WIDTH, panel.y + 6 + HINT_HEIGHT * ((float)i + 0.5f), shown[i]);
}
