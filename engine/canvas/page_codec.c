#include "canvas/page_codec.h"

#include <stdlib.h>

enum { MOST_COMPONENTS = 6, COMPONENT_BYTES = 2 * PAGE_TEXELS };

// Texels beyond the canvas's edge are stored as zeros.
static void split(const uint16_t *texels, texel_rect rect, uint8_t *planes) {
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint16_t left = 0;
        for (int x = 0, at = y * PAGE_SIDE; x < PAGE_SIDE; x++, at++) {
            uint16_t value = x < rect.width && y < rect.height ? texels[4 * at] : 0, step = (uint16_t)(value - left);
            planes[at] = (uint8_t)(step >> 8);
            planes[PAGE_TEXELS + at] = (uint8_t)step;
            left = value;
        }
    }
}

static void join(const uint8_t *planes, int stride, uint16_t *texels) {
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint16_t value = 0;
        for (int at = y * PAGE_SIDE; at < (y + 1) * PAGE_SIDE; at++)
            texels[stride * at] = value = (uint16_t)(value + (planes[at] << 8 | planes[PAGE_TEXELS + at]));
    }
}

size_t page_codec_pack(deflater *compressor, const page *page, const uint16_t *paint, const uint16_t *finish,
                       uint8_t bytes[PAGE_CODEC_MOST_BYTES]) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    size_t components = finish ? MOST_COMPONENTS : 4;
    texel_rect rect = canvas_page_rect(page->canvas, page->number);
    for (size_t c = 0; c < components; c++)
        split(c < 4 ? paint + c : finish + c - 4, rect, planes + c * COMPONENT_BYTES);
    bytes[0] = finish != NULL;
    return 1 + deflate_pack(compressor, planes, components * COMPONENT_BYTES, bytes + 1, PAGE_CODEC_MOST_BYTES - 1);
}

static sb_result decompress(const uint8_t *bytes, size_t size, uint8_t *planes, sb_error *error) {
    bool finish = size > 0 && bytes[0] == 1;
    size_t wanted = (size_t)(finish ? MOST_COMPONENTS : 4) * COMPONENT_BYTES;
    sb_result result =
        size > 1 && bytes[0] <= 1 ? deflate_unpack(bytes + 1, size - 1, planes, wanted) : SB_ERROR_FORMAT;
    if (result == SB_ERROR_MEMORY)
        return error_memory(error);
    return result == SB_OK ? SB_OK : error_set(error, SB_ERROR_FORMAT, "a page of its paint is damaged");
}

sb_result page_codec_check(const uint8_t *bytes, size_t size, sb_error *error) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    return decompress(bytes, size, planes, error);
}

sb_result page_codec_unpack(page *page, const uint8_t *bytes, size_t size, sb_error *error) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    uint16_t texels[PAGE_TEXELS * 4];
    TRY(decompress(bytes, size, planes, error));
    bool finish = bytes[0] == 1;
    canvas_release(page);
    TRY(canvas_allocate(page, finish, error));
    for (int c = 0; c < 4; c++)
        join(planes + c * COMPONENT_BYTES, 4, texels + c);
    TRY(canvas_write(page, CHANNEL_PAINT, texels, error));
    for (int c = 0; c < 2 && finish; c++)
        join(planes + (4 + c) * COMPONENT_BYTES, 2, texels + c);
    return finish ? canvas_write(page, CHANNEL_FINISH, texels, error) : SB_OK;
}
