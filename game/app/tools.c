#include "app/tools.h"

#define VIEW_STEP 15.0f // degrees

const tool *const tools[] = {
    &can_tool, &prop_tool, &stencil_tool, &sketch_tool, &replay_tool, &parts_tool, &logo_tool, &symmetry_tool, NULL,
};

void tools_take(game *game, const tool *taken) {
    const tool *last = game->player.tool;
    game->player.tool = taken;
    if (last != taken && last->put_away)
        last->put_away(game);
}

void tools_put_away(game *game, int unused) {
    tools_take(game, &can_tool);
}

void tools_turn_view(game *game, float notches, float right, float up) {
    camera_zoom(&game->player.camera, notches);
    camera_turn(&game->player.camera, -right * VIEW_STEP, -up * VIEW_STEP);
}

void tools_show_hints(const game *game, const hud_hint *hints, int count) {
    // The canvas view has the same corner.
    if (!game->interface.canvas.open)
        hud_show_hints(game->interface.draw, hints, count, game->input.using_pad);
}

static void adjust_right(game *game, int step) {
    game->player.tool->adjust(game, 0, (float)step, 0);
}

static void adjust_up(game *game, int step) {
    game->player.tool->adjust(game, 0, 0, (float)step);
}

const binding tools_bindings[] = {
    {COMMAND_LEFT, adjust_right, -1, BINDING_IN_REPLAY},
    {COMMAND_RIGHT, adjust_right, 1, BINDING_IN_REPLAY},
    {COMMAND_DOWN, adjust_up, -1, BINDING_IN_REPLAY},
    {COMMAND_UP, adjust_up, 1, BINDING_IN_REPLAY},
    {COMMAND_SPRAY, tools_put_away, 0, 0},
    {0},
};
