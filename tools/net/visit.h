// A painter's side of the protocol. It reads and writes queues of bytes, and knows no network and no clock.
#pragma once

#include "net/invitation.h"
#include "net/protocol.h"

typedef struct visit_def {
    char name[PROTOCOL_NAME_SIZE];
    uint8_t identity[PROTOCOL_IDENTITY_BYTES]; // a secret: the server takes whoever has it for the same painter
    // Gets a sentence for the user. May be NULL.
    void (*notify)(void *user, const char *message);
    // Called when the world has been reset, and its listener is about to get the painting from its start. May be NULL.
    void (*restarted)(void *user);
    void *user;
} visit_def;

// Another painter.
typedef struct visit_painter {
    uint32_t author;
    char name[PROTOCOL_NAME_SIZE];
    protocol_presence presence;
} visit_painter;

// A zeroed one, with its `def` filled in, is ready for visit_connect.
typedef struct visit {
    visit_def def;
    bool welcomed; // at some time, so `welcome` says which scene to load
    protocol_welcome welcome;
    bool online;    // it has been welcomed over the present connection
    bool caught_up; // and has since had all that the server had
    float progress; // towards that, from 0 to 1
    sb_error end;   // why it is over for good, if the code is not SB_OK
    uint64_t refusals;
    sb_error last_refusal;
    visit_painter others[PROTOCOL_MAX_PAINTERS];
    int other_count;
    bool wants_new_connection;
    bool has_new_key; // for that connection
    uint8_t new_key[INVITATION_KEY_BYTES];

    sb_world *world;
    sb_peer *peer;
    sb_codec *encoder, *decoder; // NULL until it has said FOLLOW over the present connection
    uint64_t place;              // in the server's order
    uint64_t settled, sent;      // the serials of its last event that has had an answer, and that has been sent
    uint64_t last_large;         // that of the last one that was not small
    bool restarting;             // its own events are not shown until it has caught up
    int mismatches;              // of checksums, since it last caught up
    wire_queue presence;         // the last one that was sent
} visit;

// Starts on a new connection.
void visit_connect(visit *visit, wire_queue *out);
// The connection has gone.
void visit_disconnect(visit *visit);
void visit_free(visit *visit);

// Once it is welcomed, gives it the world. That has the welcome's scene, and either no event or the whole painting.
// From now on, what is applied to the world is this painter's. SB_ERROR_VERSION if the scene is not the server's.
sb_result visit_attach(visit *visit, sb_world *world, sb_error *error);

// Acts on the first message of the queue. False if there is none that it can act on.
bool visit_read(visit *visit, wire_queue *in);
// Writes the events that wait, as far as the window allows, and the presence if it has changed. That may be NULL.
void visit_write(visit *visit, const protocol_presence *presence, wire_queue *out);

// How many of its own events the server has not answered.
uint32_t visit_waiting(const visit *visit);
