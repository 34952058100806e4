#include "net/ledger.h"

#include "net/failure.h"
#include "net/protocol.h"

#include <errno.h>

enum { READ_BYTES = 32 << 10 };

static sb_result fail(const ledger *ledger, sb_error *error) {
    return NET_FAIL(error, SB_ERROR_IO, "%.800s: %s", ledger->path, strerror(errno));
}

sb_result ledger_open(ledger *ledger, const char *path, sb_error *error) {
    *ledger = (struct ledger){0};
    snprintf(ledger->path, sizeof ledger->path, "%s", path);
    return machine_open(&ledger->file, path, &ledger->size) ? SB_OK : fail(ledger, error);
}

void ledger_close(ledger *ledger) {
    machine_close(&ledger->file);
    wire_free(&ledger->unwritten);
}

void ledger_add(ledger *ledger, ledger_entry entry, const void *body) {
    wire_put(&ledger->unwritten, &entry, sizeof entry);
    wire_put(&ledger->unwritten, body, entry.size);
}

sb_result ledger_write(ledger *ledger, sb_error *error) {
    wire_queue *unwritten = &ledger->unwritten;
    if (unwritten->failed)
        return NET_OUT_OF_MEMORY(error);
    if (unwritten->size && !machine_write(&ledger->file, ledger->size, wire_front(unwritten), unwritten->size))
        return fail(ledger, error);
    ledger->size += unwritten->size;
    wire_free(unwritten);
    return SB_OK;
}

sb_result ledger_cut(ledger *ledger, uint64_t place, sb_error *error) {
    if (!machine_truncate(&ledger->file, place))
        return fail(ledger, error);
    ledger->size = place;
    return SB_OK;
}

static bool read_ahead(const ledger *ledger, ledger_cursor *cursor, uint64_t end, size_t needed) {
    wire_queue *ahead = &cursor->ahead;
    if (cursor->place > end || needed > end - cursor->place)
        return false;
    if (ahead->size >= needed)
        return true;
    uint64_t left = end - cursor->place - ahead->size;
    size_t size = left < needed + READ_BYTES ? (size_t)left : needed + READ_BYTES;
    uint8_t *room = wire_reserve(ahead, size);
    if (!room || !machine_read(&ledger->file, cursor->place + ahead->size, room, size))
        return false;
    ahead->size += size;
    return true;
}

bool ledger_peek(const ledger *ledger, ledger_cursor *cursor, uint64_t end, ledger_entry *entry, wire_reader *body) {
    if (!read_ahead(ledger, cursor, end, sizeof *entry))
        return false;
    memcpy(entry, wire_front(&cursor->ahead), sizeof *entry);
    if (entry->size > PROTOCOL_LONGEST_MESSAGE || entry->author >= PROTOCOL_MAX_AUTHORS ||
        entry->kind > LEDGER_NO_CHANGE || !read_ahead(ledger, cursor, end, sizeof *entry + entry->size))
        return false;
    *body = (wire_reader){.bytes = wire_front(&cursor->ahead) + sizeof *entry, .size = entry->size};
    return true;
}

void ledger_pass(ledger_cursor *cursor, const ledger_entry *entry) {
    cursor->place += sizeof *entry + entry->size;
    wire_drop(&cursor->ahead, sizeof *entry + entry->size);
}
