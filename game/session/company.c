#include "session/company.h"

#include "base/basics.h"
#include "base/store.h"
#include "net/rules.h"
#include "net/server.h"

#include <SDL_timer.h>

// Seconds.
#define FRAME_BUDGET 0.03
#define WAIT 0.01
#define PARTING_SECONDS 2.0 // for the server to store the last paint
#define BRIEF_ABSENCE 4.0f  // as when the key changes. It is not worth a notice

enum { KEEP_ALIVE_MS = 30 };

static path own_file(void) {
    return folders_file(FOLDERS_CONFIG, "painter.json");
}

void company_load_name(company *company) {
    cJSON *root = store_read(own_file().text, company->notices);
    SDL_strlcpy(company->name, "Painter", sizeof company->name);
    store_text((store_cursor){root, false}, "name", company->name, sizeof company->name);
    wire_clean_text(company->name);
    cJSON_Delete(root);
}

// The secret makes the player the same painter, with the same strokes to undo, when they come back another day.
static void save(company *company, uint8_t secret[PROTOCOL_IDENTITY_BYTES]) {
    char hex[2 * PROTOCOL_IDENTITY_BYTES + 1] = "";
    cJSON *root = store_read(own_file().text, company->notices);
    store_text((store_cursor){root, false}, "secret", hex, sizeof hex);
    cJSON_Delete(root);
    size_t size = 0;
    if (sodium_hex2bin(secret, PROTOCOL_IDENTITY_BYTES, hex, strlen(hex), NULL, &size, NULL) != 0 ||
        size != PROTOCOL_IDENTITY_BYTES)
        client_make_identity(secret);
    sodium_bin2hex(hex, sizeof hex, secret, PROTOCOL_IDENTITY_BYTES);
    store_cursor json = {cJSON_CreateObject(), true};
    store_text(json, "name", company->name, sizeof company->name);
    store_text(json, "secret", hex, sizeof hex);
    NOTICES_TRY(company->notices, store_write(own_file().text, NULL, json.node, company->notices, &cause));
}

void company_save_name(company *company) {
    uint8_t secret[PROTOCOL_IDENTITY_BYTES];
    save(company, secret);
}

static void notify(void *user, const char *message) {
    company *company = user;
    notices_add(company->notices, NOTICE_WARNING, "%s", message);
}

static void restarted(void *user) {
    company *company = user;
    gate_dry(&company->painting->level->gate);
    if (!company->hosting)
        painting_start_another_file(company->painting);
}

static visit_def make_visit(company *company) {
    visit_def def = {.notify = notify, .restarted = restarted, .user = company};
    SDL_strlcpy(def.name, company->name, sizeof def.name);
    return def;
}

sb_result company_join(company *company, const char *invitation_text, sb_error *error) {
    invitation invitation;
    RETURN_IF_FAILED(invitation_parse(invitation_text, &invitation, error));
    uint8_t secret[PROTOCOL_IDENTITY_BYTES];
    save(company, secret);
    visit_def def = make_visit(company);
    client_derive_identity(secret, &invitation, def.identity);
    return client_create(&invitation, &def, &company->client, error);
}

sb_result company_attach(company *company, sb_error *error) {
    visit *visit = &company->client->visit;
    gate *gate = &company->painting->level->gate;
    RETURN_IF_FAILED(visit_attach(visit, gate->world, error));
    gate_set_author(gate, visit->welcome.author);
    gate->last_image = gate->author * PROTOCOL_IMAGES;
    gate->shared = true;
    gate->check = company->hosting ? NULL : rules_check;
    return SB_OK;
}

static sb_result start_hosting(company *company, const char *address, const uint8_t *identity, sb_error *error) {
    painting *painting = company->painting;
    level *level = painting->level;
    gate_dry(&level->gate);
    if (level->info->rays)
        gate_flush_poses(&level->gate);
    if (painting->has_rests)
        gate_record_rests(&level->gate);
    if (!painting_flush(painting))
        return FAIL(error, SB_ERROR_IO, "A painting cannot be hosted until it is saved");
    server_def def = {.settings = level->def,
                      .scene = level->scene.text,
                      .recording = painting->file.text,
                      .recorder = painting->recorder,
                      .place.port = INVITATION_DEFAULT_PORT,
                      .host_identity = identity};
    SDL_strlcpy(def.place.address, address, sizeof def.place.address);
    RETURN_IF_FAILED(hosting_start(&def, &company->hosting, error));
    painting->lent = true;
    return SB_OK;
}

static sb_result join_own_server(company *company, const visit_def *def,
                                 void (*keep_alive)(void *user, const char *scene), void *user, sb_error *error) {
    hosting_state state;
    while (state = hosting_get_state(company->hosting), !state.serving && state.failure.code == SB_OK) {
        keep_alive(user, company->painting->level->scene.text);
        SDL_Delay(KEEP_ALIVE_MS);
    }
    *error = state.failure;
    RETURN_IF_FAILED(error->code);
    company->invitation = state.invitation;
    RETURN_IF_FAILED(client_create(&state.invitation, def, &company->client, error));
    const visit *visit = &company->client->visit;
    while (!visit->welcomed && visit->end.code == SB_OK)
        client_update(company->client, NULL, WAIT, FRAME_BUDGET);
    *error = visit->end;
    return visit->welcomed ? company_attach(company, error) : error->code;
}

