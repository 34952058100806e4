// A page's texels as compressed bytes, for the archive, caches and saves. No GL.
//
// The first byte is 1 if the page has a finish, and otherwise 0. The rest is a zlib stream of planes of 64 × 64 bytes:
// the high bytes and then the low bytes of red, green, blue and alpha, and then of gloss and metalness. Each value is
// stored as its difference from the one to its left. The bytes are the same on every machine.
#pragma once

#include "base/deflate.h"
#include "canvas/pool.h"

enum {
    PAGE_VALUES = PAGE_TEXELS * 4, // of one channel
    PAGE_CODEC_MOST_BYTES = PAGE_TEXELS * 12 + 1024,
    // A preview is one channel at a coarser level, with a byte for each value.
    PREVIEW_LEVEL = 2,
    PREVIEW_BYTES = PAGE_VALUES >> 2 * PREVIEW_LEVEL,
};

// Each channel's texels, row by row. The finish is NULL if there is none.
typedef struct page_view {
    const uint16_t *channels[CHANNELS];
} page_view;

typedef struct page_texels {
    uint16_t channels[CHANNELS][PAGE_VALUES];
    bool has_finish;
} page_texels;

static inline page_view page_view_of(const page_texels *texels) {
    return (page_view){{texels->channels[CHANNEL_PAINT], texels->has_finish ? texels->channels[CHANNEL_FINISH] : NULL}};
}

// Texels beyond the rectangle's size are stored as zeros. Returns how many bytes it wrote.
size_t page_codec_pack(deflater *compressor, texel_rect rect, page_view texels, uint8_t bytes[PAGE_CODEC_MOST_BYTES]);
// SB_ERROR_FORMAT if the bytes are damaged.
sb_result page_codec_unpack(const uint8_t *bytes, size_t size, page_texels *texels, sb_error *error);

// True if every texel within the rectangle's size equals the first.
bool page_codec_is_flat(const uint16_t *texels, texel_rect rect);
// Box-filters a square of this side to half of it. The result may take the square's place.
void page_codec_halve(const uint16_t *texels, int side, uint16_t *halved);
// Also gives the mean of the texels within the rectangle's size.
void page_codec_make_preview(const uint16_t *texels, texel_rect rect, uint8_t preview[PREVIEW_BYTES], uint16_t mean[4]);
void page_codec_read_preview(const uint8_t preview[PREVIEW_BYTES], uint16_t *texels);

// A value in 8 bits, as its square root, which keeps dark colours apart. Page tables hold these too.
static inline uint8_t page_codec_byte(uint16_t value) {
    return (uint8_t)(sqrtf((float)value * (255.0f * 255 / UINT16_MAX)) + 0.5f);
}
