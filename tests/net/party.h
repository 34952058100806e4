// Painters and a server in one program, on the loopback address. Each painter has a relay of its own.
#pragma once

#include "net/client.h"
#include "net/headless.h"
#include "net/relay.h"
#include "net/server.h"
#include "support/children.h"
#include "support/props.h"

#include <stdio.h>

#define PARTY_PATIENCE 60.0 // seconds, after which a wait fails its test

enum { PARTY_MOST = PROTOCOL_MAX_PAINTERS + 1 };

// A wall 2 m square that faces +Z, and a board in front of it.
static const char party_model[] =
    "o wall\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
    "o prop_board\nv 0.7 0.7 0.1\nv 0.9 0.7 0.1\nv 0.9 0.9 0.1\nv 0.7 0.9 0.1\nf 5 6 7 8\n";

typedef struct painter {
    client *client;
    visit *visit;
    sb_world *world;
    relay *relay;
    protocol_presence presence;
    bool stalled; // its program does nothing
    int restarts;
    uint64_t sprays; // that the listener has got since the last restart
    char notice[1200];
} painter;

typedef struct party {
    const char *scene, *recording;
    server_def def;
    server *server; // NULL if it is another program
    invitation invitation;
    uint8_t host_identity[PROTOCOL_IDENTITY_BYTES];
    painter painters[PARTY_MOST];
    int count;
} party;

static inline sb_world_def party_settings(void) {
    sb_world_def settings = sb_make_world_def(NULL);
    settings.texture_size = 128;
    return settings;
}

static inline void party_serve(party *party) {
    party->def = (server_def){.settings = party_settings(),
                              .scene = party->scene,
                              .recording = party->recording,
                              .place = {INVITATION_LOOPBACK, party->invitation.port, {0}},
                              .host_identity = party->host_identity};
    server_def *def = &party->def;
    assert_ok(headless_load(party->scene, def->settings, false, &def->world, &error));
    assert_ok(sb_recorder_open_with_settings(def->recording, "party.obj", 0, &def->settings, &def->recorder, &error));
    assert_ok(server_create(def, &party->server, &error));
    party->invitation = party->server->invitation;
}

static inline void party_stop_serving(party *party) {
    server_destroy(party->server);
    party->server = NULL;
    sb_recorder_close(party->def.recorder, NULL);
    sb_world_destroy(party->def.world);
    party->def = (server_def){0};
}

// It has no server yet. `recording` is a file name.
static inline party *party_make(const char *recording) {
    party *party = calloc(1, sizeof *party);
    party->scene = testing_write("party.obj", party_model, strlen(party_model));
    party->recording = testing_path(recording);
    client_make_identity(party->host_identity);
    return party;
}

static inline party *party_start(const char *recording) {
    party *party = party_make(recording);
    party_serve(party);
    return party;
}

// Has `spraybake-cli serve` be the server, on the party's port if it has had one.
static inline child party_start_tool(party *party, const char *texture_size) {
    char place[32], line[INVITATION_TEXT_SIZE] = "";
    snprintf(place, sizeof place, "127.0.0.1:%d", party->invitation.port);
    const char *tool = BUILD_DIR "/spraybake-cli";
    child server = children_start((const char *const[]){tool, "serve", party->scene, party->recording, "--listen",
                                                        place, "--texture-size", texture_size, NULL},
                                  testing_path("server.log"));
    assert_true(read(server.output, line, sizeof line - 1) > 0);
    close(server.output);
    assert_ok(invitation_parse(line, &party->invitation, &error));
    return server;
}

static inline void party_kill_tool(child server) {
    kill(server.process, SIGKILL);
    assert_false(children_wait(server));
}

static inline void party_end(party *party) {
    for (painter *painter = party->painters; painter < party->painters + party->count; painter++) {
        client_destroy(painter->client);
        sb_world_destroy(painter->world);
        relay_close(painter->relay);
    }
    party_stop_serving(party);
    free(party);
}

static inline void party_update(party *party) {
    for (painter *painter = party->painters; painter < party->painters + party->count; painter++) {
        if (!painter->stalled)
            client_update(painter->client, &painter->presence, 0, 1);
        relay_update(painter->relay);
    }
    if (party->server)
        assert_ok(server_update(party->server, &error));
    else
        usleep(1000);
}

#define party_await(party, condition)                                                                                  \
    for (double deadline = machine_seconds() + PARTY_PATIENCE; !(condition); party_update(party))                      \
        if (machine_seconds() > deadline)                                                                              \
    testing_fail(__FILE__, __LINE__, "gave up waiting until %s", #condition)

static inline void party_notify(void *user, const char *message) {
    snprintf(((painter *)user)->notice, sizeof((painter *)user)->notice, "%s", message);
}

static inline void party_restarted(void *user) {
    painter *painter = user;
    painter->restarts++;
    painter->sprays = 0;
}

static inline void party_hear(void *user, const sb_event *event) {
    ((painter *)user)->sprays += event->op == SB_OP_SPRAY;
}

// Starts to connect. The name "host" makes it the host.
static inline painter *party_dial(party *party, const char *name, invitation invitation) {
    painter *painter = &party->painters[party->count++];
    painter->relay = relay_open(invitation.port, (uint64_t)party->count);
    invitation.port = painter->relay->port;
    visit_def def = {.notify = party_notify, .restarted = party_restarted, .user = painter};
    snprintf(def.name, sizeof def.name, "%s", name);
    client_make_identity(def.identity);
    if (!strcmp(name, "host"))
        memcpy(def.identity, party->host_identity, sizeof def.identity);
    assert_ok(client_create(&invitation, &def, &painter->client, &error));
    painter->visit = &painter->client->visit;
    return painter;
}

static inline sb_world *party_world(const char *scene, bool with_gl) {
    sb_world_def def = with_gl ? testing_world_def() : party_settings();
    def.texture_size = party_settings().texture_size;
    def.paint_budget = SB_MIN_PAINT_BUDGET;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, scene, &error));
    return world;
}

static inline painter *party_join(party *party, const char *name, bool with_gl) {
    sb_world *world = party_world(party->scene, with_gl);
    painter *painter = party_dial(party, name, party->invitation);
    painter->world = world;
    party_await(party, painter->visit->welcomed);
    assert_ok(visit_attach(painter->visit, world, &error));
    sb_listen(world, party_hear, painter);
    party_await(party, painter->visit->caught_up);
    return painter;
}

static inline uint64_t party_checksum(const sb_world *world) {
    return sb_world_get_info(world)->checksum;
}

// Whether all who still take part have nothing on its way, and agree.
static inline bool party_is_settled(const party *party) {
    const sb_world *first = party->def.world;
    for (const painter *painter = party->painters; painter < party->painters + party->count; painter++) {
        if (!painter->world || painter->stalled || painter->visit->end.code != SB_OK)
            continue;
        first = first ? first : painter->world;
        if (!painter->visit->caught_up || visit_waiting(painter->visit) ||
            party_checksum(painter->world) != party_checksum(first))
            return false;
    }
    return true;
}

static inline void party_apply(const painter *painter, sb_event event) {
    event.author = painter->visit->welcome.author;
    props_apply(painter->world, event);
}

static inline sb_event party_ray(float x, float y, sb_color color) {
    return props_ray((sb_vec3){x, y, 0.3f}, (sb_vec3){x, y, 0}, color, 10, 2);
}

static inline void party_spray(const painter *painter, int count) {
    for (int i = 0; i < count; i++)
        party_apply(painter, party_ray((float)(i % 97) / 97, (float)(i % 89) / 89, 0xff0000));
}
