#include "screens/export_panel.h"

#include "base/basics.h"

#define NOTE_HEIGHT 22.0f

// A size that is not on offer stays until another is chosen.
static int choose_size(widgets *widgets, rect row, const char *label, int size, bool may_be_off) {
    static const char *const names[] = {"Off", "512", "1024", "2048", "4096", "8192"};
    static const int sizes[] = {0, 512, 1024, 2048, 4096, 8192};
    int first = !may_be_off, shown = first;
    while (shown + 1 < LENGTH(sizes) && sizes[shown] < size)
        shown++;
    int chosen = first + widgets_choice(widgets, row, label, names + first, LENGTH(names) - first, shown - first);
    return chosen == shown ? size : sizes[chosen];
}

static void show_note(draw *draw, rect *room, const char *text) {
    rect row = widgets_row(room, NOTE_HEIGHT);
    theme_clipped_text(draw, row.x + 116, row.y + 7, (text_style){11, THEME_QUIET, false, 0}, text, row.width - 120);
}

command export_panel_show(widgets *widgets, export_settings *settings, const char *folder) {
    static const char *const presets[] = {"None", "Unreal", "Unity URP", "Unity HDRP"};
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 540, 352);
    draw_text(draw, room.x + 10, room.y + 12, THEME_TITLE, "Export");
    draw_text(draw, room.x + room.width - 6, room.y + 14, theme_aligned(THEME_SMALL, 1),
              "The painting remembers these, for Ctrl+E");
    widgets_row(&room, 38);
    settings->max_size =
        choose_size(widgets, widgets_row(&room, WIDGETS_ROW), "Largest size", settings->max_size, false);
    show_note(draw, &room, "Pixels a side. A part with more texels is reduced to this.");
    settings->atlas = choose_size(widgets, widgets_row(&room, WIDGETS_ROW), "Atlas", settings->atlas, true);
    show_note(draw, &room,
              settings->atlas
                  ? path_format("In model.glb, all painted parts share one set of %d² maps.", settings->atlas).text
                  : "An atlas packs all painted parts into one set of maps.");
    settings->preset = (sb_export_preset)widgets_choice(widgets, widgets_row(&room, WIDGETS_ROW), "Preset", presets,
                                                        LENGTH(presets), (int)settings->preset);
    show_note(draw, &room, "Adds PNGs that are packed as that engine's material reads them.");
    settings->layers = widgets_switch(widgets, widgets_row(&room, WIDGETS_ROW), "Layers", settings->layers);
    show_note(draw, &room, "Adds a PNG of each layer's paint.");
    command chosen = COMMAND_NONE;
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Folder", "Choose another…"))
        chosen = COMMAND_BROWSE_EXPORT;
    widgets_row(&room, 4);
    show_note(draw, &room, path_short(folder).text);
    rect buttons = widgets_row(&room, 34);
    if (widgets_boxed_button(widgets, widgets_column(buttons, 2, 3), "Export"))
        chosen = COMMAND_EXPORT;
    if (widgets_boxed_button(widgets, widgets_column(buttons, 0, 3), "Close"))
        chosen = COMMAND_BACK;
    return chosen;
}
