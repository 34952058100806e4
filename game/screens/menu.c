#include "screens/menu.h"

#include "base/basics.h"

#define ITEM_HEIGHT 24.0f
#define LEAST_MEMORY 128.0f // MB; each further choice doubles it

static command show_items(widgets *widgets, rect room, const painting *painting) {
    int warning_count = painting->level->warnings->count;
    path warnings = path_format("%d", warning_count);
    const struct {
        const char *label, *keys;
        command command;
    } items[] = {
        {"Resume", "Esc", COMMAND_BACK},
        {"New painting", "Ctrl+N", COMMAND_NEW},
        {"Open the gallery…", "Ctrl+O", COMMAND_GALLERY},
        {"Paint together…", "", COMMAND_TOGETHER},
        {"Photo", "F3", COMMAND_PHOTO},
        {"Photo, paint alone", "Shift+F3", COMMAND_PAINT_PHOTO},
        {"Video", "F4", COMMAND_TIME_LAPSE},
        {"Export", "Ctrl+E", COMMAND_EXPORT},
        {painting->unsaved ? NULL : "Open the folder", "", COMMAND_REVEAL},
        {painting->unsaved ? "Save elsewhere…" : NULL, "Ctrl+S", COMMAND_SAVE_ELSEWHERE},
        {painting->replaying ? "Stop the replay" : "Replay", "", COMMAND_REPLAY},
        {"Undo", "Ctrl+Z", COMMAND_UNDO},
        {"Redo", "Ctrl+Y", COMMAND_REDO},
        {"Help", "F1", COMMAND_HELP},
        {warning_count ? "Warnings" : NULL, warnings.text, COMMAND_WARNINGS},
        {"Quit", "Ctrl+Q", COMMAND_QUIT},
    };
    command chosen = COMMAND_NONE;
    for (int i = 0; i < LENGTH(items); i++)
        if (items[i].label && widgets_button(widgets, widgets_row(&room, ITEM_HEIGHT), items[i].label, items[i].keys))
            chosen = items[i].command;
    return chosen;
}

static void show_settings(widgets *widgets, rect *room, settings *settings) {
    static const char *const qualities[] = {"Auto", "Low", "Medium", "High"};
    static const char *const memories[] = {"128 MB", "256 MB", "512 MB", "1 GB"};
    static const float photo_sizes[] = {1920, 3840, SETTINGS_MAX_PHOTO_SIZE};
    draw_text(widgets->draw, room->x + 10, rect_middle(widgets_row(room, WIDGETS_ROW)), THEME_HEADING, "SETTINGS");
    settings->sensitivity = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Sensitivity",
                                           path_format("%.1f×", settings->sensitivity).text, settings->sensitivity,
                                           SETTINGS_MIN_SENSITIVITY, SETTINGS_MAX_SENSITIVITY);
    settings->invert = widgets_switch(widgets, widgets_row(room, WIDGETS_ROW), "Invert look", settings->invert);
    settings->fov =
        widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Field of view",
                       path_format("%.0f°", settings->fov).text, settings->fov, SETTINGS_MIN_FOV, SETTINGS_MAX_FOV);
    int size = settings->photo_size > photo_sizes[1] ? 2 : settings->photo_size > photo_sizes[0];
    int chosen = widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Photo size",
                                (const char *const[]){"2K", "4K", "8K"}, LENGTH(photo_sizes), size);
    settings->photo_size = chosen == size ? settings->photo_size : photo_sizes[chosen];
    settings->volume = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Volume",
                                      path_format("%.0f%%", settings->volume * 100).text, settings->volume, 0, 1);
    settings->quality = (sb_quality)widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Quality", qualities,
                                                   LENGTH(qualities), (int)settings->quality);
    int step = (int)glm_clamp(roundf(log2f(settings->video_memory / LEAST_MEMORY)), 0, LENGTH(memories) - 1);
    chosen = widgets_choice(widgets, widgets_row(room, WIDGETS_ROW), "Video memory", memories, LENGTH(memories), step);
    settings->video_memory = chosen == step ? settings->video_memory : ldexpf(LEAST_MEMORY, chosen);
}

command menu_show(widgets *widgets, image_cache *images, settings *settings, const painting *painting, path *scene) {
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 690, 444);
    theme_logo(draw, room.x + 8, room.y + 12, 26);
    command chosen = show_items(widgets, (rect){room.x, room.y + 46, 230, room.height}, painting);

    draw_box(draw, (rect){room.x + 246, room.y, 1, room.height}, 0, THEME_WELL);
    rect side = {room.x + 260, room.y, room.width - 260, room.height};
    draw_text(draw, side.x + 10, rect_middle(widgets_row(&side, 22)), THEME_HEADING, "PLACES");
    rect cards = widgets_row(&side, 96);
    for (int i = 0; i < places_count; i++)
        menu_show_place(widgets, images, widgets_column(cards, i, SDL_max(places_count, 2)), &places[i],
                        painting->level->scene.text, &chosen, scene);
    widgets_row(&side, 6);
    show_settings(widgets, &side, settings);
    draw_text(draw, side.x + 10, side.y + 20, THEME_HEADING,
              painting->unsaved ? "THIS PAINTING CANNOT BE SAVED AS" : "THIS PAINTING IS KEPT IN");
    theme_clipped_text(draw, side.x + 10, side.y + 39, THEME_BODY, path_name(painting->file.text), side.width - 14);
    theme_clipped_text(draw, side.x + 10, side.y + 57, THEME_SMALL,
                       path_short(path_parent(painting->file.text).text).text, side.width - 14);
    return chosen;
}

void menu_show_place(widgets *widgets, image_cache *images, rect area, const place *place, const char *scene,
                     command *chosen, path *file) {
    draw *draw = widgets->draw;
    widget_use use = widgets_use(widgets, area);
    rect picture = rect_inset(area, 3), strip = {picture.x, picture.y + picture.height - 19, picture.width, 19};
    bool here = places_find(scene) == place;
    draw_image(draw, picture, 6, image_cache_get(images, folders_asset(place->picture).text), 0xffffffff);
    draw_box(draw, strip, 5, THEME_GLASS);
    float taken = draw_text(draw, strip.x + strip.width - 6, rect_middle(strip),
                            (text_style){10, THEME_ACCENT, true, 1}, here ? "HERE" : "");
    theme_clipped_text(draw, strip.x + 6, rect_middle(strip), theme_colored(THEME_SMALL, THEME_TEXT), place->title,
                       strip.width - taken - 14);
    if (use.focused)
        draw_outline(draw, area, 8, 2, THEME_ACCENT);
    if (use.activated) {
        *chosen = here ? COMMAND_BACK : COMMAND_OPEN;
        *file = path_format("%s", place->scene);
    }
}
