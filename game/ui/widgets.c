#include "ui/widgets.h"

#include "base/basics.h"

#define PANEL_PADDING 19.0f
#define LABEL_WIDTH 114.0f // unless the row is narrow
#define OUT_OF_LINE_COST 1e4f
#define SLIDER_STEPS 20

void widgets_begin(widgets *widgets, draw *draw, const input_frame *input, command navigation) {
    const input_move *mouse = &input->moves[input->move_count - 1];
    rect screen = draw_screen(draw);
    *widgets = (struct widgets){.draw = draw,
                                .input = input,
                                .navigation = navigation,
                                .x = mouse->x * screen.width,
                                .y = mouse->y * screen.height,
                                .focus = widgets->focus,
                                .dragging = mouse->spray ? widgets->dragging : -1};
}

// The nearest widget in that direction. One that is in line with the focus comes before any that is not.
static int neighbour(const widgets *widgets, float right, float down) {
    rect from = widgets->areas[widgets->focus];
    int nearest = widgets->focus;
    float least = INFINITY;
    for (int i = 0; i < SDL_min(widgets->count, WIDGETS_MAX); i++) {
        rect to = widgets->areas[i];
        float dx = to.x + to.width / 2 - from.x - from.width / 2, dy = rect_middle(to) - rect_middle(from);
        float ahead = dx * right + dy * down, cost = ahead + 2 * fabsf(dx * down + dy * right);
        bool in_line =
            fabsf(dx * down + dy * right) < (right != 0 ? from.height + to.height : from.width + to.width) / 2 - 1;
        cost += in_line ? 0 : OUT_OF_LINE_COST;
        bool beyond = ahead >= (right != 0 ? from.width + to.width : from.height + to.height) / 2 - 1;
        if (beyond && cost < least) {
            least = cost;
            nearest = i;
        }
    }
    return nearest;
}

void widgets_end(widgets *widgets) {
    int step = (widgets->navigation == COMMAND_DOWN) - (widgets->navigation == COMMAND_UP);
    int side = (widgets->navigation == COMMAND_RIGHT) - (widgets->navigation == COMMAND_LEFT);
    if (widgets->spatial && (step || side) && widgets->focus < SDL_min(widgets->count, WIDGETS_MAX))
        widgets->focus = neighbour(widgets, (float)side, (float)step);
    else if (widgets->count)
        widgets->focus = cycle(widgets->focus, step, widgets->count);
}

void widgets_reset(widgets *widgets) {
    widgets->focus = 0;
    widgets->dragging = -1;
}

rect widgets_panel(widgets *widgets, float width, float height) {
    rect screen = draw_screen(widgets->draw);
    widgets->panel = (rect){(screen.width - width) / 2, (screen.height - height) / 2, width, height};
    draw_box(widgets->draw, widgets->panel, 14, THEME_PANEL);
    return rect_inset(widgets->panel, PANEL_PADDING);
}

bool widgets_clicked_beside(const widgets *widgets) {
    return widgets->input->clicked && widgets->panel.width > 0 && !rect_holds(widgets->panel, widgets->x, widgets->y);
}

void widgets_ignore_input(widgets *widgets) {
    static const input_frame nothing = {.move_count = 1};
    widgets->input = &nothing;
    widgets->navigation = COMMAND_NONE;
}

// Freeing the pointer reports its place too, which must not take the focus from the keys.
static bool has_travelled(const input_frame *input) {
    for (int i = 0; i < input->move_count; i++)
        if (input->moves[i].dx != 0 || input->moves[i].dy != 0)
            return true;
    return false;
}

void widgets_skip(widgets *widgets) {
    widgets->focus += widgets->focus == widgets->count;
    widgets->areas[SDL_min(widgets->count, WIDGETS_MAX - 1)] = (rect){NAN, NAN, 0, 0};
    widgets->count++;
}

