#include "scene/webp.h"

#include "base/error.h"

static sb_result refuse(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "the core library cannot decode WebP images; use PNG or JPEG");
}

sb_result webp_measure(const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error) {
    return refuse(error);
}

sb_result webp_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int width, int height, sb_error *error) {
    return refuse(error);
}
