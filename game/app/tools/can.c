// The spray can: moving it through a frame, and the commands that set it.
#include "app/clips.h"
#include "app/tools.h"
#include "session/layers.h"

#define TURN_STEP 15.0f // degrees
#define PRESSURE_STEP 0.1f
#define SMOOTHING_STEP 0.2f
#define LONGEST_LAG 0.3f     // seconds: the time constant of the low-pass filter, at full smoothing
#define LINE_STEP 0.02f      // metres between the points of a straight line
#define LINE_SPEED 0.7f      // metres a second, at which every cap draws a solid line that does not drip
#define LIGHTEST_TOUCH 0.02f // of a pen that is down, so that its stroke does not break
#define MAX_LINE_STEPS 1000
#define FIRST_STROKES 8 // of a painting, during which the hints tell of flares

_Static_assert(COMMAND_SLOT - COMMAND_CAP == HAND_CAPS, "each cap has a command");

bool can_may_paint(game *game) {
    bool visible = sb_layer_get_info(game->level.world, game->player.hand.grip.layer).visible;
    if (!visible)
        notices_add(&game->notices, NOTICE_HINT, "This layer is hidden. Show it, or choose another, to paint");
    return visible;
}

// One step of the can, along the player's sight.
static void step_can(game *game, const camera *camera, float press, float seconds) {
    game_player *player = &game->player;
    hand *hand = &player->hand;
    painting_advance(&game->painting, seconds);
    hand->perpendicular = stencil_wrapped(game);
    if (press > 0) {
        // A spray that just misses a round thing still paints its side, on the way past.
        vec3s point = player->sight.hit.object.id ? vec_in(player->sight.hit.point)
                                                  : glms_vec3_center(vec_in(hand->grip.nozzle), hand->target);
        sb_event ray = sb_make_event(SB_OP_SPRAY);
        sb_can_preview(&hand->grip, &ray);
        stencil_roll_to(game, point, hand->gap * hand->grip.scale * tanf(glm_rad(ray.angle)));
        palette_add_recent(&player->palette, hand->grip.color);
    }
    sb_finish finish = hand->grip.finish;
    hand->grip.finish = hand->erasing ? SB_FINISH_BUFF : finish;
    hand_spray(hand, &game->level.gate, camera, &player->sight, press);
    hand->grip.finish = finish;
}

static void spray_straight_line(game *game, const camera *camera) {
    game_player *player = &game->player;
    vec3s start = player->hand.anchor, end = player->hand.target;
    float length = fminf(glms_vec3_distance(start, end) / camera_scale(camera), LINE_STEP * MAX_LINE_STEPS);
    int steps = 1 + (int)(length / LINE_STEP);
    player->hand.swings = false;
    for (int i = 0; i <= steps; i++) {
        vec3s line = camera_line_to(camera, glms_vec3_lerp(start, end, (float)i / (float)steps));
        player->sight = camera_sight_along(camera, game->level.world, line);
        step_can(game, camera, i < steps ? 1 : 0, i ? length / LINE_SPEED / (float)steps : 0);
    }
    player->hand.dragging_line = false;
    player->press = 1; // for this frame's hiss
}

static void follow_aim(game *game, const can_aim *aim, float press, bool straight, float seconds) {
    game_player *player = &game->player;
    hand *hand = &player->hand;
    bool was_down = hand->grip.pressure > 0;
    vec3s line = camera_line(&aim->camera, aim->x, aim->y);
    if (was_down && hand->smoothing > 0)
        line =
            glms_vec3_normalize(glms_vec3_lerp(line, hand->smoothed, expf(-seconds / (hand->smoothing * LONGEST_LAG))));
    press = press > 0 && can_may_paint(game) ? press : 0;
    player->sight = camera_sight_along(&aim->camera, game->level.world, line);
    if (press > 0 && straight && !was_down && !hand->dragging_line && player->sight.hit.object.id) {
        hand->dragging_line = true;
        hand->anchor = vec_in(player->sight.hit.point);
    }
    player->press =
        hand_swing(hand, &aim->camera, line, hand->dragging_line ? 0 : press, seconds, game->input.frame.span);
    if (player->tool != &replay_tool)
        step_can(game, &aim->camera, player->press, seconds);
    if (hand->dragging_line && press == 0)
        spray_straight_line(game, &aim->camera);
}

