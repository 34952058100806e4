// Reading the definition structs of callers that were built against another release.
//
// A caller's `size` covers its struct's padding, whose bytes may be anything. So a new field goes past the last
// release's size, and padding at a struct's end is a field named `reserved`, which is never read. tests/promises/ holds
// the rule.
#pragma once

#include <spraybake/base.h>

// Lays as much of `given` as its leading `size` covers over `filled`, which holds this release's defaults.
sb_result version_read_def(void *filled, const void *given, sb_error *error);

// The other way: fills in as much of `given` as its leading `size` covers, and leaves that size.
void version_write_def(void *given, const void *ours);
