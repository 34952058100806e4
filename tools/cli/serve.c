// `serve`: keeps one painting for several painters, until it is interrupted.
#include "cli/commands.h"
#include "cli/console.h"
#include "common/assets.h"
#include "net/failure.h"
#include "net/headless.h"
#include "net/server.h"

#include <cJSON.h>
#include <stdlib.h>
#include <strings.h>

static void log_line(void *user, const char *line) {
    console_say("%s", line);
}

// A recording that exists keeps its settings. Those that it leaves open are the game's.
static sb_result choose_settings(const options *options, sb_world_def *settings, sb_error *error) {
    bool exists = system_describe(options->recording).size > 0;
    *settings = scene_options_resolve(exists ? &(scene_options){0} : &options->level, NULL);
    if (exists)
        NET_TRY(sb_recording_get_settings(options->recording, settings, error));
    if (!scene_options_has_density(settings))
        settings->min_scene_texels = SCENE_OPTIONS_GAME_TEXELS;
    settings->warn = console_warn;
    return SB_OK;
}

// Events of one scene must never be added to the painting of another. An edited model keeps its name, and a renamed
// one its fingerprint.
static sb_result check_scene(const server_def *def, sb_error *error) {
    char line[2 * SYSTEM_PATH_SIZE] = "";
    FILE *file = fopen(def->recording, "rb");
    cJSON *head = file && fgets(line, sizeof line, file) ? cJSON_Parse(line) : NULL;
    const char *scene = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(head, "scene"));
    const char *fingerprint = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(head, "fingerprint"));
    char *name = scene && *scene ? assets_scene_name(scene) : NULL;
    sb_result result = SB_OK;
    if (name && strcasecmp(system_file_name(name), system_file_name(def->scene)) != 0 &&
        !(fingerprint && strtoull(fingerprint, NULL, 16) == sb_world_get_info(def->world)->fingerprint))
        result = NET_FAIL(error, SB_ERROR_ARGUMENT, "%.400s was painted on %.250s, not on %.250s", def->recording,
                          scene, system_file_name(def->scene));
    free(name);
    cJSON_Delete(head);
    if (file)
        fclose(file);
    return result;
}

static sb_result serve(const options *options, server *server, sb_error *error) {
    if (!isnan(options->take_back)) {
        uint32_t author = (uint32_t)options->take_back;
        console_say("strokes of painter %u that are taken back: %u", author, keeper_take_back(&server->keeper, author));
        NET_TRY(keeper_store(&server->keeper, error));
    }
    char text[INVITATION_TEXT_SIZE];
    invitation_format(&server->invitation, text);
    console_defer_interrupts(true);
    puts(text);
    fflush(stdout);
    while (!console_interrupted())
        NET_TRY(server_update(server, error));
    return server_finish(server, NULL, error);
}

static sb_result open_server(const options *options, server_def *def, server **server, sb_error *error) {
    NET_TRY(choose_settings(options, &def->settings, error));
    NET_TRY(headless_load(options->scene, def->settings, false, &def->world, error));
    NET_TRY(check_scene(def, error));
    NET_TRY(sb_recorder_open_with_settings(def->recording, system_file_name(def->scene),
                                           sb_world_get_info(def->world)->fingerprint, &def->settings, &def->recorder,
                                           error));
    return server_create(def, server, error);
}

bool serve_run(const options *options) {
    char *scene = assets_scene_name(options->scene);
    server_def def = {.scene = scene,
                      .recording = options->recording,
                      .place = options->listen,
                      .new_key = options->new_key,
                      .log = log_line};
    server *server = NULL;
    sb_error error;
    sb_result result = scene ? open_server(options, &def, &server, &error) : NET_OUT_OF_MEMORY(&error);
    if (result == SB_OK && server)
        result = serve(options, server, &error);
    server_destroy(server);
    if (sb_recorder_close(def.recorder, result == SB_OK ? &error : NULL) != SB_OK || result != SB_OK) {
        console_say("%s", error.message);
        result = error.code;
    }
    sb_world_destroy(def.world);
    free(scene);
    return result == SB_OK;
}
