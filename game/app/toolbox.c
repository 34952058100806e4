#include "app/toolbox.h"

#include "app/tools.h"
#include "base/basics.h"
#include "screens/hud.h"
#include "ui/icon.h"

// The can's panel shows above the first. A tab with nothing to offer is left out.
typedef enum tab { TAB_PAINT, TAB_STUDIO, TAB_GUIDES, TAB_EDIT, TAB_VIEW, TAB_SHARE, TAB_COUNT } tab;

static const char *const tab_names[TAB_COUNT] = {
    [TAB_PAINT] = "PAINT", [TAB_STUDIO] = "STUDIO", [TAB_GUIDES] = "GUIDES",
    [TAB_EDIT] = "EDIT",   [TAB_VIEW] = "VIEW",     [TAB_SHARE] = "SHARE",
};

typedef enum presence { ABSENT, OFFERED, IN_USE } presence;

typedef struct entry {
    tab tab;
    command command;
    presence (*presence)(const game *game, command command); // NULL for one that is always offered
    const char *label, *keys, *icon;                         // as in a toolbar_tile
} entry;

static presence in_use_if(bool on) {
    return on ? IN_USE : OFFERED;
}

static presence offered_if(bool useful) {
    return useful ? OFFERED : ABSENT;
}

static presence cap(const game *game, command command) {
    return in_use_if(game->player.hand.grip.cap == (sb_cap)(command - COMMAND_CAP));
}

static presence buff(const game *game, command command) {
    return in_use_if(game->player.hand.grip.finish == SB_FINISH_BUFF);
}

static presence sketch_hidden(const game *game, command command) {
    return game->player.sketch.place.pinned ? in_use_if(game->player.sketch.hidden) : ABSENT;
}

static presence stencil_up(const game *game, command command) {
    return offered_if(game->level.info->stencil_image);
}

static presence steady(const game *game, command command) {
    return game->player.camera.mode == CAMERA_ORBIT ? ABSENT : in_use_if(game->player.camera.mode == CAMERA_STEADY);
}

static presence straight(const game *game, command command) {
    return in_use_if(game->player.hand.straight);
}

static presence with_props(const game *game, command command) {
    return offered_if(game->level.physics);
}

static presence orbit(const game *game, command command) {
    return in_use_if(game->player.camera.mode == CAMERA_ORBIT);
}

static presence torch(const game *game, command command) {
    return in_use_if(game->player.torch);
}

static presence live(const game *game, command command) {
    return in_use_if(game->mode != SB_MODE_BAKED);
}

static presence canvas(const game *game, command command) {
    return in_use_if(game->interface.canvas.open);
}

static presence statistics(const game *game, command command) {
    return in_use_if(game->interface.statistics_shown);
}

static presence bare(const game *game, command command) {
    return in_use_if(game->interface.overlay_hidden);
}

static presence together(const game *game, command command) {
    return in_use_if(game->company.client);
}

// These belong to the orbit view.
static presence studio_tool(const game *game, command command) {
    const tool *tool = game->player.tool;
    if (game->player.camera.mode != CAMERA_ORBIT)
        return ABSENT;
    return in_use_if((command == COMMAND_SPRAY && tool == &can_tool) ||
                     (command == COMMAND_PARTS && tool == &parts_tool) ||
                     (command == COMMAND_LOGO && tool == &logo_tool) ||
                     (command == COMMAND_SYMMETRY && (tool == &symmetry_tool || symmetry_is_on(game))) ||
                     (command == COMMAND_ORTHOGRAPHIC && game->player.camera.orthographic));
}

#define CUBE "M 3 8 16 8 16 21 3 21 3 8 8 3 21 3 21 16 16 21 M 16 8 21 3 "
#define LAYERS "M 12 3 22 8 12 13 2 8 12 3 M 2 12 12 17 22 12 M 2 16 12 21 22 16"
#define EXPORT "M 3 14 3 21 21 21 21 14 M 12 16 12 3 M 7 8 12 3 17 8"
#define CAN "M 3 22 3 11 5 8 9 8 11 11 11 22 3 22 M 6 8 6 4 8 4 8 8 "
#define CAMERA "M 2 7 7 7 9 4 15 4 17 7 22 7 22 20 2 20 2 7 "
#define CARD "M 3 3 21 3 21 21 3 21 3 3 "

