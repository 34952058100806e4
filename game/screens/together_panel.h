// The panel for painting together: hosting or joining, and then who is here, with the host's say over them.
#pragma once

#include "net/machine.h"
#include "session/company.h"
#include "ui/widgets.h"

typedef struct together_panel {
    char addresses[MACHINE_MAX_ADDRESSES][MACHINE_ADDRESS_SIZE];
    int address_count;
    int chosen; // 0 for the loopback address, and then those
    bool renaming;
    char name[PROTOCOL_NAME_SIZE];
    int asking; // the widget that waits for a second press, or 0
} together_panel;

void together_panel_open(together_panel *panel);
command together_panel_show(together_panel *panel, widgets *widgets, company *company);
// Where the player has chosen to listen.
const char *together_panel_address(const together_panel *panel);
