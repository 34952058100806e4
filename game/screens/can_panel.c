#include "screens/can_panel.h"

#include "base/basics.h"
#include "input/keys.h"
#include "screens/hud.h"

#define WHEEL_RADIUS 75.0f
#define SETTING_HEIGHT 26.5f
#define WIDTH 784.0f
#define HEIGHT 352.0f

static sb_color hsv_to_color(hsv given) {
    sb_color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        float sector = fmodf((float)(5 - 2 * channel) + given.hue * 6, 6);
        float level = given.value * (1 - given.saturation * glm_clamp_zo(fminf(sector, 4 - sector)));
        color = color << 8 | (sb_color)lroundf(level * 255);
    }
    return color;
}

static hsv hsv_from_color(sb_color color) {
    float red = (float)(color >> 16 & 255), green = (float)(color >> 8 & 255), blue = (float)(color & 255);
    float high = fmaxf(red, fmaxf(green, blue)), span = high - fminf(red, fminf(green, blue));
    if (span == 0)
        return (hsv){0, 0, high / 255};
    float sector = high == red     ? (green - blue) / span
                   : high == green ? 2 + (blue - red) / span
                                   : 4 + (red - green) / span;
    return (hsv){fmodf(sector / 6 + 1, 1), span / high, high / 255};
}

static void show_wheel(hsv *color, widgets *widgets, rect area) {
    float x = area.x + area.width / 2, y = rect_middle(area);
    widget_use use = widgets_use(widgets, rect_around(x, y, WHEEL_RADIUS));
    float across = use.dragged ? (widgets->x - x) / WHEEL_RADIUS : widgets->input->stick_x;
    float down = use.dragged ? (widgets->y - y) / WHEEL_RADIUS : widgets->input->stick_y;
    // A stick passes through the middle when it is let go, so only its far reach counts.
    if (use.dragged || hypotf(across, down) > 0.9f) {
        color->hue = atan2f(across, -down) / (2 * GLM_PIf);
        color->saturation = use.dragged ? fminf(1, hypotf(across, down)) : fmaxf(color->saturation, 0.3f);
        color->value = color->value < 0.1f ? 1 : color->value;
    }
    if (use.activated && !use.dragged)
        color->saturation = color->saturation > 0.2f ? color->saturation - 0.2f : 1;
    color->hue = fmodf(color->hue + 1 + (float)use.step / 36, 1);

    draw_wheel(widgets->draw, rect_around(x, y, WHEEL_RADIUS), fmaxf(color->value, 0.25f));
    if (use.focused)
        draw_outline(widgets->draw, rect_around(x, y, WHEEL_RADIUS + 5), 999, 2, THEME_ACCENT);
    float angle = color->hue * 2 * GLM_PIf, reach = color->saturation * WHEEL_RADIUS;
    rect marker = rect_around(x + sinf(angle) * reach, y - cosf(angle) * reach, 9);
    draw_box(widgets->draw, marker, 9, THEME_INK);
    draw_box(widgets->draw, rect_inset(marker, 1), 9, THEME_TEXT);
    draw_box(widgets->draw, rect_inset(marker, 3), 9, rgba_solid(hsv_to_color(*color)));
}

static void show_brightness(hsv *color, widgets *widgets, rect area) {
    widget_use use = widgets_use(widgets, area);
    rect track = {area.x + 8, rect_middle(area) - 6, area.width - 16, 12};
    if (use.dragged)
        color->value = (widgets->x - track.x) / track.width;
    color->value = glm_clamp_zo(color->value + (float)use.step / 20);
    draw_gradient(widgets->draw, track, 6, 0xff, rgba_solid(hsv_to_color((hsv){color->hue, color->saturation, 1})));
    rect knob = rect_around(track.x + track.width * color->value, rect_middle(area), 9);
    draw_box(widgets->draw, knob, 9, use.focused ? THEME_ACCENT : THEME_TEXT);
    draw_box(widgets->draw, rect_inset(knob, 3), 9, rgba_solid(hsv_to_color(*color)));
}

