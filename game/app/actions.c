#include "app/actions.h"

#include "app/can_actions.h"
#include "app/commands.h"
#include "app/controls.h"
#include "app/history.h"
#include "app/jobs.h"
#include "app/opening.h"
#include "app/train_controls.h"
#include "base/basics.h"
#include "play/camera.h"

#define TURN_STEP 15.0f // degrees
#define SKETCH_TURN_STEP 2.5f

static void splat(game *game) {
    game_player *player = &game->player;
    Uint64 now = SDL_GetPerformanceCounter();
    stencil_roll_to(&player->stencil, &game->session.painting, vec_in(player->sight.hit.point), 0);
    sb_event event = hand_splat(&player->hand, &player->sight, SDL_crc32(0, &now, sizeof now));
    gate *gate = &game->session.level.gate;
    if (!gate_apply(gate, sb_make_event(SB_OP_STROKE)) || !gate_apply(gate, event))
        return;
    palette_add_recent(&player->palette, event.color);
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
    projector_cancel(&game->player.projector, game->session.level.world);
    if (notices_check(&game->notices, stencil_take_next(stencil, game->session.level.effects, &error), &error))
        notices_add(&game->notices, NOTICE_HINT, "Stencil: %s", stencil_name(stencil->files[stencil->chosen]).text);
}

static void remove_stencil(game *game) {
    game->player.stencil.placing = false;
    if (game->session.level.info->stencil_image)
        gate_apply(&game->session.level.gate, sb_make_event(SB_OP_STENCIL));
}

static void grab(game *game) {
    if (game->player.camera.steady)
        notices_add(&game->notices, NOTICE_HINT, "Let the view go to pick things up");
    else if (!game->player.camera.orbit && !train_controls_use(game) && !physics_grab(game->session.level.physics))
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

static void toggle_steady(game *game) {
    game_player *player = &game->player;
    hand_dry(&player->hand, &game->session.level.gate);
    input_consume_press(&game->input);
    player->aids.straight_line = false;
    if (player->camera.orbit) {
        notices_add(&game->notices, NOTICE_HINT, "The orbit view holds still already");
        return;
    }
    player->aim_x = player->aim_y = 0.5f;
    if (player->camera.steady)
        camera_end_steady(&player->camera);
    else
        camera_begin_steady(&player->camera, game->session.level.world);
}

static void use_projector(game *game) {
    game_player *player = &game->player;
    if (player->stencil.placing)
        opening_open_sketch(game, player->stencil.files[player->stencil.chosen]);
    else if (player->projector.picture.name && !player->projector.adjusting)
        projector_start_adjusting(&player->projector);
    else
        commands_browse(game, COMMAND_OPEN_SKETCH);
}

static void toggle_sketch(game *game) {
    projector *projector = &game->player.projector;
    projector->hidden = projector->place.pinned && !projector->hidden;
    notices_add(&game->notices, NOTICE_HINT,
                !projector->place.pinned ? "No sketch is pinned up"
                : projector->hidden      ? "The sketch is hidden"
                                         : "The sketch is shown");
}

void actions_pin_sketch(game *game) {
    if (!projector_pin(&game->player.projector))
        notices_add(&game->notices, NOTICE_HINT, "Point at a surface to pin the sketch");
}

// These three are false for a command that keeps its usual meaning.
static bool act_on_sketch(game *game, command asked, float across, float up) {
    projector *projector = &game->player.projector;
    if (asked == COMMAND_ACCEPT) {
        actions_pin_sketch(game);
    } else if (asked == COMMAND_BACK || asked == COMMAND_SPLAT) {
        projector_cancel(projector, game->session.level.world);
    } else if (asked == COMMAND_GRAB) {
        projector->following = true;
    } else if (asked == COMMAND_CLEAR || (asked == COMMAND_FREEZE && game->input.using_pad)) {
        projector_clear(projector, &game->window.gl);
        notices_add(&game->notices, NOTICE_HINT, "The sketch is taken away");
    } else if (across != 0 || up != 0) {
        projector_adjust(projector, game->session.level.world, 0, across * SKETCH_TURN_STEP, up);
    } else {
        return false;
    }
    return true;
}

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
    if (game->player.projector.adjusting && act_on_sketch(game, asked, across, up))
        return;
    if (controls_is_carrying(game) && act_on_prop(game->session.level.physics, asked, across, up))
        return;
    switch (asked) {
    case COMMAND_UNDO:
    case COMMAND_REDO:
        history_undo_or_redo(game, asked == COMMAND_UNDO);
        break;
    case COMMAND_CLEAR:
        history_clear_object(game);
        break;
    case COMMAND_CLEAR_ALL:
        history_clear_all(game);
        break;
    case COMMAND_FREEZE:
        toggle_steady(game);
        break;
    case COMMAND_PROJECTOR:
        use_projector(game);
        break;
    case COMMAND_HIDE_SKETCH:
        toggle_sketch(game);
        break;
    case COMMAND_PHOTO:
    case COMMAND_PAINT_PHOTO:
        jobs_start_photo(game, asked == COMMAND_PAINT_PHOTO);
        break;
    case COMMAND_TIME_LAPSE:
        jobs_start_time_lapse(game);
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
        can_actions_run(game, asked);
    }
}
