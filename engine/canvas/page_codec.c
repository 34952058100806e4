#include "canvas/page_codec.h"

#include "base/error.h"

enum { MOST_COMPONENTS = 6, COMPONENT_BYTES = 2 * PAGE_TEXELS };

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

static void join(const uint8_t *planes, uint16_t *texels) {
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint16_t value = 0;
        for (int at = y * PAGE_SIDE; at < (y + 1) * PAGE_SIDE; at++)
            texels[4 * at] = value = (uint16_t)(value + (planes[at] << 8 | planes[PAGE_TEXELS + at]));
    }
}

size_t page_codec_pack(deflater *compressor, texel_rect rect, const uint16_t *paint, const uint16_t *finish,
                       uint8_t bytes[PAGE_CODEC_MOST_BYTES]) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    size_t components = finish ? MOST_COMPONENTS : 4;
    for (size_t c = 0; c < components; c++)
        split(c < 4 ? paint + c : finish + c - 4, rect, planes + c * COMPONENT_BYTES);
    bytes[0] = finish != NULL;
    return 1 + deflate_pack(compressor, planes, components * COMPONENT_BYTES, bytes + 1, PAGE_CODEC_MOST_BYTES - 1);
}

sb_result page_codec_unpack(const uint8_t *bytes, size_t size, page_texels *texels, sb_error *error) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    texels->has_finish = size > 0 && bytes[0] == 1;
    size_t components = texels->has_finish ? MOST_COMPONENTS : 4;
    sb_result result = size > 1 && bytes[0] <= 1
                           ? deflate_unpack(bytes + 1, size - 1, planes, components * COMPONENT_BYTES)
                           : SB_ERROR_FORMAT;
    if (result != SB_OK)
        return result == SB_ERROR_MEMORY ? error_memory(error)
                                         : error_set(error, result, "a page of its paint is damaged");
    for (size_t c = 0; c < components; c++)
        join(planes + c * COMPONENT_BYTES, texels->channels[c / 4] + c % 4);
    return SB_OK;
}
