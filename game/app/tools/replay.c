// Watching the open painting being made, with pause, speed and scrubbing. Its file is never written meanwhile.
#include "app/jobs.h"
#include "app/tools.h"
#include "base/names.h"

#define MAX_UNBAKED 1500 // events; the clock waits for the paint beyond this

void replay_start(game *game, int unused) {
    level *level = &game->level;
    painting *painting = &game->painting;
    if (game->company.client) {
        notices_add(&game->notices, NOTICE_HINT, "A replay has to wait until you paint alone");
        return;
    }
    jobs_finish_export(game);
    hand_dry(&game->player.hand, &level->gate);
    tools_take(game, &can_tool);
    if (level->info->rays)
        gate_flush_poses(&level->gate);
    if (!painting_flush(painting)) {
        notices_add(&game->notices, NOTICE_ERROR, "A painting cannot be replayed until it is saved");
        return;
    }
    painting_source source;
    if (!NOTICES_TRY(&game->notices, painting_read(painting->file.text, &source, &cause)))
        return;
    if (!source.replay || sb_replay_get_info(source.replay)->events <= painting->rests) {
        notices_add(&game->notices, NOTICE_HINT, "Nothing to replay yet");
        sb_replay_close(source.replay);
        return;
    }
    painting_suspend(painting);
    game->player.playback = (playback){source.replay, 0, sb_replay_get_info(source.replay)->duration, 1, false};
    tools_take(game, &replay_tool);
    notices_add(&game->notices, NOTICE_INFO, "Replaying the painting");
}

static void forget(game *game) {
    sb_replay_close(game->player.playback.replay);
    game->player.playback.replay = NULL;
}

// Brings the whole painting back.
static void stop(game *game) {
    jobs_finish_export(game);
    painting_resume(&game->painting, game->player.playback.replay);
    forget(game);
    if (game->level.physics)
        physics_sync(game->level.physics);
    notices_add(&game->notices, NOTICE_INFO, "Back to painting");
}

// At the end it starts again.
static void toggle_pause(game *game, int unused) {
    playback *playback = &game->player.playback;
    playback->paused = !playback->paused;
    if (playback->time >= playback->duration)
        playback->time = 0;
}

// A step is a fiftieth of the painting, and at least a second. Up and down double and halve the speed.
static void adjust(game *game, float notches, float right, float up) {
    playback *playback = &game->player.playback;
    double step = fmax(1, playback->duration / 50);
    playback->time = SDL_clamp(playback->time + (notches + right) * step, 0, playback->duration);
    playback->speed = glm_clamp(playback->speed * exp2f(up), 0.25f, 64);
}

static rect timeline(const draw *draw) {
    rect screen = draw_screen(draw);
    return (rect){screen.width / 2 - 260, screen.height - THEME_MARGIN - 20, 520, 6};
}

static void update(game *game, const input_frame *input) {
    game_player *player = &game->player;
    playback *playback = &player->playback;
    // In orbit the left button drags the timeline, and does not pause.
    if (player->camera.mode == CAMERA_ORBIT && input->moves[input->move_count - 1].spray) {
        rect line = timeline(game->interface.draw), screen = draw_screen(game->interface.draw);
        if (rect_holds(rect_inset(line, -30), player->aim_x * screen.width, player->aim_y * screen.height))
            playback->time = playback->duration * glm_clamp_zo((player->aim_x * screen.width - line.x) / line.width);
        game->input.frame.clicked = false;
    }
}

static void advance(game *game, float seconds) {
    playback *playback = &game->player.playback;
    if (!playback->paused && game->level.info->unbaked < MAX_UNBAKED)
        playback->time = fmin(playback->time + seconds * playback->speed, playback->duration);
    playback->paused |=
        !NOTICES_TRY(&game->notices, gate_seek(&game->level.gate, playback->replay, playback->time, &cause)) ||
        playback->time >= playback->duration;
}

static void overlay(game *game) {
    static const hud_hint hints[] = {
        {true, "Enter", "A", "pause, play"}, {true, "← →", "← →", "scrub"},          {true, "↑ ↓", "↑ ↓", "speed"},
        {true, "Tab", "Back", "mode"},       {true, "{P}", "B", "back to painting"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
    const playback *playback = &game->player.playback;
    draw *draw = game->interface.draw;
    rect line = timeline(draw);
    draw_box(draw, (rect){line.x - 16, line.y - 34, line.width + 32, 54}, THEME_RADIUS, THEME_GLASS);
    theme_slider(draw, line, playback->duration > 0 ? (float)(playback->time / playback->duration) : 1, THEME_ACCENT,
                 THEME_TEXT);
    draw_text(draw, line.x, line.y - 17, THEME_STRONG,
              path_format("%s  %g×", playback->paused ? "Paused" : "▶ Replay", playback->speed).text);
    draw_text(draw, line.x + line.width, line.y - 17, theme_aligned(THEME_BODY, 1),
              path_format("%s / %s", names_time(playback->time).text, names_time(playback->duration).text).text);
}

static const binding overrides[] = {
    {COMMAND_ACCEPT, toggle_pause, 0, BINDING_IN_REPLAY},
    {COMMAND_BACK, tools_put_away, 0, BINDING_IN_REPLAY},
    {COMMAND_REPLAY, tools_put_away, 0, BINDING_IN_REPLAY},
    {0},
};

static const binding bindings[] = {{COMMAND_REPLAY, replay_start, 0, 0}, {0}};

const tool replay_tool = {.overrides = overrides,
                          .adjust = adjust,
                          .update = update,
                          .advance = advance,
                          .overlay = overlay,
                          .put_away = stop,
                          .bindings = bindings,
                          .close = forget};
