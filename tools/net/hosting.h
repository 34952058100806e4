// A server on a thread of its own, for a game that hosts. The game then joins it as any painter does.
#pragma once

#include "net/invitation.h"

struct server_def;
typedef struct hosting hosting;

typedef struct hosting_state {
    bool serving;          // false while it loads
    invitation invitation; // with the latest key
    sb_error failure;      // why it has stopped, if the code is not SB_OK
} hosting_state;

// It loads a world of its own, in place of the definition's, and copies the rest. The recorder is the thread's until
// hosting_stop. If the port is in use, the system chooses another.
sb_result hosting_start(const struct server_def *def, hosting **started, sb_error *error);
hosting_state hosting_get_state(hosting *hosting);
// Sends the guests away, and frees it. Returns the serial of the host's last event that the recorder got or the server
// refused, and gives the checksum of the painting that the recorder has.
uint64_t hosting_stop(hosting *hosting, uint64_t *checksum);
