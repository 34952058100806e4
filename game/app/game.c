#include "app/game.h"

#include "app/clips.h"
#include "app/commands.h"
#include "app/controls.h"
#include "app/display.h"
#include "app/dock.h"
#include "app/jobs.h"
#include "app/opening.h"
#include "app/panels.h"
#include "app/photo_mode.h"
#include "app/reloading.h"
#include "app/saved_state.h"
#include "app/together.h"
#include "app/toolbox.h"
#include "app/tools.h"

#define LONGEST_STEP 0.5f // seconds of play in one frame; a longer stall is a pause
#define MIN_BAKE 0.04f    // seconds of baking in one frame, when there is that much to do
#define MIN_GPU_BAKE 0.008f
#define MAX_BAKE 0.12f
#define MAX_IDLE_BAKE 0.5f
#define LONGEST_FRAME 0.2f
#define SAVE_AFTER 0.4f  // seconds of stillness; the state is written then, when a wait for the disk is not felt
#define SLEEP_AFTER 3.0f // seconds, in which the mist settles and the picture returns to full resolution
#define BAR_STEP 0.02f
#define HIDDEN_FRAME_MS 50
#define DISK_WAIT_MS 250

sb_result game_open(game *game, const options *options, sb_error *error) {
    *game = (struct game){.options = *options, .mode = options->mode, .player.tool = &can_tool};
    RETURN_IF_FAILED(window_open(&game->window, options->width, options->height, options->gl_debug, error));
    RETURN_IF_FAILED(draw_create(&game->window.gl, &game->interface.draw, error));
    settings_load(&game->settings, &game->notices);
    game->followed_memory = game->settings.video_memory;
    game->player.hand = hand_make();
    game->player.palette = palette_make();
    game->jobs.export_settings = export_settings_make();
    game->interface.images.gl = &game->window.gl;
    game->interface.gallery =
        (gallery){.recent = &game->recent, .notices = &game->notices, .images = &game->interface.images};
    saved_state_load_player(game);
    stencil_init(&game->player.stencil);
    game->sound = sound_open(folders_asset("").text);
    game->company = (company){.notices = &game->notices, .painting = &game->painting};
    company_load_name(&game->company);
    if (options->join[0])
        return together_join_at_start(game, error);
    sb_result result = opening_open(game, options->scene, options->recording, error);
    if (!game->interface.needs_model.text[0])
        return result;
    // The question needs a scene behind it. That is the alley, with its own painting.
    notices_add(&game->notices, NOTICE_ERROR, "%s", error->message);
    game->first_scene = game->interface.browser.missing;
    return opening_open(game, NULL, NULL, error);
}

static void bake(game *game, float seconds) {
    game_session *session = &game->session;
    // Once paint lags, catching up matters more than the frame rate.
    float spare = session->bake_total ? LONGEST_FRAME - game->resolution.last_draw : 0;
    float least = game->level.info->software ? MIN_BAKE : MIN_GPU_BAKE;
    float budget = glm_clamp(spare, least, MAX_BAKE);
    // Where drawing is slow, that is a small share of the frame. A player who only waits loses nothing by a larger one.
    if (session->bake_total && input_is_idle(&game->input.frame))
        budget = fmaxf(budget, fminf(3 * game->resolution.last_draw, MAX_IDLE_BAKE));
    NOTICES_TRY(&game->notices, sb_update_for(game->level.world, budget, &cause));
    uint64_t waiting = game->level.info->unbaked;
    session->bake_total = waiting ? SDL_max(session->bake_total, waiting) : 0;
    session->bake_seconds = waiting ? session->bake_seconds + seconds : 0;
}

// After the first frame rather than before it, so that the scene shows early.
static void warm_up(game *game) {
    game_session *session = &game->session;
    if (!session->frames)
        NOTICES_TRY(&game->notices, sb_warm_up(game->level.world, &cause));
    session->frames += session->frames < GAME_WARM_FRAMES;
}

static bool is_still(const game *game) {
    const game_session *session = &game->session;
    const physics_state *physics = game->level.physics ? physics_get_state(game->level.physics) : NULL;
    bool falling = physics && (physics->awake || physics->train.busy ||
                               (!physics->grounded && game->player.camera.mode != CAMERA_ORBIT));
    bool playing = game->player.tool == &replay_tool ? !game->player.playback.paused
                                                     : session->clips.playing && !session->clips.place;
    bool moving = game->interface.screen == SCREEN_PHOTO ? game->photo.panel.playing || game->input.frame.crouch
                                                         : falling || playing;
    return input_is_idle(&game->input.frame) && !moving && !session->bake_total && !game->jobs.exporter;
}

// `time_before` is the painting's clock at the start of the frame. Paint drips and dries while that clock runs.
static bool may_have_changed(const game *game, double time_before) {
    bool drying = game->level.info->rays && game->level.gate.time != time_before;
    // A place's own clips are not worth slowing a video for.
    bool animated =
        game->session.clips.playing && game->interface.screen != SCREEN_PHOTO && !game->jobs.video.process.handle;
    bool reporting =
        game->notices.count || game->painting.unsaved || game->jobs.photo.thread || game->jobs.thumbnail.process.handle;
    return game->input.frame.had_events || !is_still(game) || animated || drying || reporting ||
           game->level.info->streaming;
}

