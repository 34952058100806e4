#include "net/visit.h"

#include "net/failure.h"

enum { MOST_MISMATCHES = 3 };

static void notify(const visit *visit, const char *message) {
    if (visit->def.notify)
        visit->def.notify(visit->def.user, message);
}

void visit_connect(visit *visit, wire_queue *out) {
    size_t mark = wire_begin(out, PROTOCOL_HELLO);
    wire_put_text(out, PROTOCOL_RELEASE);
    wire_put(out, visit->def.identity, sizeof visit->def.identity);
    wire_put_text(out, visit->def.name);
    wire_end(out, mark);
}

void visit_disconnect(visit *visit) {
    sb_codec_destroy(visit->encoder);
    sb_codec_destroy(visit->decoder);
    visit->encoder = visit->decoder = NULL;
    wire_free(&visit->presence);
    visit->online = visit->caught_up = visit->wants_new_connection = visit->has_new_key = false;
    visit->other_count = 0;
}

void visit_free(visit *visit) {
    visit_disconnect(visit);
    sb_peer_destroy(visit->peer);
    visit->peer = NULL;
}

uint32_t visit_waiting(const visit *visit) {
    return visit->peer ? sb_peer_waiting(visit->peer) : 0;
}

static sb_result check_scene(const protocol_welcome *welcome, const sb_world *world, sb_error *error) {
    if (sb_world_get_info(world)->fingerprint == welcome->fingerprint)
        return SB_OK;
    return NET_FAIL(error, SB_ERROR_VERSION,
                    "The server paints on %s, and you have another model or another version of it", welcome->scene);
}

// Events are taken from the peer when a packet is due, and not as they come.
static void ignore_event(void *user, const sb_event *event) {
}

sb_result visit_attach(visit *visit, sb_world *world, sb_error *error) {
    NET_TRY(check_scene(&visit->welcome, world, error));
    visit->world = world;
    return sb_peer_create(world, visit->welcome.author, ignore_event, NULL, &visit->peer, error);
}

static void restart(visit *visit) {
    sb_peer_restart(visit->peer);
    visit->place = 0;
    visit->progress = 0;
    visit->restarting = true;
    visit->caught_up = false;
    if (visit->def.restarted)
        visit->def.restarted(visit->def.user);
}

// The batches that are on their way are of no more use, so it asks for the start over a new connection.
static void start_again(visit *visit) {
    restart(visit);
    visit->wants_new_connection = true;
}

static sb_result take_welcome(visit *visit, wire_reader *message, sb_error *error) {
    protocol_welcome welcome;
    protocol_get_welcome(message, &welcome);
    if (message->failed)
        return SB_OK;
    if (visit->peer)
        NET_TRY(check_scene(&welcome, visit->world, error));
    // The server has fewer of its events only if its recording was replaced by an earlier one.
    if (!visit->peer || welcome.taken < visit->settled)
        visit->settled = welcome.taken;
    if (visit->peer &&
        (welcome.author != visit->welcome.author || welcome.taken - visit->settled > visit_waiting(visit)))
        return NET_FAIL(error, SB_ERROR_BUSY,
                        "The server has lost track of your paint, or you have joined from another game");
    visit->sent = welcome.taken;
    visit->last_large = 0;
    visit->welcome = welcome;
    visit->welcomed = visit->online = true;
    return SB_OK;
}

// These return false if the world has parted from the server's.
static bool take_refusal(visit *visit, wire_reader *message) {
    char reason[PROTOCOL_TEXT_SIZE];
    wire_get_text(message, reason, sizeof reason);
    message->failed |= visit->settled == visit->sent;
    if (message->failed)
        return true;
    visit->settled++;
    visit->refusals++;
    if (!strstr(visit->last_refusal.message, reason)) {
        NET_FAIL(&visit->last_refusal, SB_ERROR_ARGUMENT, "The server refused a change of yours: %s", reason);
        notify(visit, visit->last_refusal.message);
    }
    return sb_peer_refuse(visit->peer, NULL) == SB_OK;
}

