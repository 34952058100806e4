// A cache file is a header that says which painting it is of, and then the pages, as page_file.h has them.
#pragma once

#include "formats/page_file.h"

// Both calls need borrowed GL state. For the first, the baker has baked everything.
sb_result cache_write(baker *baker, byte_stream *stream, sb_error *error);
sb_result cache_read(baker *baker, byte_stream *stream, sb_error *error);
