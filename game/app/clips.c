#include "app/clips.h"

bool clips_offered(const game *game) {
    const game_player *player = &game->player;
    return game->session.clips.count > 0 && player->camera.orbit && game->interface.screen == SCREEN_PLAY &&
           !game->session.playback.replay && !player->stencil.placing && !player->projector.adjusting;
}

// A gamepad has no buttons to spare, but X and B do nothing else in the orbit view. A holds a straight line there.
static command from_pad(const input_frame *input) {
    static const command with_b[] = {COMMAND_CLIP_BACK, COMMAND_CLIP_ON, COMMAND_PREVIOUS_CLIP, COMMAND_NEXT_CLIP};
    if (input->crouch && input->command >= COMMAND_LEFT && input->command <= COMMAND_DOWN)
        return with_b[input->command - COMMAND_LEFT];
    return input->command == COMMAND_GRAB ? COMMAND_ACCEPT : COMMAND_NONE;
}

// False if the command is not one for the clips.
static bool run(clip_player *clips, command asked) {
    if (asked == COMMAND_ACCEPT)
        clip_player_toggle_pause(clips);
    else if (asked == COMMAND_CLIP_BACK || asked == COMMAND_CLIP_ON)
        clip_player_step(clips, asked == COMMAND_CLIP_ON ? 1 : -1);
    else if (asked == COMMAND_PREVIOUS_CLIP || asked == COMMAND_NEXT_CLIP)
        clip_player_cycle(clips, asked == COMMAND_NEXT_CLIP ? 1 : -1);
    else
        return false;
    return true;
}

void clips_update(game *game, float seconds) {
    clip_player *clips = &game->session.clips;
    input_frame *input = &game->input.frame;
    bool offered = clips_offered(game);
    if (offered && run(clips, game->input.using_pad ? from_pad(input) : input->command))
        input->command = COMMAND_NONE;
    if (offered && !game->interface.overlay_hidden && !game->input.using_pad)
        clip_bar_take_input(&game->interface.clip_bar, clips, game->interface.draw, input);
    else
        game->interface.clip_bar = (clip_bar){0};
    if (!game->session.playback.replay)
        clip_player_update(clips, seconds);
}

void clips_show(const game *game) {
    if (clips_offered(game) && !game->interface.overlay_hidden)
        clip_bar_show(&game->interface.clip_bar, &game->session.clips, game->interface.draw);
}
