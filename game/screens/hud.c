#include "screens/hud.h"

#include "base/basics.h"
#include "session/layers.h"
#include "ui/widgets.h"

#define CARD_WIDTH 250.0f
#define NAME_WIDTH 176.0f
#define NAME_HEIGHT 34.0f
#define SLOTS_HEIGHT 54.0f
#define OPEN_SECONDS 2.5f
#define SHADOW 0x00000070U
#define DASHES 9
#define HINT_HEIGHT 19.0f
#define KEYS_WIDTH 66.0f

void hud_show_hints(draw *draw, const hud_hint *hints, int count, bool gamepad) {
    key_hint lines[HUD_MAX_HINTS];
    int shown = 0;
    rect panel = {0, THEME_MARGIN, 0, 12};
    for (const hud_hint *hint = hints; hint < hints + count && shown < HUD_MAX_HINTS; hint++) {
        if (!hint->shown || !(gamepad ? hint->button : hint->key))
            continue;
        lines[shown++] = (key_hint){gamepad ? hint->button : hint->key, hint->action};
        panel.width = fmaxf(panel.width, KEYS_WIDTH + 18 + draw_text_width(draw, THEME_SMALL, hint->action));
        panel.height += HINT_HEIGHT;
    }
    panel.x = draw_screen(draw).width - panel.width - THEME_MARGIN;
    draw_box(draw, panel, THEME_RADIUS, THEME_GLASS);
    panel.y += 6;
    for (int i = 0; i < shown; i++)
        theme_key_hint(draw, panel.x + KEYS_WIDTH, rect_middle(widgets_row(&panel, HINT_HEIGHT)), lines[i]);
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
    bool full = world->live_rays == SB_LIVE_RAYS;
    uint64_t missing = world->rays > world->live_rays ? world->rays - world->live_rays : 0;
    path held = path_format("%s redraws %s %u spray%s in every frame", what, full ? "only the newest" : "its",
                            world->live_rays, world->live_rays == 1 ? "" : "s");
    if (!missing)
        return path_format("%s. They pass through things, and stay behind when one moves.", held.text);
    return path_format("%s. It cannot show %s, of which there %s %" PRIu64 ". Baked mode has them all.", held.text,
                       full ? "older ones, splats or drips" : "splats, drips or other marks",
                       missing == 1 ? "is" : "are", missing);
}

static void show_split_labels(draw *draw) {
    float middle = draw_screen(draw).width / 2;
    draw_box(draw, (rect){middle - 62, THEME_MARGIN, 124, 22}, 11, THEME_GLASS);
    draw_text(draw, middle - 8, THEME_MARGIN + 11, (text_style){11, THEME_TEXT, true, 1}, "BAKED");
    draw_text(draw, middle + 14, THEME_MARGIN + 11, (text_style){11, THEME_TEXT, true, 0}, "LIVE");
    draw_box(draw, (rect){middle - 1, THEME_MARGIN + 4, 2, 14}, 0, THEME_ACCENT);
}

void hud_show_mode(draw *draw, sb_mode mode, const sb_world_info *world, float frame_seconds, float render_scale,
                   const float mode_seconds[2]) {
    static const char *const names[] = {"BAKED", "LIVE", "SPLIT"};
    rect panel = {THEME_MARGIN, THEME_MARGIN, 200, mode == SB_MODE_BAKED ? 68 : 114};
    draw_box(draw, panel, THEME_RADIUS, THEME_GLASS);
    for (int i = 0; i < LENGTH(names); i++) {
        rect cell = {panel.x + 4 + 64 * (float)i, panel.y + 4, 64, 22};
        bool chosen = i == (int)mode;
        if (chosen)
            draw_box(draw, cell, 5, THEME_ACCENT);
        draw_text(draw, cell.x + 32, rect_middle(cell), (text_style){11, chosen ? THEME_INK : THEME_QUIET, true, 0.5f},
                  names[i]);
    }
    path rays = mode == SB_MODE_BAKED ? path_format("%" PRIu64 " rays baked", world->rays)
                                      : path_format("%u of %d rays held", world->live_rays, SB_LIVE_RAYS);
    draw_text(draw, panel.x + 10, panel.y + 39, theme_colored(THEME_SMALL, THEME_TEXT), rays.text);
    path timing = render_scale < 1 ? path_format("%.0f ms a frame, at %.0f%%", frame_seconds * 1000, render_scale * 100)
                                   : path_format("%.1f ms a frame", frame_seconds * 1000);
    draw_text(draw, panel.x + 10, panel.y + 56, THEME_SMALL, timing.text);
    if (mode != SB_MODE_BAKED)
        show_mode_times(draw, (rect){panel.x, panel.y + 68, panel.width, 46}, mode_seconds);
    if (mode == SB_MODE_SPLIT)
        show_split_labels(draw);
}

