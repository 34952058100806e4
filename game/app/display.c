#include "app/display.h"

#include "app/clips.h"
#include "app/dock.h"
#include "app/friends.h"
#include "app/jobs.h"
#include "app/panels.h"
#include "app/photo_mode.h"
#include "app/together.h"
#include "app/tools.h"
#include "screens/messages.h"

#define PROGRESS_AFTER 0.6f // seconds of baking; less is over before a bar could be read
#define TIMING_PERIOD 0.7f  // seconds between the extra frames that time the two methods in turn
#define REST_AFTER 0.8f     // seconds

static float seconds_since(Uint64 start) {
    return (float)(SDL_GetPerformanceCounter() - start) / (float)SDL_GetPerformanceFrequency();
}

static void update_effects(game *game, float seconds) {
    game_player *player = &game->player;
    const level *level = &game->level;
    bool shown = !game->interface.overlay_hidden, in_hand = player->tool == &can_tool;
    bool pressed = player->hand.grip.pressure > 0;
    bool rolling = pressed && player->hand.grip.cap == SB_CAP_ROLLER && player->camera.mode == CAMERA_STEADY;
    sb_vec3 velocity = level->physics ? physics_get_state(level->physics)->velocity : (sb_vec3){0};
    effects_state state = {
        .grip = player->hand.grip,
        .seconds = seconds,
        .quality = dynamic_resolution_quality(&game->resolution),
        .show_can = shown && (player->camera.mode == CAMERA_WALKING ? in_hand || pressed : rolling),
        .show_ring = shown && in_hand && player->sight.hit.object.id && !game->interface.dock.pointed_at,
        .shaking = sound_is_rattling(game->sound),
        .walk_speed = hypotf(velocity.x, velocity.z),
        .figures = game->session.friends.shared ? game->session.friends.figures : NULL,
    };
    for (const tool *const *tool = tools; *tool; tool++)
        if ((*tool)->show)
            (*tool)->show(game, &state);
    effects_update(level->effects, &state);
}

static sb_view make_view(const game *game, float scale) {
    sb_view view = camera_view(&game->player.camera, game->window.width, game->window.height);
    view.mode = game->mode;
    view.quality = dynamic_resolution_quality(&game->resolution);
    view.scale = scale;
    view.time = game->player.tool == &replay_tool ? game->player.playback.time : game->level.gate.time;
    view.torch = game->player.torch;
    return view;
}

// Now and then, draws the whole view by one method alone, under the frame that follows, and waits to see how long it
// took.
static void time_modes(game *game, float scale, float seconds) {
    game_session *session = &game->session;
    session->since_timing += seconds;
    if (game->interface.screen == SCREEN_PHOTO)
        return;
    if (game->mode == SB_MODE_BAKED)
        session->timings = 0;
    // The first two may include building shaders, so they are soon made again.
    if (game->mode == SB_MODE_BAKED || (session->since_timing < TIMING_PERIOD && session->timings >= 4))
        return;
    sb_view view = make_view(game, scale);
    view.mode = session->timings++ % 2 ? SB_MODE_LIVE : SB_MODE_BAKED;
    game->window.gl.Finish();
    Uint64 start = SDL_GetPerformanceCounter();
    sb_render(game->level.renderer, &view, NULL);
    game->window.gl.Finish();
    session->mode_seconds[view.mode] = seconds_since(start);
    session->since_timing = 0;
}

static void draw_scene(game *game, float scale) {
    sb_view view = make_view(game, scale);
    view.draw_more = effects_draw;
    view.user = game->level.effects;
    NOTICES_TRY(&game->notices, sb_render(game->level.renderer, &view, &cause));
}

static void draw_hud(game *game, float scale) {
    const game_player *player = &game->player;
    draw *draw = game->interface.draw;
    friends_draw_names(game);
    player->tool->overlay(game);
    if (game->mode != SB_MODE_BAKED || game->interface.statistics_shown)
        hud_show_mode(draw, game->mode, game->level.info, game->frame_seconds, scale, game->session.mode_seconds);
    if (player->tool == &replay_tool)
        return;
    hud_show_can(draw, &game->interface.can_card, &player->hand, &player->palette);
    hud_show_layer(draw, &game->interface.can_card, game->level.world, player->hand.grip.layer);
    hud_show_crosshair(draw, player->aim_x, player->aim_y);
}

