#include "app/reloading.h"

#include "app/controls.h"
#include "app/opening.h"

static bool is_busy(const game *game) {
    return game->interface.screen != SCREEN_PLAY || game->painting.replaying || game->jobs.exporter ||
           game->player.hand.grip.pressure > 0 || game->player.hand.dragging_line || game->quitting ||
           game->company.client;
}

void reloading_update(game *game, float seconds) {
    model_watch *watch = &game->session.watch;
    if (!model_watch_update(watch, seconds) || is_busy(game) || !painting_flush(&game->painting))
        return;
    watch->tried = watch->seen;
    path scene = game->level.scene, file = game->painting.file;
    uint64_t fingerprint = game->level.info->fingerprint;
    camera camera = game->player.camera;
    camera_end_steady(&camera);
    sb_error error;
    if (opening_open(game, scene.text, file.text, &error) != SB_OK) {
        notices_add(&game->notices, NOTICE_WARNING,
                    "The model's new export cannot be opened, so you are still painting the last one: %s",
                    error.message);
        return;
    }
    float x = game->input.mouse.x, y = game->input.mouse.y;
    controls_place_player(game, &camera);
    if (camera.mode == CAMERA_ORBIT && !game->input.using_pad) {
        game->player.aim_x = x;
        game->player.aim_y = y;
    }
    game->unchanged_seconds = 0;
    // Opening has told of any change of shape.
    if (fingerprint == game->level.info->fingerprint)
        notices_add(&game->notices, NOTICE_INFO, "Reloaded %s. No part has moved or changed its shape",
                    path_name(scene.text));
}
