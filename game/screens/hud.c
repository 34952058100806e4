#include "screens/hud.h"

#include "base/basics.h"
#include "screens/hints.h"
#include "ui/widgets.h"

#define CARD_WIDTH 250.0f

// The two methods' times, each with a bar.
static void show_method_times(draw *draw, rect area, const float seconds[2]) {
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
        show_method_times(draw, (rect){panel.x, panel.y + 68, panel.width, 46}, state->method_seconds);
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
        hints_show(draw, state);
    if (state->activity == HUD_WATCHING) {
        show_playback(draw, state->playback);
    } else {
        show_can(draw, state);
        if (state->layer || state->layer_hidden)
            show_layer(draw, state);
        show_crosshair(draw, state);
    }
}
