// The server's order in a file: each event of the recording again, packed, with the painter who sent it; and each
// refusal. Painters are fed from it, so the past takes no memory. It also tells, after a restart, how many of each
// painter's events have been stored.
//
// The recording is the painting. The ledger is written first, and at the start it is cut back or filled in to match.
#pragma once

#include "common/system.h"
#include "net/machine.h"
#include "net/wire.h"

#include <spraybake/base.h>

typedef enum ledger_kind {
    LEDGER_EVENT,     // its body is the event
    LEDGER_REFUSAL,   // its body is the reason
    LEDGER_NO_CHANGE, // an event that was accepted, and that the recording has no need of
} ledger_kind;

// As it is in the file, before its body.
typedef struct ledger_entry {
    uint64_t checksum; // the world's, before it
    uint64_t serial;   // among its author's events, or 0 if no painter sent it
    uint32_t size;     // of its body
    uint16_t author, kind;
} ledger_entry;

// A zeroed one is closed.
typedef struct ledger {
    char path[SYSTEM_PATH_SIZE];
    machine_file file;
    uint64_t size;        // of the file
    wire_queue unwritten; // the entries that follow
} ledger;

sb_result ledger_open(ledger *ledger, const char *path, sb_error *error);
void ledger_close(ledger *ledger);

void ledger_add(ledger *ledger, ledger_entry entry, const void *body);
// Puts the added entries on the disk. After a failure they still wait.
sb_result ledger_write(ledger *ledger, sb_error *error);
// Forgets all from `place` on.
sb_result ledger_cut(ledger *ledger, uint64_t place, sb_error *error);

// Reads entries in turn. A zeroed one is at the start.
typedef struct ledger_cursor {
    uint64_t place;
    wire_queue ahead; // bytes from there on
} ledger_cursor;

// Gives the entry at the cursor, or false if no whole one lies before `end`. `body` lasts until the next peek.
bool ledger_peek(const ledger *ledger, ledger_cursor *cursor, uint64_t end, ledger_entry *entry, wire_reader *body);
// Moves past the entry that was peeked at.
void ledger_pass(ledger_cursor *cursor, const ledger_entry *entry);
