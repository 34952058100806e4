// The public calls on a peer.
#include "api/world.h"

#include "base/memory.h"
#include "painting/peer.h"

struct sb_peer {
    peer peer;
    sb_world *world;
};

#define peer_missing(error) error_set(error, SB_ERROR_ARGUMENT, "there is no peer")

sb_result sb_peer_create(sb_world *world, uint32_t author, sb_listener *send, void *user, sb_peer **made,
                         sb_error *error) {
    if (!world || !send || !made)
        return error_set(error, SB_ERROR_ARGUMENT, "a peer needs a world, a way to send, and a place for its handle");
    *made = NULL;
    if (world->painting.peer)
        return error_set(error, SB_ERROR_BUSY, "the world already has a peer");
    if (world->painting.history.depth != HISTORY_UNLIMITED)
        return error_set(error, SB_ERROR_ARGUMENT, "a peer's world must keep its whole history, with no undo_depth");
    if (!(*made = memory_alloc(sizeof **made)))
        return error_memory(error);
    **made = (sb_peer){{.painting = &world->painting, .author = author, .send = send, .user = user}, world};
    world->painting.peer = &(*made)->peer;
    return world_changed(world, SB_OK);
}

// With no memory to put the entries in order, they stay as they came.
void sb_peer_destroy(sb_peer *peer) {
    if (!peer)
        return;
    if (peer->world->baker)
        baker_leave_peer(peer->world->baker);
    peer->world->painting.peer = NULL;
    peer->world->painting.history.predicted = 0;
    world_changed(peer->world, SB_OK);
    peer_free(&peer->peer);
    memory_free(peer);
}

sb_result sb_peer_receive(sb_peer *peer, const sb_event *event, sb_error *error) {
    return peer ? world_changed(peer->world, peer_receive(&peer->peer, event, error)) : peer_missing(error);
}

sb_result sb_peer_confirm(sb_peer *peer, sb_error *error) {
    return peer ? world_changed(peer->world, peer_confirm(&peer->peer, error)) : peer_missing(error);
}

sb_result sb_peer_refuse(sb_peer *peer, sb_error *error) {
    return peer ? world_changed(peer->world, peer_refuse(&peer->peer, error)) : peer_missing(error);
}

void sb_peer_restart(sb_peer *peer) {
    if (!peer)
        return;
    peer->peer.paused = true;
    sb_reset(peer->world);
}

sb_result sb_peer_resume(sb_peer *peer, sb_error *error) {
    if (!peer)
        return peer_missing(error);
    peer_resume(&peer->peer);
    return world_changed(peer->world, SB_OK);
}

uint32_t sb_peer_waiting(const sb_peer *peer) {
    return peer ? (uint32_t)(peer->peer.waiting.count - peer->peer.oldest) : 0;
}

bool sb_peer_get_event(const sb_peer *peer, uint32_t index, sb_event *event) {
    if (index >= sb_peer_waiting(peer) || !event)
        return false;
    *event = peer_event_at(&peer->peer, peer->peer.oldest + index);
    return true;
}