static void draw_overlay(game *game, float scale) {
    game_interface *interface = &game->interface;
    const hand *hand = &game->player.hand;
    if (hand->dragging_line)
        hud_show_ruler(interface->draw, &game->player.camera, hand->anchor, hand->target, hand->grip.color);
    if (!interface->overlay_hidden)
        draw_hud(game, scale);
    if (interface->canvas.open)
        canvas_view_show(&interface->canvas, interface->draw, &game->window.gl, game->level.world);
    if (clips_offered(game) && !interface->overlay_hidden)
        clip_bar_show(&interface->clip_bar, &game->session.clips, interface->draw);
}

// The gallery fills the screen, so it has one place for the latest notice or a job's progress.
static void draw_gallery_status(const game *game) {
    const game_jobs *jobs = &game->jobs;
    const notices *notices = &game->notices;
    draw *draw = game->interface.draw;
    rect area = gallery_status_area(&game->interface.gallery, draw);
    if (notices->count)
        messages_show_brief_notice(draw, area, &notices->items[notices->count - 1]);
    else if (jobs->exporter)
        messages_show_brief_progress(draw, area, "Exporting", jobs->export_progress);
    else if (jobs->video.process.handle)
        messages_show_brief_progress(draw, area, jobs_describe_video(game).text, jobs->video.progress);
}

static void draw_messages(const game *game) {
    const game_session *session = &game->session;
    draw *draw = game->interface.draw;
    float y = game->mode == SB_MODE_SPLIT ? 42 : THEME_MARGIN;
    if (game->mode != SB_MODE_BAKED && game->interface.screen == SCREEN_PLAY && !game->interface.overlay_hidden)
        messages_show_caption(draw, hud_explain_mode(game->mode, game->level.info).text, &y);
    if (game->painting.unsaved) {
        const char *cause = game->painting.save_error.message;
        const char *shorter = path_within(cause, path_parent(game->painting.file.text).text);
        messages_show_unsaved(draw, shorter ? shorter : cause, game->input.using_pad);
    }
    if (game->interface.screenshot_wanted)
        return;
    if (game->interface.screen == SCREEN_GALLERY) {
        draw_gallery_status(game);
        return;
    }
    if (session->frames < GAME_WARM_FRAMES)
        messages_show_progress(draw, "Shaking the can", (float)(session->frames + 1) / (GAME_WARM_FRAMES + 1), &y);
    if (session->bake_seconds > PROGRESS_AFTER && session->bake_total)
        messages_show_progress(draw, "Baking the painting",
                               1 - (float)game->level.info->unbaked / (float)session->bake_total, &y);
    together_draw_progress(game, &y);
    if (game->jobs.exporter)
        messages_show_progress(draw, "Exporting", game->jobs.export_progress, &y);
    if (game->jobs.video.process.handle)
        messages_show_progress(draw, jobs_describe_video(game).text, game->jobs.video.progress, &y);
    messages_show_notices(draw, &game->notices, game->input.using_pad, game->interface.screen != SCREEN_PLAY, &y);
}

static void take_screenshot(game *game) {
    sb_error error;
    path file = folders_new_file(folders_file(FOLDERS_DATA, "screenshots").text, ".png");
    if (folders_make(path_parent(file.text).text, &error) != SB_OK ||
        window_save_picture(&game->window, file.text, &error) != SB_OK)
        notices_add(&game->notices, NOTICE_ERROR, "The screenshot failed: %s", error.message);
    else
        notices_add(&game->notices, NOTICE_INFO, "Screenshot saved as %s", path_short(file.text).text);
    game->interface.screenshot_wanted = false;
}

