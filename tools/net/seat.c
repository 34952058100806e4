#include "net/seat.h"

enum { MOST_UNSENT = 64 << 10, BATCH_ENTRIES = 2048, BATCH_BYTES = 16 << 10 };

bool seat_has_room(const seat *seat) {
    return seat->out->size < MOST_UNSENT;
}

static bool find_checksum(seat *seat, const keeper *keeper, uint64_t *checksum) {
    ledger_entry entry = {.checksum = keeper->stored_checksum};
    wire_reader body;
    bool found = seat->cursor.place == keeper->stored ||
                 ledger_peek(&keeper->ledger, &seat->cursor, keeper->stored, &entry, &body);
    *checksum = entry.checksum;
    return found;
}

bool seat_follow(seat *seat, const keeper *keeper, wire_reader *message) {
    uint64_t taken = keeper->roster.painters[seat->author].taken, checksum, expected;
    seat->cursor.place = wire_get_number(message, INT64_MAX);
    wire_get(message, &checksum, sizeof checksum);
    seat->settled = wire_get_number(message, taken);
    // A host has the whole painting from the start, and knows no place in the ledger.
    if (seat->cursor.place == 0 && checksum == keeper->stored_checksum && seat->settled == taken)
        seat->cursor.place = keeper->stored;
    if (!find_checksum(seat, keeper, &expected) || checksum != expected) {
        wire_free(&seat->cursor.ahead);
        seat->cursor.place = 0;
        wire_end(seat->out, wire_begin(seat->out, PROTOCOL_RESTART));
    }
    if (seat->cursor.place == 0 && keeper->early_rests.size)
        wire_put(seat->out, wire_front(&keeper->early_rests), keeper->early_rests.size);
    seat->state = SEAT_FOLLOWING;
    seat->owed_batch = true;
    return !message->failed && sb_codec_create(&seat->decoder, NULL) == SB_OK &&
           sb_codec_create(&seat->encoder, NULL) == SB_OK;
}

static void put_confirmations(wire_queue *out, uint64_t *count) {
    if (*count)
        wire_put_number(out, PROTOCOL_ITEM_CONFIRMED + *count - 1);
    *count = 0;
}

static bool put_item(seat *seat, const ledger_entry *entry, wire_reader *body, uint64_t *confirmed) {
    bool awaited = entry->author == seat->author && entry->serial > seat->settled;
    if (awaited && entry->kind == LEDGER_REFUSAL) {
        put_confirmations(seat->out, confirmed);
        wire_put_number(seat->out, PROTOCOL_ITEM_REFUSED);
        wire_put_number(seat->out, body->size);
        wire_put(seat->out, body->bytes, body->size);
    } else if (awaited) {
        ++*confirmed;
    } else if (entry->kind == LEDGER_EVENT) {
        sb_event event;
        sb_error error;
        put_confirmations(seat->out, confirmed);
        wire_put_number(seat->out, PROTOCOL_ITEM_EVENT);
        return protocol_get_event(body, NULL, &event, &error) == SB_OK &&
               protocol_put_event(seat->out, seat->encoder, &event, &error) == SB_OK;
    }
    return true;
}

// Whatever fails leaves nothing of the batch in `out`.
bool seat_feed(seat *seat, const keeper *keeper) {
    if (seat->state != SEAT_FOLLOWING || !seat_has_room(seat) ||
        (seat->cursor.place == keeper->stored && !seat->owed_batch))
        return true;
    size_t before = seat->out->size, mark = wire_begin(seat->out, PROTOCOL_BATCH);
    uint64_t confirmed = 0, checksum = 0;
    bool readable = true;
    for (int i = 0;
         readable && i < BATCH_ENTRIES && seat->cursor.place < keeper->stored && seat->out->size - before < BATCH_BYTES;
         i++) {
        ledger_entry entry;
        wire_reader body;
        readable = ledger_peek(&keeper->ledger, &seat->cursor, keeper->stored, &entry, &body) &&
                   put_item(seat, &entry, &body, &confirmed);
        if (readable)
            ledger_pass(&seat->cursor, &entry);
    }
    if (!readable || !find_checksum(seat, keeper, &checksum)) {
        seat->out->size = before;
        return false;
    }
    put_confirmations(seat->out, &confirmed);
    wire_put_number(seat->out, PROTOCOL_ITEM_END);
    wire_put_number(seat->out, seat->cursor.place);
    wire_put_number(seat->out, keeper->stored - seat->cursor.place);
    wire_put(seat->out, &checksum, sizeof checksum);
    wire_end(seat->out, mark);
    seat->owed_batch = false;
    return true;
}

void seat_free(seat *seat) {
    sb_codec_destroy(seat->decoder);
    sb_codec_destroy(seat->encoder);
    wire_free(&seat->waiting);
    wire_free(&seat->cursor.ahead);
    *seat = (struct seat){0};
}
