// A server for one painting: a keeper, a room, and the transport that joins the room to its painters.
#pragma once

#include "net/room.h"
#include "net/transport.h"

typedef struct server_def {
    sb_world *world;       // with its scene loaded, and no event. It needs no GL and no history
    sb_world_def settings; // which it was made with
    const char *scene;     // a place's name or a model's path. Painters are told only its last part
    const char *recording;
    sb_recorder *recorder; // which has that file open. Nothing else may use it or the world while the server lasts
    invitation place;      // where to listen, without the key. With a port of 0 the system chooses
    const uint8_t *host_identity;              // of the painter who hosts, or NULL if there is none
    bool new_key;                              // in place of the painting's
    void (*log)(void *user, const char *line); // gets who comes and goes, and trouble with the disk; may be NULL
    void *user;
} server_def;

typedef struct server {
    keeper keeper;
    room room;
    transport transport;
    invitation invitation;
    bool busy;
} server;

// Reads the recording, and starts to listen. SB_ERROR_BUSY if the place cannot be had.
sb_result server_create(const server_def *def, server **created, sb_error *error);
// Serves for a moment. It fails only if it cannot go on.
sb_result server_update(server *server, sb_error *error);
// Stores what it has taken, and gives the painters a few seconds to get it. With a `farewell` they are told that they
// cannot come back.
sb_result server_finish(server *server, const char *farewell, sb_error *error);
// NULL is allowed.
void server_destroy(server *server);
