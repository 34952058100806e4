#include "app/controls.h"

#include "app/actions.h"
#include "app/train_controls.h"
#include "base/basics.h"
#include "play/camera.h"
#include "screens/hud.h"

#define LOOK_DEGREES 0.1f    // for each mouse count
#define TURN_DEGREES 0.4f    // the same, for a prop or a model
#define STICK_DEGREES 150.0f // a second
#define STICK_AIM 0.6f       // of the window, a second
#define PAN_SPEED 0.8f       // heights of the window, a second
#define PUSH_METRES 0.12f    // for each notch

// Where the player looked at the end of one piece of the mouse's way.
typedef struct view_point {
    camera camera;
    float aim_x, aim_y;
} view_point;

bool controls_is_carrying(const game *game) {
    const physics *physics = game->session.level.physics;
    return physics && physics_get_state(physics)->held.id;
}

// Slow near the middle, for fine lines.
static float eased(float stick) {
    return stick * fabsf(stick);
}

static void look_on_foot(game *game, const input_frame *input, const input_move *move, float seconds) {
    if (input->turn && controls_is_carrying(game)) {
        physics_turn(game->session.level.physics, move->dx * TURN_DEGREES, move->dy * TURN_DEGREES);
    } else if (input->turn && game->player.stencil.placing) {
        stencil_adjust(&game->player.stencil, 0, move->dx * TURN_DEGREES, 0);
    } else {
        float right = move->dx * LOOK_DEGREES + eased(input->stick_x) * STICK_DEGREES * seconds;
        float down = move->dy * LOOK_DEGREES + eased(input->stick_y) * STICK_DEGREES * seconds;
        float speed = game->settings.sensitivity;
        camera_turn(&game->player.camera, right * speed, down * (game->settings.invert ? speed : -speed));
    }
}

// Aims with the free pointer, or the right stick.
static void point(game *game, const input_frame *input, const input_move *move, float seconds) {
    game_player *player = &game->player;
    if (input->pointed || input->clicked || input->command == COMMAND_SPLAT) {
        player->aim_x = game->input.using_pad ? player->aim_x : move->x;
        player->aim_y = game->input.using_pad ? player->aim_y : move->y;
    }
    player->aim_x = glm_clamp_zo(player->aim_x + eased(input->stick_x) * STICK_AIM * seconds / player->camera.aspect);
    player->aim_y = glm_clamp_zo(player->aim_y + eased(input->stick_y) * STICK_AIM * seconds);
}

static void look_in_orbit(game *game, const input_frame *input, const input_move *move, float seconds) {
    game_player *player = &game->player;
    float speed = game->settings.sensitivity, height = input->counts_down;
    if (input->drag && input->run)
        camera_pan(&player->camera, move->dx / height, move->dy / height);
    else if (input->drag)
        camera_turn(&player->camera, move->dx * TURN_DEGREES * speed, -move->dy * TURN_DEGREES * speed);
    if (!input->control)
        camera_turn(&player->camera, -input->walk_right * STICK_DEGREES * seconds / 2,
                    -input->walk_ahead * STICK_DEGREES * seconds / 2);
    point(game, input, move, seconds);
}

static void look_steadily(game *game, const input_frame *input, const input_move *move, float seconds) {
    game_player *player = &game->player;
    camera *camera = &player->camera;
    point(game, input, move, seconds);
    vec2s to = {{player->aim_x, player->aim_y}}, way = GLMS_VEC2_ZERO_INIT;
    if (input->drag)
        way = (vec2s){{move->dx / input->counts_down, move->dy / input->counts_down}};
    if (!input->control)
        way =
            glms_vec2_add(way, glms_vec2_scale((vec2s){{-input->walk_right, input->walk_ahead}}, PAN_SPEED * seconds));
    camera_pan_steady(camera, game->session.level.world, (vec2s){{to.x - way.x / camera->aspect, to.y - way.y}}, to);
}

