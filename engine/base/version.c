#include "base/version.h"

#include "base/error.h"

#include <string.h>

sb_result version_read_def(void *filled, const void *given, sb_error *error) {
    uint32_t ours = *(const uint32_t *)filled;
    uint32_t theirs = given ? *(const uint32_t *)given : 0;
    if (theirs < sizeof theirs)
        return error_set(error, SB_ERROR_ARGUMENT, "a definition must come from its sb_make_ function");
    memcpy(filled, given, theirs < ours ? theirs : ours);
    *(uint32_t *)filled = ours;
    return SB_OK;
}

void version_write_def(void *given, const void *ours) {
    uint32_t theirs = *(const uint32_t *)given, size = *(const uint32_t *)ours;
    memcpy(given, ours, theirs < size ? theirs : size);
    *(uint32_t *)given = theirs;
}

const char *sb_version(void) {
    return SPRAYBAKE_VERSION;
}
