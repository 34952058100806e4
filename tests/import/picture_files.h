// Small picture files with colour profiles.
#pragma once

#include "base/deflate.h"
#include "base/memory.h"
#include "base/png.h"
#include "support/testing.h"

#include <avif/avif.h>
#include <lcms2.h>

// The same colour in Display P3 and in sRGB.
static const uint8_t wide[4] = {184, 57, 50, 255}, plain[4] = {200, 40, 40, 255};

typedef struct file_bytes {
    uint8_t bytes[4000];
    size_t size;
} file_bytes;

static inline void append(file_bytes *file, const void *bytes, size_t size) {
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static inline void append_number(file_bytes *file, size_t number, int bytes) {
    while (bytes-- > 0)
        append(file, &(uint8_t){(uint8_t)(number >> 8 * bytes)}, 1);
}

static inline file_bytes make_profile(bool display_p3) {
    cmsToneCurve *curve =
        cmsBuildParametricToneCurve(NULL, 4, (double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
    cmsHPROFILE profile =
        display_p3 ? cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1},
                                         &(cmsCIExyYTRIPLE){{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}},
                                         (cmsToneCurve *[]){curve, curve, curve})
                   : cmsCreate_sRGBProfile();
    file_bytes made;
    cmsUInt32Number size = 0;
    assert_true(cmsSaveProfileToMem(profile, NULL, &size) && size <= sizeof made.bytes);
    assert_true(cmsSaveProfileToMem(profile, made.bytes, &size));
    made.size = size;
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return made;
}

// One pixel of the wide colour. The profile is a zlib stream of one stored block.
static inline file_bytes make_png(file_bytes profile) {
    enum { AFTER_HEADER = 33 };
    file_bytes made = {0}, chunk = {0};
    append(&chunk, "iCCPa\0\0\x78\x01\x01", 10);
    append(&chunk, (uint16_t[]){(uint16_t)profile.size, (uint16_t)~profile.size}, 4);
    append(&chunk, profile.bytes, profile.size);
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < profile.size; i++)
        high = (high + (low = (low + profile.bytes[i]) % 65521)) % 65521;
    append_number(&chunk, high << 16 | low, 4);
    size_t size;
    uint8_t *png = png_encode(wide, 1, 1, 4, &size);
    append(&made, png, AFTER_HEADER);
    append_number(&made, chunk.size - 4, 4);
    append(&made, chunk.bytes, chunk.size);
    append_number(&made, deflate_crc32(0, chunk.bytes, chunk.size), 4);
    append(&made, png + AFTER_HEADER, size - AFTER_HEADER);
    memory_free(png);
    return made;
}

// One pixel of the wide colour, without loss.
static inline file_bytes make_avif(avifColorPrimaries primaries) {
    avifImage *image = avifImageCreate(1, 1, 8, AVIF_PIXEL_FORMAT_YUV444);
    image->colorPrimaries = primaries;
    image->matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    avifRGBImage from;
    avifRGBImageSetDefaults(&from, image);
    from.pixels = (uint8_t *)wide;
    from.rowBytes = 4;
    avifEncoder *encoder = avifEncoderCreate();
    encoder->minQuantizer = encoder->maxQuantizer = AVIF_QUANTIZER_LOSSLESS;
    avifRWData written = {0};
    assert_int_equal(avifImageRGBToYUV(image, &from), AVIF_RESULT_OK);
    assert_int_equal(avifEncoderWrite(encoder, image, &written), AVIF_RESULT_OK);
    file_bytes made = {0};
    append(&made, written.data, written.size);
    avifRWDataFree(&written);
    avifEncoderDestroy(encoder);
    avifImageDestroy(image);
    return made;
}

// These two end after the profile.
static inline file_bytes make_jpeg_start(file_bytes profile) {
    file_bytes jpeg = {0};
    append(&jpeg, "\xff\xd8", 2);
    for (size_t at = 0, half = profile.size / 2; at < 2 * half; at += half) {
        append(&jpeg, "\xff\xe2", 2);
        append_number(&jpeg, 16 + half, 2);
        append(&jpeg, at ? "ICC_PROFILE\0\2\2" : "ICC_PROFILE\0\1\2", 14);
        append(&jpeg, profile.bytes + at, half);
    }
    return jpeg;
}

static inline file_bytes make_webp_start(file_bytes profile) {
    file_bytes webp = {0};
    append(&webp, "RIFF....WEBPVP8X\n\0\0\0..........ICCP", 34);
    append(&webp, &(uint32_t){(uint32_t)profile.size}, 4);
    append(&webp, profile.bytes, profile.size);
    return webp;
}
