#include "app/panels.h"

#include "app/thumbnails.h"
#include "app/toolbox.h"
#include "screens/export_panel.h"
#include "screens/menu.h"
#include "screens/pages.h"

void panels_show(game *game, game_screen screen) {
    game_interface *interface = &game->interface;
    if (interface->screen == SCREEN_MENU)
        settings_save(&game->settings, &game->notices);
    if (screen == SCREEN_GALLERY) {
        thumbnails_save(game);
        gallery_open(&interface->gallery, game->painting.file.text, game->level.scene.text);
    }
    album_close(&interface->gallery.album);
    interface->gallery.renaming = interface->layers_panel.renaming = interface->blackbook.writing = false;
    interface->together.renaming = false;
    interface->page = 0;
    game->player.hand.dragging_line = false;
    interface->screen = screen;
    memset(interface->can_panel.typed, 0, sizeof interface->can_panel.typed);
    widgets_reset(&interface->widgets);
    if (screen == SCREEN_CAN)
        toolbox_open(game);
    if (screen == SCREEN_TOGETHER)
        together_panel_open(&interface->together);
    if (screen == SCREEN_LAYERS)
        interface->widgets.focus = layers_panel_first_focus(game->level.world, game->player.hand.grip.layer);
    input_consume_press(&game->input);
}

void panels_browse(game *game, int purpose) {
    browser_open(&game->interface.browser, &game->recent, (command)purpose);
    panels_show(game, SCREEN_BROWSER);
}

// A click turns the page, and closes the last one. On the left half of a page of keys it turns back.
static command draw_help(game *game) {
    game_interface *interface = &game->interface;
    int last = pages_count_help(game->input.using_pad) - 1;
    widget_use use = widgets_use(&interface->widgets, draw_screen(interface->draw));
    bool back = use.activated && game->input.frame.clicked && interface->page > 0 &&
                interface->widgets.x < draw_screen(interface->draw).width / 2;
    bool closed = use.activated && !back && interface->page >= last;
    interface->page = SDL_clamp(interface->page + use.step + (back ? -1 : use.activated), 0, last);
    pages_show_help(&interface->widgets, game->input.using_pad, interface->page);
    return closed ? COMMAND_BACK : COMMAND_NONE;
}

static command draw_screen_in_front(game *game, widgets *widgets) {
    game_interface *interface = &game->interface;
    game_player *player = &game->player;
    switch (interface->screen) {
    case SCREEN_MENU:
        return menu_show(widgets, &interface->images, &game->settings, &game->painting, &game->file);
    case SCREEN_CAN:
        return toolbox_show(game, widgets);
    case SCREEN_BROWSER:
        return browser_show(&interface->browser, widgets, &game->file) ? interface->browser.purpose : COMMAND_NONE;
    case SCREEN_UNSAVED:
        return game->painting.unsaved ? pages_show_unsaved(widgets, interface->waiting == COMMAND_QUIT) : COMMAND_LEAVE;
    case SCREEN_GALLERY:
        return gallery_show(&interface->gallery, widgets, &game->file);
    case SCREEN_LAYERS:
        return layers_panel_show(&interface->layers_panel, widgets, &game->level.gate, &player->hand.grip.layer);
    case SCREEN_BLACKBOOK:
        return blackbook_show(&interface->blackbook, widgets, &interface->images, &game->notices, &game->file);
    case SCREEN_EXPORT:
        return export_panel_show(
            widgets, &game->jobs.export_settings,
            export_settings_folder(&game->jobs.export_settings, game->painting.file.text, game->options.out).text);
    case SCREEN_TOGETHER:
        return together_panel_show(&interface->together, widgets, &game->company);
    case SCREEN_WARNINGS:
        pages_show_warnings(widgets, game->level.warnings, &interface->page);
        return widgets_use(widgets, draw_screen(interface->draw)).activated ? COMMAND_BACK : COMMAND_NONE;
    default:
        return draw_help(game);
    }
}

command panels_draw(game *game, command navigation) {
    widgets *widgets = &game->interface.widgets;
    widgets_begin(widgets, game->interface.draw, &game->input.frame, navigation);
    command chosen = draw_screen_in_front(game, widgets);
    widgets_end(widgets);
    return !chosen && widgets_clicked_beside(widgets) ? COMMAND_BACK : chosen;
}

// Opens the panel from the scene, and closes any panel that is open. With SCREEN_PLAY it only closes.
static void open_or_close(game *game, int screen) {
    if (game->interface.screen == SCREEN_GALLERY && album_go_back(&game->interface.gallery.album))
        widgets_reset(&game->interface.widgets);
    else if (game->interface.screen != SCREEN_PLAY || screen != SCREEN_PLAY)
        panels_show(game, game->interface.screen == SCREEN_PLAY ? (game_screen)screen : SCREEN_PLAY);
}

// Opens the panel in place of any other, or closes it if it is open.
static void toggle(game *game, int screen) {
    panels_show(game, (int)game->interface.screen == screen ? SCREEN_PLAY : (game_screen)screen);
}

// The choice overrules the command line's folder.
static void export_in(game *game, int unused) {
    game->jobs.export_settings.parent = path_resolved(game->file.text);
    game->options.out = NULL;
    panels_show(game, SCREEN_EXPORT);
}

const binding panels_bindings[] = {
    {COMMAND_MENU, open_or_close, SCREEN_MENU, BINDING_ANYWHERE},
    {COMMAND_BACK, open_or_close, SCREEN_PLAY, BINDING_ANYWHERE | BINDING_KEEPS_PANEL},
    {COMMAND_SETTINGS, toggle, SCREEN_MENU, BINDING_ANYWHERE},
    {COMMAND_HELP, toggle, SCREEN_HELP, BINDING_ANYWHERE},
    {COMMAND_CAN_PANEL, toggle, SCREEN_CAN, BINDING_ANYWHERE},
    {COMMAND_GALLERY, toggle, SCREEN_GALLERY, BINDING_ANYWHERE},
    {COMMAND_WARNINGS, toggle, SCREEN_WARNINGS, BINDING_ANYWHERE},
    {COMMAND_LAYERS, toggle, SCREEN_LAYERS, BINDING_ON_PANELS},
    {COMMAND_TOGETHER, toggle, SCREEN_TOGETHER, BINDING_ON_PANELS},
    {COMMAND_BROWSE, panels_browse, COMMAND_OPEN, BINDING_ANYWHERE},
    {COMMAND_EXPORT_DIALOG, toggle, SCREEN_EXPORT, BINDING_ANYWHERE},
    {COMMAND_BROWSE_EXPORT, panels_browse, COMMAND_EXPORT_IN, BINDING_ANYWHERE},
    {COMMAND_EXPORT_IN, export_in, 0, BINDING_ANYWHERE},
    {0},
};
