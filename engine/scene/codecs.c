#include "scene/codecs.h"

#include "base/error.h"
#include "base/memory.h"

#include <avif/avif.h>
#include <lcms2.h>
#include <webp/decode.h>

// Reads all but the pixels. NULL if it is damaged; otherwise destroy it.
static avifDecoder *open_avif(const uint8_t *bytes, size_t size) {
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder)
        return NULL;
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    if (avifDecoderSetIOMemory(decoder, bytes, size) == AVIF_RESULT_OK && avifDecoderParse(decoder) == AVIF_RESULT_OK)
        return decoder;
    avifDecoderDestroy(decoder);
    return NULL;
}

static sb_result damaged(codec codec, sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "not a readable image (a damaged %s)",
                     codec == CODEC_WEBP ? "or animated WebP" : "AVIF");
}

sb_result codecs_measure(codec codec, const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error) {
    if (codec == CODEC_WEBP)
        return WebPGetInfo(bytes, size, width, height) ? SB_OK : damaged(codec, error);
    avifDecoder *decoder = open_avif(bytes, size);
    if (!decoder)
        return damaged(codec, error);
    *width = (int)decoder->image->width;
    *height = (int)decoder->image->height;
    avifDecoderDestroy(decoder);
    return SB_OK;
}

sb_result codecs_decode(codec codec, const uint8_t *bytes, size_t size, uint8_t *pixels, int width, int height,
                        sb_error *error) {
    if (codec == CODEC_WEBP)
        return WebPDecodeRGBAInto(bytes, size, pixels, (size_t)width * (size_t)height * 4, width * 4)
                   ? SB_OK
                   : damaged(codec, error);
    avifDecoder *decoder = open_avif(bytes, size);
    if (!decoder)
        return damaged(codec, error);
    bool whole = avifDecoderNextImage(decoder) == AVIF_RESULT_OK && decoder->image->width == (uint32_t)width &&
                 decoder->image->height == (uint32_t)height;
    avifRGBImage to;
    avifRGBImageSetDefaults(&to, decoder->image);
    to.depth = 8;
    to.pixels = pixels;
    to.rowBytes = (uint32_t)width * 4;
    whole = whole && avifImageYUVToRGB(decoder->image, &to) == AVIF_RESULT_OK;
    avifDecoderDestroy(decoder);
    return whole ? SB_OK : damaged(codec, error);
}

// With sRGB's curve, as Display P3 has.
static size_t write_profile(avifColorPrimaries named, uint8_t *profile, size_t room) {
    float xy[8];
    avifColorPrimariesGetValues(named, xy);
    cmsToneCurve *curve =
        cmsBuildParametricToneCurve(NULL, 4, (double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
    cmsHPROFILE made = cmsCreateRGBProfile(&(cmsCIExyY){xy[6], xy[7], 1},
                                           &(cmsCIExyYTRIPLE){{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}},
                                           curve ? (cmsToneCurve *[]){curve, curve, curve} : NULL);
    cmsUInt32Number size = 0;
    bool written =
        made && cmsSaveProfileToMem(made, NULL, &size) && size <= room && cmsSaveProfileToMem(made, profile, &size);
    cmsCloseProfile(made);
    cmsFreeToneCurve(curve);
    return written ? size : 0;
}

size_t codecs_avif_profile(const uint8_t *bytes, size_t size, uint8_t *profile, size_t room) {
    avifDecoder *decoder = open_avif(bytes, size);
    if (!decoder)
        return 0;
    size = decoder->image->icc.size <= room ? decoder->image->icc.size : 0;
    if (size > 0)
        memcpy(profile, decoder->image->icc.data, size);
    else
        size = write_profile(decoder->image->colorPrimaries, profile, room);
    avifDecoderDestroy(decoder);
    return size;
}

// Many profiles are sRGB but for rounding, and their pictures should stay as they are.
static bool changes_colors(cmsHTRANSFORM transform) {
    bool changes = false;
    for (int i = 0; i < 64; i++) {
        uint8_t from[4] = {(uint8_t)(i % 4 * 70 + 30), (uint8_t)(i / 4 % 4 * 70 + 30), (uint8_t)(i / 16 * 70 + 30)},
                to[4];
        cmsDoTransform(transform, from, to, 1);
        for (int channel = 0; channel < 3; channel++)
            changes |= abs(from[channel] - to[channel]) > 2;
    }
    return changes;
}

bool codecs_to_srgb(const uint8_t *profile, size_t size, uint8_t *pixels, size_t count) {
    cmsHPROFILE own = cmsOpenProfileFromMem(profile, (cmsUInt32Number)size), srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        own && srgb ? cmsCreateTransform(own, TYPE_RGBA_8, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0) : NULL;
    bool converts = transform && changes_colors(transform);
    if (converts)
        cmsDoTransform(transform, pixels, pixels, (cmsUInt32Number)count);
    if (transform)
        cmsDeleteTransform(transform);
    cmsCloseProfile(own);
    cmsCloseProfile(srgb);
    return converts;
}
