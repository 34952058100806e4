// Painting together: hosting the open painting, or joining another's, and what becomes of the recording meanwhile.
//
// A host's recorder is lent to the server, which runs on a thread, and the host joins that server as a guest does. A
// guest records the server's order as a new painting in their own gallery.
#pragma once

#include "net/client.h"
#include "net/hosting.h"
#include "session/painting.h"

// Somebody who is here, or was.
typedef struct company_member {
    uint32_t author;
    char name[PROTOCOL_NAME_SIZE];
    bool here;
} company_member;

// A zeroed one, with its first two fields filled in, is alone.
typedef struct company {
    notices *notices;
    painting *painting;
    char name[PROTOCOL_NAME_SIZE]; // the player's

    client *client;        // NULL while alone
    hosting *hosting;      // NULL unless this game hosts
    invitation invitation; // the host's, as the server last gave it
    company_member members[PROTOCOL_MAX_PAINTERS];
    int member_count;
    float offline_seconds;
} company;

// Whether the open painting is the shared one. A guest's is not until company_attach.
static inline bool company_shares(const company *company) {
    return company->client && company->client->visit.peer;
}

// Reads the player's name, which is "Painter" until they choose one; and writes it.
void company_load_name(company *company);
void company_save_name(company *company);

// Listens at the address. `keep_alive` is called several times a second while the server loads the painting.
sb_result company_host(company *company, const char *address, void (*keep_alive)(void *user, const char *scene),
                       void *user, sb_error *error);
// Starts to connect. Once the client's visit is welcomed, open a new painting of its scene, and attach that.
sb_result company_join(company *company, const char *invitation_text, sb_error *error);
sb_result company_attach(company *company, sb_error *error);

// Call it every frame. It fails once the visit is over, and company_leave is then due.
sb_result company_update(company *company, const protocol_presence *presence, float seconds, sb_error *error);
// Goes back to painting alone, with all the paint that this game has seen or laid. False if the world now differs from
// the recording, which must then be opened again. It may be called when alone.
bool company_leave(company *company);