static void show_gauge(draw *draw, float x, float y, const char *text, float share) {
    draw_text(draw, x, y, THEME_SMALL, text);
    theme_bar(draw, (rect){x + 46, y - 2, 62, 4}, share, THEME_TEXT);
}

// A little can in the slot's colour, with a band of its finish and a spot as wide as its cap's.
static void show_kept_can(draw *draw, rect cell, const palette_slot *slot, const char *label, bool current) {
    static const rgba bands[HAND_FINISHES] = {[SB_FINISH_GLOSS] = 0xffffff90,
                                              [SB_FINISH_CHROME] = 0xe4ecf6ff,
                                              [SB_FINISH_GOLD] = 0xf0c040ff,
                                              [SB_FINISH_BUFF] = THEME_DANGER};
    float middle = cell.x + cell.width / 2, cap = 3 + fminf((float)slot->cap, 4);
    rect body = {middle - 7, cell.y + 7, 14, cell.height - 9};
    draw_box(draw, (rect){middle - cap / 2, cell.y + 1, cap, 4}, 1, THEME_TEXT);
    draw_box(draw, (rect){middle - 5, cell.y + 4, 10, 6}, 3, THEME_QUIET);
    theme_swatch(draw, rect_inset(body, -3), slot->color, label, false);
    draw_gradient(draw, (rect){body.x, body.y + body.height - 3, body.width, 3}, 1, bands[slot->finish] & 0xffffff60,
                  bands[slot->finish]);
    if (current)
        draw_outline(draw, rect_inset(cell, -1), 7, 2, THEME_TEXT);
}

void hud_show_slots(draw *draw, rect row, const palette *palette, const sb_grip *grip) {
    for (int i = 0; i < PALETTE_SLOTS; i++) {
        rect cell = widgets_column(row, i, PALETTE_SLOTS);
        path label = path_format("%d", (i + 1) % 10);
        if (palette->slots[i].kept)
            show_kept_can(draw, cell, &palette->slots[i], label.text, palette_is_held(palette, i, grip));
        else
            theme_swatch(draw, cell, palette->slots[i].color, label.text, palette_is_held(palette, i, grip));
    }
}

void hud_follow_can(hud_can *card, const hand *hand, const palette *palette, float seconds) {
    const sb_grip *grip = &hand->grip;
    int kept = 0;
    for (int i = 0; i < PALETTE_SLOTS; i++)
        kept += palette->slots[i].kept;
    bool changed = card->color != grip->color || card->cap != grip->cap || card->finish != grip->finish ||
                   card->gap != hand->gap || card->pressure != hand->pressure || card->kept != kept;
    float open_for = changed ? OPEN_SECONDS : fmaxf(0, card->open_for - seconds);
    *card = (hud_can){grip->color, grip->cap, grip->finish, hand->gap, hand->pressure, kept, open_for};
}

rect hud_can_area(const draw *draw) {
    return (rect){THEME_MARGIN, draw_screen(draw).height - THEME_MARGIN - NAME_HEIGHT, NAME_WIDTH, NAME_HEIGHT};
}

