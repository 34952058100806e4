// The pages of every canvas, with their logs, as part of a cache or a save.
//
// Each page is a record of six 32-bit numbers: its object, layer and number, the sizes of its packed texels and of its
// packed base, and the length of its log. Those three follow, and then the stream's checksum. A record whose object is
// 0xffffffff ends the list.
#pragma once

#include "bake/baker.h"
#include "base/byte_stream.h"

// The baker has baked everything. Without `logs`, only the pages that have texels are written. `numbers` gives each
// object's number in the stream, and is NULL if that is its index.
sb_result page_file_write(const baker *baker, byte_stream *stream, bool logs, const uint32_t *numbers, sb_error *error);

typedef struct page_file_reading {
    uint32_t entries;        // of the history, that the logs may name
    const uint32_t *objects; // the index of each of the stream's objects, or NULL if that is its number
    uint32_t object_count;
    // They come before the history's first entry, so an undo must be able to bring them back. Logs are passed over.
    bool texels_are_base;
} page_file_reading;

// Into a baker that has started over. After a failure, it must start over again.
sb_result page_file_read(baker *baker, byte_stream *stream, const page_file_reading *reading, sb_error *error);

typedef struct listed_page {
    uint32_t object, layer, number;
    bool has_texels;
} listed_page;

typedef ARRAY(listed_page) listed_pages;

// Checks the pages' layers, texels and logs, with no GL, and lists the pages for the caller to check against their
// objects. Free the list whatever the result.
sb_result page_file_list(const history *history, byte_stream *stream, listed_pages *pages, sb_error *error);
