#include "scene/image.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/codecs.h"

#include <limits.h>
#include <string.h>

// This copy of stb_image is private, so it uses the engine's memory and leaves a host's own copy alone.
// It leaves the pixels of a file that is cut short unwritten, and they must not show what the memory held before.
#define STBI_MALLOC(size) memory_calloc(size, 1)
#define STBI_REALLOC memory_realloc
#define STBI_FREE memory_free
#define STBI_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

const char *image_mime_type(const uint8_t *bytes, size_t size) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } kinds[] = {{0, "\x89PNG", "image/png"},     {0, "\xff\xd8\xff", "image/jpeg"}, {8, "WEBP", "image/webp"},
                 {0, "\xabKTX 20", "image/ktx2"}, {4, "ftypavi", "image/avif"},      {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; size >= 12 && i < sizeof kinds / sizeof *kinds; i++)
        if (memcmp(bytes + kinds[i].offset, kinds[i].mark, strlen(kinds[i].mark)) == 0)
            return kinds[i].type;
    return "";
}

static bool has_type(const uint8_t *bytes, size_t size, const char *type) {
    return strcmp(image_mime_type(bytes, size), type) == 0;
}

static codec codec_of(const uint8_t *bytes, size_t size) {
    return has_type(bytes, size, "image/webp")   ? CODEC_WEBP
           : has_type(bytes, size, "image/avif") ? CODEC_AVIF
                                                 : CODEC_NONE;
}

static uint32_t read_big_endian(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static sb_result too_large(uint32_t width, uint32_t height, int limit, sb_error *error) {
    return error_set(error, SB_ERROR_LIMIT, "the image is %u x %u; the limit is %d a side", width, height, limit);
}

// stb_image gives no reason, or a wrong one, for some of the allocations that can fail.
static sb_result unreadable(size_t failures, sb_error *error) {
    const char *reason = stbi_failure_reason();
    if (memory_failures() != failures)
        return error_memory(error);
    return error_set(error, SB_ERROR_FORMAT, "not a readable image (%s)", reason ? reason : "empty");
}

sb_result image_measure(const uint8_t *bytes, size_t size, int limit, int *width, int *height, sb_error *error) {
    if (size > INT_MAX)
        return error_set(error, SB_ERROR_LIMIT, "the image file is larger than the limit of 2 GB");
    // stb_image takes a huge PNG for an unknown kind of file.
    if (size >= 24 && has_type(bytes, size, "image/png") && memcmp(bytes + 12, "IHDR", 4) == 0 &&
        (read_big_endian(bytes + 16) > (uint32_t)limit || read_big_endian(bytes + 20) > (uint32_t)limit))
        return too_large(read_big_endian(bytes + 16), read_big_endian(bytes + 20), limit, error);
    const char *format = has_type(bytes, size, "image/ktx2")         ? "KTX2"
                         : has_type(bytes, size, "image/vnd-ms.dds") ? "DDS"
                                                                     : NULL;
    if (format)
        return error_set(error, SB_ERROR_FORMAT, "%s images cannot be decoded; use PNG, JPEG or WebP", format);
    size_t failures = memory_failures();
    codec codec = codec_of(bytes, size);
    if (codec != CODEC_NONE)
        TRY(codecs_measure(codec, bytes, size, width, height, error));
    else if (!stbi_info_from_memory(bytes, (int)size, width, height, NULL))
        return unreadable(failures, error);
    if (*width > limit || *height > limit)
        return too_large((uint32_t)*width, (uint32_t)*height, limit, error);
    return SB_OK;
}

sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error) {
    TRY(image_measure(bytes, size, SB_MAX_IMAGE_SIZE, width, height, error));
    if (codec_of(bytes, size) != CODEC_NONE) {
        if (!(*pixels = memory_alloc((size_t)*width * (size_t)*height * 4)))
            return error_memory(error);
        sb_result result = codecs_decode(codec_of(bytes, size), bytes, size, *pixels, *width, *height, error);
        if (result != SB_OK) {
            memory_free(*pixels);
            *pixels = NULL;
        }
        return result;
    }
    int channels;
    size_t failures = memory_failures();
    *pixels = stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4);
    return *pixels ? SB_OK : unreadable(failures, error);
}

enum { MOST_PROFILE_BYTES = 1 << 22 };

// These copy a file's ICC profile, and return its size, or 0. In a PNG it is compressed, after a name and a method.
static size_t png_profile(const uint8_t *bytes, size_t size, uint8_t *profile) {
    for (size_t at = 8, length; at + 12 <= size && (length = read_big_endian(bytes + at)) <= size - at - 12;
         at += 12 + length) {
        const char *data = (const char *)bytes + at + 8;
        size_t start = memcmp(bytes + at + 4, "iCCP", 4) == 0 ? strnlen(data, length) + 2 : length;
        if (start < length) {
            int found =
                stbi_zlib_decode_buffer((char *)profile, MOST_PROFILE_BYTES, data + start, (int)(length - start));
            return found > 0 ? (size_t)found : 0;
        }
    }
    return 0;
}

// It may be cut into several segments, each with a mark, its number and their count.
static size_t jpeg_profile(const uint8_t *bytes, size_t size, uint8_t *profile) {
    enum { APP2 = 0xe2, START_OF_SCAN = 0xda, HEADER = 16 };
    size_t found = 0;
    for (size_t at = 2, length; at + 4 <= size && bytes[at + 1] != START_OF_SCAN &&
                                (length = read_big_endian(bytes + at) & 0xffff) <= size - at - 2;
         at += 2 + length)
        if (bytes[at + 1] == APP2 && length > HEADER && memcmp(bytes + at + 4, "ICC_PROFILE", 12) == 0 &&
            found + length <= MOST_PROFILE_BYTES) {
            memcpy(profile + found, bytes + at + 2 + HEADER, length - HEADER);
            found += length - HEADER;
        }
    return found;
}

// It follows the extended header.
static size_t webp_profile(const uint8_t *bytes, size_t size, uint8_t *profile) {
    enum { CHUNK = 30, DATA = 38 };
    uint32_t length = 0;
    if (size >= DATA && memcmp(bytes + CHUNK, "ICCP", 4) == 0)
        memcpy(&length, bytes + CHUNK + 4, sizeof length);
    if (length == 0 || length > size - DATA || length > MOST_PROFILE_BYTES)
        return 0;
    memcpy(profile, bytes + DATA, length);
    return length;
}

sb_result image_to_srgb(const uint8_t *bytes, size_t size, uint8_t *pixels, size_t count, bool *changed,
                        sb_error *error) {
    uint8_t *profile = memory_alloc(MOST_PROFILE_BYTES);
    if (!profile)
        return error_memory(error);
    size_t length = has_type(bytes, size, "image/png")    ? png_profile(bytes, size, profile)
                    : has_type(bytes, size, "image/jpeg") ? jpeg_profile(bytes, size, profile)
                    : codec_of(bytes, size) == CODEC_WEBP ? webp_profile(bytes, size, profile)
                    : codec_of(bytes, size) == CODEC_AVIF
                        ? codecs_avif_profile(bytes, size, profile, MOST_PROFILE_BYTES)
                        : 0;
    bool converted = length > 0 && codecs_to_srgb(profile, length, pixels, count);
    if (changed)
        *changed = converted;
    memory_free(profile);
    return SB_OK;
}
