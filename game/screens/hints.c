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
    HAS_CLIPS,
    NO_SKETCH,
    HAS_SKETCH,
    SKETCH_SHOWN,
    SKETCH_HIDDEN,
    SKETCH_STILL
} condition;

// A hint with no key, or no button, is left out for that device.
static const struct {
    unsigned activities;
    condition condition;
    const char *key, *button, *action;
} hints[] = {
    {PAINTING, ALWAYS, "Click", "RT", "spray"},
    {WALKING, ALWAYS, "Right", "LT", "splat"},
    {ORBITING, ALWAYS, "Right", NULL, "splat; drag to turn"},
    {ORBITING, ALWAYS, NULL, "LT", "splat"},
    {WALKING, ALWAYS, "{W}{A}{S}{D}", NULL, "walk"},
    {WALKING, ALWAYS, "Wheel", "LB RB", "can distance"},
    {WALKING, ALWAYS, "{F}", "R3", "steady hand"},
    {STEADY, ALWAYS, "Right", NULL, "drag to pan"},
    {STEADY, ALWAYS, NULL, "L stick", "pan"},
    {STEADY | ORBITING, ALWAYS, "Wheel", NULL, "zoom; Ctrl: distance"},
    {STEADY | ORBITING, ALWAYS, NULL, "LB RB", "zoom"},
    {STEADY | ORBITING, ALWAYS, "{R}", "A", "hold: straight line"},
    {STEADY, ALWAYS, "{,} {.}", NULL, "smoothing"},
    {STEADY, ALWAYS, "{F}", "R3", "look round again"},
    {ORBITING, HAS_CLIPS, "Enter", "X", "play, pause"},
    {ORBITING, HAS_CLIPS, "{;} {'}", "B+← →", "scrub"},
    {ORBITING, HAS_CLIPS, "{/}", "B+↑ ↓", "another clip"},
    {PAINTING, ALWAYS, "{Q}", NULL, "colour and can"},
    {PAINTING, ALWAYS, NULL, "Y", "can, sketch, layers"},
    {PAINTING, NO_SKETCH, "{J}", NULL, "project a sketch"},
    {PAINTING, HAS_SKETCH, "{J}", NULL, "adjust the sketch"},
    {PAINTING, SKETCH_SHOWN, "{K}", NULL, "hide the sketch"},
    {PAINTING, SKETCH_HIDDEN, "{K}", NULL, "show the sketch"},
    {WALKING, IS_DARK, "Ctrl+T", NULL, "torch"},
    {PAINTING, HAS_PAINT, "{L}", NULL, "layers"},
    {PAINTING, HAS_PAINT, "F3 F4", NULL, "photo, time-lapse"},
    {WALKING | ORBITING, HAS_PAINT, "Ctrl+O", NULL, "gallery"},
    {ORBITING, ALWAYS, "{U}", NULL, "canvas"},
    {WALKING | ORBITING, ALWAYS, "Tab", NULL, "mode"},
    {WALKING | ORBITING, ALWAYS, "Ctrl+E", NULL, "export"},
    {PAINTING, ALWAYS, "F1", NULL, "all keys"},
    {PAINTING, ALWAYS, NULL, "Start", "menu, photo"},

    {CARRYING, ALWAYS, "{E}", "X", "drop"},
    {CARRYING, ALWAYS, "Right", "LT", "throw"},
    {CARRYING, ALWAYS, "{F}", "R3", "freeze in the air"},
    {CARRYING, ALWAYS, "{R}", NULL, "hold to turn"},
    {CARRYING, ALWAYS, NULL, "D-pad", "turn"},
    {CARRYING, ALWAYS, "Wheel", "RB LB", "push, pull"},

    {PLACING, ALWAYS, "Click", "A", "put it up"},
    {PLACING, ALWAYS, "{T}", "X", "next stencil"},
    {PROJECTING, ALWAYS, "Click", "A", "pin it"},
    {PROJECTING, SKETCH_STILL, "{E}", "X", "move it"},
    {PLACING | PROJECTING, ALWAYS, "Wheel", "LB RB", "size"},
    {PLACING | PROJECTING, ALWAYS, "← →", "← →", "turn"},
    {PLACING, ALWAYS, "↑ ↓", "↑ ↓", "lift, lower"},
    {PLACING, ALWAYS, "{J}", NULL, "project it instead"},
    {PROJECTING, ALWAYS, "↑ ↓", "↑ ↓", "brighter, dimmer"},
    {PROJECTING, ALWAYS, "{J}", "Y", "another picture"},
    {PROJECTING, ALWAYS, "Del", "R3", "take it away"},
    {PLACING | PROJECTING, ALWAYS, "Right", "B", "cancel"},

    {WATCHING, ALWAYS, "Enter", "A", "pause, play"},
    {WATCHING, ALWAYS, "← →", "← →", "scrub"},
    {WATCHING, ALWAYS, "↑ ↓", "↑ ↓", "speed"},
    {WATCHING, ALWAYS, "Tab", "Back", "mode"},
    {WATCHING, ALWAYS, "{P}", "B", "back to painting"},
};

void hints_show(draw *draw, const hud_state *state) {
    const projector *projector = state->projector;
    const bool holds[] = {[ALWAYS] = true,
                          [HAS_PAINT] = state->world->rays > 0,
                          [IS_DARK] = state->dark,
                          [HAS_CLIPS] = state->clips,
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