static bool take_confirmations(visit *visit, uint64_t count, wire_reader *message) {
    message->failed |= count > visit->sent - visit->settled;
    bool agreed = true;
    for (; count && agreed && !message->failed; count--) {
        uint32_t waiting = visit_waiting(visit);
        agreed = sb_peer_confirm(visit->peer, NULL) == SB_OK;
        visit->settled += waiting - visit_waiting(visit);
    }
    return agreed;
}

static bool take_event(visit *visit, wire_reader *message) {
    sb_event event;
    sb_error error;
    message->failed |= protocol_get_event(message, visit->decoder, &event, &error) != SB_OK;
    event.relayed = true;
    return message->failed || sb_peer_receive(visit->peer, &event, NULL) == SB_OK;
}

static sb_result take_rest(visit *visit, wire_reader *message, sb_error *error) {
    sb_event rest;
    NET_TRY(protocol_get_event(message, NULL, &rest, error));
    return sb_foresee_rest(visit->world, &rest, error);
}

static sb_result take_mismatch(visit *visit, sb_error *error) {
    if (++visit->mismatches == MOST_MISMATCHES)
        return NET_FAIL(error, SB_ERROR_FORMAT, "Your painting keeps coming out unlike the server's");
    notify(visit, "Your painting differs from the server's, so it is being fetched again");
    start_again(visit);
    return SB_OK;
}

static sb_result take_batch(visit *visit, wire_reader *message, sb_error *error) {
    for (uint64_t item;
         (item = wire_get_number(message, PROTOCOL_ITEM_CONFIRMED + PROTOCOL_WINDOW)) != PROTOCOL_ITEM_END;) {
        if (item == PROTOCOL_ITEM_REFUSED && !take_refusal(visit, message)) {
            start_again(visit);
            return SB_OK;
        }
        if ((item == PROTOCOL_ITEM_EVENT && !take_event(visit, message)) ||
            (item >= PROTOCOL_ITEM_CONFIRMED &&
             !take_confirmations(visit, item - PROTOCOL_ITEM_CONFIRMED + 1, message)))
            return take_mismatch(visit, error);
    }
    uint64_t place = wire_get_number(message, INT64_MAX), left = wire_get_number(message, INT64_MAX), checksum;
    wire_get(message, &checksum, sizeof checksum);
    if (message->failed)
        return SB_OK;
    if (checksum != sb_world_get_info(visit->world)->checksum)
        return take_mismatch(visit, error);
    visit->place = place;
    visit->progress = left ? (float)place / (float)(place + left) : 1;
    if (left)
        return SB_OK;
    bool resumes = visit->restarting;
    visit->caught_up = true;
    visit->restarting = false;
    visit->mismatches = 0;
    return resumes ? sb_peer_resume(visit->peer, error) : SB_OK;
}

static void take_news_of_painter(visit *visit, int kind, wire_reader *message) {
    uint32_t author = (uint32_t)wire_get_number(message, PROTOCOL_MAX_AUTHORS - 1);
    visit_painter *painter = visit->others, *end = visit->others + visit->other_count;
    while (painter < end && painter->author != author)
        painter++;
    message->failed |=
        kind == PROTOCOL_ARRIVED ? painter < end || visit->other_count == PROTOCOL_MAX_PAINTERS : painter == end;
    if (message->failed)
        return;
    if (kind == PROTOCOL_ARRIVED) {
        *painter = (visit_painter){.author = author};
        wire_get_text(message, painter->name, sizeof painter->name);
        visit->other_count++;
    } else if (kind == PROTOCOL_PRESENCE) {
        protocol_get_presence(message, &painter->presence);
    } else {
        *painter = visit->others[--visit->other_count];
    }
}

