#include "screens/hud.h"

#include "base/basics.h"
#include "ui/widgets.h"

#define CARD_WIDTH 250.0f
#define SHADOW 0x00000070U
#define DASHES 9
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

static void show_hints(draw *draw, const hud_state *state) {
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

// The two methods' times, each with a bar.
static void show_mode_times(draw *draw, rect area, const float seconds[2]) {
    static const char *const names[] = {"baked", "live"};
    for (int i = 0; i < 2; i++) {
        float x = area.x + 10 + 94 * (float)i;
        path time = seconds[i] > 0 ? path_format("%.*f ms", seconds[i] < 0.01f, seconds[i] * 1000) : path_format("…");
        draw_text(draw, x, area.y + 6, THEME_SMALL, names[i]);
        draw_text(draw, x, area.y + 22, THEME_STRONG, time.text);
        theme_bar(draw, (rect){x, area.y + 33, 84, 4}, seconds[i] / fmaxf(fmaxf(seconds[0], seconds[1]), 1e-6f),
                  i ? THEME_DANGER : THEME_GOOD);
    }
}

path hud_explain_mode(sb_mode mode, const sb_world_info *world) {
    const char *what = mode == SB_MODE_SPLIT ? "Left: baked into textures. Right: live, which" : "Live mode";
    uint64_t missing = world->rays > world->live_rays ? world->rays - world->live_rays : 0;
    if (missing)
        return path_format(
            "%s redraws only the newest %d sprays, every frame. Older rays, splats and drips missing: %" PRIu64
            ". They are safe in baked mode.",
            what, SB_LIVE_RAYS, missing);
    return path_format(
        "%s redraws the newest %d sprays every frame. They pass through things, and stay behind when one moves.", what,
        SB_LIVE_RAYS);
}

static void show_mode(draw *draw, const hud_state *state) {
    static const char *const names[] = {"BAKED", "LIVE", "SPLIT"};
    rect panel = {THEME_MARGIN, THEME_MARGIN, 200, state->mode == SB_MODE_BAKED ? 68 : 114};
    draw_box(draw, panel, THEME_RADIUS, THEME_GLASS);
    for (int i = 0; i < LENGTH(names); i++) {
        rect cell = {panel.x + 4 + 64 * (float)i, panel.y + 4, 64, 22};
        bool chosen = i == (int)state->mode;
        if (chosen)
            draw_box(draw, cell, 5, THEME_ACCENT);
        draw_text(draw, cell.x + 32, rect_middle(cell), (text_style){11, chosen ? THEME_INK : THEME_QUIET, true, 0.5f},
                  names[i]);
    }
    path rays = state->mode == SB_MODE_BAKED ? path_format("%" PRIu64 " rays baked", state->world->rays)
                                             : path_format("%u of %d rays held", state->world->live_rays, SB_LIVE_RAYS);
    draw_text(draw, panel.x + 10, panel.y + 39, theme_colored(THEME_SMALL, THEME_TEXT), rays.text);
    path timing = state->render_scale < 1 ? path_format("%.0f ms a frame, at %.0f%%", state->frame_seconds * 1000,
                                                        state->render_scale * 100)
                                          : path_format("%.1f ms a frame", state->frame_seconds * 1000);
    draw_text(draw, panel.x + 10, panel.y + 56, THEME_SMALL, timing.text);
    if (state->mode != SB_MODE_BAKED)
        show_mode_times(draw, (rect){panel.x, panel.y + 68, panel.width, 46}, state->mode_seconds);
}

static void show_split_labels(draw *draw) {
    float middle = draw_screen(draw).width / 2;
    draw_box(draw, (rect){middle - 62, THEME_MARGIN, 124, 22}, 11, THEME_GLASS);
    draw_text(draw, middle - 8, THEME_MARGIN + 11, (text_style){11, THEME_TEXT, true, 1}, "BAKED");
    draw_text(draw, middle + 14, THEME_MARGIN + 11, (text_style){11, THEME_TEXT, true, 0}, "LIVE");
    draw_box(draw, (rect){middle - 1, THEME_MARGIN + 4, 2, 14}, 0, THEME_ACCENT);
}

static void show_gauge(draw *draw, float x, float y, const char *text, float share) {
    draw_text(draw, x, y, THEME_SMALL, text);
    theme_bar(draw, (rect){x + 46, y - 2, 38, 4}, share, THEME_TEXT);
}

static void show_can(draw *draw, const hud_state *state) {
    const hand *hand = state->hand;
    const sb_grip *grip = &hand->grip;
    rect card = {THEME_MARGIN, draw_screen(draw).height - 82 - THEME_MARGIN, CARD_WIDTH, 82};
    draw_box(draw, card, THEME_RADIUS, THEME_GLASS);
    rect blob = {card.x + 9, card.y + 9, 36, 36};
    if (grip->finish != SB_FINISH_BUFF)
        draw_box(draw, blob, 18, rgba_solid(grip->color));
    draw_outline(draw, blob, 18, 2, THEME_TEXT);
    float x = card.x + 55;
    path name = path_format("%s · %s", hand_cap_names[grip->cap], hand_finish_names[grip->finish]);
    draw_text(draw, x, card.y + 18, THEME_STRONG, name.text);
    if (hand->straight || !grip->drips)
        draw_text(draw, card.x + card.width - 9, card.y + 18, (text_style){10, THEME_QUIET, false, 1},
                  hand->straight ? "straight" : "no drips");
    show_gauge(draw, x, card.y + 37, path_format("%.0f cm", hand->gap * 100).text, hand->gap / HAND_MAX_GAP);
    show_gauge(draw, x + 100, card.y + 37, path_format("%.0f%%", hand->pressure * 100).text, hand->pressure);
    for (int i = 0; i < PALETTE_SLOTS; i++)
        theme_swatch(draw, widgets_column((rect){card.x + 5, card.y + 52, card.width - 10, 24}, i, PALETTE_SLOTS),
                     state->palette->slots[i].color, path_format("%d", (i + 1) % 10).text,
                     palette_is_held(state->palette, i, grip));
}

// A tab above the can's card.
static void show_layer(draw *draw, const hud_state *state) {
    path text = state->layer_hidden ? path_format("Hidden: %s", state->layer ? state->layer : "this layer")
                                    : path_format("On %s", state->layer);
    text_style style = {11, state->layer_hidden ? THEME_INK : THEME_TEXT, true, 0};
    float width = fminf(draw_text_width(draw, style, text.text) + 20, CARD_WIDTH);
    rect tab = {THEME_MARGIN, draw_screen(draw).height - THEME_MARGIN - 108, width, 22};
    draw_box(draw, tab, 6, state->layer_hidden ? THEME_DANGER : THEME_GLASS);
    theme_clipped_text(draw, tab.x + 9, rect_middle(tab), style, text.text, width - 16);
}

rect hud_timeline(const draw *draw) {
    rect screen = draw_screen(draw);
    return (rect){screen.width / 2 - 260, screen.height - THEME_MARGIN - 20, 520, 6};
}

static path clock_text(double seconds) {
    return path_format("%.0f:%02.0f", floor(seconds / 60), floor(fmod(seconds, 60)));
}

static void show_playback(draw *draw, const playback *playback) {
    rect line = hud_timeline(draw);
    draw_box(draw, (rect){line.x - 16, line.y - 34, line.width + 32, 54}, THEME_RADIUS, THEME_GLASS);
    float share = playback->duration > 0 ? (float)(playback->time / playback->duration) : 1;
    theme_bar(draw, line, share, THEME_ACCENT);
    draw_box(draw, rect_around(line.x + line.width * share, rect_middle(line), 7), 7, THEME_TEXT);
    draw_text(draw, line.x, line.y - 17, THEME_STRONG,
              path_format("%s  %g×", playback->paused ? "Paused" : "▶ Replay", playback->speed).text);
    draw_text(draw, line.x + line.width, line.y - 17, theme_aligned(THEME_BODY, 1),
              path_format("%s / %s", clock_text(playback->time).text, clock_text(playback->duration).text).text);
}

static void show_crosshair(draw *draw, const hud_state *state) {
    rect screen = draw_screen(draw);
    float x = state->aim_x * screen.width, y = state->aim_y * screen.height;
    draw_box(draw, rect_around(x, y, 3), 3, 0x00000080);
    draw_box(draw, rect_around(x, y, 2), 2, THEME_TEXT);
    if (state->grab_hint) {
        draw_box(draw, (rect){x - 42, y + 56, 84, 25}, 6, THEME_GLASS);
        theme_key_hint(draw, x - 19, y + 68.5f, (key_hint){state->gamepad ? "X" : "{E}", state->grab_hint});
    }
}

void hud_show(draw *draw, const hud_state *state) {
    show_mode(draw, state);
    if (state->mode == SB_MODE_SPLIT)
        show_split_labels(draw);
    if (!state->hide_hints)
        show_hints(draw, state);
    if (state->activity == HUD_WATCHING) {
        show_playback(draw, state->playback);
    } else {
        show_can(draw, state);
        if (state->layer || state->layer_hidden)
            show_layer(draw, state);
        show_crosshair(draw, state);
    }
}

static void show_line(draw *draw, const camera *camera, vec3s from, vec3s to, float thickness, rgba color) {
    vec2s start, end, size = {{draw_screen(draw).width, draw_screen(draw).height}};
    if (!camera_project(camera, from, &start) || !camera_project(camera, to, &end))
        return;
    start = glms_vec2_mul(start, size);
    end = glms_vec2_mul(end, size);
    draw_line(draw, start.x, start.y, end.x, end.y, thickness, color);
}

void hud_show_ruler(draw *draw, const camera *camera, vec3s from, vec3s to, sb_color color) {
    show_line(draw, camera, from, to, 6, SHADOW);
    show_line(draw, camera, from, to, 4, THEME_TEXT);
    show_line(draw, camera, from, to, 2, rgba_solid(color));
}

void hud_show_landing(draw *draw, const camera *camera, const physics_landing *landing) {
    vec3s top = vec_in(landing->under_prop), bottom = {{top.x, landing->corners[0].y, top.z}};
    for (int pass = 0; pass < 2; pass++) {
        float thickness = pass ? 2 : 4;
        rgba color = pass ? THEME_ACCENT : SHADOW;
        for (int i = 0; i < 4; i++)
            show_line(draw, camera, vec_in(landing->corners[i]), vec_in(landing->corners[(i + 1) % 4]), thickness,
                      color);
        for (int i = 0; i < DASHES; i++)
            show_line(draw, camera, glms_vec3_lerp(top, bottom, ((float)i + 0.5f) / DASHES),
                      glms_vec3_lerp(top, bottom, (float)(i + 1) / DASHES), thickness, color);
    }
}
