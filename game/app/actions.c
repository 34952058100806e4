#include "app/actions.h"

#include "app/controls.h"
#include "app/train_controls.h"
#include "base/basics.h"

#define TURN_STEP 15.0f // degrees
#define PRESSURE_STEP 0.1f

static void undo_or_redo(game *game, bool undo) {
    game_session *session = &game->session;
    hand_dry(&game->player.hand, session->level.can);
    input_spend_press(&game->input);
    if (undo ? session->level.info->undos : session->level.info->redos)
        painting_apply(&session->painting, sb_make_event(undo ? SB_OP_UNDO : SB_OP_REDO));
    else
        notices_add(&game->notices, NOTICE_HINT, "Nothing to %s", undo ? "undo" : "redo");
}

static bool apply_as_stroke(game *game, sb_event event) {
    painting *painting = &game->session.painting;
    return painting_apply(painting, sb_make_event(SB_OP_STROKE)) && painting_apply(painting, event);
}

static void clear(game *game, bool everything) {
    sb_event event = sb_make_event(SB_OP_CLEAR);
    if (!everything)
        event.object = game->player.sight.hit.object;
    const sb_object_info *object = sb_object_get_info(game->session.level.world, event.object);
    if (!everything && !object) {
        notices_add(&game->notices, NOTICE_HINT, "Point at an object to clear it");
        return;
    }
    hand_dry(&game->player.hand, game->session.level.can);
    if (apply_as_stroke(game, event))
        notices_add(&game->notices, NOTICE_HINT, "Cleared %s. Ctrl+Z undoes it", object ? object->name : "everything");
}

static void splat(game *game) {
    game_player *player = &game->player;
    Uint64 now = SDL_GetPerformanceCounter();
    sb_event event = hand_splat(&player->hand, &player->sight, SDL_crc32(0, &now, sizeof now));
    if (!apply_as_stroke(game, event))
        return;
    effects_splat(game->session.level.effects, &event);
    sound_play(game->sound, SOUND_SPLAT,
               vec_out(vec_along(player->sight.from, player->sight.dir, player->hand.depth / player->hand.grip.scale)),
               1);
}

// The surface's own colour at the point in sight, under any paint that is there and without light.
static sb_result sample_surface(game *game, sb_color *color, sb_error *error) {
    const sight *sight = &game->player.sight;
    sb_view view = sb_make_view(1, 1);
    view.eye = vec_out(sight->from);
    view.target = sight->hit.point;
    view.fov = 1;
    view.unlit = true;
    view.quality = game->settings.quality;
    uint8_t rgb[3];
    RETURN_IF_FAILED(sb_render_pixels(game->session.level.renderer, &view, rgb, error));
    *color = (sb_color)rgb[0] << 16 | (sb_color)rgb[1] << 8 | rgb[2];
    return SB_OK;
}

static void pick_color(game *game) {
    const sb_hit *hit = &game->player.sight.hit;
    if (!hit->object.id)
        return;
    sb_error error;
    sb_paint paint;
    sb_result result = sb_paint_at(game->session.level.world, hit->object, hit->u, hit->v, &paint, &error);
    if (result == SB_OK && paint.cover < 0.3f)
        result = sample_surface(game, &paint.color, &error);
    if (!notices_check(&game->notices, result, &error))
        return;
    game->player.hand.grip.color = paint.color;
    notices_add(&game->notices, NOTICE_HINT, "Picked #%06X", paint.color);
}

static void next_stencil(game *game) {
    stencil *stencil = &game->player.stencil;
    sb_error error;
    if (notices_check(&game->notices, stencil_take_next(stencil, game->session.level.effects, &error), &error))
        notices_add(&game->notices, NOTICE_HINT, "Stencil: %s", path_stem(stencil->files[stencil->chosen]).text);
}

static void remove_stencil(game *game) {
    game->player.stencil.placing = false;
    if (game->session.level.info->stencil_image)
        painting_apply(&game->session.painting, sb_make_event(SB_OP_STENCIL));
}

static void grab(game *game) {
    if (!game->player.camera.orbit && !train_controls_use(game) && !physics_grab(game->session.level.physics))
        notices_add(&game->notices, NOTICE_HINT, "No prop within reach");
}

static void send_home(game *game) {
    const level *level = &game->session.level;
    sb_object sent = level->physics ? physics_send_home(level->physics, level->start_poses) : (sb_object){0};
    if (sent.id)
        notices_add(&game->notices, NOTICE_HINT, "%s is back where it started",
                    sb_object_get_info(level->world, sent)->name);
    else
        notices_add(&game->notices, NOTICE_HINT, "No prop has strayed");
}

