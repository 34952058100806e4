#include "app/display.h"

#include "app/clips.h"
#include "app/controls.h"
#include "app/train_controls.h"
#include "base/basics.h"
#include "screens/hud.h"
#include "screens/menu.h"
#include "screens/messages.h"
#include "screens/pages.h"
#include "session/places.h"

#define PROGRESS_AFTER 0.6f // seconds of baking; less is over before a bar could be read
#define TIMING_PERIOD 0.7f  // seconds between the extra frames that time the two methods in turn
#define REST_AFTER 0.8f     // seconds

static float seconds_since(Uint64 start) {
    return (float)(SDL_GetPerformanceCounter() - start) / (float)SDL_GetPerformanceFrequency();
}

static hud_activity activity(const game *game) {
    if (game->session.playback.replay)
        return HUD_WATCHING;
    if (game->player.stencil.placing)
        return HUD_PLACING;
    if (game->player.projector.adjusting)
        return HUD_PROJECTING;
    if (controls_is_carrying(game))
        return HUD_CARRYING;
    if (game->player.camera.steady)
        return HUD_STEADY;
    return game->player.camera.orbit ? HUD_ORBITING : HUD_WALKING;
}

static void update_effects(game *game, float seconds) {
    game_player *player = &game->player;
    const level *level = &game->session.level;
    hud_activity doing = activity(game);
    bool hidden = game->interface.overlay_hidden;
    bool ready = doing == HUD_WALKING || doing == HUD_STEADY || doing == HUD_ORBITING,
         spraying = player->hand.grip.pressure > 0;
    sb_vec3 velocity = level->physics ? physics_get_state(level->physics)->velocity : (sb_vec3){0};
    stencil_show(&player->stencil, &game->session.painting, level->effects);
    effects_update(
        level->effects,
        &(effects_state){
            .grip = player->hand.grip,
            .seconds = seconds,
            .quality = dynamic_resolution_quality(&game->resolution),
            .show_can = !camera_has_pointer(&player->camera) && (ready || spraying) && !hidden,
            .show_ring = ready && player->sight.hit.object.id && !hidden,
            .shaking = sound_is_rattling(game->sound),
            .walk_speed = hypotf(velocity.x, velocity.z),
            .stencil = player->stencil.placing ? &player->stencil.grid
                       : doing == HUD_WATCHING ? NULL
                                               : stencil_wrapped(&player->stencil, level->world),
            .placing = player->stencil.placing,
            .sketch = hidden || doing == HUD_WATCHING ? (effects_sketch){0} : projector_sketch(&player->projector),
        });
}

static sb_view make_view(const game *game, float scale) {
    const game_session *session = &game->session;
    const camera *camera = &game->player.camera;
    sb_view view = sb_make_view(game->window.width, game->window.height);
    view.eye = vec_out(camera->eye);
    view.target = vec_out(camera->orbit ? camera->pivot : vec_along(camera->eye, camera_forward(camera), 10));
    view.fov = camera->fov;
    view.mode = game->mode;
    view.quality = dynamic_resolution_quality(&game->resolution);
    view.scale = scale;
    view.time = session->playback.replay ? session->playback.time : session->level.gate.time;
    view.torch = game->player.torch;
    return view;
}

// Now and then, draws the whole view by one method alone, under the frame that follows, and waits to see how long it
// took.
static void time_modes(game *game, float scale, float seconds) {
    game_session *session = &game->session;
    session->since_timing += seconds;
    if (game->mode == SB_MODE_BAKED)
        session->timings = 0;
    // The first two may include building shaders, so they are soon made again.
    if (game->mode == SB_MODE_BAKED || (session->since_timing < TIMING_PERIOD && session->timings >= 4))
        return;
    sb_view view = make_view(game, scale);
    view.mode = session->timings++ % 2 ? SB_MODE_LIVE : SB_MODE_BAKED;
    game->window.gl.Finish();
    Uint64 start = SDL_GetPerformanceCounter();
    sb_render(session->level.renderer, &view, NULL);
    game->window.gl.Finish();
    session->mode_seconds[view.mode] = seconds_since(start);
    session->since_timing = 0;
}

static void draw_scene(game *game, float scale) {
    const game_session *session = &game->session;
    sb_view view = make_view(game, scale);
    view.draw_more = effects_draw;
    view.user = session->level.effects;
    sb_error error;
    notices_check(&game->notices, sb_render(session->level.renderer, &view, &error), &error);
}

