// Who may paint, and who has: a painting's key, and its painters. Both are in files that only the user can read.
#pragma once

#include "common/system.h"
#include "net/invitation.h"
#include "net/machine.h"
#include "net/protocol.h"

// As it is in the file, at the place of its author's number.
typedef struct roster_card {
    uint8_t identity_hash[PROTOCOL_IDENTITY_BYTES];
    char name[PROTOCOL_NAME_SIZE];
} roster_card;

typedef struct roster_painter {
    roster_card card;
    bool used; // by a guest, or by events that the recording had before
    // These are counted again from the ledger and the recording at each start.
    uint64_t taken;  // the serial of their last event that was stored or refused
    uint64_t pixels; // of their pictures
    uint32_t undos, redos;
    bool in_stroke;
} roster_painter;

// A zeroed one is closed.
typedef struct roster {
    char folder[SYSTEM_PATH_SIZE];
    machine_file key_file, card_file;
    uint8_t key[INVITATION_KEY_BYTES];
    roster_painter *painters; // PROTOCOL_MAX_AUTHORS of them, by author
} roster;

// Reads the files in the folder, or makes them, with a new key. Close it whatever the result.
sb_result roster_open(roster *roster, const char *folder, sb_error *error);
void roster_close(roster *roster);

sb_result roster_change_key(roster *roster, sb_error *error);
// The guest with this identity, or else a new one.
sb_result roster_enrol(roster *roster, const uint8_t identity[PROTOCOL_IDENTITY_BYTES], const char *name,
                       uint32_t *author, sb_error *error);
// Counts an event of the painting for its author.
void roster_count(roster *roster, const sb_event *event);
