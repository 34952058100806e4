#include "app/controls.h"

#include "app/tools.h"

#define LOOK_DEGREES 0.1f    // for each mouse count
#define TURN_DEGREES 0.4f    // the same, for a tool or a model
#define STICK_DEGREES 150.0f // a second
#define STICK_AIM 0.6f       // of the window, a second
#define PAN_SPEED 0.8f       // heights of the window, a second

// Slow near the middle, for fine lines.
static float eased(float stick) {
    return stick * fabsf(stick);
}

static void look_on_foot(game *game, const input_frame *input, const input_move *move) {
    float right = move->dx * LOOK_DEGREES + eased(input->stick_x) * STICK_DEGREES * move->seconds;
    float down = move->dy * LOOK_DEGREES + eased(input->stick_y) * STICK_DEGREES * move->seconds;
    float speed = game->settings.sensitivity;
    if (input->turn && game->player.tool->turn)
        game->player.tool->turn(game, move->dx * TURN_DEGREES, move->dy * TURN_DEGREES);
    else
        camera_turn(&game->player.camera, right * speed, down * (game->settings.invert ? speed : -speed));
}

// Aims with the free pointer, or the right stick.
static void point(game *game, const input_frame *input, const input_move *move) {
    game_player *player = &game->player;
    if (input->pointed || input->clicked || input->command == COMMAND_SPLAT) {
        player->aim_x = game->input.using_pad ? player->aim_x : move->x;
        player->aim_y = game->input.using_pad ? player->aim_y : move->y;
    }
    player->aim_x =
        glm_clamp_zo(player->aim_x + eased(input->stick_x) * STICK_AIM * move->seconds / player->camera.aspect);
    player->aim_y = glm_clamp_zo(player->aim_y + eased(input->stick_y) * STICK_AIM * move->seconds);
}

static void look_in_orbit(game *game, const input_frame *input, const input_move *move) {
    game_player *player = &game->player;
    float speed = game->settings.sensitivity, height = input->counts_down;
    if (input->drag && input->run)
        camera_pan(&player->camera, move->dx / height, move->dy / height);
    else if (input->drag)
        camera_turn(&player->camera, move->dx * TURN_DEGREES * speed, -move->dy * TURN_DEGREES * speed);
    if (!input->control)
        camera_turn(&player->camera, -input->walk_right * STICK_DEGREES * move->seconds / 2,
                    -input->walk_ahead * STICK_DEGREES * move->seconds / 2);
    point(game, input, move);
}

static void look_steadily(game *game, const input_frame *input, const input_move *move) {
    game_player *player = &game->player;
    camera *camera = &player->camera;
    point(game, input, move);
    vec2s to = {{player->aim_x, player->aim_y}}, way = GLMS_VEC2_ZERO_INIT;
    if (input->drag)
        way = (vec2s){{move->dx / input->counts_down, move->dy / input->counts_down}};
    if (!input->control)
        way = glms_vec2_add(
            way, glms_vec2_scale((vec2s){{-input->walk_right, input->walk_ahead}}, PAN_SPEED * move->seconds));
    camera_pan_steady(camera, game->level.world, (vec2s){{to.x - way.x / camera->aspect, to.y - way.y}}, to);
}

static void turn_wheel(game *game, const input_frame *input) {
    game_player *player = &game->player;
    if (player->camera.mode == CAMERA_WALKING || input->control || player->tool->keeps_wheel)
        player->tool->adjust(game, input->wheel, 0, 0);
    else if (player->camera.mode == CAMERA_STEADY)
        camera_zoom_steady(&player->camera, game->level.world, input->wheel, (vec2s){{player->aim_x, player->aim_y}});
    else
        camera_zoom(&player->camera, input->wheel);
}

static void walk(game *game, const input_frame *input, float seconds) {
    camera *camera = &game->player.camera;
    physics *physics = game->level.physics;
    vec3s right = camera_right(camera), ahead = {{right.z, 0, -right.x}};
    physics_input step = {
        .walk = vec_out(vec_along(glms_vec3_scale(right, input->walk_right), ahead, input->walk_ahead)),
        .look = vec_out(camera_forward(camera)),
        .run = input->run,
        .crouch = input->crouch,
        .jump = input->jump && (game->player.tool->sprays || !game->input.using_pad), // other tools use A to accept
        .player_only = game->player.tool == &replay_tool,
    };
    // The poses are those of the frame's end, which the clock reaches only as the can moves. With the time of its
    // start, a video of the train would lurch wherever the frame rate was uneven.
    double start = game->level.gate.time;
    game->level.gate.time += seconds;
    NOTICES_TRY(&game->notices, physics_update(physics, &step, seconds, &cause));
    game->level.gate.time = start;
    const physics_state *state = physics_get_state(physics);
    if (camera->mode == CAMERA_WALKING)
        camera->eye = vec_in(state->eye);
    else if (camera->mode == CAMERA_STEADY && state->train.running)
        camera_carry_steady(camera, vec_in(state->eye));
}