static void draw_guides(const game *game) {
    const game_player *player = &game->player;
    physics_landing landing;
    if (player->aids.straight_line)
        hud_show_ruler(game->interface.draw, &player->camera, player->aids.anchor, player->hand.target,
                       player->hand.grip.color);
    if (controls_is_carrying(game) && !game->interface.overlay_hidden &&
        physics_find_landing(game->session.level.physics, &landing))
        hud_show_landing(game->interface.draw, &player->camera, &landing);
}

static void draw_overlay(game *game, float scale) {
    game_interface *interface = &game->interface;
    const game_session *session = &game->session;
    const place *place = places_find(session->level.scene.text);
    hud_state state = {
        .activity = activity(game),
        .mode = game->mode,
        .world = session->level.info,
        .hand = &game->player.hand,
        .palette = &game->player.palette,
        .projector = &game->player.projector,
        .mode_seconds = {session->mode_seconds[0], session->mode_seconds[1]},
        .playback = &session->playback,
        .frame_seconds = game->frame_seconds,
        .render_scale = scale,
        .aim_x = game->player.aim_x,
        .aim_y = game->player.aim_y,
        .gamepad = game->input.using_pad,
        .dark = place && place->dark,
        .clips = clips_offered(game),
        .hide_hints = interface->canvas.open,
    };
    if (state.activity == HUD_WALKING && game->player.press == 0)
        state.grab_hint = physics_target(session->level.physics).id ? "pick up" : train_controls_hint(game);
    uint32_t layer = game->player.hand.grip.layer;
    path layer_name = layers_panel_name(session->level.world, layer);
    state.layer = layers_panel_count(session->level.world, layer) > 1 ? layer_name.text : NULL;
    state.layer_hidden = !sb_layer_get_info(session->level.world, layer).visible ||
                         sb_layer_get_info(session->level.world, layer).opacity == 0;
    draw_guides(game);
    if (!interface->overlay_hidden)
        hud_show(interface->draw, &state);
    if (interface->canvas.open)
        canvas_view_show(&interface->canvas, interface->draw, &game->window.gl, session->level.world);
    clips_show(game);
}

// A click turns the page, and closes the last one.
static command draw_help(game *game) {
    game_interface *interface = &game->interface;
    int last = game->input.using_pad ? 0 : HELP_PAGES - 1;
    widget_use use = widgets_use(&interface->widgets, draw_screen(interface->draw));
    bool closed = use.activated && interface->page >= last;
    interface->page = SDL_clamp(interface->page + use.step + use.activated, 0, last);
    pages_show_help(interface->draw, game->input.using_pad, interface->page);
    return closed ? COMMAND_BACK : COMMAND_NONE;
}

static command draw_panel(game *game, command navigation, path *file) {
    game_interface *interface = &game->interface;
    widgets *widgets = &interface->widgets;
    command chosen = COMMAND_NONE;
    widgets_begin(widgets, interface->draw, &game->input.frame, navigation);
    const game_session *session = &game->session;
    if (interface->screen == SCREEN_MENU) {
        menu_state state = {session->painting.file.text, session->level.scene.text, session->playback.replay,
                            session->painting.unsaved, session->level.warnings->count};
        chosen = menu_show(widgets, &interface->images, &game->settings, &state, file);
    } else if (interface->screen == SCREEN_CAN) {
        game_player *player = &game->player;
        chosen =
            can_panel_show(&interface->can_panel, widgets, &player->hand, &player->palette, player->projector.hidden);
    } else if (interface->screen == SCREEN_BROWSER) {
        if (browser_show(&interface->browser, widgets, file))
            chosen = interface->browser.purpose;
    } else if (interface->screen == SCREEN_UNSAVED) {
        chosen =
            session->painting.unsaved ? pages_show_unsaved(widgets, interface->waiting == COMMAND_QUIT) : COMMAND_LEAVE;
    } else if (interface->screen == SCREEN_GALLERY) {
        chosen = gallery_show(&interface->gallery, widgets, file);
    } else if (interface->screen == SCREEN_LAYERS) {
        chosen = layers_panel_show(&interface->layers_panel, widgets, &game->session.level.gate,
                                   &game->player.hand.grip.layer);
    } else if (interface->screen == SCREEN_WARNINGS) {
        pages_show_warnings(widgets, session->level.warnings, &interface->page);
        chosen = widgets_use(widgets, draw_screen(interface->draw)).activated ? COMMAND_BACK : COMMAND_NONE;
    } else {
        chosen = draw_help(game);
    }
    widgets_end(widgets);
    return chosen;
}

static void draw_job(draw *draw, const cli_job *job, const char *name, float *y) {
    if (job->process)
        messages_show_progress(draw, path_format("%s: %c%s", name, SDL_tolower(job->task[0]), job->task + 1).text,
                               job->progress, y);
}

