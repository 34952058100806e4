#include "net/server.h"

#include "net/failure.h"

#include <stdlib.h>

// Seconds to wait for a datagram.
#define WAIT_IN_USE 0.01
#define WAIT_WHEN_EMPTY 0.1
#define FINISH_SECONDS 2.0

_Static_assert((int)ROOM_SEATS == (int)TRANSPORT_CONNECTIONS, "each connection has the seat of its number");

// Nobody can reach "every address", so the invitation names the first real one.
static void name_address(invitation *invitation) {
    char addresses[MACHINE_MAX_ADDRESSES][MACHINE_ADDRESS_SIZE];
    if (strcmp(invitation->address, "0.0.0.0") == 0)
        snprintf(invitation->address, sizeof invitation->address, "%s",
                 machine_list_addresses(addresses) ? addresses[0] : INVITATION_LOOPBACK);
}

static void take_up_key(server *server) {
    memcpy(server->invitation.key, server->keeper.roster.key, INVITATION_KEY_BYTES);
    memcpy(server->transport.key, server->keeper.roster.key, INVITATION_KEY_BYTES);
    server->room.changing_key = false;
}

static sb_result start(server *server, const server_def *def, sb_error *error) {
    room *room = &server->room;
    *room =
        (struct room){.keeper = &server->keeper, .has_host = def->host_identity, .log = def->log, .user = def->user};
    room->welcome =
        (protocol_welcome){.fingerprint = sb_world_get_info(def->world)->fingerprint, .settings = def->settings};
    snprintf(room->welcome.scene, sizeof room->welcome.scene, "%s", system_file_name(def->scene));
    if (def->host_identity)
        memcpy(room->host_identity, def->host_identity, sizeof room->host_identity);
    // Nothing is read from the socket until the first update, by when it has the key.
    server->invitation = def->place;
    NET_TRY(transport_listen(&server->transport, &server->invitation, error));
    name_address(&server->invitation);
    NET_TRY(keeper_open(&server->keeper, def->world, def->recorder, def->recording, error));
    if (def->new_key)
        NET_TRY(roster_change_key(&server->keeper.roster, error));
    take_up_key(server);
    room->now = machine_seconds();
    return SB_OK;
}

sb_result server_create(const server_def *def, server **created, sb_error *error) {
    *created = calloc(1, sizeof **created);
    sb_result result = *created ? start(*created, def, error) : NET_OUT_OF_MEMORY(error);
    if (result != SB_OK) {
        server_destroy(*created);
        *created = NULL;
    }
    return result;
}

void server_destroy(server *server) {
    if (!server)
        return;
    room_dismiss(&server->room, NULL);
    for (int i = 0; i < ROOM_SEATS; i++)
        seat_free(&server->room.seats[i]);
    transport_close(&server->transport);
    keeper_close(&server->keeper);
    free(server);
}

static bool is_empty(const server *server) {
    for (int i = 0; i < ROOM_SEATS; i++)
        if (server->room.seats[i].state != SEAT_FREE)
            return false;
    return true;
}

static void match_seats(server *server) {
    for (int i = 0; i < ROOM_SEATS; i++) {
        connection *connection = &server->transport.connections[i];
        seat *seat = &server->room.seats[i];
        if (connection->state != CONNECTION_FREE && seat->state == SEAT_FREE)
            room_admit(&server->room, seat, &connection->in, &connection->out);
        if (seat->state == SEAT_LEAVING)
            transport_hang_up(connection);
        if (connection->state == CONNECTION_LOST) {
            room_release(&server->room, seat);
            transport_release(&server->transport, connection);
        }
    }
}

sb_result server_update(server *server, sb_error *error) {
    transport_update(&server->transport, server->busy ? 0 : is_empty(server) ? WAIT_WHEN_EMPTY : WAIT_IN_USE);
    match_seats(server);
    if (server->room.changing_key && is_empty(server))
        take_up_key(server);
    server->busy = room_update(&server->room, machine_seconds());
    if (server->keeper.broken.code != SB_OK)
        *error = server->keeper.broken;
    return server->keeper.broken.code;
}

sb_result server_finish(server *server, const char *farewell, sb_error *error) {
    sb_result result = keeper_store(&server->keeper, error);
    for (int i = 0; i < ROOM_SEATS; i++)
        seat_feed(&server->room.seats[i], &server->keeper);
    for (double end = machine_seconds() + FINISH_SECONDS; !is_empty(server) && machine_seconds() < end;) {
        room_dismiss(&server->room, farewell);
        match_seats(server);
        transport_update(&server->transport, WAIT_IN_USE);
    }
    return result;
}
