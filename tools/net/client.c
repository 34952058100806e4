#include "net/client.h"

#include "net/failure.h"
#include "net/machine.h"

#include <stdlib.h>

// Seconds.
#define FIRST_ANSWER_WITHIN 10.0
#define DIAL_PERIOD 0.25

void client_make_identity(uint8_t identity[PROTOCOL_IDENTITY_BYTES]) {
    if (sodium_init() < 0)
        abort(); // as libsodium itself does when the system has no random numbers
    randombytes_buf(identity, PROTOCOL_IDENTITY_BYTES);
}

void client_derive_identity(const uint8_t secret[PROTOCOL_IDENTITY_BYTES], const invitation *invitation,
                            uint8_t identity[PROTOCOL_IDENTITY_BYTES]) {
    channel_derive(invitation->key, "spraybake identity", secret, PROTOCOL_IDENTITY_BYTES, identity,
                   PROTOCOL_IDENTITY_BYTES);
}

// Each try has a new socket, so that nothing of the last connection can reach it.
static sb_result dial(client *client, sb_error *error) {
    if (client->visit.has_new_key)
        memcpy(client->invitation.key, client->visit.new_key, INVITATION_KEY_BYTES);
    memcpy(client->resolved.key, client->invitation.key, INVITATION_KEY_BYTES);
    visit_disconnect(&client->visit);
    transport_close(&client->transport);
    client->last_dial = machine_seconds();
    NET_TRY(transport_dial(&client->transport, &client->resolved, error));
    visit_connect(&client->visit, &client->transport.connections->out);
    return SB_OK;
}

sb_result client_create(const invitation *invitation, const visit_def *def, client **created, sb_error *error) {
    client *client = *created = calloc(1, sizeof *client);
    if (!client)
        return NET_OUT_OF_MEMORY(error);
    client->visit.def = *def;
    client->invitation = client->resolved = *invitation;
    if (transport_resolve(&client->resolved, error) != SB_OK || dial(client, error) != SB_OK) {
        client_destroy(client);
        *created = NULL;
        return error->code;
    }
    client->last_online = machine_seconds();
    return SB_OK;
}

void client_destroy(client *client) {
    if (!client)
        return;
    transport_close(&client->transport);
    visit_free(&client->visit);
    sodium_memzero(client, sizeof *client);
    free(client);
}

static void send_news(client *client, const protocol_presence *presence) {
    double now = machine_seconds();
    if (now < client->last_write + PROTOCOL_PERIOD && client->visit.decoder)
        return;
    // Frames seldom end on time, so a late packet makes the next one earlier.
    client->last_write = fmax(fmin(client->last_write + PROTOCOL_PERIOD, now), now - PROTOCOL_PERIOD / 2);
    visit_write(&client->visit, presence, &client->transport.connections->out);
}

void client_update(client *client, const protocol_presence *presence, double wait, double budget) {
    visit *visit = &client->visit;
    connection *connection = client->transport.connections;
    if (visit->end.code != SB_OK)
        return;
    send_news(client, presence);
    transport_update(&client->transport, client->behind ? 0 : wait);
    bool drained = false;
    for (double end = machine_seconds() + budget; !drained && machine_seconds() <= end;)
        drained = !visit_read(visit, &connection->in);
    client->behind = !drained;
    double now = machine_seconds();
    client->last_online = visit->online ? now : client->last_online;
    bool lost = visit->wants_new_connection || (drained && connection->state == CONNECTION_LOST);
    sb_error error;
    if (visit->end.code != SB_OK)
        transport_close(&client->transport);
    else if (!visit->welcomed && now > client->last_online + FIRST_ANSWER_WITHIN)
        NET_FAIL(
            &visit->end, SB_ERROR_NOT_FOUND,
            "No answer from %s:%d. The server is not running or cannot be reached, or the invitation is not its own",
            client->invitation.address, client->invitation.port);
    else if (lost && now > client->last_dial + DIAL_PERIOD && dial(client, &error) != SB_OK)
        visit->end = error;
}

bool client_order(client *client, protocol_kind kind, uint32_t author) {
    bool online = client->visit.online && !client->visit.wants_new_connection && client->visit.end.code == SB_OK;
    if (online)
        protocol_say_number(&client->transport.connections->out, kind, author);
    return online;
}
