#include "net/transport.h"

#include "net/failure.h"
#include "net/machine.h"

#include <enet/enet.h>
#include <string.h>

#define DIAL_SECONDS 2.5
#define HANG_UP_SECONDS 3.0

enum {
    PACKET_BYTES = 16 << 10,
    MOST_IN_FLIGHT = 128 << 10,
    MOST_OUT_OF_ORDER = 1 << 20,
    MOST_EVENTS = 256, // in one update, so that a flood cannot hold up the caller
    LEAST_TIMEOUT_MS = 4000,
    MOST_TIMEOUT_MS = 8000,
};

// ENet gives its checksum function no argument of ours, so each call into ENet sets this first.
static _Thread_local uint8_t datagram_key[crypto_shorthash_KEYBYTES];

static void use_key(const transport *transport) {
    channel_derive(transport->key, "spraybake datagram", "", 0, datagram_key, sizeof datagram_key);
}

static enet_uint32 ENET_CALLBACK hash_datagram(const ENetBuffer *parts, size_t count) {
    uint8_t datagram[2 * ENET_PROTOCOL_MAXIMUM_MTU], hash[crypto_shorthash_BYTES];
    size_t size = 0;
    for (size_t i = 0; i < count && parts[i].dataLength <= sizeof datagram - size; i++) {
        if (parts[i].dataLength)
            memcpy(datagram + size, parts[i].data, parts[i].dataLength);
        size += parts[i].dataLength;
    }
    crypto_shorthash(hash, datagram, size, datagram_key);
    enet_uint32 checksum;
    memcpy(&checksum, hash, sizeof checksum);
    return checksum;
}

static void enter(connection *connection, connection_state state) {
    connection->state = state;
    connection->since = machine_seconds();
}

// Windows counts these starts, and nothing needs them undone before the program ends.
static sb_result find_address(const invitation *place, ENetAddress *address, sb_error *error) {
    *address = (ENetAddress){.port = place->port};
    if (sodium_init() < 0 || enet_initialize() != 0)
        return NET_FAIL(error, SB_ERROR_IO, "The network cannot be started");
    if (enet_address_set_host_ip(address, place->address) != 0 && enet_address_set_host(address, place->address) != 0)
        return NET_FAIL(error, SB_ERROR_NOT_FOUND, "%s has no IPv4 address", place->address);
    return SB_OK;
}

sb_result transport_resolve(invitation *place, sb_error *error) {
    ENetAddress address;
    NET_TRY(find_address(place, &address, error));
    enet_address_get_host_ip(&address, place->address, sizeof place->address);
    return SB_OK;
}

// A painter has no `address`.
static bool open_host(transport *transport, const ENetAddress *address, const invitation *place) {
    *transport = (struct transport){.serving = address != NULL};
    memcpy(transport->key, place->key, sizeof transport->key);
    transport->host = enet_host_create(address, address ? TRANSPORT_CONNECTIONS : 1, 1, 0, 0);
    if (!transport->host)
        return false;
    transport->host->checksum = hash_datagram;
    transport->host->maximumPacketSize = PACKET_BYTES + CHANNEL_OVERHEAD;
    transport->host->maximumWaitingData = MOST_OUT_OF_ORDER;
    return true;
}

sb_result transport_listen(transport *transport, invitation *place, sb_error *error) {
    ENetAddress address;
    NET_TRY(find_address(place, &address, error));
    if (!open_host(transport, &address, place))
        return NET_FAIL(error, SB_ERROR_BUSY,
                        "Cannot listen on %s:%d. The port is in use, or the address is not this machine's",
                        place->address, place->port);
    place->port = transport->host->address.port;
    return SB_OK;
}

sb_result transport_dial(transport *transport, const invitation *place, sb_error *error) {
    ENetAddress address;
    NET_TRY(find_address(place, &address, error));
    connection *connection = transport->connections;
    if (!open_host(transport, NULL, place) || !(connection->peer = enet_host_connect(transport->host, &address, 1, 0)))
        return NET_FAIL(error, SB_ERROR_IO, "No socket can be opened");
    connection->peer->data = connection;
    enter(connection, CONNECTION_DIALLING);
    return SB_OK;
}

static void lose(connection *connection) {
    if (connection->peer) {
        connection->peer->data = NULL;
        // A painter who has stalled may yet read the last message, which a disconnection would make ENet drop.
        if (connection->state == CONNECTION_CLOSING && connection->in_flight)
            enet_peer_reset(connection->peer);
        else
            enet_peer_disconnect_now(connection->peer, 0);
    }
    connection->peer = NULL;
    enter(connection, CONNECTION_LOST);
}

