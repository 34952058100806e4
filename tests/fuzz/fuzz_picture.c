// Fuzzes the reading of pictures and of their colour profiles.
#include "fuzz/fuzz.h"

#include "import/picture_files.h"
#include "scene/image.h"

void fuzz_make_seeds(void) {
    file_bytes profile = make_profile(true);
    const file_bytes files[] = {make_png(profile), make_jpeg_start(profile), make_webp_start(profile),
                                make_avif(AVIF_COLOR_PRIMARIES_SMPTE432)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        fuzz_add_seed(files[i].bytes, files[i].size);
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    uint8_t pixel[4] = {1, 2, 3, 4}, *pixels = NULL;
    bool converted;
    REQUIRE_OK(image_to_srgb(bytes, size, pixel, 1, &converted, &error));
    REQUIRE(pixel[3] == 4);
    int width, height;
    sb_error error = {0};
    sb_result result = image_measure(bytes, size, 256, &width, &height, &error);
    if (result == SB_OK && *image_mime_type(bytes, size))
        result = image_decode(bytes, size, &pixels, &width, &height, &error);
    REQUIRE(result == error.code && (!pixels || (width <= 256 && height <= 256)));
    memory_free(pixels);
    return converted || result == SB_OK;
}
