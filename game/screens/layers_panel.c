#include "screens/layers_panel.h"

#include "base/basics.h"
#include "session/layers.h"
#include "ui/icon.h"

#define PANEL_WIDTH 270.0f
#define ROW_HEIGHT 28.0f
#define ROWS_HEIGHT 254.0f // rows shrink to fit in this
#define BUTTON_HEIGHT 29.0f
#define EYE_WIDTH 28.0f
#define BAR_WIDTH 62.0f
#define OPACITY_STEPS 20 // each change is an event, so dragging moves in steps

// The arguments that are SB_KEEP, negative or NULL leave that setting as it is.
static void set_layer(gate *gate, uint32_t layer, sb_switch visible, float opacity, const char *name) {
    sb_event event = sb_make_event(SB_OP_LAYER);
    event.layer = layer;
    event.visible = visible;
    event.opacity = opacity < 0 ? event.opacity : opacity;
    event.text = name;
    gate_apply(gate, event);
}

int layers_panel_first_focus(const sb_world *world, uint32_t current) {
    return SB_MAX_LAYERS - 1 - layers_list(world, current).place;
}

static void show_eye(draw *draw, float x, float y, bool open) {
    rgba color = open ? THEME_TEXT : THEME_QUIET & 0xffffff80;
    draw_outline(draw, (rect){x - 8, y - 5, 16, 10}, 5, 1.5f, color);
    if (open)
        draw_box(draw, rect_around(x, y, 2.5f), 3, color);
    else
        draw_line(draw, x - 7, y + 6, x + 7, y - 6, 1.5f, THEME_QUIET);
}

static void show_row(widgets *widgets, rect row, gate *gate, uint32_t layer, uint32_t *current) {
    draw *draw = widgets->draw;
    sb_layer_info info = sb_layer_get_info(gate->world, layer);
    widget_use use = widgets_use(widgets, row);
    rect bar = {row.x + row.width - BAR_WIDTH - 48, rect_middle(row) - 2, BAR_WIDTH, 4};
    bool clicked = use.activated && widgets->input->clicked, on_bar = use.dragged && widgets->x >= bar.x - 8;
    float steps = roundf(on_bar ? (widgets->x - bar.x) / bar.width * OPACITY_STEPS
                                : info.opacity * OPACITY_STEPS + 2 * (float)use.step);
    float opacity = glm_clamp_zo(steps / OPACITY_STEPS);
    if ((on_bar || use.step) && opacity != info.opacity)
        set_layer(gate, layer, SB_KEEP, opacity, NULL);
    else if (clicked ? widgets->x < row.x + EYE_WIDTH : use.activated && layer == *current)
        set_layer(gate, layer, info.visible ? SB_OFF : SB_ON, -1, NULL);
    else if (use.activated && !on_bar)
        *current = layer;

    info = sb_layer_get_info(gate->world, layer);
    if (layer == *current)
        draw_box(draw, row, 6, THEME_HOVER);
    if (use.focused)
        draw_outline(draw, row, 6, 1.5f, THEME_ACCENT);
    show_eye(draw, row.x + EYE_WIDTH / 2 + 2, rect_middle(row), info.visible);
    text_style name =
        theme_colored(layer == *current ? THEME_STRONG : THEME_BODY, info.visible ? THEME_TEXT : THEME_QUIET);
    theme_clipped_text(draw, row.x + EYE_WIDTH + 4, rect_middle(row), name, layers_name(gate->world, layer).text,
                       bar.x - row.x - EYE_WIDTH - (info.alpha_lock ? 28.0f : 14.0f));
    if (info.alpha_lock)
        icon_draw(draw, rect_around(bar.x - 16, rect_middle(row), 6), ICON_LOCK, THEME_ACCENT);
    theme_bar(draw, bar, info.opacity, THEME_TEXT);
    draw_box(draw, rect_around(bar.x + bar.width * info.opacity, rect_middle(row), 5), 5, THEME_TEXT);
    draw_text(draw, row.x + row.width - 5, rect_middle(row), theme_aligned(THEME_SMALL, 1),
              path_format("%.0f%%", info.opacity * 100).text);
}