static void turn_wheel(game *game, const input_frame *input) {
    game_player *player = &game->player;
    if (input->wheel == 0)
        return;
    if (player->stencil.placing)
        stencil_adjust(&player->stencil, input->wheel, 0, 0);
    else if (player->projector.adjusting)
        projector_adjust(&player->projector, game->session.level.world, input->wheel, 0, 0);
    else if (player->camera.steady && !input->control)
        camera_zoom_steady(&player->camera, game->session.level.world, input->wheel,
                           (vec2s){{player->aim_x, player->aim_y}});
    else if (controls_is_carrying(game))
        physics_push(game->session.level.physics, input->wheel * PUSH_METRES);
    else if (player->camera.orbit && !input->control)
        camera_zoom(&player->camera, input->wheel);
    else if (game->session.playback.replay)
        playback_scrub(&game->session.playback, input->wheel);
    else
        hand_move_can(&player->hand, input->wheel);
}

static void play_sounds(game *game, const physics_state *state) {
    static const sound_effect sounds[] = {[PHYSICS_SOUND_STEP] = SOUND_STEP,
                                          [PHYSICS_SOUND_WOOD] = SOUND_WOOD,
                                          [PHYSICS_SOUND_METAL] = SOUND_METAL,
                                          [PHYSICS_SOUND_PLASTIC] = SOUND_PLASTIC};
    for (uint32_t i = 0; i < state->sound_count; i++)
        sound_play(game->sound, sounds[state->sounds[i].kind], state->sounds[i].position, state->sounds[i].strength);
}

static void walk(game *game, const input_frame *input, float seconds) {
    camera *camera = &game->player.camera;
    physics *physics = game->session.level.physics;
    vec3s right = camera_right(camera), ahead = {{right.z, 0, -right.x}};
    physics_input step = {
        .walk = vec_out(vec_along(glms_vec3_scale(right, input->walk_right), ahead, input->walk_ahead)),
        .look = vec_out(camera_forward(camera)),
        .run = input->run,
        .crouch = input->crouch,
        .jump = input->jump &&
                !(game->input.using_pad &&
                  (game->player.stencil.placing || game->player.projector.adjusting || game->session.playback.replay)),
        .player_only = game->session.playback.replay,
    };
    sb_error error;
    notices_check(&game->notices, physics_update(physics, &step, seconds, &error), &error);
    if (!camera_has_pointer(camera))
        camera->eye = vec_in(physics_get_state(physics)->eye);
    play_sounds(game, physics_get_state(physics));
}

// One step of the can, along the player's sight.
static void move_can(game *game, const camera *camera, float press, float seconds) {
    game_player *player = &game->player;
    game_session *session = &game->session;
    hand *hand = &player->hand;
    painting_advance(&session->painting, seconds);
    hand->perpendicular = stencil_wrapped(&player->stencil, session->level.world);
    if (press > 0) {
        // A spray that just misses a round thing still paints its side, on the way past.
        vec3s point = player->sight.hit.object.id ? vec_in(player->sight.hit.point)
                                                  : glms_vec3_center(vec_in(hand->grip.nozzle), hand->target);
        sb_event ray = sb_make_event(SB_OP_SPRAY);
        sb_can_preview(&hand->grip, &ray);
        stencil_roll_to(&player->stencil, &session->painting, point,
                        hand->gap * hand->grip.scale * tanf(glm_rad(ray.angle)));
        palette_add_recent(&player->palette, hand->grip.color);
    }
    hand_spray(hand, &session->level.gate, camera, &player->sight, press);
}

static void spray_ruled_line(game *game, const camera *camera) {
    game_player *player = &game->player;
    vec3s end = player->hand.target;
    float seconds = 0;
    int steps = line_aids_count_steps(&player->aids, end, camera_scale(camera), &seconds);
    for (int i = 0; i <= steps; i++) {
        player->sight =
            line_aids_sight_at(&player->aids, camera, game->session.level.world, end, (float)i / (float)steps);
        move_can(game, camera, i < steps ? 1 : 0, i ? seconds : 0);
    }
    player->aids.straight_line = false;
    player->press = 1; // for this frame's hiss
}

