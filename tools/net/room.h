// The server's side of the protocol. It reads and writes queues of bytes, and knows no network and no clock.
#pragma once

#include "net/seat.h"

enum { ROOM_SEATS = 48 };

// A zeroed one, with the first group of fields filled in, is empty.
typedef struct room {
    keeper *keeper;
    protocol_welcome welcome; // its scene, fingerprint and settings
    bool has_host;
    uint8_t host_identity[PROTOCOL_IDENTITY_BYTES];
    void (*log)(void *user, const char *line); // may be NULL
    void *user;

    seat seats[ROOM_SEATS];
    double now, last_store, last_presences;
    bool stalled;      // the disk has failed, so no event is taken until it works again
    bool changing_key; // nobody is let in until the server has taken up the roster's key
} room;

// Gives a free seat to a new connection. The queues must last until room_release.
void room_admit(room *room, seat *seat, wire_queue *in, wire_queue *out);
// The connection has ended.
void room_release(room *room, seat *seat);

// Reads each seat's messages, applies and stores events, and writes what is due. True if it has more to do at once.
bool room_update(room *room, double now);
// Sends everybody away: for good if there is a reason, and with NULL to come back when they can.
void room_dismiss(room *room, const char *reason);