static void play_sounds(game *game) {
    static const physics_state silent;
    const game_player *player = &game->player;
    const physics_state *state = game->level.physics ? physics_get_state(game->level.physics) : &silent;
    sound_listen(game->sound, vec_out(player->camera.eye), vec_out(camera_forward(&player->camera)));
    for (uint32_t i = 0; i < state->sound_count; i++)
        sound_play(game->sound, state->sounds[i].kind, state->sounds[i].position, state->sounds[i].strength);
    sound_set_train(game->sound, state->train.nearest, state->train.speed);
    if (state->train.cue != PHYSICS_CUE_NONE)
        sound_signal_train(game->sound, state->train.cue == PHYSICS_CUE_HORN ? TRAIN_SIGNAL_HORN : TRAIN_SIGNAL_DOORS);
    // What touches the wall is heard as it moves.
    const hand *hand = &player->hand;
    float rubbing = hand->swing.press > 0 ? glm_clamp(3 * hand->swing.speed, 0.01f, 1) : 1;
    sound_spray(game->sound, hand->grip.cap,
                player->press * (sb_cap_touches(hand->grip.cap) ? rubbing : hand->pressure));
}

void controls_update(game *game, float seconds) {
    const input_frame idle = {.moves = {{.seconds = seconds}}, .move_count = 1};
    const input_frame *input = game->interface.screen == SCREEN_PLAY ? &game->input.frame : &idle;
    game_player *player = &game->player;
    camera *camera = &player->camera;
    bool walking = camera->mode == CAMERA_WALKING;
    camera->aspect = (float)game->window.width / (float)game->window.height;
    camera->fov = walking ? game->settings.fov : camera->fov;
    if (input->wheel != 0)
        turn_wheel(game, input);
    can_aim aims[INPUT_MAX_MOVES];
    for (int i = 0; i < input->move_count; i++) {
        const input_move *move = &input->moves[i];
        (walking ? look_on_foot : camera->mode == CAMERA_ORBIT ? look_in_orbit : look_steadily)(game, input, move);
        aims[i] = (can_aim){*camera, player->aim_x, player->aim_y};
    }
    if (game->level.physics)
        walk(game, walking ? input : &idle, seconds);
    can_move(game, input, aims);
    if (player->tool->update)
        player->tool->update(game, input);
    if (!player->tool->sprays && (input->clicked || input->trigger > 0) && !input->command) {
        game->input.frame.command = COMMAND_ACCEPT;
        input_consume_press(&game->input);
    }
    if (player->sight.hit.object.id)
        game->interface.canvas.object = player->sight.hit.object;
    play_sounds(game);
}

void controls_place_player(game *game, const camera *camera) {
    level *level = &game->level;
    sb_error error;
    if (camera->mode == CAMERA_WALKING) {
        sb_result result = SB_OK;
        if (!level->physics &&
            (result = physics_create(&level->gate, vec_out(camera->eye), &level->physics, &error)) == SB_OK)
            result = physics_add_train(level->physics, level->start_poses, &error);
        if (!notices_check(&game->notices, result, &error))
            return;
        physics_place_player(level->physics, vec_out(camera->eye));
    }
    game->player.camera = *camera;
    game->player.aim_x = game->player.aim_y = 0.5f;
}

void controls_set_view(game *game, bool orbit) {
    level *level = &game->level;
    game_player *player = &game->player;
    hand_dry(&player->hand, &level->gate);
    camera_end_steady(&player->camera);
    player->aim_x = player->aim_y = 0.5f;
    player->hand.depth = 0;
    player->camera.aspect = (float)game->window.width / (float)game->window.height;
    if (player->tool == &prop_tool || player->tool->panel)
        tools_take(game, &can_tool);
    // A scene to walk in is too large to see at once, so the player stays where they are and circles what they see.
    if (level->physics && level_is_walkable(level->world)) {
        player->camera.mode = CAMERA_WALKING;
        if (orbit)
            camera_circle_sight(&player->camera, level->world);
        return;
    }
    camera_start_orbit(&player->camera, level->world);
    if (orbit)
        return;
    camera on_foot = player->camera;
    vec3s eye, forward;
    level_find_start(level->world, &eye, &forward);
    camera_start_walking(&on_foot, eye, forward);
    controls_place_player(game, &on_foot);
}

static void toggle_orbit(game *game, int unused) {
    controls_set_view(game, game->player.camera.mode != CAMERA_ORBIT);
}

static void toggle_steady(game *game, int unused) {
    game_player *player = &game->player;
    hand_dry(&player->hand, &game->level.gate);
    input_consume_press(&game->input);
    if (player->camera.mode == CAMERA_ORBIT) {
        notices_add(&game->notices, NOTICE_HINT, "The orbit view holds still already");
        return;
    }
    player->aim_x = player->aim_y = 0.5f;
    if (player->camera.mode == CAMERA_STEADY)
        camera_end_steady(&player->camera);
    else
        camera_begin_steady(&player->camera, game->level.world);
}

const binding controls_bindings[] = {
    {COMMAND_VIEW, toggle_orbit, 0, BINDING_IN_REPLAY},
    {COMMAND_FREEZE, toggle_steady, 0, 0},
    {0},
};