static void show_stack_buttons(widgets *widgets, rect *room, gate *gate, uint32_t *current) {
    rect row = widgets_row(room, BUTTON_HEIGHT);
    if (widgets_boxed_button(widgets, widgets_column(row, 0, 3), "Raise"))
        layers_move(gate, *current, 1);
    if (widgets_boxed_button(widgets, widgets_column(row, 1, 3), "Lower"))
        layers_move(gate, *current, -1);
    if (widgets_boxed_button(widgets, widgets_column(row, 2, 3), "Delete"))
        layers_delete(gate, current);
    row = widgets_row(room, BUTTON_HEIGHT);
    bool locked = sb_layer_get_info(gate->world, *current).alpha_lock;
    if (widgets_boxed_button(widgets, widgets_column(row, 0, 2), locked ? "Unlock alpha" : "Lock alpha"))
        layers_toggle_alpha_lock(gate, *current);
    if (widgets_boxed_button(widgets, widgets_column(row, 1, 2), "Merge down"))
        layers_merge_down(gate, current);
}

static void show_buttons(layers_panel *panel, widgets *widgets, rect row, gate *gate, uint32_t *current) {
    sb_layer_info info = sb_layer_get_info(gate->world, *current);
    if (widgets_boxed_button(widgets, widgets_column(row, 0, 3), "Add"))
        layers_add(gate, current);
    if (widgets_boxed_button(widgets, widgets_column(row, 1, 3), info.visible ? "Hide" : "Show"))
        set_layer(gate, *current, info.visible ? SB_OFF : SB_ON, -1, NULL);
    if (widgets_boxed_button(widgets, widgets_column(row, 2, 3), "Rename")) {
        panel->renaming = true;
        panel->name[0] = 0;
    }
}

command layers_panel_show(layers_panel *panel, widgets *widgets, gate *gate, uint32_t *current) {
    draw *draw = widgets->draw;
    layers_stack stack = layers_list(gate->world, *current);
    int count = stack.count;
    float pitch = fminf(ROW_HEIGHT, ROWS_HEIGHT / (float)count);
    rect box = {draw_screen(draw).width - PANEL_WIDTH - THEME_MARGIN, THEME_MARGIN, PANEL_WIDTH,
                pitch * (float)count + 3 * BUTTON_HEIGHT + 84};
    rect room = rect_inset(box, 10);
    draw_box(draw, box, THEME_RADIUS, THEME_PANEL);
    draw_text(draw, room.x + 6, rect_middle(widgets_row(&room, 20)) - 2, THEME_HEADING, "LAYERS");
    // While a name is being typed, the field has all of the input, and covers the buttons.
    bool renaming = panel->renaming;
    struct widgets field = *widgets;
    if (renaming)
        widgets_ignore_input(widgets);
    for (int place = SB_MAX_LAYERS; place-- > 0;) {
        if (place < count)
            show_row(widgets, widgets_row(&room, pitch), gate, stack.layers[place], current);
        else
            widgets_skip(widgets);
    }
    widgets_row(&room, 6);
    rect buttons = widgets_row(&room, BUTTON_HEIGHT);
    show_buttons(panel, widgets, buttons, gate, current);
    show_stack_buttons(widgets, &room, gate, current);
    // Left and right change a row's opacity, but move between the buttons.
    widgets->spatial = widgets->focus >= SB_MAX_LAYERS;
    text_style note = {11, THEME_QUIET, false, 0};
    draw_text(draw, room.x + 6, room.y + 13, note, "Choose a layer to paint on it.");
    draw_text(draw, room.x + 6, room.y + 28, note, "The eye hides it, and ← → dim it.");
    if (renaming) {
        widgets_edit edit = widgets_text_field(&field, buttons, panel->name, sizeof panel->name);
        panel->renaming = edit == WIDGETS_EDITING;
        if (edit == WIDGETS_ACCEPTED && panel->name[0])
            set_layer(gate, *current, SB_KEEP, -1, panel->name);
    }
    return widgets->input->clicked && !rect_holds(box, widgets->x, widgets->y) ? COMMAND_BACK : COMMAND_NONE;
}