void can_move(game *game, const input_frame *input, can_aim *aims) {
    game_player *player = &game->player;
    level *level = &game->level;
    // A train moves once a frame, which would leave a row of dots. So the nozzle first jumps with the car in sight, and
    // the frame's line is drawn back from there.
    vec3s shift =
        level->physics ? vec_in(physics_train_shift(level->physics, player->sight.hit.object)) : GLMS_VEC3_ZERO;
    if (glms_vec3_norm(shift) > 0)
        hand_shift(&player->hand, &level->gate, shift);
    bool walking = player->camera.mode == CAMERA_WALKING;
    bool straight = player->hand.straight || (input->turn && !player->tool->turn) ||
                    (input->jump && game->input.using_pad && !walking);
    float total = 0, passed = 0;
    for (int i = 0; i < input->move_count; i++)
        total += input->moves[i].seconds;
    for (int i = 0; i < input->move_count; i++) {
        const input_move *move = &input->moves[i];
        passed += move->seconds;
        // The frame's step is spread over the segments, or a line drawn while walking would come out in dashes.
        if (walking)
            aims[i].camera.eye = glms_vec3_lerp(glms_vec3_add(aims[i].camera.eye, shift), player->camera.eye,
                                                total > 0 ? passed / total : 1);
        float press = !move->spray ? input->trigger : move->pen.present ? fmaxf(move->pen.pressure, LIGHTEST_TOUCH) : 1;
        player->hand.erasing = move->pen.eraser;
        player->hand.tilt = (vec2s){{move->pen.tilt_x, move->pen.tilt_y}};
        follow_aim(game, &aims[i], player->tool->sprays ? press : 0, straight, move->seconds);
    }
}

static void splat(game *game, int unused) {
    game_player *player = &game->player;
    level *level = &game->level;
    if (!can_may_paint(game))
        return;
    Uint64 now = SDL_GetPerformanceCounter();
    stencil_roll_to(game, vec_in(player->sight.hit.point), 0);
    sb_event event = hand_splat(&player->hand, &player->sight, SDL_crc32(0, &now, sizeof now));
    if (!gate_apply(&level->gate, sb_make_event(SB_OP_STROKE)) || !gate_apply(&level->gate, event))
        return;
    palette_add_recent(&player->palette, event.color);
    effects_splat(level->effects, &event);
    float distance = player->hand.depth / player->hand.grip.scale;
    sound_play(game->sound, SOUND_SPLAT, vec_out(vec_along(player->sight.from, player->sight.dir, distance)), 1);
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
    RETURN_IF_FAILED(sb_render_pixels(game->level.renderer, &view, rgb, error));
    *color = (sb_color)rgb[0] << 16 | (sb_color)rgb[1] << 8 | rgb[2];
    return SB_OK;
}

static void pick_color(game *game, int unused) {
    const sb_hit *hit = &game->player.sight.hit;
    if (!hit->object.id)
        return;
    sb_error error;
    sb_paint paint;
    sb_result result = sb_paint_at(game->level.world, hit->object, hit->u, hit->v, &paint, &error);
    if (result == SB_OK && paint.cover < 0.3f)
        result = sample_surface(game, &paint.color, &error);
    if (!notices_check(&game->notices, result, &error))
        return;
    game->player.hand.grip.color = paint.color;
    notices_add(&game->notices, NOTICE_HINT, "Picked #%06X", paint.color);
}

static void next_finish(game *game, int unused) {
    sb_finish *finish = &game->player.hand.grip.finish;
    *finish = *finish >= SB_FINISH_GOLD ? SB_FINISH_MATTE : *finish + 1;
    if (*finish == SB_FINISH_CHROME || *finish == SB_FINISH_GOLD)
        notices_add(&game->notices, NOTICE_HINT, "The colour tints it: white gives plain %s",
                    *finish == SB_FINISH_GOLD ? "gold" : "chrome");
}

