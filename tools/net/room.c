#include "net/room.h"

#include "net/failure.h"
#include "net/rules.h"

#include <sodium.h>
#include <stdarg.h>

// Seconds.
#define HELLO_WITHIN 10.0
#define STORE_PERIOD 0.015 // each wait for the disk serves all the events of that time
#define RETRY_PERIOD 1.0
#define HOLD_GRACE 2.0 // for the moves that others made before they knew of a hold

enum {
    LONGEST_HELLO = 256,
    MOST_WAITING = PROTOCOL_WINDOW * PROTOCOL_SMALL_EVENT + PROTOCOL_LONGEST_MESSAGE,
    EVENTS_A_TURN = 1024,
    REFUSAL_WORK = 20,
};

_Static_assert(ROOM_SEATS <= 64, "a seat has a bit for each other");

__attribute__((format(printf, 2, 3))) static void note(const room *room, const char *format, ...) {
    char line[1200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (room->log)
        room->log(room->user, line);
}

static roster_painter *painter_of(const room *room, const seat *seat) {
    return &room->keeper->roster.painters[seat->author];
}

static uint64_t bit_of(const room *room, const seat *seat) {
    return (uint64_t)1 << (seat - room->seats);
}

static seat *find_seat(room *room, uint32_t author) {
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        if (seat_is_painter(other) && other->author == author)
            return other;
    return NULL;
}

// Without a reason, the painter comes back by itself. Its events that wait are dropped, and it sends them again.
static void send_away(room *room, seat *leaver, const char *reason) {
    bool was_painter = seat_is_painter(leaver);
    if (reason)
        protocol_say(leaver->out, PROTOCOL_GOODBYE, reason);
    leaver->state = SEAT_LEAVING;
    if (was_painter)
        note(room, "painter %u (%s) left%s%s", leaver->author, painter_of(room, leaver)->card.name, reason ? ": " : "",
             reason ? reason : "");
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        if (was_painter && seat_is_painter(other))
            protocol_say_number(other->out, PROTOCOL_LEFT, leaver->author);
}

void room_admit(room *room, seat *seat, wire_queue *in, wire_queue *out) {
    *seat =
        (struct seat){.state = room->changing_key ? SEAT_LEAVING : SEAT_NEW, .in = in, .out = out, .since = room->now};
}

void room_release(room *room, seat *seat) {
    send_away(room, seat, NULL);
    seat_free(seat);
}

void room_dismiss(room *room, const char *reason) {
    for (struct seat *seat = room->seats; seat < room->seats + ROOM_SEATS; seat++) {
        if (reason && seat_is_painter(seat))
            protocol_say(seat->out, PROTOCOL_GOODBYE, reason);
        seat->state = seat->state == SEAT_FREE ? SEAT_FREE : SEAT_LEAVING;
    }
}

static void introduce(const room *room, seat *to, const seat *painter) {
    size_t mark = wire_begin(to->out, PROTOCOL_ARRIVED);
    wire_put_number(to->out, painter->author);
    wire_put_text(to->out, painter_of(room, painter)->card.name);
    wire_end(to->out, mark);
    to->stale |= bit_of(room, painter);
}

static void welcome(room *room, seat *newcomer) {
    protocol_welcome welcome = room->welcome;
    welcome.author = newcomer->author;
    welcome.taken = painter_of(room, newcomer)->taken;
    size_t mark = wire_begin(newcomer->out, PROTOCOL_WELCOME);
    protocol_put_welcome(newcomer->out, &welcome);
    wire_end(newcomer->out, mark);
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        if (seat_is_painter(other)) {
            introduce(room, other, newcomer);
            introduce(room, newcomer, other);
        }
    newcomer->state = SEAT_WELCOMED;
    newcomer->work_left = RULES_WORK_AT_ONCE;
    note(room, "painter %u (%s) joined", newcomer->author, painter_of(room, newcomer)->card.name);
}

static sb_result identify(room *room, seat *newcomer, const uint8_t *identity, const char *name, sb_error *error) {
    roster *roster = &room->keeper->roster;
    if (room->has_host && sodium_memcmp(identity, room->host_identity, sizeof room->host_identity) == 0) {
        newcomer->author = PROTOCOL_HOST;
        snprintf(roster->painters[PROTOCOL_HOST].card.name, PROTOCOL_NAME_SIZE, "%s", name);
        return SB_OK;
    }
    sb_result result = roster_enrol(roster, identity, name, &newcomer->author, error);
    if (result == SB_ERROR_IO) {
        note(room, "%s", error->message);
        return NET_FAIL(error, result, "The server cannot write to its disk");
    }
    NET_TRY(result);
    int others = room->has_host; // the host's place is kept
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        others += seat_is_painter(other) && other->author != newcomer->author && other->author != PROTOCOL_HOST;
    return others < PROTOCOL_MAX_PAINTERS
               ? SB_OK
               : NET_FAIL(error, SB_ERROR_LIMIT, "The painting is full: it has %d painters", PROTOCOL_MAX_PAINTERS);
}

static bool take_hello(room *room, seat *newcomer, wire_reader *message) {
    char release[32], name[PROTOCOL_NAME_SIZE];
    uint8_t identity[PROTOCOL_IDENTITY_BYTES];
    sb_error error;
    wire_get_text(message, release, sizeof release);
    if (strcmp(release, PROTOCOL_RELEASE) != 0) {
        NET_FAIL(&error, SB_ERROR_VERSION, "The server has Spraybake %s, and you have %s. Both need the same release",
                 PROTOCOL_RELEASE, release);
        send_away(room, newcomer, error.message);
        return true;
    }
    wire_get(message, identity, sizeof identity);
    wire_get_text(message, name, sizeof name);
    if (message->failed)
        return false;
    if (identify(room, newcomer, identity, *name ? name : "Painter", &error) != SB_OK) {
        send_away(room, newcomer, error.message);
        return true;
    }
    seat *earlier = find_seat(room, newcomer->author);
    if (earlier)
        send_away(room, earlier, "You have joined again over another connection");
    welcome(room, newcomer);
    return true;
}

static const seat *find_holder(room *room, uint32_t held, const seat *other_than) {
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        if (held && other != other_than && seat_is_painter(other) && other->presence.held == held)
            return other;
    return NULL;
}

static bool take_presence(room *room, seat *sender, wire_reader *message) {
    protocol_presence presence;
    protocol_get_presence(message, &presence);
    if (message->failed)
        return false;
    const sb_world *world = room->keeper->world;
    const sb_object_info *held =
        presence.held ? sb_object_get_info(world, sb_object_at(world, presence.held - 1)) : NULL;
    if (!held || !held->prop || find_holder(room, presence.held, sender))
        presence.held = 0;
    if (presence.held != sender->presence.held)
        sender->held_since = room->now;
    sender->presence = presence;
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        other->stale |= other == sender ? 0 : bit_of(room, sender);
    return true;
}

static void tell_host(room *room, const char *text) {
    seat *host = find_seat(room, PROTOCOL_HOST);
    if (host)
        protocol_say(host->out, PROTOCOL_NOTICE, text);
}

// Those who are here get the new key, and connect again with it.
static void change_key(room *room) {
    sb_error error;
    if (roster_change_key(&room->keeper->roster, &error) != SB_OK) {
        tell_host(room, "The key is not changed, because it cannot be written to the disk");
        return;
    }
    for (struct seat *seat = room->seats; seat < room->seats + ROOM_SEATS; seat++)
        if (seat_is_painter(seat)) {
            size_t mark = wire_begin(seat->out, PROTOCOL_KEY);
            wire_put(seat->out, room->keeper->roster.key, INVITATION_KEY_BYTES);
            wire_end(seat->out, mark);
        }
    room_dismiss(room, NULL);
    room->changing_key = true;
}

// With the key, a removed guest could come back as someone else, so it changes too.
static bool take_order(room *room, int kind, wire_reader *message) {
    uint32_t author = (uint32_t)wire_get_number(message, PROTOCOL_MAX_AUTHORS - 1);
    seat *guest = author == PROTOCOL_HOST ? NULL : find_seat(room, author);
    if (message->failed)
        return false;
    if (kind == PROTOCOL_REMOVE && guest)
        send_away(room, guest, "The host has removed you");
    if (kind == PROTOCOL_TAKE_BACK)
        keeper_take_back(room->keeper, author);
    else
        change_key(room);
    return true;
}

static bool take_message(room *room, seat *seat, int kind, wire_reader *message) {
    if (seat->state == SEAT_NEW)
        return kind == PROTOCOL_HELLO && take_hello(room, seat, message);
    switch (kind) {
    case PROTOCOL_FOLLOW:
        return seat->state == SEAT_WELCOMED && seat_follow(seat, room->keeper, message);
    case PROTOCOL_EVENTS:
        if (seat->state != SEAT_FOLLOWING || message->size > MOST_WAITING - seat->waiting.size)
            return false;
        wire_put(&seat->waiting, message->bytes, message->size);
        return !seat->waiting.failed;
    case PROTOCOL_PRESENCE:
        return take_presence(room, seat, message);
    case PROTOCOL_REMOVE:
    case PROTOCOL_TAKE_BACK:
    case PROTOCOL_CHANGE_KEY:
        return seat->author == PROTOCOL_HOST && take_order(room, kind, message);
    default:
        return false;
    }
}

static void take_messages(room *room, seat *seat) {
    while (seat->state == SEAT_NEW || seat_is_painter(seat)) {
        int kind = 0;
        wire_reader message;
        wire_status status = wire_take_message(
            seat->in, seat->state == SEAT_NEW ? LONGEST_HELLO : PROTOCOL_LONGEST_MESSAGE, &kind, &message);
        if (status == WIRE_INCOMPLETE)
            break;
        if (status == WIRE_TOO_LONG || !take_message(room, seat, kind, &message))
            send_away(room, seat, "The server cannot read what you sent");
    }
    if (seat->state == SEAT_NEW && room->now > seat->since + HELLO_WITHIN)
        send_away(room, seat, NULL);
    if (seat->state == SEAT_LEAVING)
        wire_drop(seat->in, seat->in->size);
}

static sb_result check_hold(room *room, const seat *mover, const sb_event *move, sb_error *error) {
    const sb_world *world = room->keeper->world;
    const sb_object_info *object = sb_object_get_info(world, sb_object_find(world, move->name));
    const seat *holder = object ? find_holder(room, object->index + 1, mover) : NULL;
    if (holder && room->now > holder->held_since + HOLD_GRACE)
        return NET_FAIL(error, SB_ERROR_BUSY, "%s is holding that", painter_of(room, holder)->card.name);
    return SB_OK;
}

static sb_result check_event(room *room, const seat *seat, const sb_event *event, sb_error *error) {
    if (event->op == SB_OP_MOVE && event->name)
        NET_TRY(check_hold(room, seat, event, error));
    if (seat->author == PROTOCOL_HOST)
        return SB_OK;
    NET_TRY(rules_check(event, seat->author, error));
    if (event->time > room->keeper->latest + RULES_MAX_LEAP)
        return NET_FAIL(error, SB_ERROR_LIMIT, "Its time is more than a day after the painting's");
    if (event->op == SB_OP_IMAGE && painter_of(room, seat)->pixels + rules_pixels(event) > RULES_MAX_PIXELS)
        return NET_FAIL(error, SB_ERROR_LIMIT, "A guest's pictures can have %d megapixels in all",
                        RULES_MAX_PIXELS >> 20);
    return SB_OK;
}

static bool may_take_event(const room *room, const seat *seat) {
    return seat->state == SEAT_FOLLOWING && seat->waiting.size && !room->stalled &&
           (seat->work_left > 0 || seat->author == PROTOCOL_HOST);
}

static void take_events(room *room, seat *seat, double seconds) {
    seat->work_left = fmin(seat->work_left + seconds * RULES_WORK_A_SECOND, RULES_WORK_AT_ONCE);
    for (int i = 0; i < EVENTS_A_TURN && may_take_event(room, seat); i++) {
        wire_reader reader = {.bytes = wire_front(&seat->waiting), .size = seat->waiting.size};
        sb_event event;
        sb_error error;
        if (protocol_get_event(&reader, seat->decoder, &event, &error) != SB_OK) {
            send_away(room, seat, "The server cannot read an event that you sent");
            return;
        }
        if (check_event(room, seat, &event, &error) == SB_OK) {
            keeper_apply(room->keeper, seat->author, &event);
        } else {
            keeper_refuse(room->keeper, seat->author, error.message);
            seat->work_left -= REFUSAL_WORK;
        }
        seat->work_left -= rules_work(&event);
        wire_drop(&seat->waiting, seat->waiting.size - reader.size);
    }
}

// The cause may name the host's folders, so guests do not get it.
static void store(room *room) {
    if (!keeper_has_news(room->keeper) || room->now < room->last_store + (room->stalled ? RETRY_PERIOD : STORE_PERIOD))
        return;
    sb_error error;
    bool stalled = keeper_store(room->keeper, &error) != SB_OK;
    room->last_store = room->now;
    if (stalled == room->stalled)
        return;
    room->stalled = stalled;
    const char *news = stalled ? "The server cannot save, so new paint waits until it can" : "The server saves again";
    note(room, "%s%s%s", news, stalled ? ": " : "", stalled ? error.message : "");
    for (struct seat *seat = room->seats; seat < room->seats + ROOM_SEATS; seat++)
        if (seat_is_painter(seat))
            protocol_say(seat->out, PROTOCOL_NOTICE, news);
    if (stalled)
        tell_host(room, error.message);
}

static void send_presences(room *room, seat *to) {
    if (!seat_is_painter(to) || !seat_has_room(to))
        return;
    for (seat *other = room->seats; other < room->seats + ROOM_SEATS; other++)
        if (seat_is_painter(other) && other != to && to->stale & bit_of(room, other)) {
            size_t mark = wire_begin(to->out, PROTOCOL_PRESENCE);
            wire_put_number(to->out, other->author);
            protocol_put_presence(to->out, &other->presence);
            wire_end(to->out, mark);
        }
    to->stale = 0;
}

bool room_update(room *room, double now) {
    double seconds = now - room->now;
    room->now = now;
    for (struct seat *seat = room->seats; seat < room->seats + ROOM_SEATS; seat++) {
        take_messages(room, seat);
        take_events(room, seat, seconds);
    }
    store(room);
    bool presences_due = now >= room->last_presences + PROTOCOL_PERIOD / 2, busy = false;
    room->last_presences = presences_due ? now : room->last_presences;
    for (struct seat *seat = room->seats; seat < room->seats + ROOM_SEATS; seat++) {
        if (!seat_feed(seat, room->keeper))
            send_away(room, seat, "The server cannot read the painting from its disk");
        if (presences_due)
            send_presences(room, seat);
        busy |= may_take_event(room, seat) ||
                (seat->state == SEAT_FOLLOWING && seat_has_room(seat) && seat->cursor.place < room->keeper->stored);
    }
    return busy;
}
