// Settings for the GL driver, which it reads from the environment as it loads.
#pragma once

#include <stdlib.h>

// Zink in Mesa 25.0 can wait for ever on memory that it has freed, when it tracks render passes on a busy machine.
// With descriptor buffers, it also leaves wrong texels when many pages move at once. This turns both off, unless the
// user has set those variables.
static inline void driver_avoid_faults(void) {
    static char debug[] = "ZINK_DEBUG=norp", descriptors[] = "ZINK_DESCRIPTORS=lazy";
    if (!getenv("ZINK_DEBUG"))
        putenv(debug);
    if (!getenv("ZINK_DESCRIPTORS"))
        putenv(descriptors);
}