static void spray(game *game, const view_point *from, float press, bool straight, float seconds) {
    game_player *player = &game->player;
    const sb_world *world = game->session.level.world;
    bool was_down = player->hand.grip.pressure > 0;
    player->sight = line_aids_smooth(&player->aids, &from->camera, world,
                                     camera_sight(&from->camera, world, from->aim_x, from->aim_y),
                                     was_down ? player->hand.smoothing : 0, seconds);
    player->press = 0;
    if (game->session.playback.replay)
        return;
    press = player->stencil.placing || player->projector.adjusting ? 0 : press;
    if (press > 0 && straight && !was_down && !player->aids.straight_line && player->sight.hit.object.id) {
        player->aids.straight_line = true;
        player->aids.anchor = vec_in(player->sight.hit.point);
    }
    player->press = player->aids.straight_line ? 0 : press;
    move_can(game, &from->camera, player->press, seconds);
    if (player->aids.straight_line && press == 0)
        spray_ruled_line(game, &from->camera);
}

// The frame's step on foot is spread over the pieces, or a line drawn while walking would come out in dashes.
static void spray_along(game *game, const input_frame *input, view_point *way) {
    const camera *now = &game->player.camera;
    vec3s lead = train_controls_lead_nozzle(game);
    float total = 0, passed = 0;
    bool straight = game->player.hand.straight || (input->turn && !controls_is_carrying(game)) ||
                    (input->jump && game->input.using_pad && camera_has_pointer(now));
    for (int i = 0; i < input->move_count; i++)
        total += input->moves[i].seconds;
    for (int i = 0; i < input->move_count; i++) {
        const input_move *move = &input->moves[i];
        passed += move->seconds;
        if (!camera_has_pointer(now))
            way[i].camera.eye =
                glms_vec3_lerp(glms_vec3_add(way[i].camera.eye, lead), now->eye, total > 0 ? passed / total : 1);
        spray(game, &way[i], move->spray ? 1 : input->trigger, straight, move->seconds);
    }
}

// A press means something else while a stencil or the sketch is being placed or a replay is shown.
static void take_press(game *game, const input_frame *input) {
    game_player *player = &game->player;
    playback *playback = &game->session.playback;
    bool pressed = input->clicked || input->trigger > 0;
    if (player->stencil.placing && pressed) {
        stencil_put_up(&player->stencil, &game->session.painting);
        input_consume_press(&game->input);
    } else if (player->projector.adjusting && pressed) {
        actions_pin_sketch(game);
        input_consume_press(&game->input);
    } else if (playback->replay && player->camera.orbit && input->moves[input->move_count - 1].spray) {
        rect line = hud_timeline(game->interface.draw), screen = draw_screen(game->interface.draw);
        if (rect_holds(rect_inset(line, -30), player->aim_x * screen.width, player->aim_y * screen.height))
            playback->time = playback->duration * glm_clamp_zo((player->aim_x * screen.width - line.x) / line.width);
    } else if (playback->replay && pressed) {
        playback_toggle_pause(playback);
        input_consume_press(&game->input);
    }
}

void controls_update(game *game, float seconds) {
    const input_frame idle = {.moves = {{.seconds = seconds}}, .move_count = 1};
    const input_frame *input = game->interface.screen == SCREEN_PLAY ? &game->input.frame : &idle;
    game_player *player = &game->player;
    camera *camera = &player->camera;
    camera->aspect = (float)game->window.width / (float)game->window.height;
    if (!camera_has_pointer(camera))
        camera->fov = game->settings.fov;
    turn_wheel(game, input);
    view_point way[INPUT_MAX_MOVES];
    for (int i = 0; i < input->move_count; i++) {
        (camera->orbit    ? look_in_orbit
         : camera->steady ? look_steadily
                          : look_on_foot)(game, input, &input->moves[i], input->moves[i].seconds);
        way[i] = (view_point){*camera, player->aim_x, player->aim_y};
    }
    if (game->session.level.physics)
        walk(game, camera_has_pointer(camera) ? &idle : input, seconds);
    spray_along(game, input, way);
    if (player->stencil.placing)
        stencil_aim(&player->stencil, game->session.level.world, &player->sight, camera_scale(camera));
    projector_aim(&player->projector, game->session.level.world, &player->sight, camera_scale(camera));
    take_press(game, input);
    if (player->sight.hit.object.id)
        game->interface.canvas.object = player->sight.hit.object;
    sound_listen(game->sound, vec_out(camera->eye), vec_out(camera_forward(camera)));
    train_controls_sound(game);
    sound_spray(game->sound, player->hand.grip.cap, player->press * player->hand.pressure);
}
