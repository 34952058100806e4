#include "app/commands.h"

#include "app/actions.h"
#include "app/can_actions.h"
#include "app/jobs.h"
#include "app/opening.h"
#include "session/places.h"

void commands_show_screen(game *game, game_screen screen) {
    game_interface *interface = &game->interface;
    if (interface->screen == SCREEN_MENU)
        settings_save(&game->settings, &game->notices);
    if (screen == SCREEN_GALLERY) {
        jobs_save_thumbnail(game);
        gallery_open(&interface->gallery, game->session.painting.file.text, game->session.level.scene.text);
    }
    interface->gallery.renaming = interface->layers_panel.renaming = false;
    interface->page = 0;
    game->player.aids.straight_line = false;
    interface->screen = screen;
    memset(interface->can_panel.typed, 0, sizeof interface->can_panel.typed);
    widgets_reset(&interface->widgets);
    if (screen == SCREEN_LAYERS)
        interface->widgets.focus = layers_panel_first_focus(game->player.hand.grip.layer);
    input_consume_press(&game->input);
}

void commands_browse(game *game, command purpose) {
    browser_open(&game->interface.browser, &game->recent, purpose);
    commands_show_screen(game, SCREEN_BROWSER);
}

static void toggle_screen(game *game, game_screen screen) {
    commands_show_screen(game, game->interface.screen == screen ? SCREEN_PLAY : screen);
}

static void quit(game *game) {
    exporter *exporter = &game->session.exporter;
    if (game->quitting) {
        game->failed |= !exporter_abandon(exporter, &game->notices);
        game->failed |= !jobs_abandon(game);
    } else if (exporter->job || jobs_are_running(game)) {
        notices_add(&game->notices, NOTICE_INFO, "Quitting when the %s is done. Quit again to abandon it",
                    exporter->job              ? "export"
                    : game->jobs.photo.process ? "photo"
                                               : "time-lapse");
    }
    game->quitting = true;
}

bool commands_may_leave(game *game, command asked, const char *file) {
    hand_dry(&game->player.hand, &game->session.level.gate);
    if (painting_may_close(&game->session.painting))
        return true;
    game->interface.waiting_file = path_format("%s", file);
    game->interface.waiting = asked;
    commands_show_screen(game, SCREEN_UNSAVED);
    notices_log("Leaving would lose paint that is not saved, so the game asks first");
    return false;
}

static void leave(game *game) {
    command waiting = game->interface.waiting;
    path file = game->interface.waiting_file;
    game->session.painting.may_discard = game->session.painting.unsaved;
    commands_show_screen(game, SCREEN_PLAY);
    commands_run(game, waiting, file.text);
    game->session.painting.may_discard &= game->quitting;
}

static void save_in(game *game, const char *folder) {
    if (!painting_save_in(&game->session.painting, folder))
        return;
    folders_add_recent(&game->recent, folder);
    leave(game);
}

static void save_elsewhere(game *game) {
    game_interface *interface = &game->interface;
    if (interface->screen == SCREEN_BROWSER && interface->browser.purpose == COMMAND_SAVE_IN) {
        save_in(game, interface->browser.folder.text);
    } else if (painting_flush(&game->session.painting)) {
        notices_add(&game->notices, NOTICE_HINT, "The painting is saved as you go");
    } else {
        interface->waiting = interface->screen == SCREEN_UNSAVED ? interface->waiting : COMMAND_NONE;
        commands_browse(game, COMMAND_SAVE_IN);
    }
}

static void start_export(game *game) {
    game_session *session = &game->session;
    const char *recording = session->painting.file.text;
    path beside = path_format("%s/%s-export", path_parent(recording).text, path_stem(recording).text);
    gate_flush_poses(&session->level.gate);
    exporter_start(&session->exporter, session->level.world, game->options.out ? game->options.out : beside.text,
                   &game->notices);
}

static void toggle_replay(game *game) {
    game_session *session = &game->session;
    exporter_finish(&session->exporter, &game->notices);
    hand_dry(&game->player.hand, &session->level.gate);
    game->player.stencil.placing = false;
    projector_cancel(&game->player.projector, session->level.world);
    if (session->playback.replay) {
        playback_stop(&session->playback, &session->painting);
        notices_add(&game->notices, NOTICE_INFO, "Back to painting");
    } else if (!playback_start(&session->playback, &session->painting)) {
        return;
    }
    if (session->level.physics)
        physics_sync(session->level.physics);
}

