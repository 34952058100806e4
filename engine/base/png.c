#include "base/png.h"

#include "base/deflate.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"

// stb_image_write is not used, as it leaks the compressed image when its last allocation fails.

enum { FILTER_UP = 2, CHUNK_FRAME = 12, HEADER_BYTES = 13 };

static uint8_t *put_number(uint8_t *to, uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8)
        *to++ = (uint8_t)(number >> shift);
    return to;
}

// The chunk's data is in place already, after the room for its length and its type. Returns its end.
static uint8_t *frame_chunk(uint8_t *chunk, const char type[4], size_t size) {
    memcpy(put_number(chunk, (uint32_t)size), type, 4);
    return put_number(chunk + 8 + size, deflate_crc32(0, chunk + 4, size + 4));
}

// Each row is stored as its difference from the one above. Trying the other filters costs more than it saves.
static void filter_rows(uint8_t *restrict to, const uint8_t *restrict pixels, size_t row_bytes, int height) {
    *to++ = FILTER_UP;
    memcpy(to, pixels, row_bytes);
    for (int y = 1; y < height; y++, pixels += row_bytes) {
        to += row_bytes;
        *to++ = FILTER_UP;
        for (size_t i = 0; i < row_bytes; i++)
            to[i] = (uint8_t)(pixels[row_bytes + i] - pixels[i]);
    }
}

uint8_t *png_encode(const uint8_t *pixels, int width, int height, int channels, size_t *size) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'}, color_types[] = {0, 4, 2, 6};
    size_t row_bytes = (size_t)width * (size_t)channels, filtered_size = (row_bytes + 1) * (size_t)height;
    size_t room = deflate_bound(filtered_size);
    deflater *compressor = deflate_create();
    uint8_t *filtered = compressor ? memory_alloc(filtered_size) : NULL;
    uint8_t *bytes = filtered ? memory_alloc(sizeof signature + HEADER_BYTES + 3 * (size_t)CHUNK_FRAME + room) : NULL;
    *size = 0;
    if (bytes) {
        filter_rows(filtered, pixels, row_bytes, height);
        uint8_t *chunk = (uint8_t *)memcpy(bytes, signature, sizeof signature) + sizeof signature;
        memcpy(put_number(put_number(chunk + 8, (uint32_t)width), (uint32_t)height),
               (const uint8_t[]){8, color_types[channels - 1], 0, 0, 0}, 5);
        chunk = frame_chunk(chunk, "IHDR", HEADER_BYTES);
        chunk = frame_chunk(chunk, "IDAT", deflate_pack(compressor, filtered, filtered_size, chunk + 8, room));
        *size = (size_t)(frame_chunk(chunk, "IEND", 0) - bytes);
    }
    memory_free(filtered);
    deflate_destroy(compressor);
    // The room that compression did not need goes back.
    uint8_t *trimmed = bytes ? memory_realloc(bytes, *size) : NULL;
    return trimmed ? trimmed : bytes;
}

sb_result png_write(FILE *stream, const char *path, const uint8_t *pixels, int width, int height, int channels,
                    sb_error *error) {
    size_t size;
    uint8_t *bytes = png_encode(pixels, width, height, channels, &size);
    if (!bytes)
        return error_memory(error);
    sb_result result = fwrite(bytes, 1, size, stream) == size ? SB_OK : platform_error(error, path);
    memory_free(bytes);
    return result;
}