command display_frame(game *game, command navigation, float seconds) {
    game_interface *interface = &game->interface;
    window *window = &game->window;
    bool software = game->level.info->software;
    // A software renderer would otherwise finish the baking inside the time that is measured for drawing.
    if (software)
        window->gl.Finish();
    bool resting = game->still_seconds > REST_AFTER;
    if (!software && window_timer_poll(&window->timer, &window->gl))
        dynamic_resolution_observe(&game->resolution, window->timer.seconds);
    bool in_viewfinder = interface->screen == SCREEN_PHOTO;
    dynamic_resolution_job job = {.mode = in_viewfinder ? SB_MODE_BAKED : game->mode,
                                  .width = window->width,
                                  .height = window->height,
                                  .software = software,
                                  .resting = resting,
                                  .quality = in_viewfinder ? photo_mode_quality(game) : game->settings.quality,
                                  .forward = camera_forward(&game->player.camera)};
    float scale = dynamic_resolution_scale(&game->resolution, job);
    if (interface->screenshot_wanted && game->mode == SB_MODE_BAKED)
        scale = 1;
    time_modes(game, scale, seconds);
    Uint64 start = SDL_GetPerformanceCounter();
    update_effects(game, seconds);
    window_timer_begin(&window->timer, &window->gl);
    (in_viewfinder ? photo_mode_draw_scene : draw_scene)(game, scale);
    window_timer_end(&window->timer, &window->gl);

    command chosen = COMMAND_NONE;
    hud_follow_can(&interface->can_card, &game->player.hand, &game->player.palette, seconds);
    draw_begin(interface->draw, window->width, window->height);
    if (interface->screen == SCREEN_PLAY)
        draw_overlay(game, scale);
    else
        chosen = (in_viewfinder ? photo_mode_draw_panel : panels_draw)(game, navigation);
    command docked = dock_show(game);
    draw_messages(game);
    draw_end(interface->draw);
    if (interface->screenshot_wanted)
        take_screenshot(game);
    SDL_GL_SwapWindow(window->handle);
    if (software)
        dynamic_resolution_observe(&game->resolution, seconds_since(start));
    game->frame_seconds += (seconds - game->frame_seconds) * (game->frame_seconds > 0 ? fminf(1, seconds * 3) : 1);
    return chosen ? chosen : docked;
}

static void next_mode(game *game, int unused) {
    game->mode = (game->mode + 1) % (SB_MODE_SPLIT + 1);
    float reach = sb_make_event(SB_OP_SPRAY).range;
    if (game->mode != SB_MODE_BAKED && game->player.hand.gap * game->player.hand.grip.scale > 0.75f * reach)
        notices_add(&game->notices, NOTICE_HINT, "Live rays reach %g m, too short for a model this large", reach);
}

static void toggle_torch(game *game, int unused) {
    game->player.torch = !game->player.torch;
}

static void toggle_overlay(game *game, int unused) {
    game->interface.overlay_hidden = !game->interface.overlay_hidden;
}

static void toggle_statistics(game *game, int unused) {
    game->interface.statistics_shown = !game->interface.statistics_shown;
}

static void toggle_canvas(game *game, int unused) {
    game->interface.canvas.open = !game->interface.canvas.open;
}

static void toggle_full_screen(game *game, int unused) {
    bool full = SDL_GetWindowFlags(game->window.handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(game->window.handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void want_screenshot(game *game, int unused) {
    game->interface.screenshot_wanted = true;
}

const binding display_bindings[] = {
    {COMMAND_MODE, next_mode, 0, BINDING_IN_REPLAY},
    {COMMAND_TORCH, toggle_torch, 0, BINDING_IN_REPLAY},
    {COMMAND_OVERLAY, toggle_overlay, 0, BINDING_IN_REPLAY},
    {COMMAND_STATISTICS, toggle_statistics, 0, BINDING_IN_REPLAY},
    {COMMAND_CANVAS, toggle_canvas, 0, BINDING_IN_REPLAY},
    {COMMAND_FULL_SCREEN, toggle_full_screen, 0, BINDING_ANYWHERE},
    {COMMAND_SCREENSHOT, want_screenshot, 0, BINDING_ANYWHERE},
    {0},
};
