#include "scene/webp.h"

#include "base/error.h"
#include "base/memory.h"

#include <webp/decode.h>

static sb_result damaged_webp(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "not a readable image (a damaged or animated WebP)");
}

sb_result webp_measure(const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error) {
    return WebPGetInfo(bytes, size, width, height) ? SB_OK : damaged_webp(error);
}

sb_result webp_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int width, int height, sb_error *error) {
    size_t room = (size_t)width * (size_t)height * 4;
    *pixels = memory_alloc(room);
    if (!*pixels)
        return error_memory(error);
    if (WebPDecodeRGBAInto(bytes, size, *pixels, room, width * 4))
        return SB_OK;
    memory_free(*pixels);
    *pixels = NULL;
    return damaged_webp(error);
}
