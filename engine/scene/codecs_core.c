#include "scene/codecs.h"

#include "base/error.h"

sb_result codecs_measure(codec codec, const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "the core library cannot decode %s images; use PNG or JPEG",
                     codec == CODEC_WEBP ? "WebP" : "AVIF");
}

sb_result codecs_decode(codec codec, const uint8_t *bytes, size_t size, uint8_t *pixels, int width, int height,
                        sb_error *error) {
    return codecs_measure(codec, bytes, size, &width, &height, error);
}

size_t codecs_avif_profile(const uint8_t *bytes, size_t size, uint8_t *profile, size_t room) {
    return 0;
}

bool codecs_to_srgb(const uint8_t *profile, size_t size, uint8_t *pixels, size_t count) {
    return false;
}
