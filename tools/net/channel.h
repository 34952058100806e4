// The secure channel of one connection, made from libsodium's parts. It needs packets to arrive once and in order.
//
// Each end makes a fresh key pair, and crypto_kx gives them a key for each direction. BLAKE2b, keyed with the
// invitation's key, turns those into the keys of two secretstreams. So only a holder of the invitation can read or
// write, a recorded connection cannot be played again, and a key that leaks later does not open it.
//
//   painter to server   public key
//   server to painter   public key, stream header
//   painter to server   stream header
#pragma once

#include "net/invitation.h"
#include "net/wire.h"

#include <sodium.h>

enum { CHANNEL_OVERHEAD = crypto_secretstream_xchacha20poly1305_ABYTES };

typedef enum channel_step { CHANNEL_AWAITS_KEY, CHANNEL_AWAITS_HEADER, CHANNEL_OPEN } channel_step;

typedef struct channel {
    channel_step step;
    bool serving;
    uint8_t shared_key[INVITATION_KEY_BYTES];
    uint8_t public_key[crypto_kx_PUBLICKEYBYTES], secret_key[crypto_kx_SECRETKEYBYTES];
    uint8_t receiving_key[crypto_secretstream_xchacha20poly1305_KEYBYTES];
    crypto_secretstream_xchacha20poly1305_state sending, receiving;
} channel;

// Whatever these two add to `reply` is one packet to send.
void channel_start(channel *channel, const uint8_t key[INVITATION_KEY_BYTES], bool serving, wire_queue *reply);
// Adds what the packet holds to `plain`. False if it is not the other end's next, and the channel is then useless.
bool channel_receive(channel *channel, const uint8_t *packet, size_t size, wire_queue *plain, wire_queue *reply);
// For an open channel. `packet` has room for CHANNEL_OVERHEAD bytes more.
void channel_seal(channel *channel, const uint8_t *plain, size_t size, uint8_t *packet);

// Hashes `input` under the invitation's key. Each `purpose` gives unrelated results. `size` is from 16 to 64.
void channel_derive(const uint8_t key[INVITATION_KEY_BYTES], const char *purpose, const void *input, size_t input_size,
                    uint8_t *result, size_t size);