static const entry entries[] = {
    {TAB_PAINT, COMMAND_CAP + SB_CAP_SKINNY, cap, "Skinny", "F5", CAN "D 18 6 1.2"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_MEDIUM, cap, "Medium", "F6", CAN "D 18 6 2.3"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_FAT, cap, "Fat", "F7", CAN "D 18 6 3.6"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_CALLIGRAPHY, cap, "Fan", "F8", CAN "M 15 11 20 2 M 16 11 21 2"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_SUPER_FAT, cap, "Super-fat", "F9", CAN "D 18 7 5.3"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_ROLLER, cap, "Roller", "F10",
     "M 3 3 18 3 18 9 3 9 3 3 M 18 6 22 6 22 12 11 13 11 16 M 10 16 12 16 12 23 10 23 10 16"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_MARKER, cap, "Marker", "Shift+F5",
     "M 16 2 22 8 11 19 5 13 16 2 M 6 15 2 20 6 21 9 18 M 13 5 19 11"},
    {TAB_PAINT, COMMAND_CAP + SB_CAP_MOP, cap, "Mop", "Shift+F6",
     "M 7 2 17 2 17 12 14 15 10 15 7 12 7 2 D 12 17.5 3 M 12 19 12 23"},
    {TAB_PAINT, COMMAND_BUFF, buff, "Buff", "{B}", "M 9 20 3 14 14 3 22 11 13 20 M 8 9 16 17 M 9 20 22 20"},
    {TAB_PAINT, COMMAND_EYEDROPPER, NULL, "Pick colour", "{I}",
     "M 3 21 4 17 14 7 17 10 7 20 3 21 M 12 5 19 12 D 18 6 3.5"},

    {TAB_STUDIO, COMMAND_SPRAY, studio_tool, "Spray", "", CAN "D 15 6 1 D 19 3 1 D 19 9 1 D 22 6 1"},
    {TAB_STUDIO, COMMAND_PARTS, studio_tool, "Parts", "",
     "M 2 13 11 13 11 22 2 22 2 13 O 18 17.5 5 M 12 1 17 9 7 9 12 1"},
    {TAB_STUDIO, COMMAND_LOGO, studio_tool, "Logo", "", "M 12 2 21 5 20 14 12 22 4 14 3 5 12 2 D 12 11 3.5"},
    {TAB_STUDIO, COMMAND_SYMMETRY, studio_tool, "Symmetry", "",
     "M 12 1 12 23 M 8 5 8 19 1 19 8 5 M 16 5 16 19 23 19 16 5"},
    {TAB_STUDIO, COMMAND_LAYERS, studio_tool, "Layers", "{L}", LAYERS},
    {TAB_STUDIO, COMMAND_VIEW_FRONT, studio_tool, "Front", "", CUBE "D 9.5 14.5 3.5"},
    {TAB_STUDIO, COMMAND_VIEW_SIDE, studio_tool, "Side", "", CUBE "D 18.5 12 3"},
    {TAB_STUDIO, COMMAND_VIEW_TOP, studio_tool, "Top", "", CUBE "D 12 5.5 3"},
    {TAB_STUDIO, COMMAND_ORTHOGRAPHIC, studio_tool, "Ortho", "", CARD "M 9 3 9 21 M 15 3 15 21"},
    {TAB_STUDIO, COMMAND_FRAME_PART, studio_tool, "Frame", "", ICON_FRAME},
    {TAB_STUDIO, COMMAND_EXPORT_DIALOG, studio_tool, "Export…", "", EXPORT},

    {TAB_GUIDES, COMMAND_PROJECTOR, NULL, "Sketch", "{J}",
     "M 5 2 20 2 20 22 5 22 5 2 M 8 2 8 22 M 11 16 14 7 17 16 M 12 13 16 13"},
    {TAB_GUIDES, COMMAND_HIDE_SKETCH, sketch_hidden, "Hide sketch", "{K}", "M 5 2 20 2 20 22 5 22 5 2 M 2 20 23 4"},
    {TAB_GUIDES, COMMAND_STENCIL, NULL, "Stencil", "{T}", CARD "M 12 6 15.5 17 6.5 10 17.5 10 8.5 17 12 6"},
    {TAB_GUIDES, COMMAND_REMOVE_STENCIL, stencil_up, "Take it down", "{Y}", CARD "M 12 7 12 17 M 8 13 12 17 16 13"},
    {TAB_GUIDES, COMMAND_FREEZE, steady, "Steady hand", "{F}",
     "O 12 12 8 D 12 12 1.6 M 12 1 12 6 M 12 18 12 23 M 1 12 6 12 M 18 12 23 12"},
    {TAB_GUIDES, COMMAND_STRAIGHT, straight, "Straight lines", "{R}", "M 4 20 20 4 D 4 20 2.5 D 20 4 2.5"},
    {TAB_GUIDES, COMMAND_LAYERS, NULL, "Layers", "{L}", LAYERS},

    {TAB_EDIT, COMMAND_UNDO, NULL, "Undo", "Ctrl+Z", "M 8 4 3 9 8 14 M 3 9 16 9 19 10.5 21 14 19 17.5 16 19 9 19"},
    {TAB_EDIT, COMMAND_REDO, NULL, "Redo", "Ctrl+Y", "M 16 4 21 9 16 14 M 21 9 8 9 5 10.5 3 14 5 17.5 8 19 15 19"},
    {TAB_EDIT, COMMAND_CLEAR, NULL, "Clear this", "Del", CARD "M 8 8 16 16 M 16 8 8 16"},
    {TAB_EDIT, COMMAND_CLEAR_ALL, NULL, "Clear all", "Shift+Del",
     "M 3 6 21 6 M 9 6 9 3 15 3 15 6 M 5 6 7 22 17 22 19 6 M 10 10 10 18 M 14 10 14 18"},
    {TAB_EDIT, COMMAND_SEND_HOME, with_props, "Return prop", "{H}", "M 2 12 12 3 22 12 M 5 10 5 21 19 21 19 10"},

    {TAB_VIEW, COMMAND_VIEW, orbit, "Orbit", "{O}", "O 12 12 10 D 12 12 3.5 D 19 5.5 2.5"},
    {TAB_VIEW, COMMAND_TORCH, torch, "Torch", "Ctrl+T",
     "M 2 10 11 10 15 7 15 17 11 14 2 14 2 10 M 19 12 23 12 M 19 8 22 6 M 19 16 22 18"},
    {TAB_VIEW, COMMAND_OVERLAY, bare, "Hide hints", "F2", "M 1 12 6 7 12 5 18 7 23 12 18 17 12 19 6 17 1 12 O 12 12 4"},
    {TAB_VIEW, COMMAND_FULL_SCREEN, NULL, "Full screen", "F11",
     "M 3 9 3 3 9 3 M 15 3 21 3 21 9 M 21 15 21 21 15 21 M 9 21 3 21 3 15"},
    {TAB_VIEW, COMMAND_MODE, live, "Live, split", "Tab", CARD "M 12 3 12 21 D 7.5 12 2.5 O 16.5 12 3"},
    {TAB_VIEW, COMMAND_CANVAS, canvas, "Canvas", "{U}", CARD "M 3 12 21 12 M 12 3 12 21 M 3 21 21 3"},
    {TAB_VIEW, COMMAND_STATISTICS, statistics, "Statistics", "{`}",
     "M 3 3 3 21 22 21 M 8 17 8 12 M 13 17 13 6 M 18 17 18 10"},
    {TAB_VIEW, COMMAND_HELP, NULL, "Help", "F1", "O 12 12 11 M 8.5 9 10 6.5 14 6.5 15.5 9 12 12.5 12 14 D 12 17.5 1.2"},
    {TAB_VIEW, COMMAND_SETTINGS, NULL, "Menu", "Esc", "M 3 6 21 6 M 3 12 21 12 M 3 18 21 18"},

    {TAB_SHARE, COMMAND_PHOTO, NULL, "Photo", "F3", CAMERA "O 12 13 4.5"},
    {TAB_SHARE, COMMAND_PAINT_PHOTO, NULL, "Paint alone", "Shift+F3", CAMERA "D 12 13 3.5"},
    {TAB_SHARE, COMMAND_TIME_LAPSE, NULL, "Video", "F4", "M 2 6 16 6 16 18 2 18 2 6 M 16 11 22 7 22 17 16 13"},
    {TAB_SHARE, COMMAND_REPLAY, NULL, "Replay", "{P}", "O 12 12 11 M 9.5 7 17 12 9.5 17 9.5 7"},
    {TAB_SHARE, COMMAND_GALLERY, NULL, "Gallery", "Ctrl+O", CARD "M 3 18 9 11 14 17 17 14 21 18 D 16 8 2"},
    {TAB_SHARE, COMMAND_EXPORT, NULL, "Export", "Ctrl+E", EXPORT},
    {TAB_SHARE, COMMAND_EXPORT_DIALOG, NULL, "Export as…", "", EXPORT " D 18 17 1.5 D 6 17 1.5"},
    {TAB_SHARE, COMMAND_REVEAL, NULL, "Open folder", "{M}", ICON_FOLDER},
    {TAB_SHARE, COMMAND_TOGETHER, together, "Together", "",
     "O 7 7 3.5 O 17 7 3.5 M 1 21 2 15 7 13 12 15 12 21 M 12 15 17 13 22 15 23 21"},
};

