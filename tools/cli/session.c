#include "cli/session.h"

#include "cli/console.h"
#include "common/assets.h"
#include "common/model_changes.h"
#include "common/system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define PROGRESS_SECONDS 0.25

bool session_check(const session *session, sb_result result) {
    if (result != SB_OK)
        console_say("%s", session->error.message);
    return result == SB_OK;
}

// Where the recording chose no density, the default is only the least, and finer textures raise it. The game of release
// 1.0 wrote a fingerprint and no settings, and gave a small scene more texels.
static void raise_default_density(const session *session, sb_world_def *def) {
    enum { SMALLEST_CANVAS = 80 * 80 };
    bool from_game = session->replay && sb_replay_get_info(session->replay)->fingerprint != 0;
    if (!scene_options_has_density(def))
        def->min_scene_texels = from_game ? SCENE_OPTIONS_GAME_TEXELS : SMALLEST_CANVAS;
}

static void hear_warning(void *user, const char *message) {
    session *session = user;
    console_warn(NULL, message);
    if (session->warnings)
        cJSON_AddItemToArray(session->warnings, cJSON_CreateString(message));
}

static bool load_scene(session *session) {
    const options *options = session->options;
    sb_world_def def = scene_options_resolve(&options->level, session->replay);
    def.gl_loader = options->recording ? sb_context_loader : NULL;
    def.warn = hear_warning;
    def.user = session;
    raise_default_density(session, &def);
    assets_world_def(options->scene, &def);
    char *path = assets_scene_path(options->scene);
    bool loaded = session_check(session, sb_world_create(&def, &session->world, &session->error)) &&
                  session_check(session, sb_world_load(session->world, path, &session->error));
    free(path);
    return loaded;
}

// Folders differ from one machine to the next.
static bool same_file_name(const char *scene, const char *other_scene) {
    char *path = assets_scene_path(scene), *other = assets_scene_path(other_scene);
    bool same = path && other && strcasecmp(system_file_name(path), system_file_name(other)) == 0;
    free(path);
    free(other);
    return same;
}

static void warn_of_other_scene(const session *session) {
    const options *options = session->options;
    const sb_replay_info *info = sb_replay_get_info(session->replay);
    if (info->fingerprint == sb_world_get_info(session->world)->fingerprint)
        return;
    if (*info->scene && !same_file_name(info->scene, options->scene))
        console_say("warning: %s was painted on %s, not on %s", options->recording, info->scene, options->scene);
    else if (info->fingerprint != 0)
        console_say("warning: %s has changed since %s was painted on it", options->scene, options->recording);
}

// With rests, the paint follows its parts into an edited model, under any file name.
static void tell_of_changes(const session *session) {
    const options *options = session->options;
    const sb_replay_info *info = sb_replay_get_info(session->replay);
    model_changes changes = model_changes_find(session->world, session->replay);
    if (changes.unrelated)
        console_say("warning: %s has none of the objects that %s was painted on", options->scene, options->recording);
    else if (changes.text[0] && info->has_rests)
        console_say("%s has been edited, and each part keeps its paint. %s", options->scene, changes.text);
    else if (changes.text[0] && info->fingerprint &&
             info->fingerprint != sb_world_get_info(session->world)->fingerprint)
        console_say("warning: %s", changes.text);
}

// Most recordings are played within one step, and show no progress.
static bool seek(session *session, double time) {
    const sb_replay_info *info = sb_replay_get_info(session->replay);
    for (bool arrived = false, slow = false; !arrived;) {
        if (!console_check_interrupt() ||
            !session_check(session,
                           sb_replay_seek_for(session->replay, session->world, time, session->options->skip_missing,
                                              PROGRESS_SECONDS, &arrived, &session->error)))
            return false;
        if ((slow |= !arrived))
            console_progress("Reading", arrived ? 1 : (double)info->applied / (double)info->events);
    }
    return true;
}

static bool apply_recording(session *session) {
    const char *path = session->options->recording;
    const sb_replay_info *info = sb_replay_get_info(session->replay);
    if (!info->has_rests)
        warn_of_other_scene(session);
    if (!seek(session, INFINITY))
        return false;
    tell_of_changes(session);
    if (info->torn_line)
        console_say("warning: %s: line %" PRIu64 " was cut short, and is dropped", path, info->torn_line);
    if (info->skipped)
        console_say("warning: %s: events that do not fit the scene, and were skipped: %" PRIu64, path, info->skipped);
    return true;
}

bool session_open(session *session, const options *options) {
    *session = (struct session){.options = options, .warnings = cJSON_CreateArray()};
    if (!options->recording)
        return load_scene(session);
    return session_check(session, sb_replay_open(options->recording, &session->replay, &session->error)) &&
           session_check(session, sb_context_create(false, &session->context, &session->error)) &&
           load_scene(session) && apply_recording(session);
}

void session_close(session *session) {
    sb_replay_close(session->replay);
    sb_world_destroy(session->world);
    cJSON_Delete(session->warnings);
    sb_context_destroy(session->context);
}

bool session_listen_again(session *session, sb_listener *listener, void *user) {
    sb_result result = sb_replay_seek(session->replay, session->world, -1, true, &session->error);
    sb_listen(session->world, listener, user);
    if (result == SB_OK)
        result = sb_replay_seek(session->replay, session->world, INFINITY, true, &session->error);
    sb_listen(session->world, NULL, NULL);
    return session_check(session, result);
}

bool session_bake(session *session, double time, bool show_progress) {
    if (!seek(session, time))
        return false;
    const sb_world_info *info = sb_world_get_info(session->world);
    double total = (double)info->unbaked;
    do {
        if (!console_check_interrupt() ||
            !session_check(session, sb_update_for(session->world, PROGRESS_SECONDS, &session->error)))
            return false;
        if (show_progress)
            console_progress("Baking", 1 - (double)info->unbaked / fmax(total, 1));
    } while (info->unbaked > 0);
    return true;
}

bool session_check_output(session *session, const char *path) {
    return !path || session_check(session, sb_world_check_output(session->world, path, &session->error));
}
