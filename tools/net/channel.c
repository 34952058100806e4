#include "net/channel.h"

#include <string.h>

enum {
    HEADER_BYTES = crypto_secretstream_xchacha20poly1305_HEADERBYTES,
    KEY_BYTES = crypto_secretstream_xchacha20poly1305_KEYBYTES,
};

void channel_derive(const uint8_t key[INVITATION_KEY_BYTES], const char *purpose, const void *input, size_t input_size,
                    uint8_t *result, size_t size) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, key, INVITATION_KEY_BYTES, size);
    crypto_generichash_update(&state, (const uint8_t *)purpose, strlen(purpose) + 1);
    crypto_generichash_update(&state, input, input_size);
    crypto_generichash_final(&state, result, size);
}

void channel_start(channel *channel, const uint8_t key[INVITATION_KEY_BYTES], bool serving, wire_queue *reply) {
    *channel = (struct channel){.serving = serving};
    memcpy(channel->shared_key, key, sizeof channel->shared_key);
    crypto_kx_keypair(channel->public_key, channel->secret_key);
    if (!serving)
        wire_put(reply, channel->public_key, sizeof channel->public_key);
}

static bool agree_on_keys(channel *channel, const uint8_t *other_key, wire_queue *reply) {
    uint8_t in[crypto_kx_SESSIONKEYBYTES], out[crypto_kx_SESSIONKEYBYTES], sending_key[KEY_BYTES], header[HEADER_BYTES];
    if ((channel->serving ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
            in, out, channel->public_key, channel->secret_key, other_key) != 0)
        return false;
    channel_derive(channel->shared_key, "spraybake stream", in, sizeof in, channel->receiving_key, KEY_BYTES);
    channel_derive(channel->shared_key, "spraybake stream", out, sizeof out, sending_key, KEY_BYTES);
    crypto_secretstream_xchacha20poly1305_init_push(&channel->sending, header, sending_key);
    sodium_memzero(channel->secret_key, sizeof channel->secret_key);
    if (channel->serving)
        wire_put(reply, channel->public_key, sizeof channel->public_key);
    wire_put(reply, header, sizeof header);
    channel->step = CHANNEL_AWAITS_HEADER;
    return true;
}

static bool take_header(channel *channel, const uint8_t *header) {
    channel->step = CHANNEL_OPEN;
    return crypto_secretstream_xchacha20poly1305_init_pull(&channel->receiving, header, channel->receiving_key) == 0;
}

bool channel_receive(channel *channel, const uint8_t *packet, size_t size, wire_queue *plain, wire_queue *reply) {
    if (channel->step == CHANNEL_AWAITS_KEY && channel->serving)
        return size == crypto_kx_PUBLICKEYBYTES && agree_on_keys(channel, packet, reply);
    if (channel->step == CHANNEL_AWAITS_KEY)
        return size == crypto_kx_PUBLICKEYBYTES + HEADER_BYTES && agree_on_keys(channel, packet, reply) &&
               take_header(channel, packet + crypto_kx_PUBLICKEYBYTES);
    if (channel->step == CHANNEL_AWAITS_HEADER)
        return size == HEADER_BYTES && take_header(channel, packet);
    uint8_t *room = size > CHANNEL_OVERHEAD ? wire_reserve(plain, size) : NULL;
    if (!room ||
        crypto_secretstream_xchacha20poly1305_pull(&channel->receiving, room, NULL, NULL, packet, size, NULL, 0) != 0)
        return false;
    plain->size += size - CHANNEL_OVERHEAD;
    return true;
}

void channel_seal(channel *channel, const uint8_t *plain, size_t size, uint8_t *packet) {
    crypto_secretstream_xchacha20poly1305_push(&channel->sending, packet, NULL, plain, size, NULL, 0,
                                               crypto_secretstream_xchacha20poly1305_TAG_MESSAGE);
}
