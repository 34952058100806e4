#include "net/hosting.h"

#include "net/failure.h"
#include "net/headless.h"
#include "net/server.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct hosting {
    server_def def;
    char scene[SYSTEM_PATH_SIZE], recording[SYSTEM_PATH_SIZE];
    uint8_t host_identity[PROTOCOL_IDENTITY_BYTES];
    pthread_t thread;
    atomic_bool stopping;
    pthread_mutex_t lock; // of the state
    hosting_state state;
    uint64_t host_serial, checksum; // as the thread ended
};

static void publish(hosting *hosting, const hosting_state *state) {
    pthread_mutex_lock(&hosting->lock);
    hosting->state = *state;
    pthread_mutex_unlock(&hosting->lock);
}

static sb_result open_server(server_def *def, server **server, sb_error *error) {
    NET_TRY(headless_load(def->scene, def->settings, false, &def->world, error));
    sb_result result = server_create(def, server, error);
    def->place.port = 0;
    return result == SB_ERROR_BUSY ? server_create(def, server, error) : result;
}

static void *run(void *user) {
    hosting *hosting = user;
    server *server = NULL;
    sb_error error;
    sb_result result = open_server(&hosting->def, &server, &error);
    while (result == SB_OK && server && !hosting->stopping) {
        publish(hosting, &(hosting_state){.serving = true, .invitation = server->invitation});
        result = server_update(server, &error);
    }
    if (result != SB_OK)
        publish(hosting, &(hosting_state){.failure = error});
    // What cannot be stored now is still in the recorder, which goes back to the game.
    if (server) {
        server_finish(server, "The host has stopped hosting", &error);
        hosting->host_serial = server->keeper.roster.painters[PROTOCOL_HOST].taken;
        hosting->checksum = sb_world_get_info(hosting->def.world)->checksum;
    }
    server_destroy(server);
    sb_world_destroy(hosting->def.world);
    return NULL;
}

sb_result hosting_start(const server_def *def, hosting **started, sb_error *error) {
    hosting *hosting = *started = calloc(1, sizeof *hosting);
    if (!hosting)
        return NET_OUT_OF_MEMORY(error);
    snprintf(hosting->scene, sizeof hosting->scene, "%s", def->scene);
    snprintf(hosting->recording, sizeof hosting->recording, "%s", def->recording);
    memcpy(hosting->host_identity, def->host_identity, sizeof hosting->host_identity);
    hosting->def = *def;
    hosting->def.world = NULL;
    hosting->def.scene = hosting->scene;
    hosting->def.recording = hosting->recording;
    hosting->def.host_identity = hosting->host_identity;
    hosting->def.settings.warn = NULL; // the game has heard the same from its own world
    pthread_mutex_init(&hosting->lock, NULL);
    if (pthread_create(&hosting->thread, NULL, run, hosting) == 0)
        return SB_OK;
    pthread_mutex_destroy(&hosting->lock);
    free(hosting);
    *started = NULL;
    return NET_FAIL(error, SB_ERROR_MEMORY, "The server's thread cannot be started");
}

hosting_state hosting_get_state(hosting *hosting) {
    pthread_mutex_lock(&hosting->lock);
    hosting_state state = hosting->state;
    pthread_mutex_unlock(&hosting->lock);
    return state;
}

uint64_t hosting_stop(hosting *hosting, uint64_t *checksum) {
    hosting->stopping = true;
    pthread_join(hosting->thread, NULL);
    uint64_t serial = hosting->host_serial;
    *checksum = hosting->checksum;
    pthread_mutex_destroy(&hosting->lock);
    free(hosting);
    return serial;
}