// Six digits take effect by themselves, and three on Enter.
static void take_digits(can_panel *panel, widgets *widgets, sb_color *color) {
    size_t length = strlen(panel->typed);
    for (const char *key = widgets->input->text; *key && length < 6; key++)
        if (SDL_isxdigit((unsigned char)*key))
            panel->typed[length++] = (char)SDL_toupper((unsigned char)*key);
    if (length && widgets->navigation == COMMAND_ERASE)
        panel->typed[--length] = 0;
    bool entered = length && widgets->navigation == COMMAND_ACCEPT;
    sb_color digits = (sb_color)strtoul(panel->typed, NULL, 16);
    if (length == 6)
        *color = digits;
    else if (length == 3 && entered)
        *color = ((digits & 0xf00) << 8 | (digits & 0xf0) << 4 | (digits & 0xf)) * 0x11;
    if (length == 6 || entered || widgets->input->clicked)
        memset(panel->typed, 0, sizeof panel->typed);
    if (entered)
        widgets->navigation = COMMAND_NONE;
}

static void show_hex(const can_panel *panel, draw *draw, rect area, sb_color color) {
    draw_box(draw, area, 6, THEME_WELL);
    draw_box(draw, (rect){area.x + 4, area.y + 4, 44, area.height - 8}, 4, rgba_solid(color));
    path text = panel->typed[0] ? path_format("#%s", panel->typed) : path_format("#%06X", color);
    float width = draw_text(draw, area.x + 58, rect_middle(area), THEME_STRONG, text.text);
    if (panel->typed[0])
        draw_box(draw, (rect){area.x + 60 + width, area.y + 7, 2, area.height - 14}, 0, THEME_ACCENT);
    draw_text(draw, area.x + area.width - 10, rect_middle(area), theme_aligned(THEME_SMALL, 1), "type a hex code");
}

static void show_heading(widgets *widgets, rect *room, const char *heading, const char *note) {
    rect row = widgets_row(room, 19);
    draw_text(widgets->draw, row.x + 4, rect_middle(row), THEME_HEADING, heading);
    draw_text(widgets->draw, row.x + row.width - 4, rect_middle(row), (text_style){11, THEME_QUIET, false, 1}, note);
}

static void show_shades(can_panel *panel, widgets *widgets, rect area, palette *palette, sb_color *color) {
    enum { COUNT = 2 * PALETTE_SHADES + 1 };
    palette_follow(palette, *color);
    int chosen = widgets_cells(widgets, area, COUNT, &panel->shade_cursor);
    if (chosen >= 0) {
        palette->shade = chosen - PALETTE_SHADES;
        *color = palette_shade(palette, palette->shade);
    }
    for (int i = 0; i < COUNT; i++)
        theme_swatch(widgets->draw, widgets_column(area, i, COUNT), palette_shade(palette, i - PALETTE_SHADES), "",
                     i - PALETTE_SHADES == palette->shade);
}

static void show_recent(can_panel *panel, widgets *widgets, rect area, const palette *palette, sb_color *color) {
    int chosen = widgets_cells(widgets, area, PALETTE_RECENT, &panel->recent_cursor);
    if (chosen >= 0 && chosen < palette->recent_count)
        *color = palette->recent[chosen];
    for (int i = 0; i < PALETTE_RECENT; i++) {
        rect cell = widgets_column(area, i, PALETTE_RECENT);
        if (i < palette->recent_count)
            theme_swatch(widgets->draw, cell, palette->recent[i], "", false);
        else
            draw_box(widgets->draw, rect_inset(cell, 3), 4, THEME_WELL);
    }
}

static void show_color(can_panel *panel, widgets *widgets, rect room, palette *palette, sb_color *color) {
    take_digits(panel, widgets, color);
    if (*color != hsv_to_color(panel->color))
        panel->color = hsv_from_color(*color);
    show_wheel(&panel->color, widgets, widgets_row(&room, 2 * WHEEL_RADIUS + 12));
    show_brightness(&panel->color, widgets, widgets_row(&room, 30));
    *color = hsv_to_color(panel->color);
    widgets_row(&room, 4);
    show_hex(panel, widgets->draw, widgets_row(&room, WIDGETS_ROW), *color);
    widgets_row(&room, 6);
    char keys[32];
    keys_label("{-} and {=}", keys, sizeof keys);
    show_heading(widgets, &room, "SHADES", keys);
    show_shades(panel, widgets, widgets_row(&room, 27), palette, color);
    widgets_row(&room, 2);
    show_heading(widgets, &room, "RECENT", "");
    show_recent(panel, widgets, widgets_row(&room, 25), palette, color);
}