static void toggle_buff(game *game, int unused) {
    sb_finish *finish = &game->player.hand.grip.finish;
    *finish = *finish == SB_FINISH_BUFF ? SB_FINISH_MATTE : SB_FINISH_BUFF;
}

static void set_cap(game *game, int cap) {
    game->player.hand.grip.cap = (sb_cap)cap;
    if (game->player.tool->panel)
        tools_take(game, &can_tool);
}

static void step_cap(game *game, int step) {
    set_cap(game, cycle((int)game->player.hand.grip.cap, step, HAND_CAPS));
}

static void step_shade(game *game, int step) {
    palette *palette = &game->player.palette;
    palette_follow(palette, game->player.hand.grip.color);
    palette->shade = SDL_clamp(palette->shade + step, -PALETTE_SHADES, PALETTE_SHADES);
    game->player.hand.grip.color = palette_shade(palette, palette->shade);
}

static void step_smoothing(game *game, int step) {
    float *smoothing = &game->player.hand.smoothing;
    *smoothing = glm_clamp_zo(roundf(*smoothing / SMOOTHING_STEP + (float)step) * SMOOTHING_STEP);
    notices_add(&game->notices, NOTICE_HINT, "Smoothing %.0f%%", *smoothing * 100);
}

static void step_layer(game *game, int step) {
    const sb_world *world = game->level.world;
    uint32_t *layer = &game->player.hand.grip.layer;
    layers_stack stack = layers_list(world, *layer);
    *layer = stack.layers[SDL_clamp(stack.place + step, 0, stack.count - 1)];
    notices_add(&game->notices, NOTICE_HINT, "Painting on %s", layers_name(world, *layer).text);
}

static void toggle_straight(game *game, int unused) {
    bool on = game->player.hand.straight ^= true;
    notices_add(&game->notices, NOTICE_HINT, on ? "Press where a line starts, and let go where it ends" : "Freehand");
}

static void toggle_drips(game *game, int unused) {
    bool on = game->player.hand.grip.drips ^= true;
    notices_add(&game->notices, NOTICE_HINT, "Drips %s", on ? "on" : "off");
}

static void toggle_random_splats(game *game, int unused) {
    bool on = game->player.hand.random_splats ^= true;
    notices_add(&game->notices, NOTICE_HINT, "Splats in %s", on ? "random colours" : "the can's colour");
}

static void shake(game *game, int unused) {
    sound_rattle(game->sound);
}

static void take_slot(game *game, int slot) {
    palette_take(&game->player.palette, slot, &game->player.hand.grip);
    if (game->player.hand.grip.pressure == 0)
        sound_rattle(game->sound);
}

static void keep_in_slot(game *game, int slot) {
    const sb_grip *grip = &game->player.hand.grip;
    palette_keep(&game->player.palette, slot, grip);
    notices_add(&game->notices, NOTICE_HINT, "Slot %d now keeps #%06X, %s, %s", (slot + 1) % 10, grip->color,
                hand_cap_names[grip->cap], hand_finish_names[grip->finish]);
}

static void adjust(game *game, float notches, float right, float up) {
    hand *hand = &game->player.hand;
    hand->gap = glm_clamp(hand->gap * powf(0.87f, notches), HAND_MIN_GAP, HAND_MAX_GAP);
    hand->fan_angle = remainderf(hand->fan_angle + right * TURN_STEP, 180);
    hand->pressure = glm_clamp(hand->pressure + up * PRESSURE_STEP, HAND_MIN_PRESSURE, 1);
}

// Says why paint would not land on what is under the pointer.
static void show_lock(const game *game) {
    const game_player *player = &game->player;
    const sb_hit *hit = &player->sight.hit;
    const sb_object_info *info = sb_object_get_info(game->level.world, hit->object);
    if (!info || player->press > 0 || game->interface.dock.pointed_at)
        return;
    sb_material_info material = sb_object_material_of(game->level.world, hit->object, hit->triangle);
    if (!info->takes_paint || (material.name && !material.takes_paint))
        hud_show_label(game->interface.draw, player->aim_x, player->aim_y, "Locked");
}

