#include "app/together.h"

#include "app/friends.h"
#include "app/opening.h"
#include "app/panels.h"
#include "app/tools.h"
#include "screens/messages.h"
#include "session/places.h"

#define LINK_DOWN_AFTER 1.0f // seconds

enum { CONNECTING_FRAME_MS = 20 };

static void go_on_alone(game *game) {
    path scene = game->level.scene;
    game->painting.may_discard &= game->quitting;
    if (company_shares(&game->company))
        hand_dry(&game->player.hand, &game->level.gate);
    if (!company_leave(&game->company) && painting_flush(&game->painting))
        NOTICES_TRY(&game->notices,
                    opening_open(game, scene.text, path_format("%s", game->painting.file.text).text, &cause));
}

// A server names its model, but cannot have the game open a file: that must be the one that the player has opened.
static sb_result choose_scene(const game *game, const protocol_welcome *welcome, path *scene, sb_error *error) {
    const level *level = &game->level;
    const place *place = places_find(welcome->scene);
    *scene = path_format("%s", place                 ? place->scene
                               : level->world        ? level->scene.text
                               : game->options.scene ? game->options.scene
                                                     : "");
    bool same_shape =
        level->world && level->def.unit == welcome->settings.unit && level->def.up_axis == welcome->settings.up_axis;
    bool same_name = !strcmp(path_name(scene->text), welcome->scene);
    if (place ||
        (level->world ? level->info->fingerprint == welcome->fingerprint || (same_name && !same_shape) : *scene->text))
        return SB_OK;
    return same_name ? FAIL(error, SB_ERROR_VERSION, "The server has another version of %s. Get its file from the host",
                            welcome->scene)
                     : FAIL(error, SB_ERROR_NOT_FOUND, "The server paints on %s. Open that model first, and then join",
                            welcome->scene);
}

static sb_result open_shared(game *game, sb_error *error) {
    const protocol_welcome *welcome = &game->company.client->visit.welcome;
    path scene;
    RETURN_IF_FAILED(choose_scene(game, welcome, &scene, error));
    RETURN_IF_FAILED(opening_start_with(game, scene.text, &welcome->settings, error));
    return company_attach(&game->company, error);
}

sb_result together_join_at_start(game *game, sb_error *error) {
    company *company = &game->company;
    RETURN_IF_FAILED(company_join(company, game->options.join, error));
    while (!company->client->visit.welcomed) {
        RETURN_IF_FAILED(company_update(company, NULL, 0, error));
        opening_show_loading(game, "the shared painting");
        SDL_Delay(CONNECTING_FRAME_MS);
    }
    return open_shared(game, error);
}

static sb_result keep_up(game *game, float seconds, sb_error *error) {
    company *company = &game->company;
    protocol_presence presence = friends_describe_player(game);
    uint64_t checksum = game->level.info->checksum;
    RETURN_IF_FAILED(company_update(company, &presence, seconds, error));
    const visit *visit = &company->client->visit;
    if (!visit->caught_up || visit_waiting(visit) || checksum != game->level.info->checksum)
        game->unchanged_seconds = 0;
    if (!visit->welcomed)
        return SB_OK;
    if (!company_shares(company)) {
        if (!painting_may_close(&game->painting))
            return FAIL(error, SB_ERROR_IO, "Joining would lose paint that is not saved");
        panels_show(game, SCREEN_PLAY);
        return open_shared(game, error);
    }
    // All clocks keep near the latest. One that leapt during a line would lay all that time's paint at once.
    if (game->player.hand.grip.pressure == 0)
        game->level.gate.time = fmax(game->level.gate.time, game->painting.latest);
    return SB_OK;
}

void together_update(game *game, float seconds) {
    sb_error error;
    if (game->company.client && keep_up(game, seconds, &error) != SB_OK) {
        bool shared = company_shares(&game->company);
        go_on_alone(game);
        notices_add(&game->notices, shared ? NOTICE_WARNING : NOTICE_ERROR, "%s%s", error.message,
                    shared ? ". You go on alone, and the painting is in your gallery" : "");
    }
    if (friends_update(game, seconds))
        game->unchanged_seconds = 0;
}

void together_draw_progress(const game *game, float *y) {
    const company *company = &game->company;
    const visit *visit = company->client ? &company->client->visit : NULL;
    if (!visit || visit->caught_up)
        return;
    if (!visit->welcomed)
        messages_show_caption(game->interface.draw, "Connecting…", y);
    else if (company->offline_seconds > LINK_DOWN_AFTER)
        messages_show_caption(game->interface.draw, "The link is down, and the game keeps trying", y);
    else if (visit->progress < 1 && !company->hosting)
        messages_show_progress(game->interface.draw, "Fetching the painting", visit->progress, y);
}

static void host(game *game, int unused) {
    const char *address = together_panel_address(&game->interface.together);
    hand_dry(&game->player.hand, &game->level.gate);
    if (NOTICES_TRY(&game->notices, company_host(&game->company, address, opening_show_loading, game, &cause)))
        notices_add(&game->notices, NOTICE_INFO, "Hosting at %s:%d. Copy the invitation, and pass it on",
                    game->company.invitation.address, game->company.invitation.port);
    widgets_reset(&game->interface.widgets);
}

static void join(game *game, int unused) {
    char *pasted = SDL_GetClipboardText();
    NOTICES_TRY(&game->notices, company_join(&game->company, pasted, &cause));
    SDL_free(pasted);
}

static void part(game *game, int unused) {
    bool shared = company_shares(&game->company);
    go_on_alone(game);
    if (shared)
        notices_add(&game->notices, NOTICE_INFO, "You go on alone, and the painting is in your gallery");
}

enum { ON_PANEL = BINDING_ON(SCREEN_TOGETHER) | BINDING_KEEPS_PANEL };

const binding together_bindings[] = {
    {COMMAND_HOST, host, 0, ON_PANEL},
    {COMMAND_JOIN, join, 0, ON_PANEL | BINDING_LEAVES},
    {COMMAND_PART, part, 0, 0},
    {0},
};