widget_use widgets_use(widgets *widgets, rect area) {
    int number = widgets->count++;
    widgets->areas[SDL_min(number, WIDGETS_MAX - 1)] = area;
    bool under = rect_holds(area, widgets->x, widgets->y), clicked = under && widgets->input->clicked;
    if (clicked)
        widgets->dragging = number;
    if (clicked || (under && has_travelled(widgets->input) && widgets->dragging < 0))
        widgets->focus = number;
    widget_use use = {.focused = widgets->focus == number, .dragged = widgets->dragging == number};
    use.activated = clicked || (use.focused && widgets->navigation == COMMAND_ACCEPT);
    use.step = use.focused ? (widgets->navigation == COMMAND_RIGHT) - (widgets->navigation == COMMAND_LEFT) : 0;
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

bool widgets_boxed_button(widgets *widgets, rect area, const char *label) {
    widget_use use = widgets_use(widgets, area);
    rect box = rect_inset(area, 2);
    draw_box(widgets->draw, box, 6, use.focused ? THEME_ACCENT : THEME_WELL);
    theme_clipped_text(widgets->draw, box.x + box.width / 2, rect_middle(box),
                       (text_style){12, use.focused ? THEME_INK : THEME_TEXT, false, 0.5f}, label, box.width - 6);
    return use.activated;
}

// Draws the label, and returns the room for the control.
static rect labelled(widgets *widgets, rect area, const char *label, bool focused) {
    if (focused)
        draw_box(widgets->draw, area, 6, THEME_WELL);
    draw_text(widgets->draw, area.x + 10, rect_middle(area),
              theme_colored(THEME_BODY, focused ? THEME_ACCENT : THEME_TEXT), label);
    float taken = fminf(LABEL_WIDTH, 0.4f * area.width);
    return (rect){area.x + taken, area.y + 4, area.width - taken - 4, area.height - 8};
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
        text_style style = {count > 5 ? 11 : 12, i == chosen ? THEME_INK : THEME_QUIET, i == chosen && count <= 5,
                            0.5f};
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
    rgba color = use.focused ? THEME_ACCENT : THEME_TEXT;
    theme_slider(widgets->draw, track, glm_percent(low, high, value), color, color);
    draw_text(widgets->draw, control.x + control.width - 4, rect_middle(area), theme_aligned(THEME_SMALL, 1), shown);
    return value;
}

int widgets_cells(widgets *widgets, rect area, int count, int *cursor) {
    widget_use use = widgets_use(widgets, area);
    if (!count)
        return -1;
    if (rect_holds(area, widgets->x, widgets->y) && (widgets->input->clicked || has_travelled(widgets->input)))
        *cursor = (int)((widgets->x - area.x) / area.width * (float)count);
    *cursor = cycle(SDL_min(*cursor, count - 1), use.step, count);
    if (use.focused)
        draw_box(widgets->draw, widgets_column(area, *cursor, count), 6, THEME_ACCENT);
    return use.activated ? *cursor : -1;
}

static void spell(char *text, size_t size, command navigation) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789";
    size_t length = strlen(text);
    if ((navigation == COMMAND_ERASE || navigation == COMMAND_LEFT) && length) {
        while (length > 1 && (text[length - 1] & 0xc0) == 0x80)
            length--;
        text[length - 1] = 0;
    } else if (navigation == COMMAND_RIGHT || (!length && (navigation == COMMAND_UP || navigation == COMMAND_DOWN))) {
        SDL_strlcat(text, "A", size);
    } else if (navigation == COMMAND_UP || navigation == COMMAND_DOWN) {
        const char *found = strchr(letters, SDL_toupper((unsigned char)text[length - 1]));
        if (found)
            text[length - 1] =
                letters[cycle((int)(found - letters), navigation == COMMAND_UP ? 1 : -1, LENGTH(letters) - 1)];
    }
}

widgets_edit widgets_text_field(widgets *widgets, rect area, char *text, size_t size) {
    command navigation = widgets->navigation;
    widgets->navigation = COMMAND_NONE;
    if (strlen(text) + strlen(widgets->input->text) < size)
        SDL_strlcat(text, widgets->input->text, size);
    spell(text, size, navigation);
    draw_box(widgets->draw, area, 6, THEME_INK);
    draw_outline(widgets->draw, area, 6, 1.5f, THEME_ACCENT);
    const char *shown = text;
    while (*shown && draw_text_width(widgets->draw, THEME_BODY, shown) > area.width - 22)
        font_next_character(&shown);
    float width = draw_text(widgets->draw, area.x + 9, rect_middle(area), THEME_BODY, shown);
    draw_box(widgets->draw, (rect){area.x + 11 + width, rect_middle(area) - 7, 2, 14}, 0, THEME_ACCENT);
    if (navigation == COMMAND_BACK)
        return WIDGETS_CANCELLED;
    return navigation == COMMAND_ACCEPT || widgets->input->clicked ? WIDGETS_ACCEPTED : WIDGETS_EDITING;
}

rect widgets_column(rect area, int index, int count) {
    float pitch = area.width / (float)count;
    return (rect){area.x + pitch * (float)index, area.y, pitch, area.height};
}

rect widgets_row(rect *room, float height) {
    rect row = {room->x, room->y, room->width, height};
    room->y += height;
    room->height -= height;
    return row;
}
