// The data of an SB_OP_PAGES: some pages of one canvas.
//
// Numbers are little-endian, and of 32 bits. It holds the canvas's width and height, the 64-bit hash of its UVs, each
// page's number followed by its texels as a run of bytes, and the CRC-32 of all that. The texels are packed as
// canvas/page_codec.h has it, and a bare page has none. The number after the canvas's last page gives the whole canvas
// one value, and comes alone.
#pragma once

#include "base/byte_stream.h"
#include "scene/scene.h"

typedef struct listed_page {
    uint32_t number;
    const uint8_t *texels;
    size_t size;
} listed_page;

// Writing takes the first, a number and a run for each page, and stream_write_checksum.
void page_list_write_header(byte_stream *stream, const shape *shape);
// Both check all but the texels: the first for any canvas of this size, and the second for the object's.
bool page_list_is_whole(const void *bytes, size_t size, int width, int height);
sb_result page_list_check(const void *bytes, size_t size, const object *object, sb_error *error);
// These two read one that has been checked. The second is false after the last page.
byte_stream page_list_open(const void *bytes, size_t size);
bool page_list_next(byte_stream *stream, listed_page *page);