static void show(game *game, effects_state *effects) {
    if (game->player.hand.erasing)
        effects->grip.finish = SB_FINISH_BUFF;
}

static void overlay(game *game) {
    const game_player *player = &game->player;
    const level *level = &game->level;
    camera_mode mode = player->camera.mode;
    bool walking = mode == CAMERA_WALKING, steady = mode == CAMERA_STEADY, orbit = mode == CAMERA_ORBIT;
    bool painted = level->info->rays > 0, clips = clips_offered(game), pinned = player->sketch.place.pinned;
    bool flares = painted && !orbit && level->info->undos < FIRST_STROKES && !sb_cap_touches(player->hand.grip.cap);
    // Until there is paint, they teach the first steps.
    const hud_hint hints[] = {
        {true, "{Q}", "Y", "colours and tools"},
        {!painted, "Click", "RT", "spray"},
        {flares, "Flick", NULL, "and let go: a flare"},
        {walking && !painted, "{W}{A}{S}{D}", NULL, "walk"},
        {orbit, "Right", NULL, "drag to turn"},
        {steady, "{F}", "R3", "look round again"},
        {clips, "Enter", "X", "play, pause"},
        {pinned && !clips, "{K}", NULL, player->sketch.hidden ? "show the sketch" : "hide the sketch"},
        {walking && painted, "{F}", "R3", "steady hand"},
        {walking && !flares && !(painted && pinned), "Wheel", "LB RB", "wider, thinner"},
        {!walking && !clips && !pinned && !flares, "Wheel", "LB RB", "zoom"},
        {painted, "F3", NULL, "photo"},
        {true, "F1", "Start", game->input.using_pad ? "menu" : "help"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
    if (orbit)
        show_lock(game);
    if (!walking || player->press > 0)
        return;
    static const char *const controls[] = {[PHYSICS_CONTROL_LEVER] = "pull", [PHYSICS_CONTROL_DOORS] = "doors"};
    const char *action =
        physics_target(level->physics).id ? "pick up" : controls[physics_control_target(level->physics)];
    if (action)
        hud_show_action(game->interface.draw, (key_hint){game->input.using_pad ? "X" : "{E}", action});
}

static const binding bindings[] = {
    {COMMAND_SPLAT, splat, 0, 0},
    {COMMAND_EYEDROPPER, pick_color, 0, 0},
    {COMMAND_FINISH, next_finish, 0, 0},
    {COMMAND_BUFF, toggle_buff, 0, 0},
    {COMMAND_CAP, set_cap, 0, 0},
    {COMMAND_PREVIOUS_CAP, step_cap, -1, 0},
    {COMMAND_NEXT_CAP, step_cap, 1, 0},
    {COMMAND_DARKER, step_shade, -1, BINDING_ON(SCREEN_CAN) | BINDING_IN_REPLAY},
    {COMMAND_LIGHTER, step_shade, 1, BINDING_ON(SCREEN_CAN) | BINDING_IN_REPLAY},
    {COMMAND_SMOOTH_LESS, step_smoothing, -1, 0},
    {COMMAND_SMOOTH_MORE, step_smoothing, 1, 0},
    {COMMAND_LAYER_BELOW, step_layer, -1, 0},
    {COMMAND_LAYER_ABOVE, step_layer, 1, 0},
    {COMMAND_STRAIGHT, toggle_straight, 0, 0},
    {COMMAND_DRIPS, toggle_drips, 0, 0},
    {COMMAND_RANDOM_SPLATS, toggle_random_splats, 0, 0},
    {COMMAND_SHAKE, shake, 0, 0},
    {COMMAND_SLOT, take_slot, 0, 0},
    {COMMAND_KEEP_IN_SLOT, keep_in_slot, 0, BINDING_ANYWHERE},
    {0},
};

const tool can_tool = {.sprays = true, .adjust = adjust, .overlay = overlay, .bindings = bindings, .show = show};
