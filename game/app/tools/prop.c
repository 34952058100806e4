// A prop that the player carries. The key that picks one up also works the train's lever and doors.
#include "app/tools.h"
#include "base/names.h"

#define TURN_STEP 15.0f   // degrees
#define PUSH_METRES 0.12f // for each notch

static void use_train(game *game, physics_control control) {
    const char *refusal = physics_use(game->level.physics);
    if (refusal) {
        notices_add(&game->notices, NOTICE_INFO, "%s", refusal);
    } else if (control == PHYSICS_CONTROL_LEVER) {
        sound_signal_train(game->sound, TRAIN_SIGNAL_LEVER);
        notices_add(&game->notices, NOTICE_HINT, "The train is leaving. It will pass again, and then come home");
    }
}

static void grab(game *game, int unused) {
    physics *physics = game->level.physics;
    if (game->player.camera.mode == CAMERA_STEADY)
        notices_add(&game->notices, NOTICE_HINT, "Let the view go to pick things up");
    if (game->player.camera.mode != CAMERA_WALKING)
        return;
    if (physics_control_target(physics) != PHYSICS_CONTROL_NONE)
        use_train(game, physics_control_target(physics));
    else if (physics_grab(physics))
        tools_take(game, &prop_tool);
    else
        notices_add(&game->notices, NOTICE_HINT, "No prop within reach");
}

static void send_home(game *game, int unused) {
    const level *level = &game->level;
    sb_object sent = level->physics ? physics_send_home(level->physics, level->start_poses) : (sb_object){0};
    if (sent.id)
        notices_add(&game->notices, NOTICE_HINT, "Put %s back where it started",
                    names_object(sb_object_get_info(level->world, sent)->name).text);
    else
        notices_add(&game->notices, NOTICE_HINT, "No prop has strayed");
}

static void release(game *game, int how) {
    physics_let_go(game->level.physics, (physics_release)how);
    tools_take(game, &can_tool);
}

static void turn(game *game, float right, float down) {
    physics_turn(game->level.physics, right, down);
}

static void adjust(game *game, float notches, float right, float up) {
    if (notches != 0)
        physics_push(game->level.physics, notches * PUSH_METRES);
    else
        turn(game, right * TURN_STEP, -up * TURN_STEP);
}

// The physics lets go of a prop that is stuck far behind.
static void update(game *game, const input_frame *input) {
    if (!physics_get_state(game->level.physics)->held.id)
        tools_take(game, &can_tool);
}

static void overlay(game *game) {
    static const hud_hint hints[] = {
        {true, "{E}", "X", "drop"},          {true, "Right", "LT", "throw"}, {true, "{F}", "R3", "freeze in the air"},
        {true, "{R}", NULL, "hold to turn"}, {true, NULL, "D-pad", "turn"},  {true, "Wheel", "RB LB", "push, pull"},
    };
    physics_landing landing;
    if (physics_find_landing(game->level.physics, &landing))
        hud_show_landing(game->interface.draw, &game->player.camera, &landing);
    tools_show_hints(game, hints, LENGTH(hints));
}

static void drop(game *game) {
    physics_let_go(game->level.physics, PHYSICS_DROP);
}

static const binding overrides[] = {
    {COMMAND_GRAB, tools_put_away, 0, 0},
    {COMMAND_SPLAT, release, PHYSICS_THROW, 0},
    {COMMAND_FREEZE, release, PHYSICS_FREEZE, 0},
    {0},
};

static const binding bindings[] = {{COMMAND_GRAB, grab, 0, 0}, {COMMAND_SEND_HOME, send_home, 0, 0}, {0}};

const tool prop_tool = {.overrides = overrides,
                        .sprays = true,
                        .adjust = adjust,
                        .turn = turn,
                        .update = update,
                        .overlay = overlay,
                        .put_away = drop,
                        .bindings = bindings};
