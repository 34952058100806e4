#include "session/playback.h"

#include "base/basics.h"

#define MAX_UNBAKED 1500 // events; the clock waits for the paint beyond this

bool playback_start(playback *playback, painting *painting) {
    if (sb_world_get_info(painting->world)->rays)
        gate_flush_poses(&painting->level->gate);
    if (!painting_flush(painting)) {
        notices_add(painting->notices, NOTICE_ERROR, "A painting cannot be replayed until it is saved");
        return false;
    }
    sb_error error;
    painting_source source;
    if (!notices_check(painting->notices, painting_read(painting->file.text, &source, &error), &error))
        return false;
    sb_replay *replay = source.replay;
    if (!replay || !sb_replay_get_info(replay)->events) {
        notices_add(painting->notices, NOTICE_HINT, "Nothing to replay yet");
        sb_replay_close(replay);
        return false;
    }
    painting_suspend(painting);
    *playback = (struct playback){.replay = replay, .duration = sb_replay_get_info(replay)->duration, .speed = 1};
    notices_add(painting->notices, NOTICE_INFO, "Replaying %s", path_name(painting->file.text));
    return true;
}

void playback_stop(playback *playback, painting *painting) {
    if (!playback->replay)
        return;
    painting_resume(painting, playback->replay);
    sb_replay_close(playback->replay);
    *playback = (struct playback){0};
}

void playback_update(playback *playback, painting *painting, float seconds) {
    if (!playback->paused && sb_world_get_info(painting->world)->unbaked < MAX_UNBAKED)
        playback->time = fmin(playback->time + seconds * playback->speed, playback->duration);
    playback->paused |= playback->time >= playback->duration;
    sb_error error;
    sb_result result = gate_seek(&painting->level->gate, playback->replay, playback->time, &error);
    playback->paused |= !notices_check(painting->notices, result, &error);
}

void playback_toggle_pause(playback *playback) {
    playback->paused = !playback->paused;
    if (playback->time >= playback->duration)
        playback->time = 0;
}

void playback_scrub(playback *playback, float steps) {
    playback->time = SDL_clamp(playback->time + steps * fmax(1, playback->duration / 50), 0, playback->duration);
}

void playback_change_speed(playback *playback, bool faster) {
    playback->speed = glm_clamp(playback->speed * (faster ? 2 : 0.5f), 0.25f, 64);
}
