#include "scene/image.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/webp.h"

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
                         : has_type(bytes, size, "image/avif")       ? "AVIF"
                         : has_type(bytes, size, "image/vnd-ms.dds") ? "DDS"
                                                                     : NULL;
    if (format)
        return error_set(error, SB_ERROR_FORMAT, "%s images cannot be decoded; use PNG, JPEG or WebP", format);
    size_t failures = memory_failures();
    bool webp = has_type(bytes, size, "image/webp");
    if (webp)
        TRY(webp_measure(bytes, size, width, height, error));
    if (!webp && !stbi_info_from_memory(bytes, (int)size, width, height, NULL))
        return unreadable(failures, error);
    if (*width > limit || *height > limit)
        return too_large((uint32_t)*width, (uint32_t)*height, limit, error);
    return SB_OK;
}

sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error) {
    TRY(image_measure(bytes, size, SB_MAX_IMAGE_SIZE, width, height, error));
    if (has_type(bytes, size, "image/webp"))
        return webp_decode(bytes, size, pixels, *width, *height, error);
    int channels;
    size_t failures = memory_failures();
    *pixels = stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4);
    return *pixels ? SB_OK : unreadable(failures, error);
}