static void draw_messages(const game *game) {
    const game_session *session = &game->session;
    draw *draw = game->interface.draw;
    float y = game->mode == SB_MODE_SPLIT ? 42 : THEME_MARGIN;
    if (game->mode != SB_MODE_BAKED && game->interface.screen == SCREEN_PLAY && !game->interface.overlay_hidden)
        messages_show_caption(draw, hud_explain_mode(game->mode, session->level.info).text, &y);
    if (session->painting.unsaved) {
        const char *cause = session->painting.save_error.message;
        const char *shorter = path_within(cause, path_parent(session->painting.file.text).text);
        messages_show_unsaved(draw, shorter ? shorter : cause, game->input.using_pad);
    }
    if (game->interface.screenshot_wanted)
        return;
    if (session->frames < GAME_WARM_FRAMES)
        messages_show_progress(draw, "Shaking the can", (float)(session->frames + 1) / (GAME_WARM_FRAMES + 1), &y);
    if (session->bake_seconds > PROGRESS_AFTER && session->bake_total)
        messages_show_progress(draw, "Baking the painting",
                               1 - (float)session->level.info->unbaked / (float)session->bake_total, &y);
    if (session->exporter.job)
        messages_show_progress(draw, "Exporting", session->exporter.progress, &y);
    draw_job(draw, &game->jobs.photo, "Photo", &y);
    draw_job(draw, &game->jobs.time_lapse, "Time-lapse", &y);
    messages_show_notices(draw, &game->notices, game->input.using_pad, &y);
}

static void take_screenshot(game *game) {
    sb_error error;
    path file = folders_new_file(path_format("%s/screenshots", folders_get(FOLDERS_DATA).text).text, ".png");
    if (folders_make(path_parent(file.text).text, &error) != SB_OK ||
        window_save_picture(&game->window, file.text, &error) != SB_OK)
        notices_add(&game->notices, NOTICE_ERROR, "The screenshot failed: %s", error.message);
    else
        notices_add(&game->notices, NOTICE_INFO, "Screenshot saved as %s", path_short(file.text).text);
    game->interface.screenshot_wanted = false;
}

command display_frame(game *game, command navigation, float seconds, path *file) {
    game_interface *interface = &game->interface;
    window *window = &game->window;
    bool software = game->session.level.info->software;
    // A software renderer would otherwise finish the baking inside the time that is measured for drawing.
    if (software)
        window->gl.Finish();
    bool resting = game->still_seconds > REST_AFTER;
    if (!software && window_timer_poll(&window->timer, &window->gl))
        dynamic_resolution_observe(&game->resolution, window->timer.seconds);
    dynamic_resolution_job job = {.mode = game->mode,
                                  .width = window->width,
                                  .height = window->height,
                                  .software = software,
                                  .resting = resting,
                                  .quality = game->settings.quality,
                                  .forward = camera_forward(&game->player.camera)};
    float scale = dynamic_resolution_scale(&game->resolution, job);
    if (interface->screenshot_wanted && game->mode == SB_MODE_BAKED)
        scale = 1;
    time_modes(game, scale, seconds);
    Uint64 start = SDL_GetPerformanceCounter();
    update_effects(game, seconds);
    window_timer_begin(&window->timer, &window->gl);
    draw_scene(game, scale);
    window_timer_end(&window->timer, &window->gl);

    command chosen = COMMAND_NONE;
    draw_begin(interface->draw, window->width, window->height);
    if (interface->screen == SCREEN_PLAY)
        draw_overlay(game, scale);
    else
        chosen = draw_panel(game, navigation, file);
    draw_messages(game);
    draw_end(interface->draw);
    if (interface->screenshot_wanted)
        take_screenshot(game);
    SDL_GL_SwapWindow(window->handle);
    if (software)
        dynamic_resolution_observe(&game->resolution, seconds_since(start));
    game->frame_seconds += (seconds - game->frame_seconds) * (game->frame_seconds > 0 ? fminf(1, seconds * 3) : 1);
    return chosen;
}

void display_loading(game *game, const char *name) {
    window *window = &game->window;
    SDL_PumpEvents();
    window_measure(window);
    window->gl.ClearColor(0.08f, 0.085f, 0.11f, 1);
    window->gl.Clear(GL_COLOR_BUFFER_BIT);
    draw_begin(game->interface.draw, window->width, window->height);
    messages_show_loading(game->interface.draw, name, (float)SDL_GetTicks64() / 1000);
    draw_end(game->interface.draw);
    SDL_GL_SwapWindow(window->handle);
}
