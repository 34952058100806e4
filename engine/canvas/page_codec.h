// A page's texels as compressed bytes, for caches and saves. The bytes are the same on every machine.
//
// The first byte is 1 if the page has a finish, and otherwise 0. The rest is a zlib stream of planes of 64 × 64 bytes:
// the high bytes and then the low bytes of red, green, blue and alpha, and then of gloss and metalness. Each value is
// stored as its difference from the one to its left.
#pragma once

#include "base/deflate.h"
#include "canvas/page_pool.h"

enum { PAGE_CODEC_MOST_BYTES = PAGE_TEXELS * 12 + 1024 };

// Four values for each texel, of which the finish uses the first two.
typedef struct page_texels {
    uint16_t channels[CHANNELS][PAGE_TEXELS * 4];
    bool has_finish;
} page_texels;

// `finish` may be NULL, and texels beyond the rectangle's size are stored as zeros. Returns how many bytes it wrote.
size_t page_codec_pack(deflater *compressor, texel_rect rect, const uint16_t *paint, const uint16_t *finish,
                       uint8_t bytes[PAGE_CODEC_MOST_BYTES]);
// SB_ERROR_FORMAT if the bytes are damaged.
sb_result page_codec_unpack(const uint8_t *bytes, size_t size, page_texels *texels, sb_error *error);