// What is on offer now: the tabs that have anything, and the tiles of the chosen one.
typedef struct offer {
    const char *tabs[TAB_COUNT];
    toolbar_tile tiles[LENGTH(entries)];
    command commands[LENGTH(entries)];
    int tab_count, tile_count;
} offer;

static offer make_offer(const game *game) {
    offer offer = {0};
    for (tab tab = 0; tab < TAB_COUNT; tab++) {
        bool has_any = false;
        for (const entry *entry = entries; entry < entries + LENGTH(entries); entry++) {
            presence found = entry->tab != tab ? ABSENT
                             : entry->presence ? entry->presence(game, entry->command)
                                               : OFFERED;
            has_any |= found != ABSENT;
            if (found == ABSENT || offer.tab_count != game->interface.toolbar.tab)
                continue;
            offer.commands[offer.tile_count] = entry->command;
            offer.tiles[offer.tile_count++] = (toolbar_tile){entry->label, entry->keys, entry->icon, found == IN_USE};
        }
        if (has_any)
            offer.tabs[offer.tab_count++] = tab_names[tab];
    }
    return offer;
}

void toolbox_open(game *game) {
    toolbar *bar = &game->interface.toolbar;
    *bar = (toolbar){0};
    offer offer = make_offer(game);
    for (int i = offer.tile_count; i-- > 0;)
        bar->cursor = offer.tiles[i].on ? i : bar->cursor;
}

