#include "screens/can_panel.h"

#include "base/basics.h"

#define WHEEL_RADIUS 98.0f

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

static void show_palette(sb_color *color, widgets *widgets, rect area) {
    widget_use use = widgets_use(widgets, area);
    int chosen = 0;
    while (chosen < HAND_SWATCHES - 1 && hand_palette[chosen] != *color)
        chosen++;
    if (use.dragged)
        *color =
            hand_palette[SDL_clamp((int)((widgets->x - area.x) / area.width * HAND_SWATCHES), 0, HAND_SWATCHES - 1)];
    if (use.step)
        *color = hand_palette[cycle(chosen, use.step, HAND_SWATCHES)];
    if (use.focused)
        draw_box(widgets->draw, rect_inset(area, -3), 8, THEME_HOVER);
    theme_swatches(widgets->draw, area, hand_palette, HAND_SWATCHES, *color);
}

// Six digits take effect by themselves, and three on Enter.
static void take_digits(can_panel *panel, widgets *widgets, sb_color *color) {
    size_t length = strlen(panel->typed);
    for (const char *key = widgets->input->text; *key && length < 6; key++)
        if (SDL_isxdigit((unsigned char)*key))
            panel->typed[length++] = (char)SDL_toupper((unsigned char)*key);
    if (length && widgets->steer == COMMAND_ERASE)
        panel->typed[--length] = 0;
    bool entered = length && widgets->steer == COMMAND_ACCEPT;
    sb_color digits = (sb_color)strtoul(panel->typed, NULL, 16);
    if (length == 6)
        *color = digits;
    else if (length == 3 && entered)
        *color = ((digits & 0xf00) << 8 | (digits & 0xf0) << 4 | (digits & 0xf)) * 0x11;
    if (length == 6 || entered || widgets->input->clicked)
        memset(panel->typed, 0, sizeof panel->typed);
    if (entered)
        widgets->steer = COMMAND_NONE;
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

static void show_color(can_panel *panel, widgets *widgets, rect room, sb_color *color) {
    draw_text(widgets->draw, room.x + 4, rect_middle(widgets_row(&room, 20)), THEME_HEADING, "COLOUR");
    take_digits(panel, widgets, color);
    if (*color != hsv_to_color(panel->color))
        panel->color = hsv_from_color(*color);
    show_wheel(&panel->color, widgets, widgets_row(&room, 2 * WHEEL_RADIUS + 16));
    show_brightness(&panel->color, widgets, widgets_row(&room, 32));
    *color = hsv_to_color(panel->color);
    widgets_row(&room, 8);
    show_palette(color, widgets, widgets_row(&room, 26));
    widgets_row(&room, 12);
    show_hex(panel, widgets->draw, widgets_row(&room, WIDGETS_ROW), *color);
}

static void show_can(widgets *widgets, rect *room, hand *hand) {
    sb_grip *grip = &hand->grip;
    draw_text(widgets->draw, room->x + 10, rect_middle(widgets_row(room, 20)), THEME_HEADING, "CAN");
    widgets_row(room, 6);
    grip->cap = (sb_cap)widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Cap", hand_cap_names, HAND_CAPS,
                                       (int)grip->cap);
    grip->finish = (sb_finish)widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Finish", hand_finish_names,
                                             HAND_FINISHES, (int)grip->finish);
    hand->pressure =
        widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Pressure",
                       path_format("%.0f%%", hand->pressure * 100).text, hand->pressure, HAND_MIN_PRESSURE, 1);
    hand->gap = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Distance",
                               path_format("%.0f cm", hand->gap * 100).text, hand->gap, HAND_MIN_GAP, HAND_MAX_GAP);
    grip->roll = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Fan angle",
                                path_format("%.0f°", grip->roll).text, grip->roll, -90, 90);
    grip->drips = widgets_switch(widgets, widgets_row(room, WIDGETS_ROW), "Drips", grip->drips);
    hand->random_splats = widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Splat colour",
                                         (const char *const[]){"The can's", "Random"}, 2, hand->random_splats);
}

static command show_tools(widgets *widgets, rect room) {
    static const struct {
        const char *label;
        command command;
    } tools[] = {{"Place a stencil", COMMAND_STENCIL},  {"Take it down", COMMAND_REMOVE_STENCIL},
                 {"Pick a colour", COMMAND_EYEDROPPER}, {"Show the canvas", COMMAND_CANVAS},
                 {"Clear this object", COMMAND_CLEAR},  {"Clear everything", COMMAND_CLEAR_ALL}};
    command chosen = COMMAND_NONE;
    for (int i = 0; i < LENGTH(tools); i++) {
        div_t place = div(i, 2);
        rect cell = {room.x + (float)place.rem * (room.width / 2 + 2), room.y + (float)place.quot * WIDGETS_ROW,
                     room.width / 2 - 2, WIDGETS_ROW - 4};
        draw_box(widgets->draw, cell, 6, THEME_WELL);
        if (widgets_button(widgets, cell, tools[i].label, ""))
            chosen = tools[i].command;
    }
    return chosen;
}

command can_panel_show(can_panel *panel, widgets *widgets, hand *hand) {
    rect room = theme_panel(widgets->draw, 750, 386);
    show_color(panel, widgets, (rect){room.x, room.y, 260, room.height}, &hand->grip.color);
    draw_box(widgets->draw, (rect){room.x + 278, room.y, 1, room.height}, 0, THEME_WELL);
    rect side = {room.x + 292, room.y, room.width - 292, room.height};
    show_can(widgets, &side, hand);
    widgets_row(&side, 20);
    return show_tools(widgets, side);
}
