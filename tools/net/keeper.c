#include "net/keeper.h"

#include "net/failure.h"

#include <errno.h>

enum { MOST_UNWRITTEN = 512 << 10 }; // bytes, while the ledger is filled in from the recording

static uint64_t checksum(const keeper *keeper) {
    return sb_world_get_info(keeper->world)->checksum;
}

static void note_serial(keeper *keeper, const ledger_entry *entry) {
    if (entry->serial)
        keeper->roster.painters[entry->author].taken = entry->serial;
}

static void add_entry(keeper *keeper, ledger_entry entry, ledger_kind kind, const void *body, size_t size) {
    entry.checksum = checksum(keeper);
    entry.kind = (uint16_t)kind;
    entry.size = (uint32_t)size;
    ledger_add(&keeper->ledger, entry, body);
    note_serial(keeper, &entry);
}

// Follows the ledger up to and over the recording's next event, which is `packed`. If the ledger has another there, or
// `packed` is empty, the rest of the ledger goes.
static bool match_ledger(keeper *keeper) {
    const wire_queue *packed = &keeper->packed;
    ledger_entry entry;
    wire_reader body;
    while (ledger_peek(&keeper->ledger, &keeper->matched, keeper->ledger.size, &entry, &body) &&
           entry.checksum == checksum(keeper)) {
        bool is_event = entry.kind == LEDGER_EVENT;
        if (is_event &&
            (!packed->size || body.size != packed->size || memcmp(body.bytes, wire_front(packed), body.size) != 0))
            break;
        note_serial(keeper, &entry);
        ledger_pass(&keeper->matched, &entry);
        if (is_event)
            return true;
    }
    keeper->matching = false;
    ledger_cut(&keeper->ledger, keeper->matched.place, &keeper->broken);
    return false;
}

static void keep_early_rest(keeper *keeper) {
    size_t mark = wire_begin(&keeper->early_rests, PROTOCOL_REST);
    wire_put(&keeper->early_rests, wire_front(&keeper->packed), keeper->packed.size);
    wire_end(&keeper->early_rests, mark);
    if (keeper->early_rests.failed)
        NET_OUT_OF_MEMORY(&keeper->broken);
}

// The world's checksum is still that from before the event.
static void hear(void *user, const sb_event *event) {
    keeper *keeper = user;
    wire_drop(&keeper->packed, keeper->packed.size);
    if (keeper->broken.code != SB_OK)
        return;
    sb_error error;
    if (protocol_put_event(&keeper->packed, NULL, event, &error) != SB_OK) {
        keeper->broken = error;
        return;
    }
    if (event->op == SB_OP_REST && event->from_start == SB_ON)
        keep_early_rest(keeper);
    roster_count(&keeper->roster, event);
    keeper->latest = fmax(keeper->latest, event->time);
    if (!keeper->matching || !match_ledger(keeper))
        add_entry(keeper, keeper->next, LEDGER_EVENT, wire_front(&keeper->packed), keeper->packed.size);
    keeper->next = (ledger_entry){0};
    if (!keeper->reading)
        sb_recorder_add(keeper->recorder, event);
    else if (keeper->ledger.unwritten.size > MOST_UNWRITTEN)
        ledger_write(&keeper->ledger, &keeper->broken);
}

static sb_result make_folder(const char *recording, char folder[SYSTEM_PATH_SIZE], sb_error *error) {
    const char *name = system_file_name(recording), *dot = strrchr(name, '.');
    int stem = (int)(dot && dot > name ? (size_t)(dot - recording) : strlen(recording));
    for (int inner = 0; inner < 2; inner++) {
        if (snprintf(folder, SYSTEM_PATH_SIZE, "%.*s-extras%s", stem, recording, inner ? "/server" : "") >=
            SYSTEM_PATH_SIZE - 16)
            return NET_FAIL(error, SB_ERROR_LIMIT, "%.800s: the path is too long", recording);
        if (!system_make_folder(folder, inner) && errno != EEXIST)
            return NET_FAIL(error, SB_ERROR_IO, "%.800s: %s", folder, strerror(errno));
    }
    return SB_OK;
}

sb_result keeper_open(keeper *keeper, sb_world *world, sb_recorder *recorder, const char *recording, sb_error *error) {
    *keeper = (struct keeper){.world = world, .recorder = recorder, .reading = true, .matching = true};
    char folder[SYSTEM_PATH_SIZE], path[SYSTEM_PATH_SIZE + 16];
    NET_TRY(make_folder(recording, folder, error));
    NET_TRY(roster_open(&keeper->roster, folder, error));
    snprintf(path, sizeof path, "%s/ledger", folder);
    NET_TRY(ledger_open(&keeper->ledger, path, error));
    sb_listen(world, hear, keeper);
    NET_TRY(sb_recording_play(recording, world, true, error));
    wire_free(&keeper->packed);
    if (keeper->matching)
        match_ledger(keeper);
    wire_free(&keeper->matched.ahead);
    keeper->reading = false;
    return keeper_store(keeper, error);
}

void keeper_close(keeper *keeper) {
    sb_listen(keeper->world, NULL, NULL);
    roster_close(&keeper->roster);
    ledger_close(&keeper->ledger);
    wire_free(&keeper->early_rests);
    wire_free(&keeper->packed);
    wire_free(&keeper->matched.ahead);
}

static ledger_entry next_of(const keeper *keeper, uint32_t author) {
    return (ledger_entry){.serial = keeper->roster.painters[author].taken + 1, .author = (uint16_t)author};
}

void keeper_refuse(keeper *keeper, uint32_t author, const char *reason) {
    add_entry(keeper, next_of(keeper, author), LEDGER_REFUSAL, reason, strnlen(reason, PROTOCOL_TEXT_SIZE - 1));
}

void keeper_apply(keeper *keeper, uint32_t author, sb_event *event) {
    sb_error error;
    event->relayed = true;
    keeper->next = next_of(keeper, author);
    if (sb_apply(keeper->world, event, &error) != SB_OK)
        keeper_refuse(keeper, author, error.message);
    else if (keeper->next.serial)
        add_entry(keeper, keeper->next, LEDGER_NO_CHANGE, NULL, 0);
    keeper->next = (ledger_entry){0};
}

uint32_t keeper_take_back(keeper *keeper, uint32_t author) {
    sb_event undo = sb_make_event(SB_OP_UNDO);
    undo.author = author;
    undo.time = keeper->latest;
    undo.relayed = true;
    uint32_t strokes = author < PROTOCOL_MAX_AUTHORS ? keeper->roster.painters[author].undos : 0, undone = 0;
    while (undone < strokes && sb_apply(keeper->world, &undo, NULL) == SB_OK)
        undone++;
    return undone;
}

bool keeper_has_news(const keeper *keeper) {
    return keeper->ledger.size + keeper->ledger.unwritten.size > keeper->stored || keeper->broken.code != SB_OK;
}

sb_result keeper_store(keeper *keeper, sb_error *error) {
    if (keeper->broken.code != SB_OK) {
        *error = keeper->broken;
        return error->code;
    }
    sb_result result = ledger_write(&keeper->ledger, error);
    if (result == SB_OK)
        result = sb_recorder_sync(keeper->recorder, error);
    // These mean that an event was dropped.
    if (result == SB_ERROR_LIMIT || result == SB_ERROR_MEMORY)
        keeper->broken = *error;
    NET_TRY(result);
    keeper->stored = keeper->ledger.size;
    keeper->stored_checksum = checksum(keeper);
    return SB_OK;
}
