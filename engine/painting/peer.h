// Prediction: a painter's own events are applied at once, and later take the places that a server gives them.
//
// The events that are predicted depend on their own author's state alone, so another painter's event can be applied
// after them as if it had come before. Only the order of the history's entries is then wrong, and perhaps the scene
// that the predicted rays met. The peer notes the true order, and the baker has it put right before it next bakes.
#pragma once

#include "painting/painting.h"

// An event that the server has yet to confirm.
typedef struct waiting_event {
    uint8_t *packet;
    size_t size;
    uint32_t first_entry, entry_count; // that it added, if it is shown
    bool shown;                        // it has been applied
    uint32_t moved;                    // 1 + the index of the object that it moves, or 0
} waiting_event;

// A zeroed one with the first four set has nothing waiting.
typedef struct peer {
    painting *painting;
    uint32_t author;
    sb_listener *send;
    void *user;
    ARRAY(waiting_event) waiting; // from `oldest` on
    size_t oldest;
    size_t next;               // the first that has been neither shown nor passed over
    size_t shown_count, moves; // among those that wait
    bool paused;               // nothing is to be shown
    bool dropped;              // there was no memory to queue a pose
    ARRAY(uint32_t) confirmed; // the entries that the server has ordered since the last reordering, in that order
    bool unsettled;            // the server has sent an event of another's since then
    reordering order;
    uint32_t groups_made;
} peer;

void peer_free(peer *peer);

// As their public calls have it.
sb_result peer_apply(peer *peer, const sb_event *given, sb_error *error);
sb_result peer_flush_poses(peer *peer, sb_error *error);
sb_result peer_receive(peer *peer, const sb_event *event, sb_error *error);
sb_result peer_confirm(peer *peer, sb_error *error);
sb_result peer_refuse(peer *peer, sb_error *error);
void peer_resume(peer *peer);
// `place` is one in `waiting`.
sb_event peer_event_at(const peer *peer, size_t place);

// For the painting: it announces an event while `predicting`, or has been reset.
void peer_hear(peer *peer, const sb_event *event);
void peer_follow_reset(peer *peer);

// For the baker, if `unsettled`. The first works out `order`, and is false when out of memory. Once the baker has room
// to follow that, the second gives it to the history, and is false likewise.
bool peer_find_order(peer *peer);
bool peer_settle(peer *peer);