static void steer_replay(game *game, command asked) {
    playback *playback = &game->session.playback;
    if (asked == COMMAND_ACCEPT)
        playback_toggle_pause(playback);
    else if (asked == COMMAND_LEFT || asked == COMMAND_RIGHT)
        playback_scrub(playback, asked == COMMAND_LEFT ? -1 : 1);
    else if (asked == COMMAND_UP || asked == COMMAND_DOWN)
        playback_change_speed(playback, asked == COMMAND_UP);
    else if (asked == COMMAND_BACK)
        toggle_replay(game);
    else
        notices_add(&game->notices, NOTICE_HINT, "That has to wait until the replay is stopped");
}

static void next_mode(game *game) {
    game->mode = (game->mode + 1) % (SB_MODE_SPLIT + 1);
    float reach = sb_make_event(SB_OP_SPRAY).range;
    if (game->mode != SB_MODE_BAKED && game->player.hand.gap * game->player.hand.grip.scale > 0.75f * reach)
        notices_add(&game->notices, NOTICE_HINT, "Live rays reach %g m, too short for a model this large", reach);
}

static void run_in_scene(game *game, command asked) {
    sb_error error;
    switch (asked) {
    case COMMAND_MODE:
        next_mode(game);
        break;
    case COMMAND_TORCH:
        game->player.torch = !game->player.torch;
        break;
    case COMMAND_OVERLAY:
        game->interface.overlay_hidden = !game->interface.overlay_hidden;
        break;
    case COMMAND_CANVAS:
        game->interface.canvas.open = !game->interface.canvas.open;
        break;
    case COMMAND_VIEW:
        notices_check(&game->notices, opening_set_view(game, !game->player.camera.orbit, &error), &error);
        break;
    case COMMAND_REPLAY:
        toggle_replay(game);
        break;
    default:
        (game->session.playback.replay ? steer_replay : actions_run)(game, asked);
    }
}

// A file that is dropped on the browser answers its question.
static command way_to_open(const game *game, const char *file) {
    command purpose = game->interface.screen == SCREEN_BROWSER ? game->interface.browser.purpose : COMMAND_OPEN;
    bool sketching = purpose == COMMAND_OPEN_SKETCH || game->player.projector.adjusting;
    if (path_has_extension(file, sketching ? ".jpg.jpeg.png." : ".jpg.jpeg."))
        return COMMAND_OPEN_SKETCH;
    if (purpose == COMMAND_SAVE_IN && folders_is_folder(file))
        return purpose;
    return purpose == COMMAND_OPEN_MODEL && !path_has_extension(file, ".png" OPENING_RECORDINGS) ? purpose
                                                                                                 : COMMAND_OPEN;
}

static void open_file(game *game, command asked, const char *file) {
    commands_show_screen(game, SCREEN_PLAY);
    if (!places_find(file))
        folders_add_recent(&game->recent, path_parent(file).text);
    (asked == COMMAND_OPEN_SKETCH  ? opening_open_sketch
     : asked == COMMAND_OPEN_MODEL ? opening_open_model
                                   : opening_open_file)(game, file);
}

// The open painting is deleted as any other is, once a new one has taken its place.
static void discard(game *game) {
    gallery *gallery = &game->interface.gallery;
    path file = game->session.painting.file;
    bool has_file = !game->session.painting.needs_file && folders_file_size(file.text) >= 0;
    opening_new_painting(game);
    gallery->current = game->session.painting.file;
    if (has_file)
        gallery_delete(gallery, file.text);
}

static void start_new_painting(game *game) {
    bool kept = game->session.level.info->rays > 0 && !game->session.painting.unsaved;
    commands_show_screen(game, SCREEN_PLAY);
    kept &= opening_new_painting(game);
    notices_add(&game->notices, NOTICE_INFO, "New painting%s", kept ? ". The last one is in the gallery" : "");
}

