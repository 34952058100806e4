#include "screens/side_panel.h"

#include "base/basics.h"
#include "ui/icon.h"

#define WIDTH 196.0f
#define PADDING 6.0f
#define DONE_WIDTH 52.0f

side_panel side_panel_begin(widgets *widgets, const char *title, float height) {
    side_panel panel = {.box = {THEME_MARGIN, THEME_MARGIN, WIDTH, height + SIDE_PANEL_ROW + 2 * PADDING}};
    panel.room = rect_inset(panel.box, PADDING);
    draw_box(widgets->draw, panel.box, THEME_RADIUS, THEME_PANEL);
    rect row = widgets_row(&panel.room, SIDE_PANEL_ROW);
    draw_text(widgets->draw, row.x + 6, rect_middle(row), THEME_HEADING, title);
    panel.done = side_panel_button(widgets, (rect){row.x + row.width - DONE_WIDTH, row.y, DONE_WIDTH, row.height}, NULL,
                                   "Done", false);
    return panel;
}

bool side_panel_button(widgets *widgets, rect area, const char *icon, const char *label, bool on) {
    widget_use use = widgets_use(widgets, area);
    rect box = rect_inset(area, 1.5f);
    rgba color = on ? THEME_INK : THEME_TEXT;
    float middle = box.x + box.width / 2;
    draw_box(widgets->draw, box, 5, on ? THEME_ACCENT : use.focused ? THEME_HOVER : THEME_WELL);
    if (icon)
        icon_draw(widgets->draw, rect_around(middle, box.y + 13, 9), icon, color);
    theme_clipped_text(widgets->draw, middle, icon ? box.y + box.height - 8 : rect_middle(box),
                       (text_style){icon ? 10 : 11, color, false, 0.5f}, label, box.width - 2);
    return use.activated;
}

int side_panel_choice(side_panel *panel, widgets *widgets, const char *const *names, int count, int chosen) {
    rect row = widgets_row(&panel->room, SIDE_PANEL_ROW);
    int result = chosen;
    for (int i = 0; i < count; i++)
        if (side_panel_button(widgets, widgets_column(row, i, count), NULL, names[i], i == chosen))
            result = i;
    return result;
}

float side_panel_slider(side_panel *panel, widgets *widgets, const char *label, const char *shown, float value,
                        float low, float high, int steps) {
    rect row = widgets_row(&panel->room, SIDE_PANEL_SLIDER), track = {row.x + 8, row.y + 23, row.width - 16, 4};
    widget_use use = widgets_use(widgets, row);
    if (use.dragged)
        value = glm_lerp(low, high,
                         roundf(glm_clamp_zo((widgets->x - track.x) / track.width) * (float)steps) / (float)steps);
    rgba color = use.focused ? THEME_ACCENT : THEME_TEXT;
    draw_text(widgets->draw, row.x + 6, row.y + 11, (text_style){11, THEME_TEXT, false, 0}, label);
    draw_text(widgets->draw, row.x + row.width - 6, row.y + 11, (text_style){11, THEME_QUIET, false, 1}, shown);
    theme_slider(widgets->draw, track, glm_clamp_zo(glm_percent(low, high, value)), color, color);
    return value;
}

void side_panel_note(side_panel *panel, draw *draw, const char *text) {
    rect row = widgets_row(&panel->room, 18);
    theme_clipped_text(draw, row.x + 6, rect_middle(row), (text_style){11, THEME_QUIET, false, 0}, text, row.width - 8);
}
