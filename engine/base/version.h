// Reading the definition structs of callers that were built against another release.
#pragma once

#include <spraybake/base.h>

// Lays as much of `given` as its leading `size` covers over `filled`, which holds this release's defaults.
sb_result version_read_def(void *filled, const void *given, sb_error *error);

// The other way: fills in as much of `given` as its leading `size` covers, and leaves that size.
void version_write_def(void *given, const void *ours);
