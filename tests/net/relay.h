// A bad link between one painter and a server, both on the loopback address: it delays, loses and counts datagrams.
#pragma once

#include "support/testing.h"

#include "base/hash.h"
#include "net/machine.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>

enum { RELAY_QUEUE = 512, RELAY_HEADERS = 28 }; // datagrams; the bytes that IPv4 and UDP add to each

typedef struct relay_datagram {
    double due;
    bool up;
    size_t size;
    uint8_t bytes[1500];
} relay_datagram;

typedef struct relay {
    int socket;
    uint16_t port; // for the painter to dial
    struct sockaddr_in painter, server;
    double delay; // seconds, each way
    float loss;   // each way; 1 cuts the link
    uint64_t random;
    uint64_t bytes_up, bytes_down;
    const char *secret; // fails the test if a datagram holds it; may be NULL
    relay_datagram queue[RELAY_QUEUE];
    size_t first, count;
} relay;

static inline relay *relay_open(uint16_t server_port, uint64_t seed) {
    relay *relay = calloc(1, sizeof *relay);
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof own;
    relay->server = own;
    relay->server.sin_port = htons(server_port);
    relay->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(relay->socket, (struct sockaddr *)&own, size), 0);
    assert_int_equal(getsockname(relay->socket, (struct sockaddr *)&own, &size), 0);
    relay->port = ntohs(own.sin_port);
    relay->random = seed;
    return relay;
}

static inline void relay_close(relay *relay) {
    close(relay->socket);
    free(relay);
}

static inline void relay_update(relay *relay) {
    double now = machine_seconds();
    for (;;) {
        relay_datagram datagram = {.due = now + relay->delay};
        struct sockaddr_in from = {0};
        socklen_t from_size = sizeof from;
        ssize_t size =
            recvfrom(relay->socket, datagram.bytes, sizeof datagram.bytes, 0, (struct sockaddr *)&from, &from_size);
        if (size < 0)
            break;
        datagram.size = (size_t)size;
        datagram.up = from.sin_port != relay->server.sin_port;
        relay->painter = datagram.up ? from : relay->painter;
        *(datagram.up ? &relay->bytes_up : &relay->bytes_down) += datagram.size + RELAY_HEADERS;
        if (relay->secret)
            assert_null(memmem(datagram.bytes, datagram.size, relay->secret, strlen(relay->secret)));
        if (hash_random(&relay->random, 0, 1) >= relay->loss && relay->count < RELAY_QUEUE)
            relay->queue[(relay->first + relay->count++) % RELAY_QUEUE] = datagram;
    }
    for (; relay->count && relay->queue[relay->first].due <= now; relay->count--) {
        const relay_datagram *datagram = &relay->queue[relay->first];
        const struct sockaddr_in *to = datagram->up ? &relay->server : &relay->painter;
        sendto(relay->socket, datagram->bytes, datagram->size, 0, (const struct sockaddr *)to, sizeof *to);
        relay->first = (relay->first + 1) % RELAY_QUEUE;
    }
}