sb_result company_host(company *company, const char *address, void (*keep_alive)(void *user, const char *scene),
                       void *user, sb_error *error) {
    visit_def def = make_visit(company);
    client_make_identity(def.identity);
    RETURN_IF_FAILED(start_hosting(company, address, def.identity, error));
    sb_result result = join_own_server(company, &def, keep_alive, user, error);
    if (result != SB_OK)
        company_leave(company);
    return result;
}

static const visit_painter *find_other(const visit *visit, uint32_t author) {
    for (int i = 0; i < visit->other_count; i++)
        if (visit->others[i].author == author)
            return &visit->others[i];
    return NULL;
}

// In a full list, a newcomer takes the place of somebody who has left.
static company_member *find_member(company *company, uint32_t author) {
    company_member *absent = company->members;
    for (company_member *member = company->members + company->member_count; member-- > company->members;) {
        if (member->author == author)
            return member;
        absent = member->here ? absent : member;
    }
    company_member *place =
        company->member_count < LENGTH(company->members) ? &company->members[company->member_count++] : absent;
    *place = (company_member){.author = author};
    return place;
}

static void follow_members(company *company) {
    const visit *visit = &company->client->visit;
    for (company_member *member = company->members; member < company->members + company->member_count; member++)
        if (member->here && !find_other(visit, member->author)) {
            member->here = false;
            notices_add(company->notices, NOTICE_HINT, "%s has left", member->name);
        }
    for (const visit_painter *other = visit->others; other < visit->others + visit->other_count; other++) {
        company_member *member = find_member(company, other->author);
        if (!member->here)
            notices_add(company->notices, NOTICE_INFO, "%s is here", other->name);
        member->here = true;
        SDL_strlcpy(member->name, other->name, sizeof member->name);
    }
}

static void follow_link(company *company, float seconds) {
    bool was_lost = company->offline_seconds > BRIEF_ABSENCE;
    company->offline_seconds = company->client->visit.online ? 0 : company->offline_seconds + seconds;
    if (!was_lost && company->offline_seconds > BRIEF_ABSENCE)
        notices_add(company->notices, NOTICE_WARNING, "The link is down. Paint on: it is sent when the link is back");
    else if (was_lost && company->offline_seconds == 0)
        notices_add(company->notices, NOTICE_INFO, "The link is back");
}

// The server's message with a new key can be missed, and a host must never be locked out.
static sb_result follow_server(company *company, sb_error *error) {
    hosting_state state = hosting_get_state(company->hosting);
    if (state.serving && memcmp(state.invitation.key, company->invitation.key, sizeof state.invitation.key) != 0) {
        company->invitation = company->client->invitation = state.invitation;
        notices_add(company->notices, NOTICE_INFO, "The key has changed. Earlier invitations no longer work");
    }
    *error = state.failure;
    return error->code;
}

sb_result company_update(company *company, const protocol_presence *presence, float seconds, sb_error *error) {
    const visit *visit = &company->client->visit;
    client_update(company->client, presence, 0, FRAME_BUDGET);
    if (company->hosting)
        RETURN_IF_FAILED(follow_server(company, error));
    *error = visit->end;
    if (error->code != SB_OK || !company_shares(company))
        return error->code;
    gate *gate = &company->painting->level->gate;
    for (const painting_image *image = company->painting->images; image; image = image->next)
        if (image->number / PROTOCOL_IMAGES == gate->author)
            gate->last_image = SDL_max(gate->last_image, image->number);
    follow_link(company, seconds);
    if (visit->caught_up)
        follow_members(company);
    return SB_OK;
}

// Adds the player's events after that serial to the recording. True if there were none.
static bool keep_unsent(company *company, uint64_t serial) {
    const visit *visit = &company->client->visit;
    sb_event event = sb_make_event(SB_OP_STROKE);
    for (uint64_t index = serial > visit->settled ? serial - visit->settled : 0;
         index < visit_waiting(visit) && sb_peer_get_event(visit->peer, (uint32_t)index, &event); index++) {
        sb_recorder_add(company->painting->recorder, &event);
        company->painting->has_paint = true;
    }
    return !visit_waiting(visit);
}

bool company_leave(company *company) {
    painting *painting = company->painting;
    const visit *visit = company_shares(company) ? &company->client->visit : NULL;
    for (double end = machine_seconds() + PARTING_SECONDS;
         visit && visit_waiting(visit) && visit->end.code == SB_OK && machine_seconds() < end;)
        client_update(company->client, NULL, WAIT, FRAME_BUDGET);
    uint64_t serial = visit ? visit->settled : 0, checksum = 0;
    bool same = true;
    if (company->hosting) {
        if (company->client)
            transport_close(&company->client->transport);
        serial = hosting_stop(company->hosting, &checksum);
        same = !visit || checksum == painting->level->info->checksum;
        painting->lent = false;
    }
    if (visit) {
        same &= keep_unsent(company, serial);
        gate *gate = &painting->level->gate;
        gate_dry(gate);
        *gate = (struct gate){.world = gate->world,
                              .can = gate->can,
                              .notices = gate->notices,
                              .time = gate->time,
                              .author = gate->author};
        painting->unlike_file |= !same;
    }
    client_destroy(company->client);
    company->client = NULL;
    company->hosting = NULL;
    company->member_count = 0;
    company->offline_seconds = 0;
    return same;
}
