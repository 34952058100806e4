// One painter's place at the server, and feeding them the server's order.
#pragma once

#include "net/keeper.h"

typedef enum seat_state {
    SEAT_FREE,
    SEAT_NEW,       // it has not said HELLO
    SEAT_WELCOMED,  // it is loading the scene
    SEAT_FOLLOWING, // it sends events, and gets batches
    SEAT_LEAVING,   // its connection is to end, once `out` has been sent
} seat_state;

typedef struct seat {
    seat_state state;
    wire_queue *in, *out; // its connection's
    double since;
    uint32_t author;

    sb_codec *decoder, *encoder;
    wire_queue waiting; // its events that have had no answer yet, still encoded
    double work_left;   // see rules.h

    ledger_cursor cursor;
    uint64_t settled; // it has had an answer for its events up to this serial, so it gets those as anyone's
    bool owed_batch;  // even an empty one, which tells it that it has caught up

    protocol_presence presence;
    double held_since;
    uint64_t stale; // a bit for each seat whose latest presence it has not been sent
} seat;

static inline bool seat_is_painter(const seat *seat) {
    return seat->state == SEAT_WELCOMED || seat->state == SEAT_FOLLOWING;
}

// Whether its link has taken most of what it was given. A slow one gets nothing more until then.
bool seat_has_room(const seat *seat);
// Answers FOLLOW. False if the message is wrong.
bool seat_follow(seat *seat, const keeper *keeper, wire_reader *message);
// Sends the next batch, if there is one and it has room. False if the ledger cannot be read.
bool seat_feed(seat *seat, const keeper *keeper);
void seat_free(seat *seat);