static void show_slots(can_panel *panel, widgets *widgets, rect *room, palette *palette, sb_grip *grip) {
    const palette_slot *pointed = &palette->slots[panel->slot_cursor];
    path note = path_format("%d: %s · %s", (panel->slot_cursor + 1) % 10, hand_cap_names[pointed->cap],
                            hand_finish_names[pointed->finish]);
    show_heading(widgets, room, "MY CANS",
                 pointed->kept ? note.text : "\"keep\" or Ctrl+number fills a slot with this can");
    rect slots = widgets_row(room, 32), keeps = widgets_row(room, 19);
    int taken = widgets_cells(widgets, slots, PALETTE_SLOTS, &panel->slot_cursor);
    int keep_row = widgets->count, kept = widgets_cells(widgets, keeps, PALETTE_SLOTS, &panel->slot_cursor);
    if (taken >= 0)
        palette_take(palette, taken, grip);
    if (kept >= 0)
        palette_keep(palette, kept, grip);
    hud_show_slots(widgets->draw, slots, palette, grip);
    for (int i = 0; i < PALETTE_SLOTS; i++) {
        rect keep = widgets_column(keeps, i, PALETTE_SLOTS);
        bool lit = widgets->focus == keep_row && i == panel->slot_cursor;
        draw_text(widgets->draw, keep.x + keep.width / 2, rect_middle(keep),
                  (text_style){11, lit ? THEME_INK : THEME_QUIET, false, 0.5f}, "keep");
    }
}

static rect next_row(rect *room) {
    return widgets_row(room, SETTING_HEIGHT);
}

static void show_can(widgets *widgets, rect *room, hand *hand) {
    sb_grip *grip = &hand->grip;
    grip->finish = (sb_finish)widgets_choice(widgets, next_row(room), "Finish", hand_finish_names, HAND_FINISHES,
                                             (int)grip->finish);
    hand->pressure =
        widgets_slider(widgets, next_row(room), "Pressure", path_format("%.0f%%", hand->pressure * 100).text,
                       hand->pressure, HAND_MIN_PRESSURE, 1);
    hand->gap = widgets_slider(widgets, next_row(room), "Distance", path_format("%.0f cm", hand->gap * 100).text,
                               hand->gap, HAND_MIN_GAP, HAND_MAX_GAP);
    hand->style = widgets_slider(widgets, next_row(room), grip->cap == SB_CAP_ROLLER ? "Nap" : "Flare",
                                 path_format("%.0f%%", hand->style * 100).text, hand->style, 0, 1);
    hand->smoothing = widgets_slider(widgets, next_row(room), "Smoothing",
                                     path_format("%.0f%%", hand->smoothing * 100).text, hand->smoothing, 0, 1);
    hand->fan_angle = widgets_slider(widgets, next_row(room), "Fan angle", path_format("%.0f°", hand->fan_angle).text,
                                     hand->fan_angle, -90, 90);
    hand->splat_size =
        widgets_slider(widgets, next_row(room), "Splat size", path_format("%.0f cm", hand_splat_width(hand) * 100).text,
                       hand->splat_size, HAND_MIN_SPLAT, HAND_MAX_SPLAT);
    hand->random_splats = widgets_choice(widgets, next_row(room), "Splat colour",
                                         (const char *const[]){"The can's", "Random"}, 2, hand->random_splats);
    grip->drips = widgets_switch(widgets, next_row(room), "Drips", grip->drips);
}

void can_panel_show(can_panel *panel, widgets *widgets, hand *hand, palette *palette, float bar_height) {
    rect screen = draw_screen(widgets->draw);
    rect area = {(screen.width - WIDTH) / 2, screen.height - bar_height - HEIGHT - 4, WIDTH, HEIGHT};
    draw_box(widgets->draw, area, 12, THEME_PANEL);
    rect room = rect_inset(area, 14);
    show_color(panel, widgets, (rect){room.x, room.y, 240, room.height}, palette, &hand->grip.color);
    draw_box(widgets->draw, (rect){room.x + 254, room.y, 1, room.height}, 0, THEME_WELL);
    rect side = {room.x + 266, room.y, room.width - 266, room.height};
    show_slots(panel, widgets, &side, palette, &hand->grip);
    widgets_row(&side, 12);
    show_can(widgets, &side, hand);
}