void hud_show_can(draw *draw, const hud_can *card, const hand *hand, const palette *palette) {
    const sb_grip *grip = &hand->grip;
    rect name = hud_can_area(draw), whole = {name.x, name.y - SLOTS_HEIGHT, CARD_WIDTH, name.height + SLOTS_HEIGHT};
    draw_box(draw, card->open_for > 0 ? whole : name, THEME_RADIUS, THEME_GLASS);
    rect blob = rect_around(name.x + 18, rect_middle(name), 11);
    if (grip->finish != SB_FINISH_BUFF)
        draw_box(draw, blob, 11, rgba_solid(grip->color));
    draw_outline(draw, blob, 11, 2, THEME_TEXT);
    const char *note = hand->straight ? "straight lines" : grip->drips ? "" : "no drips";
    draw_text(draw, name.x + 37, rect_middle(name) - (*note ? 6.0f : 0), THEME_STRONG,
              path_format("%s · %s", hand_cap_names[grip->cap], hand_finish_names[grip->finish]).text);
    draw_text(draw, name.x + 37, rect_middle(name) + 8, (text_style){10, THEME_QUIET, false, 0}, note);
    if (card->open_for <= 0)
        return;
    hud_show_slots(draw, (rect){whole.x + 5, whole.y + 6, whole.width - 10, 28}, palette, grip);
    show_gauge(draw, whole.x + 9, whole.y + 46, path_format("%.0f cm", hand->gap * 100).text, hand->gap / HAND_MAX_GAP);
    show_gauge(draw, whole.x + 130, whole.y + 46, path_format("%.0f%%", hand->pressure * 100).text, hand->pressure);
}

void hud_show_layer(draw *draw, const hud_can *card, const sb_world *world, uint32_t layer) {
    bool several = layers_list(world, layer).count > 1;
    bool hidden = !sb_layer_get_info(world, layer).visible || sb_layer_get_info(world, layer).opacity == 0;
    bool locked = sb_layer_get_info(world, layer).alpha_lock;
    if (!several && !hidden && !locked)
        return;
    path text = path_format("%s %s%s", hidden ? "Hidden:" : "On",
                            several ? layers_name(world, layer).text : "this layer", locked ? ", alpha locked" : "");
    text_style style = {11, hidden ? THEME_INK : THEME_TEXT, true, 0};
    float width = fminf(draw_text_width(draw, style, text.text) + 20, CARD_WIDTH);
    rect tab = {THEME_MARGIN, hud_can_area(draw).y - 26 - (card->open_for > 0 ? SLOTS_HEIGHT : 0), width, 22};
    draw_box(draw, tab, 6, hidden ? THEME_DANGER : THEME_GLASS);
    theme_clipped_text(draw, tab.x + 9, rect_middle(tab), style, text.text, width - 16);
}

void hud_show_crosshair(draw *draw, float across, float down) {
    float x = across * draw_screen(draw).width, y = down * draw_screen(draw).height;
    draw_box(draw, rect_around(x, y, 3), 3, 0x00000080);
    draw_box(draw, rect_around(x, y, 2), 2, THEME_TEXT);
}

void hud_show_label(draw *draw, float across, float down, const char *text) {
    rect screen = draw_screen(draw);
    text_style style = {11, THEME_TEXT, false, 0};
    float width = fminf(draw_text_width(draw, style, text) + 16, CARD_WIDTH);
    rect box = {fminf(across * screen.width + 12, screen.width - width),
                fminf(down * screen.height + 12, screen.height - 20), width, 20};
    draw_box(draw, box, 5, THEME_PANEL);
    theme_clipped_text(draw, box.x + 7, rect_middle(box), style, text, width - 12);
}

void hud_show_action(draw *draw, key_hint hint) {
    float x = draw_screen(draw).width / 2, y = draw_screen(draw).height / 2;
    draw_box(draw, (rect){x - 42, y + 56, 84, 25}, 6, THEME_GLASS);
    theme_key_hint(draw, x - 19, y + 68.5f, hint);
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
