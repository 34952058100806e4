#include "screens/toolbar.h"

#include "base/basics.h"
#include "input/keys.h"
#include "ui/icon.h"

#define WIDTH 784.0f
#define TILE_WIDTH 84.0f // unless there are too many
#define TILE_HEIGHT 56.0f
#define TAB_WIDTH 84.0f
#define TAB_HEIGHT 22.0f
#define COLUMN_TOP 126.0f
#define COLUMN_WIDTH 94.0f
#define COLUMN_PITCH 22.0f

static rect centred(rect row, float width) {
    width = fminf(width, row.width);
    return (rect){row.x + (row.width - width) / 2, row.y, width, row.height};
}

static void show_tile(draw *draw, rect cell, const toolbar_tile *tile, bool focused, bool gamepad) {
    rgba color = focused ? THEME_INK : tile->on ? THEME_ACCENT : THEME_TEXT;
    float middle = cell.x + cell.width / 2;
    if (tile->on && !focused)
        draw_box(draw, cell, 6, THEME_WELL);
    icon_draw(draw, rect_around(middle, cell.y + 21, 14), tile->icon, color);
    theme_clipped_text(draw, middle, cell.y + 46, (text_style){11, color, false, 0.5f}, tile->label, cell.width - 2);
    char keys[32];
    keys_label(tile->keys, keys, sizeof keys);
    if (!gamepad && strlen(keys) <= 4)
        draw_text(draw, cell.x + cell.width - 4, cell.y + 9,
                  (text_style){9, focused ? THEME_INK : THEME_QUIET, false, 1}, keys);
}

static void show_tabs(toolbar *bar, widgets *widgets, rect row, const char *const *tabs, int count, bool gamepad) {
    draw *draw = widgets->draw;
    rect cells = centred(row, TAB_WIDTH * (float)count);
    int tab = bar->tab;
    widgets_cells(widgets, cells, count, &tab);
    float wheel = widgets->input->wheel;
    if (wheel != 0 && !bar->turning)
        tab = cycle(tab, (wheel > 0) == gamepad ? 1 : -1, count);
    bar->turning = gamepad && wheel != 0;
    bar->cursor = tab == bar->tab ? bar->cursor : 0;
    bar->tab = tab;
    bool focused = widgets->focus == widgets->count - 1;
    for (int i = 0; i < count; i++) {
        rect cell = widgets_column(cells, i, count);
        rgba color = i != tab ? THEME_QUIET : focused ? THEME_INK : THEME_TEXT;
        if (i == tab && !focused)
            draw_box(draw, cell, 6, THEME_HOVER);
        draw_text(draw, cell.x + cell.width / 2, rect_middle(cell), (text_style){11, color, true, 0.5f}, tabs[i]);
    }
    if (gamepad) {
        theme_key_hint(draw, cells.x - 8, rect_middle(row), (key_hint){"LB", ""});
        theme_key_hint(draw, cells.x + cells.width + 36, rect_middle(row), (key_hint){"RB", ""});
    }
}

int toolbar_show(toolbar *bar, widgets *widgets, const char *const *tabs, int tab_count, const toolbar_tile *tiles,
                 int tile_count, bool gamepad) {
    draw *draw = widgets->draw;
    rect screen = draw_screen(draw);
    rect panel = centred((rect){0, screen.height - TOOLBAR_HEIGHT, screen.width, TOOLBAR_HEIGHT - 4}, WIDTH);
    draw_box(draw, panel, 12, THEME_PANEL);
    rect room = rect_inset(panel, 4), cells = centred(widgets_row(&room, TILE_HEIGHT), TILE_WIDTH * (float)tile_count);
    int chosen = widgets_cells(widgets, cells, tile_count, &bar->cursor);
    bool focused = widgets->focus == widgets->count - 1;
    for (int i = 0; i < tile_count; i++)
        show_tile(draw, widgets_column(cells, i, tile_count), &tiles[i], focused && i == bar->cursor, gamepad);
    widgets_row(&room, 2);
    rect row = widgets_row(&room, TAB_HEIGHT);
    char keys[32];
    keys_label(bar->cursor < tile_count && focused && !gamepad ? tiles[bar->cursor].keys : "", keys, sizeof keys);
    if (strlen(keys) > 4)
        draw_text(draw, row.x + row.width - 8, rect_middle(row), theme_aligned(THEME_SMALL, 1), keys);
    show_tabs(bar, widgets, row, tabs, tab_count, gamepad);
    return chosen;
}

int toolbar_show_column(widgets *widgets, const toolbar_tile *tiles, int count, rect *area) {
    draw *draw = widgets->draw;
    *area = (rect){draw_screen(draw).width - COLUMN_WIDTH - THEME_MARGIN, COLUMN_TOP, COLUMN_WIDTH,
                   COLUMN_PITCH * (float)count + 8};
    draw_box(draw, *area, THEME_RADIUS, THEME_GLASS);
    rect room = rect_inset(*area, 4);
    int chosen = -1;
    for (int i = 0; i < count; i++) {
        rect row = widgets_row(&room, COLUMN_PITCH);
        widget_use use = widgets_use(widgets, row);
        rgba color = use.focused ? THEME_INK : tiles[i].on ? THEME_ACCENT : THEME_TEXT;
        if (use.focused)
            draw_box(draw, row, 5, THEME_ACCENT);
        icon_draw(draw, rect_around(row.x + 12, rect_middle(row), 7.5f), tiles[i].icon, color);
        theme_clipped_text(draw, row.x + 25, rect_middle(row), (text_style){11, color, false, 0}, tiles[i].label,
                           row.width - 25);
        chosen = use.activated ? i : chosen;
    }
    return chosen;
}
