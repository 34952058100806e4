#include "scene/image.h"

#include "base/error.h"

#include <limits.h>
#include <stb_image.h>

static sb_result unreadable(sb_error *error) {
    const char *reason = stbi_failure_reason();
    return error_set(error, SB_ERROR_FORMAT, "not a readable image (%s)", reason ? reason : "empty");
}

sb_result image_measure(const uint8_t *bytes, size_t size, int limit, int *width, int *height, sb_error *error) {
    if (size > INT_MAX)
        return error_set(error, SB_ERROR_LIMIT, "the image file is larger than the limit of 2 GB");
    if (!stbi_info_from_memory(bytes, (int)size, width, height, NULL))
        return unreadable(error);
    if (*width > limit || *height > limit)
        return error_set(error, SB_ERROR_LIMIT, "the image is %d x %d; the limit is %d a side", *width, *height, limit);
    return SB_OK;
}

sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error) {
    TRY(image_measure(bytes, size, SB_MAX_IMAGE_SIZE, width, height, error));
    int channels;
    *pixels = stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4);
    return *pixels ? SB_OK : unreadable(error);
}
