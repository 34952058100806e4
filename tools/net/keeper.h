// The server's painting: it checks each event on a world with no GL, and stores it in the recording and the ledger.
#pragma once

#include "net/ledger.h"
#include "net/roster.h"

#include <spraybake/recording.h>

// A zeroed one is closed. It must not move while it is open.
typedef struct keeper {
    sb_world *world;
    sb_recorder *recorder;
    roster roster;
    ledger ledger;
    uint64_t stored, stored_checksum; // the place up to which all is on the disk, and the world's checksum there
    double latest;                    // the highest time of any event
    sb_error broken;                  // why an event that the world has cannot be stored, if its code is not SB_OK

    wire_queue early_rests; // a PROTOCOL_REST for each that has `from_start`
    ledger_entry next;      // for the event that is being applied
    wire_queue packed;
    // While the recording is being read at the start.
    bool reading, matching;
    ledger_cursor matched;
} keeper;

// Plays the recording into the world, which has only its scene. The recorder has that file open. Both must outlive the
// keeper. Its own files are in the folder NAME-extras/server. Close it whatever the result.
sb_result keeper_open(keeper *keeper, sb_world *world, sb_recorder *recorder, const char *recording, sb_error *error);
void keeper_close(keeper *keeper);

// Each of these answers the author's next event. A failure to apply it is its refusal.
void keeper_apply(keeper *keeper, uint32_t author, sb_event *event);
void keeper_refuse(keeper *keeper, uint32_t author, const char *reason);
// Undoes every stroke of the author's, and returns how many that was.
uint32_t keeper_take_back(keeper *keeper, uint32_t author);

// Whether there are events or refusals that are not on the disk.
bool keeper_has_news(const keeper *keeper);
// Puts them there. After a failure, a later call may succeed unless the keeper is `broken`.
sb_result keeper_store(keeper *keeper, sb_error *error);
