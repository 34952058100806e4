#include "canvas/page_codec.h"

enum { MOST_COMPONENTS = 6, COMPONENT_BYTES = 2 * PAGE_TEXELS };

// Each pass goes along a row with all of a channel's components, so that it reads or writes the texels once.
static void split(const uint16_t *texels, int components, texel_rect rect, uint8_t *planes) {
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint16_t row[4 + PAGE_SIDE * 4] = {0};
        if (y < rect.height)
            memcpy(row + 4, texels + y * PAGE_SIDE * 4, (size_t)rect.width * sizeof(uint16_t[4]));
        for (int c = 0; c < components; c++)
            for (int x = 0; x < PAGE_SIDE; x++) {
                uint16_t step = (uint16_t)(row[4 * x + 4 + c] - row[4 * x + c]);
                planes[c * COMPONENT_BYTES + y * PAGE_SIDE + x] = (uint8_t)(step >> 8);
                planes[c * COMPONENT_BYTES + PAGE_TEXELS + y * PAGE_SIDE + x] = (uint8_t)step;
            }
    }
}

static void join(const uint8_t *planes, uint16_t *texels) {
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint16_t values[4] = {0};
        for (int at = y * PAGE_SIDE; at < (y + 1) * PAGE_SIDE; at++, texels += 4) {
            for (int c = 0; c < 4; c++)
                values[c] = (uint16_t)(values[c] + (planes[c * COMPONENT_BYTES + at] << 8 |
                                                    planes[c * COMPONENT_BYTES + PAGE_TEXELS + at]));
            memcpy(texels, values, sizeof values);
        }
    }
}

size_t page_codec_pack(deflater *compressor, texel_rect rect, page_view texels, uint8_t bytes[PAGE_CODEC_MOST_BYTES]) {
    uint8_t planes[MOST_COMPONENTS * COMPONENT_BYTES];
    split(texels.channels[CHANNEL_PAINT], 4, rect, planes);
    if ((bytes[0] = texels.channels[CHANNEL_FINISH] != NULL))
        split(texels.channels[CHANNEL_FINISH], 2, rect, planes + 4 * COMPONENT_BYTES);
    return 1 + deflate_pack(compressor, planes, (size_t)(bytes[0] ? MOST_COMPONENTS : 4) * COMPONENT_BYTES, bytes + 1,
                            PAGE_CODEC_MOST_BYTES - 1);
}

sb_result page_codec_unpack(const uint8_t *bytes, size_t size, page_texels *texels, sb_error *error) {
    uint8_t planes[4 * CHANNELS * COMPONENT_BYTES];
    texels->has_finish = size > 0 && bytes[0] == 1;
    size_t wanted = (size_t)(texels->has_finish ? MOST_COMPONENTS : 4) * COMPONENT_BYTES;
    sb_result result =
        size > 1 && bytes[0] <= 1 ? deflate_unpack(bytes + 1, size - 1, planes, wanted) : SB_ERROR_FORMAT;
    if (result != SB_OK)
        return result == SB_ERROR_MEMORY ? error_memory(error)
                                         : error_set(error, result, "a page of its paint is damaged");
    join(planes, texels->channels[CHANNEL_PAINT]);
    if (texels->has_finish) {
        memset(planes + wanted, 0, sizeof planes - wanted);
        join(planes + 4 * COMPONENT_BYTES, texels->channels[CHANNEL_FINISH]);
    }
    return SB_OK;
}

// A run of texels is flat if it equals itself moved along by one.
bool page_codec_is_flat(const uint16_t *texels, texel_rect rect) {
    const size_t texel = sizeof(uint16_t[4]);
    if (rect.width == PAGE_SIDE)
        return memcmp(texels, texels + 4, (size_t)(PAGE_SIDE * rect.height - 1) * texel) == 0;
    bool flat = memcmp(texels, texels + 4, (size_t)(rect.width - 1) * texel) == 0;
    for (int y = 1; y < rect.height && flat; y++)
        flat = memcmp(texels, texels + y * PAGE_SIDE * 4, (size_t)rect.width * texel) == 0;
    return flat;
}

void page_codec_halve(const uint16_t *texels, int side, uint16_t *halved) {
    for (int y = 0; y < side; y += 2)
        for (const uint16_t *at = texels + 4 * y * side, *end = at + 4 * side; at < end; at += 8, halved += 4) {
            uint16_t mean[4];
            for (int c = 0; c < 4; c++)
                mean[c] = (uint16_t)((at[c] + at[4 + c] + at[4 * side + c] + at[4 * side + 4 + c] + 2) >> 2);
            memcpy(halved, mean, sizeof mean);
        }
}

void page_codec_make_preview(const uint16_t *texels, texel_rect rect, uint8_t preview[PREVIEW_BYTES],
                             uint16_t mean[4]) {
    enum { SIDE = PAGE_SIDE >> PREVIEW_LEVEL };
    uint16_t small[PAGE_VALUES / 4];
    page_codec_halve(texels, PAGE_SIDE, small);
    page_codec_halve(small, PAGE_SIDE / 2, small);
    uint32_t sums[4] = {0}, count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool inside = i % SIDE << PREVIEW_LEVEL < rect.width && i / SIDE << PREVIEW_LEVEL < rect.height;
        count += inside;
        for (int c = 0; c < 4; c++) {
            preview[4 * i + c] = page_codec_byte(small[4 * i + c]);
            sums[c] += inside ? small[4 * i + c] : 0;
        }
    }
    for (int c = 0; c < 4; c++)
        mean[c] = (uint16_t)(sums[c] / (count + !count));
}

void page_codec_read_preview(const uint8_t preview[PREVIEW_BYTES], uint16_t *texels) {
    for (int i = 0; i < PREVIEW_BYTES; i++)
        texels[i] = (uint16_t)((preview[i] * preview[i] * 257 + 127) / 255);
}
