// Pictures in AVIF and with colour profiles, as textures and as decals.
#include "import/gltf_fixture.h"
#include "import/picture_files.h"
#include "scene/image.h"
#include "support/props.h"

#include <sys/stat.h>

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
    file_bytes profile = make_profile(true), png = make_png(profile), jpeg = make_jpeg_start(profile),
               webp = make_webp_start(profile);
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
    assert_int_equal(mkdir(testing_path("source"), 0777), 0);
    models_text("source/wide.mtl", "newmtl wide\nmap_Kd ../wide.png\n");
    expect_color_map(models_text("source/wide.obj", "mtllib wide.mtl\nusemtl wide\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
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