static sb_result take_message(visit *visit, int kind, wire_reader *message, sb_error *error) {
    char text[PROTOCOL_TEXT_SIZE];
    if (kind == PROTOCOL_GOODBYE || kind == PROTOCOL_NOTICE) {
        wire_get_text(message, text, sizeof text);
        if (kind == PROTOCOL_GOODBYE)
            return NET_FAIL(error, SB_ERROR_BUSY, "%s", text);
        notify(visit, text);
    } else if (kind == PROTOCOL_WELCOME && !visit->online) {
        return take_welcome(visit, message, error);
    } else if (kind == PROTOCOL_BATCH && visit->decoder) {
        return take_batch(visit, message, error);
    } else if (kind == PROTOCOL_REST && visit->decoder) {
        return take_rest(visit, message, error);
    } else if (kind == PROTOCOL_RESTART && visit->decoder) {
        if (visit->place)
            notify(visit, "Your painting differs from the server's, so it is being fetched again");
        restart(visit);
    } else if (kind == PROTOCOL_ARRIVED || kind == PROTOCOL_PRESENCE || kind == PROTOCOL_LEFT) {
        take_news_of_painter(visit, kind, message);
    } else if (kind == PROTOCOL_KEY) {
        wire_get(message, visit->new_key, sizeof visit->new_key);
        visit->has_new_key = visit->wants_new_connection = true;
    } else {
        message->failed = true;
    }
    return SB_OK;
}

bool visit_read(visit *visit, wire_queue *in) {
    if (visit->end.code != SB_OK || visit->wants_new_connection)
        return false;
    int kind = 0;
    wire_reader message = {.failed = true};
    wire_status status = wire_take_message(in, 2 * (size_t)PROTOCOL_LONGEST_MESSAGE, &kind, &message);
    if (status == WIRE_INCOMPLETE)
        return false;
    sb_error error;
    if (status == WIRE_MESSAGE && take_message(visit, kind, &message, &error) != SB_OK)
        visit->end = error;
    else if (message.failed)
        NET_FAIL(&visit->end, SB_ERROR_FORMAT, "The server sent something that cannot be read");
    return true;
}

static sb_result follow(visit *visit, wire_queue *out, sb_error *error) {
    NET_TRY(sb_codec_create(&visit->encoder, error));
    NET_TRY(sb_codec_create(&visit->decoder, error));
    size_t mark = wire_begin(out, PROTOCOL_FOLLOW);
    wire_put_number(out, visit->place);
    wire_put(out, &sb_world_get_info(visit->world)->checksum, sizeof(uint64_t));
    wire_put_number(out, visit->settled);
    wire_end(out, mark);
    return SB_OK;
}

// Nothing follows a large event until that has had its answer.
static bool get_next_event(const visit *visit, sb_event *event) {
    uint64_t index = visit->sent - visit->settled;
    *event = sb_make_event(SB_OP_STROKE);
    return index < PROTOCOL_WINDOW && visit->last_large <= visit->settled &&
           sb_peer_get_event(visit->peer, (uint32_t)index, event);
}

static sb_result write_events(visit *visit, wire_queue *out, sb_error *error) {
    sb_event event;
    if (!get_next_event(visit, &event))
        return SB_OK;
    size_t mark = wire_begin(out, PROTOCOL_EVENTS);
    do {
        size_t before = out->size;
        NET_TRY(protocol_put_event(out, visit->encoder, &event, error));
        visit->sent++;
        visit->last_large = out->size - before > PROTOCOL_SMALL_EVENT ? visit->sent : visit->last_large;
    } while (get_next_event(visit, &event));
    wire_end(out, mark);
    return SB_OK;
}

static void write_presence(visit *visit, const protocol_presence *presence, wire_queue *out) {
    wire_queue fresh = {0}, *last = &visit->presence;
    size_t mark = wire_begin(&fresh, PROTOCOL_PRESENCE);
    protocol_put_presence(&fresh, presence);
    wire_end(&fresh, mark);
    if (!fresh.failed && (fresh.size != last->size || memcmp(wire_front(&fresh), wire_front(last), fresh.size) != 0))
        wire_put(out, wire_front(&fresh), fresh.size);
    wire_free(last);
    *last = fresh;
}

void visit_write(visit *visit, const protocol_presence *presence, wire_queue *out) {
    if (!visit->online || !visit->peer || visit->wants_new_connection || visit->end.code != SB_OK)
        return;
    sb_error error;
    sb_result result = visit->decoder ? SB_OK : follow(visit, out, &error);
    if (presence)
        write_presence(visit, presence, out);
    if (result != SB_OK || write_events(visit, out, &error) != SB_OK)
        visit->end = error;
}
