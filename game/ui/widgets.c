#include "ui/widgets.h"

#include "base/basics.h"

#define LABEL_WIDTH 104.0f
#define SLIDER_STEPS 20

void widgets_begin(widgets *widgets, draw *draw, const input_frame *input, command steer) {
    const input_move *mouse = &input->moves[input->move_count - 1];
    rect screen = draw_screen(draw);
    *widgets = (struct widgets){.draw = draw,
                                .input = input,
                                .steer = steer,
                                .x = mouse->x * screen.width,
                                .y = mouse->y * screen.height,
                                .focus = widgets->focus,
                                .dragging = mouse->spray ? widgets->dragging : -1};
}

void widgets_end(widgets *widgets) {
    int step = (widgets->steer == COMMAND_DOWN) - (widgets->steer == COMMAND_UP);
    if (widgets->count)
        widgets->focus = cycle(widgets->focus, step, widgets->count);
}

void widgets_reset(widgets *widgets) {
    widgets->focus = 0;
    widgets->dragging = -1;
}

// Freeing the pointer reports its place too, which must not take the focus from the keys.
static bool has_travelled(const input_frame *input) {
    for (int i = 0; i < input->move_count; i++)
        if (input->moves[i].dx != 0 || input->moves[i].dy != 0)
            return true;
    return false;
}

widget_use widgets_use(widgets *widgets, rect area) {
    int number = widgets->count++;
    bool under = rect_holds(area, widgets->x, widgets->y), clicked = under && widgets->input->clicked;
    if (clicked)
        widgets->dragging = number;
    if (clicked || (under && has_travelled(widgets->input) && widgets->dragging < 0))
        widgets->focus = number;
    widget_use use = {.focused = widgets->focus == number, .dragged = widgets->dragging == number};
    use.activated = clicked || (use.focused && widgets->steer == COMMAND_ACCEPT);
    use.step = use.focused ? (widgets->steer == COMMAND_RIGHT) - (widgets->steer == COMMAND_LEFT) : 0;
    return use;
}

bool widgets_button(widgets *widgets, rect area, const char *label, const char *detail) {
    widget_use use = widgets_use(widgets, area);
    if (use.focused)
        draw_box(widgets->draw, area, 6, THEME_ACCENT);
    text_style strong = use.focused ? theme_colored(THEME_STRONG, THEME_INK) : THEME_BODY;
    text_style small = theme_aligned(use.focused ? theme_colored(THEME_SMALL, THEME_INK) : THEME_SMALL, 1);
    float taken = draw_text(widgets->draw, area.x + area.width - 10, rect_middle(area), small, detail);
    theme_clipped_text(widgets->draw, area.x + 10, rect_middle(area), strong, label, area.width - taken - 28);
    return use.activated;
}

// Draws the label, and returns the room for the control.
static rect labelled(widgets *widgets, rect area, const char *label, bool focused) {
    if (focused)
        draw_box(widgets->draw, area, 6, THEME_WELL);
    draw_text(widgets->draw, area.x + 10, rect_middle(area),
              theme_colored(THEME_BODY, focused ? THEME_ACCENT : THEME_TEXT), label);
    return (rect){area.x + LABEL_WIDTH, area.y + 4, area.width - LABEL_WIDTH - 4, area.height - 8};
}

int widgets_choice(widgets *widgets, rect area, const char *label, const char *const *names, int count, int chosen) {
    widget_use use = widgets_use(widgets, area);
    rect control = labelled(widgets, area, label, use.focused);
    float pitch = control.width / (float)count;
    if (use.dragged && widgets->x >= control.x)
        chosen = SDL_min((int)((widgets->x - control.x) / pitch), count - 1);
    else
        chosen = cycle(chosen, use.activated ? 1 : use.step, count);
    draw_box(widgets->draw, control, 5, THEME_WELL);
    for (int i = 0; i < count; i++) {
        rect cell = {control.x + pitch * (float)i, control.y, pitch, control.height};
        if (i == chosen)
            draw_box(widgets->draw, cell, 5, use.focused ? THEME_ACCENT : THEME_TEXT);
        text_style style = {12, i == chosen ? THEME_INK : THEME_QUIET, i == chosen, 0.5f};
        draw_text(widgets->draw, cell.x + pitch / 2, rect_middle(cell), style, names[i]);
    }
    return chosen;
}

bool widgets_switch(widgets *widgets, rect area, const char *label, bool on) {
    return widgets_choice(widgets, area, label, (const char *const[]){"Off", "On"}, 2, on);
}

float widgets_slider(widgets *widgets, rect area, const char *label, const char *shown, float value, float low,
                     float high) {
    widget_use use = widgets_use(widgets, area);
    rect control = labelled(widgets, area, label, use.focused);
    rect track = {control.x + 6, rect_middle(area) - 2, control.width - 66, 4};
    if (use.dragged && (widgets->x >= control.x || !use.activated))
        value = glm_lerp(low, high, (widgets->x - track.x) / track.width);
    value = glm_clamp(value + (float)use.step * (high - low) / SLIDER_STEPS, low, high);
    float share = glm_percent(low, high, value);
    rgba color = use.focused ? THEME_ACCENT : THEME_TEXT;
    theme_bar(widgets->draw, track, share, color);
    draw_box(widgets->draw, rect_around(track.x + track.width * share, rect_middle(area), 7), 7, color);
    draw_text(widgets->draw, control.x + control.width - 4, rect_middle(area), theme_aligned(THEME_SMALL, 1), shown);
    return value;
}

rect widgets_row(rect *room, float height) {
    rect row = {room->x, room->y, room->width, height};
    room->y += height;
    room->height -= height;
    return row;
}
