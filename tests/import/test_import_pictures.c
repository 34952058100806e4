// Pictures in AVIF and with colour profiles, as textures and as decals.
#include "base/deflate.h"
#include "base/memory.h"
#include "import/gltf_fixture.h"
#include "scene/image.h"
#include "support/props.h"

#include <avif/avif.h>
#include <lcms2.h>

// The same colour in Display P3 and in sRGB.
static const uint8_t wide[4] = {184, 57, 50, 255}, plain[4] = {200, 40, 40, 255};

typedef struct file_bytes {
    uint8_t bytes[4000];
    size_t size;
} file_bytes;

static void append(file_bytes *file, const void *bytes, size_t size) {
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void append_number(file_bytes *file, size_t number, int bytes) {
    while (bytes-- > 0)
        append(file, &(uint8_t){(uint8_t)(number >> 8 * bytes)}, 1);
}

static file_bytes make_profile(bool display_p3) {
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
static file_bytes make_png(file_bytes profile) {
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
static file_bytes make_avif(avifColorPrimaries primaries) {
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

static void expect_color(const uint8_t *found, const uint8_t *wanted) {
    for (int i = 0; i < 4; i++)
        assert_near(found[i], wanted[i], 1);
}

static void expect_converted(const file_bytes *file, const uint8_t *wanted) {
    uint8_t pixel[4];
    memcpy(pixel, wide, 4);
    assert_ok(image_to_srgb(file->bytes, file->size, pixel, 1, NULL, &error));
    expect_color(pixel, wanted);
}

static void each_kind_of_file_gives_its_profile(void **state) {
    file_bytes profile = make_profile(true), png = make_png(profile), jpeg = {0}, webp = {0};
    append(&jpeg, "\xff\xd8", 2);
    for (size_t at = 0, half = profile.size / 2; at < 2 * half; at += half) {
        append(&jpeg, "\xff\xe2", 2);
        append_number(&jpeg, 16 + half, 2);
        append(&jpeg, at ? "ICC_PROFILE\0\2\2" : "ICC_PROFILE\0\1\2", 14);
        append(&jpeg, profile.bytes + at, half);
    }
    append(&webp, "RIFF....WEBPVP8X\n\0\0\0..........ICCP", 34);
    append(&webp, &(uint32_t){(uint32_t)profile.size}, 4);
    append(&webp, profile.bytes, profile.size);
    file_bytes avif = make_avif(AVIF_COLOR_PRIMARIES_SMPTE432);
    const file_bytes *files[] = {&png, &jpeg, &webp, &avif};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_converted(files[i], plain);
    avif = make_avif(AVIF_COLOR_PRIMARIES_UNSPECIFIED);
    expect_converted(&avif, wide);
    png = make_png(make_profile(false));
    expect_converted(&png, wide);
    profile.size /= 2;
    png = make_png(profile);
    expect_converted(&png, wide);
}

static void expect_color_map(const char *path, const uint8_t *wanted) {
    model read = posing_load(path);
    assert_string_equal(posing_warnings(), "");
    const image *map = &read.look.images.items[read.look.materials.items[0].color_map.image];
    uint8_t *pixels;
    int width, height;
    assert_ok(image_decode(map->bytes, map->size, &pixels, &width, &height, &error));
    expect_color(pixels, wanted);
    memory_free(pixels);
    model_free(&read);
}

static void a_texture_is_converted_unless_it_is_in_gltf(void **state) {
    file_bytes png = make_png(make_profile(true)), avif = make_avif(AVIF_COLOR_PRIMARIES_SMPTE432);
    testing_write("wide.png", png.bytes, png.size);
    testing_write("wide.avif", avif.bytes, avif.size);
    models_text("wide.mtl", "newmtl wide\nmap_Kd wide.png\n");
    expect_color_map(models_text("wide.obj", "mtllib wide.mtl\nusemtl wide\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                             "f 1/1 2/1 3/1\n"),
                     plain);
    fixture file = {0};
    fixture_triangle(&file);
    expect_color_map(
        fixture_write(&file,
                      "'nodes': [{'mesh': 0}], 'images': [{'uri': 'wide.avif'}],"
                      "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
                      "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 0}, 'material': 0}]}],"
                      "'textures': [{'extensions': {'EXT_texture_avif': {'source': 0}}}]"),
        wide);
}

static void a_decal_is_painted_in_srgb(void **state) {
    sb_world *world = props_world(64);
    props_wall(world, 2);
    file_bytes png = make_png(make_profile(true));
    sb_event event = sb_make_event(SB_OP_IMAGE);
    event.image = 1, event.png = png.bytes, event.png_size = png.size;
    props_apply(world, event);
    event = sb_make_event(SB_OP_DECAL);
    event.image = 1, event.angle = 30, event.from.z = 1, event.dir = (sb_vec3){0, 0, -1};
    props_apply(world, event);
    sb_color found = props_look(world, event.from, (sb_vec3){0}).color;
    expect_color((uint8_t[]){(uint8_t)(found >> 16), (uint8_t)(found >> 8), (uint8_t)found, 255}, plain);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_file_gives_its_profile),
        cmocka_unit_test(a_texture_is_converted_unless_it_is_in_gltf),
        cmocka_unit_test(a_decal_is_painted_in_srgb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
