// Settings for the GL driver, which it reads from the environment as it loads.
#pragma once

#include <stdlib.h>

// Zink in Mesa 25.0 can wait for ever on memory that it has freed, when it tracks render passes on a busy machine.
// This turns the tracking off, unless the user has set the variable.
static inline void driver_avoid_hangs(void) {
    static char setting[] = "ZINK_DEBUG=norp";
    if (!getenv("ZINK_DEBUG"))
        putenv(setting);
}
