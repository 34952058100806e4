#include "screens/parts_panel.h"

#include "base/basics.h"
#include "ui/icon.h"

#define ACTION_HEIGHT 40.0f
#define ROWS 8
#define ROW_HEIGHT 20.0f
#define ICON_WIDTH 24.0f
#define SCROLL_WIDTH 10.0f

#define EYE "M 1 12 6 7 12 5 18 7 23 12 18 17 12 19 6 17 1 12 "
#define OPEN_LOCK "M 5 11 19 11 19 22 5 22 5 11 M 8 11 8 4 10 1 14 1 16 4"
#define FAINT (THEME_QUIET & 0xffffff80)

static const struct {
    const char *label, *icon;
} actions[PARTS_ACTIONS] = {
    [PARTS_LOCK_MATERIAL] = {"Lock mat.", "O 12 12 11 M 8 11 16 11 16 17 8 17 8 11 M 9.5 11 10 7 14 7 14.5 11"},
    [PARTS_LOCK] = {"Lock part", ICON_LOCK},
    [PARTS_FILL] = {"Fill", "M 10 3 19 12 11 20 2 11 10 3 M 3 12 18 12 D 21 19 2.5"},
    [PARTS_HIDE] = {"Hide", EYE "M 3 21 21 3"},
    [PARTS_ISOLATE] = {"Isolate", EYE "D 12 12 4"},
    [PARTS_FRAME] = {"Frame", ICON_FRAME},
};

const char *parts_panel_material_name(sb_material_info material) {
    return material.name[0] ? material.name : "(no name)";
}

static void show_actions(parts_panel *panel, widgets *widgets, rect *room) {
    rect row = {0};
    for (parts_action i = 0; i < PARTS_ACTIONS; i++) {
        row = i % 3 ? row : widgets_row(room, ACTION_HEIGHT);
        if (!side_panel_button(widgets, widgets_column(row, (int)i % 3, 3), actions[i].icon, actions[i].label,
                               i == panel->action))
            continue;
        panel->action = i;
        panel->listing_materials = i == PARTS_LOCK_MATERIAL;
    }
}

// An object's row has its eye, its name and its padlock. A click on the name does the chosen action.
static void show_row(parts_panel *panel, widgets *widgets, rect row, const sb_world *world, parts_target target) {
    const sb_object_info *info = sb_object_get_info(world, target.object);
    bool material = target.material.name, locked = !(material ? target.material.takes_paint : info->takes_paint);
    bool dim = !material && !info->visible;
    widget_use use = widgets_use(widgets, row);
    if (use.focused) {
        draw_box(widgets->draw, row, 4, THEME_HOVER);
        panel->pointed_at = target;
        panel->clicked = use.activated;
        bool on_lock = widgets->x > row.x + row.width - ICON_WIDTH || panel->action == PARTS_LOCK_MATERIAL;
        panel->asked = material                          ? PARTS_LOCK_MATERIAL
                       : widgets->x < row.x + ICON_WIDTH ? PARTS_HIDE
                       : on_lock                         ? PARTS_LOCK
                                                         : panel->action;
    }
    float y = rect_middle(row), indent = material ? 6 : ICON_WIDTH;
    if (!material)
        icon_draw(widgets->draw, rect_around(row.x + ICON_WIDTH / 2, y, 7), dim ? EYE "M 3 21 21 3" : EYE "D 12 12 4",
                  dim ? FAINT : THEME_TEXT);
    theme_clipped_text(widgets->draw, row.x + indent, y, (text_style){11, dim ? FAINT : THEME_TEXT, false, 0},
                       material ? parts_panel_material_name(target.material) : info->name,
                       row.width - indent - ICON_WIDTH);
    icon_draw(widgets->draw, rect_around(row.x + row.width - ICON_WIDTH / 2, y, 7), locked ? ICON_LOCK : OPEN_LOCK,
              locked ? THEME_ACCENT : FAINT);
}

// The object's id is 0 for one that is not listed.
static parts_target entry(const parts_panel *panel, const sb_world *world, int index) {
    parts_target target = {
        panel->listing_materials ? panel->materials.items[index].object : sb_object_at(world, (uint32_t)index), {0}};
    if (!parts_is_listed(world, target.object))
        return (parts_target){0};
    if (panel->listing_materials)
        target.material = sb_object_material_at(world, target.object, panel->materials.items[index].index);
    return target;
}

static int count_entries(const parts_panel *panel, const sb_world *world) {
    return panel->listing_materials ? panel->materials.count : (int)sb_object_count(world);
}

static void scroll(parts_panel *panel, widgets *widgets, rect *list, int count) {
    panel->first -= 3 * widgets->input->wheel;
    if (count > ROWS) {
        list->width -= SCROLL_WIDTH;
        rect track = {list->x + list->width, list->y, SCROLL_WIDTH, list->height};
        if (widgets_use(widgets, track).dragged)
            panel->first = (widgets->y - track.y) / track.height * (float)count - ROWS / 2.0f;
        panel->first = glm_clamp(panel->first, 0, (float)(count - ROWS));
        float length = fmaxf(10, track.height * ROWS / (float)count);
        float top = track.y + (track.height - length) * panel->first / (float)(count - ROWS);
        draw_box(widgets->draw, (rect){track.x + 3, top, 4, length}, 2, THEME_QUIET);
    } else {
        panel->first = 0;
    }
}

side_panel parts_panel_show(parts_panel *panel, widgets *widgets, gate *gate) {
    const sb_world *world = gate->world;
    int count = 0;
    for (int i = 0; i < count_entries(panel, world); i++)
        count += entry(panel, world, i).object.id != 0;
    float list_height = ROW_HEIGHT * (float)SDL_clamp(count, 1, ROWS);
    side_panel side = side_panel_begin(widgets, "PARTS", 2 * ACTION_HEIGHT + 2 * SIDE_PANEL_ROW + 10 + list_height);
    show_actions(panel, widgets, &side.room);
    rect buttons = widgets_row(&side.room, SIDE_PANEL_ROW);
    if (side_panel_button(widgets, widgets_column(buttons, 0, 2), NULL, "Show all", false))
        parts_isolate(gate, (sb_object){0});
    if (side_panel_button(widgets, widgets_column(buttons, 1, 2), NULL, "Unlock all", false))
        parts_unlock_all(gate);
    widgets_row(&side.room, 8);
    panel->listing_materials =
        side_panel_choice(&side, widgets, (const char *const[]){"Objects", "Materials"}, 2, panel->listing_materials);
    widgets_row(&side.room, 2);

    panel->pointed_at = (parts_target){0};
    panel->clicked = false;
    scroll(panel, widgets, &side.room, count);
    int row = -(int)panel->first;
    for (int i = 0; i < count_entries(panel, world) && row < SDL_min(count, ROWS); i++) {
        parts_target target = entry(panel, world, i);
        if (target.object.id && row++ >= 0)
            show_row(panel, widgets, widgets_row(&side.room, ROW_HEIGHT), world, target);
    }
    return side;
}
