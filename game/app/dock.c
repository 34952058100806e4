#include "app/dock.h"

#include "app/toolbox.h"
#include "app/tools.h"
#include "session/places.h"

// The list of clips opens over the same part of the screen.
static bool is_shown(const game *game) {
    return game->interface.screen == SCREEN_PLAY && !game->interface.overlay_hidden &&
           game->player.camera.mode == CAMERA_ORBIT && !game->painting.replaying && !game->interface.clip_bar.listing;
}

// The gamepad's pointer is the aim, and A is its button.
static void follow_gamepad(const game *game, input_frame *copy) {
    input_move *pointer = &copy->moves[copy->move_count - 1];
    pointer->x = game->player.aim_x;
    pointer->y = game->player.aim_y;
    pointer->spray = copy->jump;
    copy->clicked = copy->command == COMMAND_ACCEPT;
}

void dock_take_input(game *game) {
    dock *dock = &game->interface.dock;
    input_frame *frame = &game->input.frame, *copy = &dock->input;
    *copy = *frame;
    if (game->input.using_pad)
        follow_gamepad(game, copy);
    input_move *pointer = &copy->moves[copy->move_count - 1];
    rect screen = draw_screen(game->interface.draw);
    float x = pointer->x * screen.width, y = pointer->y * screen.height;
    bool inside = is_shown(game) && (rect_holds(dock->bar, x, y) || rect_holds(dock->panel, x, y));
    // A line that is being sprayed passes under them.
    dock->held = (copy->clicked ? inside : dock->held) && pointer->spray;
    // A slow frame may hold one press's end and the next one's start.
    if (copy->clicked)
        widgets_reset(&dock->widgets);
    dock->pointed_at = dock->held || (inside && !pointer->spray) || (inside && copy->clicked);
    if (!dock->pointed_at) {
        *copy = (input_frame){.moves = {{.x = -1, .y = -1}}, .move_count = 1};
        return;
    }
    pointer->dx = 1; // so that the control under a resting pointer has the focus too
    frame->command = game->input.using_pad && copy->clicked ? COMMAND_NONE : frame->command;
    frame->clicked = false;
    frame->wheel = 0;
    for (int i = 0; i < frame->move_count && dock->held; i++)
        frame->moves[i].spray = false;
}

command dock_show(game *game) {
    dock *dock = &game->interface.dock;
    const tool *tool = game->player.tool;
    if (!is_shown(game))
        return COMMAND_NONE;
    dock->bar = dock->panel = (rect){0};
    widgets *widgets = &dock->widgets;
    widgets->focus = widgets->dragging;
    widgets_begin(widgets, game->interface.draw, &dock->input, COMMAND_NONE);
    command chosen = COMMAND_NONE;
    // In the game's own places the toolbar has these tools. The canvas view covers this side of the screen.
    if (!places_find(game->level.scene.text) && !game->interface.canvas.open)
        chosen = toolbox_show_studio(game, widgets, &dock->bar);
    if (tool->panel)
        dock->panel = tool->panel(game, widgets);
    if (dock->pointed_at && game->input.using_pad)
        hud_show_crosshair(widgets->draw, game->player.aim_x, game->player.aim_y);
    return chosen;
}
