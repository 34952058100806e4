#include "app/commands.h"

#include "app/clips.h"
#include "app/controls.h"
#include "app/display.h"
#include "app/history.h"
#include "app/jobs.h"
#include "app/opening.h"
#include "app/panels.h"
#include "app/photo_mode.h"
#include "app/together.h"
#include "app/tools.h"
#include "app/views.h"
#include "session/places.h"

static void quit(game *game, int forced) {
    game->force_quit |= forced || (game->interface.screen == SCREEN_UNSAVED && game->interface.waiting == COMMAND_QUIT);
    if (game->quitting) {
        game->failed |= !jobs_abandon_export(game);
        game->failed |= !jobs_abandon_cli(game);
    } else if (jobs_running(game)) {
        notices_add(&game->notices, NOTICE_INFO, "Quitting when the %s is done%s", jobs_running(game),
                    game->jobs.exporter || game->jobs.video.process.handle ? ". Quit again to abandon it" : "");
    }
    game->quitting = true;
}

bool commands_may_leave(game *game, command asked) {
    hand_dry(&game->player.hand, &game->level.gate);
    if (painting_may_close(&game->painting))
        return true;
    game->interface.waiting_file = game->file;
    game->interface.waiting = asked;
    panels_show(game, SCREEN_UNSAVED);
    notices_log("Leaving would lose paint that is not saved, so the game asks first");
    return false;
}

// Runs the command that was waiting, even if that loses paint.
static void leave(game *game, int unused) {
    painting *painting = &game->painting;
    painting->may_discard = painting->unsaved;
    game->file = game->interface.waiting_file;
    panels_show(game, SCREEN_PLAY);
    commands_run(game, game->interface.waiting);
    // These two close the painting only in a later frame.
    painting->may_discard &= game->quitting || (game->company.client && !company_shares(&game->company));
}

static void save_in(game *game, int unused) {
    if (!painting_save_in(&game->painting, game->file.text))
        return;
    folders_add_recent(&game->recent, game->file.text);
    leave(game, 0);
}

static void save_elsewhere(game *game, int unused) {
    game_interface *interface = &game->interface;
    if (interface->screen == SCREEN_BROWSER && interface->browser.purpose == COMMAND_SAVE_IN) {
        game->file = interface->browser.folder;
        save_in(game, 0);
    } else if (painting_flush(&game->painting)) {
        notices_add(&game->notices, NOTICE_HINT, "The painting is saved as you go");
    } else {
        interface->waiting = interface->screen == SCREEN_UNSAVED ? interface->waiting : COMMAND_NONE;
        panels_browse(game, COMMAND_SAVE_IN);
    }
}

static const binding leaving_bindings[] = {
    {COMMAND_QUIT, quit, false, BINDING_ANYWHERE},
    {COMMAND_TERMINATE, quit, true, BINDING_ANYWHERE},
    {COMMAND_LEAVE, leave, 0, BINDING_ANYWHERE | BINDING_KEEPS_PANEL},
    {COMMAND_SAVE_IN, save_in, 0, BINDING_ANYWHERE | BINDING_KEEPS_PANEL},
    {COMMAND_SAVE_ELSEWHERE, save_elsewhere, 0, BINDING_ANYWHERE | BINDING_KEEPS_PANEL},
    {0},
};

// `list` may be NULL.
static const binding *find_in(const binding *list, const input *input, command asked) {
    unsigned unmet = (input->using_pad ? BINDING_KEYS : BINDING_PAD) | (input->frame.crouch ? 0 : BINDING_WITH_B);
    for (; list && list->command; list++)
        if (list->command == asked && !(list->flags & unmet))
            return list;
    return NULL;
}

// The first list that has the command wins. A command that none has gets a binding that does nothing.
static binding find(const game *game, command asked) {
    const binding *const lists[] = {
        game->interface.screen == SCREEN_PLAY ? game->player.tool->overrides : NULL,
        clips_offered(game) ? clips_bindings : NULL,
        leaving_bindings,
        opening_bindings,
        panels_bindings,
        display_bindings,
        controls_bindings,
        history_bindings,
        jobs_bindings,
        photo_mode_bindings,
        views_bindings,
        together_bindings,
        tools_bindings,
    };
    command first = asked >= COMMAND_KEEP_IN_SLOT ? COMMAND_KEEP_IN_SLOT
                    : asked >= COMMAND_SLOT       ? COMMAND_SLOT
                                                  : SDL_min(asked, COMMAND_CAP);
    const binding *found = NULL;
    for (int i = 0; i < LENGTH(lists) && !found; i++)
        found = find_in(lists[i], &game->input, first);
    for (int i = 0; tools[i] && !found; i++)
        found = find_in(tools[i]->bindings, &game->input, first);
    return found ? (binding){asked, found->run, found->value + (int)(asked - first), found->flags} : (binding){0};
}

// What to do with a file, by its kind. One that is dropped on the browser answers the browser's question.
static command way_to_open(const game *game, const char *file) {
    command purpose = game->interface.screen == SCREEN_BROWSER ? game->interface.browser.purpose : COMMAND_OPEN;
    purpose =
        game->interface.screen == SCREEN_BLACKBOOK && path_has_extension(file, ".png.") ? COMMAND_OPEN_SKETCH : purpose;
    if (path_has_extension(file, IMAGE_TEXTURE_FILES) &&
        (purpose == COMMAND_OPEN_LOGO || game->player.tool == &logo_tool))
        return COMMAND_OPEN_LOGO;
    if (path_has_extension(file, ".jpg.jpeg."))
        return COMMAND_OPEN_SKETCH;
    if (path_has_extension(file, ".png."))
        return purpose == COMMAND_OPEN_SKETCH || game->player.tool == &sketch_tool ? COMMAND_OPEN_SKETCH
                                                                                   : COMMAND_OPEN_STENCIL;
    if ((purpose == COMMAND_SAVE_IN || purpose == COMMAND_EXPORT_IN) && folders_is_folder(file))
        return purpose;
    return purpose == COMMAND_OPEN_MODEL && !path_has_extension(file, OPENING_RECORDINGS) ? purpose : COMMAND_OPEN;
}

command commands_run(game *game, command asked) {
    // A name that is being typed takes every key, and B or Esc cancels only the typing.
    if (!asked || (game->input.typing && asked >= COMMAND_LEFT))
        return asked;
    binding binding = find(game, asked == COMMAND_OPEN ? way_to_open(game, game->file.text) : asked);
    if (game->interface.screen != SCREEN_PLAY && !(binding.flags & BINDING_ON(game->interface.screen)))
        return asked;
    if (game->player.tool == &replay_tool && !(binding.flags & BINDING_IN_REPLAY)) {
        notices_add(&game->notices, NOTICE_HINT, "That has to wait until the replay is stopped");
    } else if (binding.run && (!(binding.flags & BINDING_LEAVES) || commands_may_leave(game, binding.command))) {
        if (binding.flags & BINDING_OPENS)
            panels_show(game, SCREEN_PLAY);
        if (binding.flags & BINDING_OPENS && !places_find(game->file.text))
            folders_add_recent(&game->recent, path_parent(game->file.text).text);
        binding.run(game, binding.value);
    }
    return COMMAND_NONE;
}

void commands_run_chosen(game *game, command chosen) {
    if (chosen && !(find(game, chosen).flags & BINDING_KEEPS_PANEL))
        panels_show(game, SCREEN_PLAY);
    commands_run(game, chosen);
}
