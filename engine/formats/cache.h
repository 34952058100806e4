// A cache file: a header that says which painting it is of, and then the pages. Both calls need borrowed GL state.
#pragma once

#include "formats/page_file.h"

// The baker has baked everything.
sb_result cache_write(const baker *baker, byte_stream *stream, sb_error *error);
sb_result cache_read(baker *baker, byte_stream *stream, sb_error *error);
