#include "screens/menu.h"

#include "base/basics.h"

static command show_items(widgets *widgets, rect room, bool replaying) {
    const struct {
        const char *label, *keys;
        command command;
    } items[] = {
        {"Resume", "Esc", COMMAND_BACK},
        {"New painting", "Ctrl+N", COMMAND_NEW},
        {"Open…", "Ctrl+O", COMMAND_BROWSE},
        {"Export", "Ctrl+E", COMMAND_EXPORT},
        {replaying ? "Stop the replay" : "Replay", "", COMMAND_REPLAY},
        {"Undo", "Ctrl+Z", COMMAND_UNDO},
        {"Redo", "Ctrl+Y", COMMAND_REDO},
        {"Help", "F1", COMMAND_HELP},
        {"Quit", "Ctrl+Q", COMMAND_QUIT},
    };
    command chosen = COMMAND_NONE;
    for (int i = 0; i < LENGTH(items); i++)
        if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), items[i].label, items[i].keys))
            chosen = items[i].command;
    return chosen;
}

static void show_settings(widgets *widgets, rect *room, settings *settings) {
    static const char *const qualities[] = {"Auto", "Low", "Medium", "High"};
    draw_text(widgets->draw, room->x + 10, rect_middle(widgets_row(room, WIDGETS_ROW)), THEME_HEADING, "SETTINGS");
    settings->sensitivity = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Sensitivity",
                                           path_format("%.1f×", settings->sensitivity).text, settings->sensitivity,
                                           SETTINGS_MIN_SENSITIVITY, SETTINGS_MAX_SENSITIVITY);
    settings->invert = widgets_switch(widgets, widgets_row(room, WIDGETS_ROW), "Invert look", settings->invert);
    settings->fov =
        widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Field of view",
                       path_format("%.0f°", settings->fov).text, settings->fov, SETTINGS_MIN_FOV, SETTINGS_MAX_FOV);
    settings->volume = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Volume",
                                      path_format("%.0f%%", settings->volume * 100).text, settings->volume, 0, 1);
    settings->quality = (sb_quality)widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Quality", qualities,
                                                   LENGTH(qualities), (int)settings->quality);
}

command menu_show(widgets *widgets, settings *settings, const char *painting, bool replaying) {
    draw *draw = widgets->draw;
    rect room = theme_panel(draw, 660, 376);
    theme_logo(draw, room.x + 8, room.y + 18, 30);
    widgets_row(&room, 62);
    command chosen = show_items(widgets, (rect){room.x, room.y, 220, room.height}, replaying);

    draw_box(draw, (rect){room.x + 236, room.y, 1, room.height}, 0, THEME_WELL);
    rect side = {room.x + 250, room.y, room.width - 250, room.height};
    show_settings(widgets, &side, settings);
    draw_text(draw, side.x + 10, side.y + 32, THEME_HEADING, "THIS PAINTING IS KEPT IN");
    theme_clipped_text(draw, side.x + 10, side.y + 55, THEME_BODY, path_name(painting), side.width - 14);
    theme_clipped_text(draw, side.x + 10, side.y + 75, THEME_SMALL, path_short(path_parent(painting).text).text,
                       side.width - 14);
    return chosen;
}