// False if the command is not one of those that work on every screen.
static bool run_anywhere(game *game, command asked, const char *file) {
    switch (asked) {
    case COMMAND_NONE:
        break;
    case COMMAND_QUIT:
    case COMMAND_TERMINATE:
        game->force_quit |= asked == COMMAND_TERMINATE ||
                            (game->interface.screen == SCREEN_UNSAVED && game->interface.waiting == COMMAND_QUIT);
        quit(game);
        break;
    case COMMAND_SAVE_ELSEWHERE:
        save_elsewhere(game);
        break;
    case COMMAND_SAVE_IN:
        save_in(game, file);
        break;
    case COMMAND_LEAVE:
        leave(game);
        break;
    case COMMAND_MENU:
        commands_show_screen(game, game->interface.screen == SCREEN_PLAY ? SCREEN_MENU : SCREEN_PLAY);
        break;
    case COMMAND_HELP:
        toggle_screen(game, SCREEN_HELP);
        break;
    case COMMAND_CAN_PANEL:
        if (game->player.projector.adjusting && game->input.using_pad && game->interface.screen == SCREEN_PLAY)
            commands_browse(game, COMMAND_OPEN_SKETCH);
        else
            toggle_screen(game, SCREEN_CAN);
        break;
    case COMMAND_GALLERY:
        toggle_screen(game, SCREEN_GALLERY);
        break;
    case COMMAND_BROWSE:
        commands_browse(game, COMMAND_OPEN);
        break;
    case COMMAND_LAYERS:
        if (game->session.playback.replay)
            notices_add(&game->notices, NOTICE_HINT, "Stop the replay to change the layers");
        else
            toggle_screen(game, SCREEN_LAYERS);
        break;
    case COMMAND_WARNINGS:
        toggle_screen(game, SCREEN_WARNINGS);
        break;
    case COMMAND_REVEAL:
        jobs_reveal(game);
        break;
    case COMMAND_DISCARD:
        discard(game);
        break;
    case COMMAND_FULL_SCREEN:
        window_toggle_full_screen(&game->window);
        break;
    case COMMAND_SCREENSHOT:
        game->interface.screenshot_wanted = true;
        break;
    case COMMAND_EXPORT:
        start_export(game);
        break;
    case COMMAND_NEW:
        start_new_painting(game);
        break;
    case COMMAND_OPEN:
    case COMMAND_OPEN_SKETCH:
    case COMMAND_OPEN_MODEL:
        open_file(game, asked, file);
        break;
    case COMMAND_UNDO:
    case COMMAND_REDO:
        if (game->interface.screen == SCREEN_GALLERY)
            return false;
        run_in_scene(game, asked);
        break;
    default:
        if (asked < COMMAND_KEEP_IN_SLOT)
            return false;
        can_actions_run(game, asked);
    }
    return true;
}

command commands_run(game *game, command asked, const char *file) {
    // A name that is being typed takes every key, and B or Esc cancels only the typing.
    if (game->input.typing && asked >= COMMAND_LEFT)
        return asked;
    asked = asked == COMMAND_OPEN ? way_to_open(game, file) : asked;
    bool leaves = asked == COMMAND_NEW || asked == COMMAND_DISCARD || asked == COMMAND_OPEN_MODEL ||
                  (asked == COMMAND_OPEN && !path_has_extension(file, ".png."));
    if ((leaves && !commands_may_leave(game, asked, file)) || run_anywhere(game, asked, file))
        return COMMAND_NONE;
    if (game->interface.screen == SCREEN_PLAY)
        run_in_scene(game, asked);
    else if (asked == COMMAND_BACK)
        commands_show_screen(game, SCREEN_PLAY);
    else if (game->interface.screen == SCREEN_CAN && (asked == COMMAND_DARKER || asked == COMMAND_LIGHTER))
        can_actions_run(game, asked);
    else
        return asked;
    return COMMAND_NONE;
}

void commands_run_chosen(game *game, command chosen, const char *file) {
    if (chosen == COMMAND_NONE)
        return;
    if (chosen < COMMAND_SAVE_ELSEWHERE || chosen > COMMAND_REDO)
        commands_show_screen(game, SCREEN_PLAY);
    if (chosen != COMMAND_BACK)
        commands_run(game, chosen, file);
}