static void set_finish(game *game, sb_finish finish) {
    sb_grip *grip = &game->player.hand.grip;
    grip->finish = finish;
    if (finish == SB_FINISH_CHROME || finish == SB_FINISH_GOLD)
        notices_add(&game->notices, NOTICE_HINT, "The colour tints it: white gives plain %s",
                    finish == SB_FINISH_GOLD ? "gold" : "chrome");
}

static void set_can(game *game, command asked, float across, float up) {
    hand *hand = &game->player.hand;
    sb_grip *grip = &hand->grip;
    grip->roll = remainderf(grip->roll + across * TURN_STEP, 180);
    hand->pressure = glm_clamp(hand->pressure + up * PRESSURE_STEP, HAND_MIN_PRESSURE, 1);
    if (asked == COMMAND_CAP) {
        grip->cap = (grip->cap + 1) % HAND_CAPS;
    } else if (asked == COMMAND_FINISH) {
        set_finish(game, grip->finish >= SB_FINISH_GOLD ? SB_FINISH_MATTE : grip->finish + 1);
    } else if (asked == COMMAND_BUFF) {
        set_finish(game, grip->finish == SB_FINISH_BUFF ? SB_FINISH_MATTE : SB_FINISH_BUFF);
    } else if (asked == COMMAND_DRIPS) {
        grip->drips = !grip->drips;
        notices_add(&game->notices, NOTICE_HINT, "Drips %s", grip->drips ? "on" : "off");
    } else if (asked == COMMAND_RANDOM_SPLATS) {
        hand->random_splats = !hand->random_splats;
        notices_add(&game->notices, NOTICE_HINT, "Splats in %s",
                    hand->random_splats ? "random colours" : "the can's colour");
    } else if (asked == COMMAND_SHAKE) {
        sound_rattle(game->sound);
    } else if (asked >= COMMAND_SWATCH) {
        grip->color = hand_palette[asked - COMMAND_SWATCH];
        grip->finish = grip->finish == SB_FINISH_BUFF ? SB_FINISH_MATTE : grip->finish;
        if (grip->pressure == 0)
            sound_rattle(game->sound);
    }
}

// These two are false for a command that keeps its usual meaning.
static bool act_on_stencil(game *game, command asked, float across, float up) {
    stencil *stencil = &game->player.stencil;
    if (asked == COMMAND_ACCEPT)
        stencil_put_up(stencil, &game->session.painting);
    else if (asked == COMMAND_BACK || asked == COMMAND_SPLAT)
        stencil->placing = false;
    else if (asked == COMMAND_GRAB)
        next_stencil(game);
    else if (across != 0 || up != 0)
        stencil_adjust(stencil, 0, across * TURN_STEP, up);
    else
        return false;
    return true;
}

static bool act_on_prop(physics *physics, command asked, float across, float up) {
    if (asked == COMMAND_GRAB)
        physics_drop(physics);
    else if (asked == COMMAND_SPLAT)
        physics_throw(physics);
    else if (asked == COMMAND_FREEZE)
        physics_freeze(physics);
    else if (across != 0 || up != 0)
        physics_turn(physics, across * TURN_STEP, -up * TURN_STEP);
    else
        return false;
    return true;
}

void actions_run(game *game, command asked) {
    float across = (float)((asked == COMMAND_RIGHT) - (asked == COMMAND_LEFT));
    float up = (float)((asked == COMMAND_UP) - (asked == COMMAND_DOWN));
    if (game->player.stencil.placing && act_on_stencil(game, asked, across, up))
        return;
    if (controls_is_carrying(game) && act_on_prop(game->session.level.physics, asked, across, up))
        return;
    switch (asked) {
    case COMMAND_UNDO:
    case COMMAND_REDO:
        undo_or_redo(game, asked == COMMAND_UNDO);
        break;
    case COMMAND_CLEAR:
    case COMMAND_CLEAR_ALL:
        clear(game, asked == COMMAND_CLEAR_ALL);
        break;
    case COMMAND_SPLAT:
        splat(game);
        break;
    case COMMAND_EYEDROPPER:
        pick_color(game);
        break;
    case COMMAND_STENCIL:
        next_stencil(game);
        break;
    case COMMAND_REMOVE_STENCIL:
        remove_stencil(game);
        break;
    case COMMAND_GRAB:
        grab(game);
        break;
    case COMMAND_SEND_HOME:
        send_home(game);
        break;
    default:
        set_can(game, asked, across, up);
    }
}
