// `join`: a scripted painter, who plays a recording to a server and writes the painting that comes of it.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/script.h"
#include "common/assets.h"
#include "common/system.h"
#include "net/client.h"
#include "net/failure.h"
#include "net/headless.h"
#include "net/machine.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

// Seconds.
#define WAIT 0.01
#define BUDGET 0.25
#define GIVE_UP_AFTER 60.0

enum { MOST_WAITING = 2048 };

typedef struct painter {
    const options *options;
    client *client;
    sb_world *world;
    sb_recorder *recorder; // it has no file until the end
    sb_error failure;      // of making that
    script script;
    double latest; // the highest time in the painting
} painter;

static void notify(void *user, const char *message) {
    console_warn(NULL, message);
}

static void record(void *user, const sb_event *event) {
    painter *painter = user;
    painter->latest = fmax(painter->latest, event->time);
    sb_recorder_add(painter->recorder, event);
}

static void start_recording(void *user) {
    painter *painter = user;
    const protocol_welcome *welcome = &painter->client->visit.welcome;
    char *scene = assets_scene_name(painter->options->scene);
    sb_recorder_close(painter->recorder, NULL);
    sb_recorder_open_with_settings(NULL, scene ? system_file_name(scene) : NULL, welcome->fingerprint,
                                   &welcome->settings, &painter->recorder, &painter->failure);
    free(scene);
}

static sb_result read_invitation(const char *text, invitation *invitation, sb_error *error) {
    char line[INVITATION_TEXT_SIZE] = "";
    if (strcmp(text, "-") == 0)
        text = fgets(line, sizeof line, stdin) ? line : "";
    return invitation_parse(text, invitation, error);
}

static sb_result update(painter *painter, sb_error *error) {
    const client *client = painter->client;
    client_update(painter->client, NULL, WAIT, BUDGET);
    if (machine_seconds() > client->last_online + GIVE_UP_AFTER && !client->visit.online)
        return NET_FAIL(error, SB_ERROR_IO, "%s:%d has not answered for %.0f seconds", client->invitation.address,
                        client->invitation.port, GIVE_UP_AFTER);
    *error = client->visit.end.code != SB_OK ? client->visit.end : painter->failure;
    return error->code;
}

static sb_result arrive(painter *painter, sb_error *error) {
    const options *options = painter->options;
    invitation invitation;
    visit_def def = {.notify = notify, .restarted = start_recording, .user = painter};
    snprintf(def.name, sizeof def.name, "%s", options->name ? options->name : "Script");
    client_make_identity(def.identity);
    NET_TRY(read_invitation(options->invitation, &invitation, error));
    NET_TRY(client_create(&invitation, &def, &painter->client, error));
    visit *visit = &painter->client->visit;
    while (!visit->welcomed)
        NET_TRY(update(painter, error));

    sb_world_def settings = visit->welcome.settings;
    settings.warn = console_warn;
    NET_TRY(headless_load(options->scene, settings, true, &painter->world, error));
    if (options->play && sb_world_get_info(painter->world)->fingerprint == visit->welcome.fingerprint)
        NET_TRY(script_read(&painter->script, options->play, painter->world, options->skip_missing, error));
    NET_TRY(visit_attach(visit, painter->world, error));
    start_recording(painter);
    sb_listen(painter->world, record, painter);
    for (int shown = 0; !visit->caught_up;) {
        NET_TRY(update(painter, error));
        if ((int)(visit->progress * 100) != shown)
            console_progress("Fetching", visit->progress);
        shown = (int)(visit->progress * 100);
    }
    return SB_OK;
}

static sb_result paint(painter *painter, sb_error *error) {
    const visit *visit = &painter->client->visit;
    double delay = painter->latest;
    while (painter->script.events.size || visit_waiting(visit) || !visit->caught_up) {
        while (painter->script.events.size && visit->caught_up && visit_waiting(visit) < MOST_WAITING)
            NET_TRY(script_play(&painter->script, painter->world, visit->welcome.author, delay, error));
        NET_TRY(update(painter, error));
    }
    return SB_OK;
}

static sb_result join(painter *painter, sb_error *error) {
    const char *out = painter->options->out;
    if (system_describe(out).size > 0)
        return NET_FAIL(error, SB_ERROR_BUSY, "%.800s is there already, and join replaces no file", out);
    // Paint that the server has stored cannot be called back, so a bad folder must be found first.
    char draft[SYSTEM_PATH_SIZE];
    if (!system_make_draft(out, draft))
        return NET_FAIL(error, SB_ERROR_IO, "%.800s: %s", out, strerror(errno));
    system_remove(draft);
    NET_TRY(arrive(painter, error));
    NET_TRY(paint(painter, error));
    NET_TRY(sb_recorder_save_as(painter->recorder, out, NULL, error));
    NET_TRY(sb_recorder_sync(painter->recorder, error));
    uint64_t refusals = painter->client->visit.refusals;
    return refusals ? NET_FAIL(error, SB_ERROR_ARGUMENT, "%.800s lacks the events that the server refused: %" PRIu64,
                               out, refusals)
                    : SB_OK;
}

bool join_run(const options *options) {
    painter painter = {.options = options};
    sb_error error;
    bool done = join(&painter, &error) == SB_OK;
    if (!done)
        console_say("%s", error.message);
    client_destroy(painter.client);
    sb_world_destroy(painter.world);
    sb_recorder_close(painter.recorder, NULL);
    script_free(&painter.script);
    return done;
}