bool game_is_asleep(const game *game) {
    return game->unchanged_seconds > SLEEP_AFTER;
}

// A sleeping game draws a frame only when a video's bar has moved, which leaves the processor and the GPU to the video.
static bool bar_has_moved(game *game) {
    game_jobs *jobs = &game->jobs;
    bool moved = fabsf(jobs->video.progress - jobs->shown_progress) >= BAR_STEP;
    jobs->shown_progress = moved ? jobs->video.progress : jobs->shown_progress;
    return moved;
}

static void poll_input(game *game, float seconds) {
    bool playing = game->interface.screen == SCREEN_PLAY,
         captured = playing && game->player.camera.mode == CAMERA_WALKING;
    // Text input is on only where it is wanted, because an input method would swallow the walking keys.
    game->input.typing = game->interface.gallery.renaming || game->interface.layers_panel.renaming ||
                         game->interface.blackbook.writing || game->interface.together.renaming;
    bool wants_text = game->input.typing || game->interface.screen == SCREEN_CAN;
    if (wants_text != (bool)SDL_IsTextInputActive())
        (wants_text ? SDL_StartTextInput : SDL_StopTextInput)();
    window_set_pointer(&game->window, captured,
                       !playing || game->player.tool == &replay_tool || game->interface.overlay_hidden ||
                           game->interface.dock.pointed_at);
    input_poll(&game->input, game->window.handle, !captured, seconds);
}

// With the graphics memory lost, the painting can only come back from the disk, and only the title can say so.
static bool wait_for_disk(game *game) {
    SDL_SetWindowTitle(game->window.handle, "NOT SAVED - Free some disk space to go on. Quitting loses the paint");
    SDL_Delay(DISK_WAIT_MS);
    window_set_pointer(&game->window, false, true);
    input_poll(&game->input, game->window.handle, true, 0);
    return game->input.frame.command != COMMAND_QUIT && game->input.frame.command != COMMAND_TERMINATE;
}

bool game_frame(game *game, float seconds) {
    float step = fminf(seconds, LONGEST_STEP);
    if (window_is_lost(&game->window) && !painting_rescue(&game->painting))
        return wait_for_disk(game);
    if (window_is_lost(&game->window) && !opening_recover(game))
        return false;
    poll_input(game, step);
    bool visible = window_measure(&game->window);
    notices_age(&game->notices, step);
    sound_set_volume(game->sound, game->settings.volume);

    double time_before = game->level.gate.time;
    together_update(game, step);
    dock_take_input(game);
    toolbox_take_input(game);
    // The scene holds still for a photo.
    clips_update(game, game->interface.screen == SCREEN_PHOTO ? 0 : step);
    controls_update(game, game->interface.screen == SCREEN_PHOTO ? 0 : step);
    game->file = game->input.frame.dropped;
    command navigation = commands_run(game, game->input.frame.command);
    opening_follow_settings(game);
    photo_mode_update(game, step);
    reloading_update(game, step);
    if (game->player.tool->advance)
        game->player.tool->advance(game, step);
    painting_autosave(&game->painting, seconds);
    bake(game, seconds);
    jobs_update(game);
    bool was_saved = game->still_seconds >= SAVE_AFTER;
    game->still_seconds = is_still(game) ? game->still_seconds + step : 0;
    if (!was_saved && game->still_seconds >= SAVE_AFTER)
        saved_state_save(game);
    game->unchanged_seconds = may_have_changed(game, time_before) ? 0 : game->unchanged_seconds + step;

    if (visible && (bar_has_moved(game) || !game_is_asleep(game))) {
        command asked = display_frame(game, navigation, seconds);
        warm_up(game);
        commands_run_chosen(game, asked);
    } else if (!visible) {
        SDL_Delay(HIDDEN_FRAME_MS);
    }
    if (!game->quitting || jobs_running(game))
        return true;
    game->quitting = game->force_quit || commands_may_leave(game, COMMAND_QUIT);
    return !game->quitting;
}

bool game_close(game *game) {
    sound_close(game->sound);
    if (game->interface.screen == SCREEN_MENU)
        panels_show(game, SCREEN_PLAY);
    game->failed |= !jobs_abandon_cli(game);
    opening_close_painting(game);
    company_leave(&game->company);
    jobs_finish_photo(game);
    level_close(&game->level);
    if (game->interface.draw)
        canvas_view_clear(&game->interface.canvas, &game->window.gl);
    album_close(&game->interface.gallery.album);
    image_cache_clear(&game->interface.images);
    library_free(&game->interface.gallery.library);
    browser_free(&game->interface.browser);
    draw_destroy(game->interface.draw);
    stencil_free(&game->player.stencil);
    cJSON_Delete(game->settings.known);
    cJSON_Delete(game->known_player);
    input_close(&game->input);
    window_close(&game->window);
    return !game->failed && !game->window.gl_errors;
}
