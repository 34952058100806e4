// Secure, ordered streams of bytes over UDP: ENet's connections, each with a channel.
//
// Every datagram also carries a short keyed hash, in the place of ENet's checksum. ENet drops one that lacks it before
// it keeps or answers anything, so to a stranger a server is a closed port.
#pragma once

#include "net/channel.h"

// More than there can be painters, so that one whose link has dropped can come back before the old one times out.
enum { TRANSPORT_CONNECTIONS = 48 };

typedef enum connection_state {
    CONNECTION_FREE,
    CONNECTION_DIALLING,
    CONNECTION_OPEN,
    CONNECTION_CLOSING,
    CONNECTION_LOST, // `in` still has what arrived. Call transport_release
} connection_state;

typedef struct connection {
    connection_state state;
    wire_queue in, out; // plain bytes: what has arrived, and what is still to be sent
    size_t in_flight;   // bytes that the other end has not acknowledged
    double since;       // when it came into its state
    channel channel;
    struct _ENetPeer *peer; // NOLINT(bugprone-reserved-identifier,clang-diagnostic-reserved-identifier)
} connection;

// A zeroed one is closed. It must not move while it is open.
typedef struct transport {
    struct _ENetHost *host; // NOLINT(bugprone-reserved-identifier,clang-diagnostic-reserved-identifier)
    bool serving;
    uint8_t key[INVITATION_KEY_BYTES];
    connection connections[TRANSPORT_CONNECTIONS]; // a painter uses only the first
} transport;

// A port of 0 is replaced by the one that the system chose. SB_ERROR_BUSY if the place cannot be had.
sb_result transport_listen(transport *transport, invitation *place, sb_error *error);
// Looks the name up, and puts the IPv4 address in its place.
sb_result transport_resolve(invitation *place, sb_error *error);
sb_result transport_dial(transport *transport, const invitation *place, sb_error *error);
// Tells the other ends, once, and frees everything.
void transport_close(transport *transport);

// Sends what waits, and takes in what has come, for which it waits up to `seconds`.
void transport_update(transport *transport, double seconds);
// The connection is lost once the other end has all of `out`, or after a few seconds.
void transport_hang_up(connection *connection);
// Ends it at once, if it is not lost already, and frees it.
void transport_release(transport *transport, connection *connection);
