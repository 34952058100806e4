#include "app/can_actions.h"

#include "base/basics.h"

#define TURN_STEP 15.0f // degrees
#define PRESSURE_STEP 0.1f
#define SMOOTHING_STEP 0.2f

_Static_assert(COMMAND_SLOT - COMMAND_CAP == HAND_CAPS, "each cap has a command");

static void set_finish(game *game, sb_finish finish) {
    game->player.hand.grip.finish = finish;
    if (finish == SB_FINISH_CHROME || finish == SB_FINISH_GOLD)
        notices_add(&game->notices, NOTICE_HINT, "The colour tints it: white gives plain %s",
                    finish == SB_FINISH_GOLD ? "gold" : "chrome");
}

static void step_shade(game_player *player, int step) {
    palette *palette = &player->palette;
    palette_follow(palette, player->hand.grip.color);
    palette->shade = SDL_clamp(palette->shade + step, -PALETTE_SHADES, PALETTE_SHADES);
    player->hand.grip.color = palette_shade(palette, palette->shade);
}

static void step_layer(game *game, int step) {
    const sb_world *world = game->session.level.world;
    uint32_t *layer = &game->player.hand.grip.layer;
    *layer = (uint32_t)SDL_clamp((int)*layer + step, 0, (int)layers_panel_count(world, *layer) - 1);
    notices_add(&game->notices, NOTICE_HINT, "Painting on %s", layers_panel_name(world, *layer).text);
}

static void run_numbered(game *game, command asked) {
    sb_grip *grip = &game->player.hand.grip;
    if (asked >= COMMAND_KEEP_IN_SLOT) {
        int slot = (int)asked - COMMAND_KEEP_IN_SLOT;
        palette_keep(&game->player.palette, slot, grip);
        notices_add(&game->notices, NOTICE_HINT, "Slot %d now keeps #%06X, %s, %s", (slot + 1) % 10, grip->color,
                    hand_cap_names[grip->cap], hand_finish_names[grip->finish]);
    } else if (asked >= COMMAND_SLOT) {
        palette_take(&game->player.palette, (int)asked - COMMAND_SLOT, grip);
        if (grip->pressure == 0)
            sound_rattle(game->sound);
    } else if (asked >= COMMAND_CAP) {
        grip->cap = (sb_cap)(asked - COMMAND_CAP);
    }
}

void can_actions_run(game *game, command asked) {
    hand *hand = &game->player.hand;
    sb_grip *grip = &hand->grip;
    switch (asked) {
    case COMMAND_LEFT:
    case COMMAND_RIGHT:
        hand->fan_angle = remainderf(hand->fan_angle + (asked == COMMAND_LEFT ? -TURN_STEP : TURN_STEP), 180);
        break;
    case COMMAND_UP:
    case COMMAND_DOWN:
        hand->pressure =
            glm_clamp(hand->pressure + (asked == COMMAND_UP ? PRESSURE_STEP : -PRESSURE_STEP), HAND_MIN_PRESSURE, 1);
        break;
    case COMMAND_PREVIOUS_CAP:
    case COMMAND_NEXT_CAP:
        grip->cap = (sb_cap)cycle((int)grip->cap, asked == COMMAND_NEXT_CAP ? 1 : -1, HAND_CAPS);
        break;
    case COMMAND_DARKER:
    case COMMAND_LIGHTER:
        step_shade(&game->player, asked == COMMAND_LIGHTER ? 1 : -1);
        break;
    case COMMAND_SMOOTH_LESS:
    case COMMAND_SMOOTH_MORE:
        hand->smoothing = glm_clamp_zo(
            roundf(hand->smoothing / SMOOTHING_STEP + (asked == COMMAND_SMOOTH_MORE ? 1.0f : -1.0f)) * SMOOTHING_STEP);
        notices_add(&game->notices, NOTICE_HINT, "Smoothing %.0f%%", hand->smoothing * 100);
        break;
    case COMMAND_LAYER_ABOVE:
    case COMMAND_LAYER_BELOW:
        step_layer(game, asked == COMMAND_LAYER_ABOVE ? 1 : -1);
        break;
    case COMMAND_FINISH:
        set_finish(game, grip->finish >= SB_FINISH_GOLD ? SB_FINISH_MATTE : grip->finish + 1);
        break;
    case COMMAND_BUFF:
        set_finish(game, grip->finish == SB_FINISH_BUFF ? SB_FINISH_MATTE : SB_FINISH_BUFF);
        break;
    case COMMAND_DRIPS:
        grip->drips = !grip->drips;
        notices_add(&game->notices, NOTICE_HINT, "Drips %s", grip->drips ? "on" : "off");
        break;
    case COMMAND_RANDOM_SPLATS:
        hand->random_splats = !hand->random_splats;
        notices_add(&game->notices, NOTICE_HINT, "Splats in %s",
                    hand->random_splats ? "random colours" : "the can's colour");
        break;
    case COMMAND_SHAKE:
        sound_rattle(game->sound);
        break;
    default:
        run_numbered(game, asked);
    }
}
