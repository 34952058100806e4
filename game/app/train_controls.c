#include "app/train_controls.h"

#include "base/basics.h"

static physics_control target(const game *game) {
    const physics *physics = game->session.level.physics;
    return physics && !game->player.camera.orbit ? physics_control_target(physics) : PHYSICS_CONTROL_NONE;
}

const char *train_controls_hint(const game *game) {
    static const char *const hints[] = {[PHYSICS_CONTROL_LEVER] = "pull", [PHYSICS_CONTROL_DOORS] = "doors"};
    return hints[target(game)];
}

bool train_controls_use(game *game) {
    physics_control control = target(game);
    if (control == PHYSICS_CONTROL_NONE)
        return false;
    const char *refusal = physics_use(game->session.level.physics);
    if (refusal) {
        notices_add(&game->notices, NOTICE_INFO, "%s", refusal);
    } else if (control == PHYSICS_CONTROL_LEVER) {
        sound_signal_train(game->sound, TRAIN_SIGNAL_LEVER);
        notices_add(&game->notices, NOTICE_HINT, "The train is leaving. It will pass again, and then come home");
    }
    return true;
}

void train_controls_sound(game *game) {
    const physics *physics = game->session.level.physics;
    physics_train train = physics ? physics_get_state(physics)->train : (physics_train){0};
    sound_set_train(game->sound, train.nearest, train.speed);
    if (train.cue != PHYSICS_CUE_NONE)
        sound_signal_train(game->sound, train.cue == PHYSICS_CUE_HORN ? TRAIN_SIGNAL_HORN : TRAIN_SIGNAL_DOORS);
}

vec3s train_controls_lead_nozzle(game *game) {
    const level *level = &game->session.level;
    if (!level->physics)
        return glms_vec3_zero();
    vec3s shift = vec_in(physics_train_shift(level->physics, game->player.sight.hit.object));
    if (glms_vec3_norm(shift) > 0)
        hand_shift(&game->player.hand, &game->session.level.gate, shift);
    return shift;
}