void transport_release(transport *transport, connection *connection) {
    use_key(transport);
    lose(connection);
    wire_free(&connection->in);
    wire_free(&connection->out);
    sodium_memzero(connection, sizeof *connection);
}

void transport_close(transport *transport) {
    if (!transport->host)
        return;
    for (int i = 0; i < TRANSPORT_CONNECTIONS; i++)
        transport_release(transport, &transport->connections[i]);
    enet_host_destroy(transport->host);
    transport->host = NULL;
}

void transport_hang_up(connection *connection) {
    if (connection->state == CONNECTION_OPEN)
        enter(connection, CONNECTION_CLOSING);
}

static void ENET_CALLBACK on_packet_done(ENetPacket *packet) {
    connection *connection = packet->userData;
    connection->in_flight -= packet->dataLength;
}

// Takes the packet, which may be NULL.
static void send_packet(connection *connection, ENetPacket *packet) {
    if (!packet || enet_peer_send(connection->peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
        lose(connection);
        return;
    }
    packet->userData = connection;
    packet->freeCallback = on_packet_done;
    connection->in_flight += packet->dataLength;
}

static void send_reply(connection *connection, wire_queue *reply) {
    if (reply->size)
        send_packet(connection, enet_packet_create(wire_front(reply), reply->size, ENET_PACKET_FLAG_RELIABLE));
    wire_free(reply);
}

static void send_waiting(connection *connection) {
    while (connection->peer && connection->channel.step == CHANNEL_OPEN && connection->out.size &&
           connection->in_flight < MOST_IN_FLIGHT) {
        size_t size = connection->out.size < PACKET_BYTES ? connection->out.size : PACKET_BYTES;
        ENetPacket *packet = enet_packet_create(NULL, size + CHANNEL_OVERHEAD, ENET_PACKET_FLAG_RELIABLE);
        if (packet)
            channel_seal(&connection->channel, wire_front(&connection->out), size, packet->data);
        wire_drop(&connection->out, size);
        send_packet(connection, packet);
    }
}

static bool is_finished(const connection *connection, double now) {
    if (connection->state == CONNECTION_CLOSING)
        return (!connection->out.size && !connection->in_flight) || now > connection->since + HANG_UP_SECONDS;
    return connection->state == CONNECTION_DIALLING && now > connection->since + DIAL_SECONDS;
}

// Sends what waits, as far as the other ends keep up.
static void send_to_all(transport *transport) {
    double now = machine_seconds();
    use_key(transport);
    for (int i = 0; i < TRANSPORT_CONNECTIONS; i++) {
        connection *connection = &transport->connections[i];
        if (connection->peer && (connection->out.failed || is_finished(connection, now)))
            lose(connection);
        send_waiting(connection);
    }
    enet_host_flush(transport->host);
}

static void on_connect(transport *transport, ENetPeer *peer) {
    connection *connection = peer->data;
    for (int i = 0; !connection && transport->serving && i < TRANSPORT_CONNECTIONS; i++)
        if (transport->connections[i].state == CONNECTION_FREE)
            connection = &transport->connections[i];
    if (!connection) {
        enet_peer_disconnect_now(peer, 0);
        return;
    }
    connection->peer = peer;
    peer->data = connection;
    enet_peer_timeout(peer, 0, LEAST_TIMEOUT_MS, MOST_TIMEOUT_MS);
    // ENet would take a game's long frames for congestion, and shrink its window to one datagram.
    peer->packetThrottleDeceleration = 0;
    enter(connection, CONNECTION_OPEN);
    wire_queue reply = {0};
    channel_start(&connection->channel, transport->key, transport->serving, &reply);
    send_reply(connection, &reply);
}

static void on_packet(connection *connection, const ENetPacket *packet) {
    wire_queue reply = {0};
    if (channel_receive(&connection->channel, packet->data, packet->dataLength, &connection->in, &reply))
        send_reply(connection, &reply);
    else
        lose(connection);
    wire_free(&reply);
}

void transport_update(transport *transport, double seconds) {
    send_to_all(transport);
    ENetEvent event;
    for (int i = 0;
         i < MOST_EVENTS && enet_host_service(transport->host, &event, i ? 0 : (enet_uint32)(seconds * 1000)) > 0;
         i++) {
        connection *connection = event.peer->data;
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            on_connect(transport, event.peer);
        else if (connection && event.type == ENET_EVENT_TYPE_RECEIVE)
            on_packet(connection, event.packet);
        else if (connection)
            lose(connection);
        enet_packet_destroy(event.packet);
    }
}
