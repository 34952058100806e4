#include "app/clips.h"

#include "app/tools.h"

bool clips_offered(const game *game) {
    return game->session.clips.count > 0 && game->player.camera.mode == CAMERA_ORBIT &&
           game->player.tool == &can_tool && game->interface.screen == SCREEN_PLAY;
}

void clips_update(game *game, float seconds) {
    if (clips_offered(game) && !game->interface.overlay_hidden && !game->input.using_pad)
        clip_bar_take_input(&game->interface.clip_bar, &game->session.clips, game->interface.draw, &game->input.frame);
    else
        game->interface.clip_bar = (clip_bar){0};
    if (game->player.tool != &replay_tool)
        clip_player_update(&game->session.clips, seconds);
}

static void toggle_pause(game *game, int unused) {
    clip_player_toggle_pause(&game->session.clips);
}

static void scrub(game *game, int step) {
    clip_player_step(&game->session.clips, step);
}

static void choose(game *game, int step) {
    clip_player_cycle(&game->session.clips, step);
}

// A gamepad has no buttons to spare, but X and B do nothing else in the orbit view. A holds a straight line there.
const binding clips_bindings[] = {
    {COMMAND_ACCEPT, toggle_pause, 0, BINDING_KEYS},
    {COMMAND_CLIP_BACK, scrub, -1, 0},
    {COMMAND_CLIP_ON, scrub, 1, 0},
    {COMMAND_PREVIOUS_CLIP, choose, -1, 0},
    {COMMAND_NEXT_CLIP, choose, 1, 0},
    {COMMAND_GRAB, toggle_pause, 0, BINDING_PAD},
    {COMMAND_LEFT, scrub, -1, BINDING_PAD | BINDING_WITH_B},
    {COMMAND_RIGHT, scrub, 1, BINDING_PAD | BINDING_WITH_B},
    {COMMAND_UP, choose, -1, BINDING_PAD | BINDING_WITH_B},
    {COMMAND_DOWN, choose, 1, BINDING_PAD | BINDING_WITH_B},
    {0},
};
