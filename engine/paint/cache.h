// The painter's part of a cache file: the tiles in use, and which of them each stroke touched. All of it is
// checksummed. The format belongs to one build on one machine, and may change at any time.
#pragma once

#include "paint/painter.h"

#include <stdio.h>

// False when out of memory; the stream keeps its own errors.
bool cache_write(const painter *painter, FILE *stream);
// Into a painter with no canvas and no stroke. After a failure, reset it.
sb_result cache_read(painter *painter, FILE *stream, sb_error *error);
