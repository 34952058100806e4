#include "context.h"

#include "headless/headless.h"

#include <stdlib.h>

static headless context;

static void close_context(void) {
    headless_close(&context);
}

sb_gl_loader context_open(void) {
    if (headless_open(&context, false, NULL) != SB_OK)
        return NULL;
    atexit(close_context);
    return headless_loader;
}