command toolbox_show(game *game, widgets *widgets) {
    game_interface *interface = &game->interface;
    // While a hex code is being typed, Enter is for the colour and not for a tool.
    if (interface->can_panel.typed[0])
        widgets->focus = TOOLBAR_WIDGETS;
    offer offer = make_offer(game);
    int tab = interface->toolbar.tab;
    int chosen = toolbar_show(&interface->toolbar, widgets, offer.tabs, offer.tab_count, offer.tiles, offer.tile_count,
                              game->input.using_pad);
    if (tab == TAB_PAINT)
        can_panel_show(&interface->can_panel, widgets, &game->player.hand, &game->player.palette, TOOLBAR_HEIGHT);
    if (interface->toolbar.tab != tab && widgets->focus >= TOOLBAR_WIDGETS)
        widgets_reset(widgets);
    if (chosen >= 0)
        return offer.commands[chosen];
    // A click that no widget took, above the bar and with no panel in the way, is a click on the scene.
    bool on_scene = tab != TAB_PAINT && widgets->y < draw_screen(widgets->draw).height - TOOLBAR_HEIGHT;
    return widgets->input->clicked && on_scene ? COMMAND_BACK : COMMAND_NONE;
}

command toolbox_show_studio(const game *game, widgets *widgets, rect *area) {
    offer offer = {0};
    for (const entry *entry = entries; entry < entries + LENGTH(entries); entry++) {
        if (entry->tab != TAB_STUDIO)
            continue;
        bool on = entry->presence(game, entry->command) == IN_USE;
        offer.commands[offer.tile_count] = entry->command;
        offer.tiles[offer.tile_count++] = (toolbar_tile){entry->label, entry->keys, entry->icon, on};
    }
    int chosen = toolbar_show_column(widgets, offer.tiles, offer.tile_count, area);
    return chosen < 0 ? COMMAND_NONE : offer.commands[chosen];
}

void toolbox_take_input(game *game) {
    input_frame *frame = &game->input.frame;
    const game_interface *interface = &game->interface;
    if (!frame->clicked || frame->command || interface->screen != SCREEN_PLAY || interface->overlay_hidden ||
        game->player.camera.mode == CAMERA_WALKING || game->painting.replaying)
        return;
    const input_move *mouse = &frame->moves[frame->move_count - 1];
    rect screen = draw_screen(interface->draw);
    if (!rect_holds(hud_can_area(interface->draw), mouse->x * screen.width, mouse->y * screen.height))
        return;
    frame->command = COMMAND_CAN_PANEL;
    frame->clicked = false;
    input_consume_press(&game->input);
}
