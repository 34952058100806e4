// A painter's link to a server: a visit, over a connection that is made again whenever it drops.
#pragma once

#include "net/transport.h"
#include "net/visit.h"

typedef struct client {
    visit visit;           // its state is for the caller to read, and visit_attach is for the caller to call
    invitation invitation; // with the latest key
    invitation resolved;
    transport transport;
    double last_online; // when it was last online, or else made
    double last_dial, last_write;
    bool behind; // the last update left messages unread
} client;

sb_result client_create(const invitation *invitation, const visit_def *def, client **created, sb_error *error);
// Leaves. NULL is allowed.
void client_destroy(client *client);

// Call it every frame. It waits up to `wait` seconds for the server, and spends up to about `budget` on what has come.
// `presence` may be NULL. The visit ends if a server never answers, but not if one that has answered goes silent.
void client_update(client *client, const protocol_presence *presence, double wait, double budget);
// For the host: sends PROTOCOL_REMOVE, PROTOCOL_TAKE_BACK or PROTOCOL_CHANGE_KEY. False if it is not online.
bool client_order(client *client, protocol_kind kind, uint32_t author);

// A new secret identity.
void client_make_identity(uint8_t identity[PROTOCOL_IDENTITY_BYTES]);
// The identity that a user's lasting secret has in the painting of one invitation. A server learns no other from it.
void client_derive_identity(const uint8_t secret[PROTOCOL_IDENTITY_BYTES], const invitation *invitation,
                            uint8_t identity[PROTOCOL_IDENTITY_BYTES]);
