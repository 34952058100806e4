// What an export folder holds: the pixels of its PNGs, and scene.glb as the importer reads it back.
#include "base/color.h"
#include "exports.h"
#include "import/import.h"

#define PAINTED_WALL "{" MODELS_SQUARE ", 'material': 0}"

static const char *export_and_close(sb_world *world, const char *name) {
    const char *folder = testing_path(name);
    assert_ok(sb_world_export(world, folder, &error));
    sb_world_destroy(world);
    return folder;
}

static model read_scene(const char *folder) {
    char path[1000];
    model read;
    snprintf(path, sizeof path, "%s/scene.glb", folder);
    assert_ok(import_model(path, NULL, &(warner){0}, &read, &error));
    return read;
}

static const material *material_of(const model *read, size_t node) {
    return &read->look.materials.items[read->meshes.items[read->nodes.items[node].mesh].parts[0].material];
}

static void expect_image(const model *read, texture_slot slot, const char *folder, const char *name) {
    size_t size;
    uint8_t *bytes = exports_read(folder, name, &size);
    assert_true(slot.image >= 0);
    assert_int_equal(read->look.images.items[slot.image].size, size);
    assert_memory_equal(read->look.images.items[slot.image].bytes, bytes, size);
    free(bytes);
}

// The size is no multiple of a tile.
static void paint_image_is_the_canvas_with_straight_alpha(void **state) {
    enum { SIZE = 150 };
    static uint16_t canvas[SIZE * SIZE][4];
    sb_world *world = exports_open(models_wall(PAINTED_WALL, "{}"), SIZE);
    exports_spray(world, -0.25f, 0.25f, 0xe08020, SB_FINISH_MATTE);
    assert_ok(sb_read_canvas(world, sb_object_at(world, 0), *canvas, &error));
    exports_decoded paint = exports_image(export_and_close(world, "paint"), 0, "paint");
    assert_int_equal(paint.width * paint.height, SIZE * SIZE);
    assert_int_equal(exports_pixel(paint, 0.25, 0.25)[3], 255);
    assert_int_equal(exports_pixel(paint, 0.25, 0.75)[3], 0);
    for (int i = 0; i < SIZE * SIZE; i++) {
        assert_near(paint.pixels[i * 4 + 3], canvas[i][3] / 257.0, 0.51);
        // Clear pixels have the colour too, or filtering would give the mark a dark fringe.
        for (int c = 0; c < 3; c++)
            assert_near(paint.pixels[i * 4 + c], color_channel(0xe08020, c) * 255, canvas[i][3] > 5000 ? 1.1 : 20);
    }
    free(paint.pixels);
}

static void color_image_is_paint_over_the_material(void **state) {
    sb_world *world = exports_open(models_wall(PAINTED_WALL, "{'pbrMetallicRoughness': {'baseColorFactor': "
                                                             "[0.5, 1, 1, 1], 'baseColorTexture': {'index': 1}}}"),
                                   128);
    exports_spray(world, 0.25f, -0.25f, 0x000000, SB_FINISH_MATTE);
    const char *folder = export_and_close(world, "color");
    exports_decoded color = exports_image(folder, 0, "color"), paint = exports_image(folder, 0, "paint");
    assert_pixel(color, 0.25, 0.25, 0xbc0000);
    assert_pixel(color, 0.75, 0.25, 0x00ff00);
    assert_pixel(color, 0.25, 0.75, 0x0000ff);
    assert_pixel(color, 0.75, 0.75, 0x000000);
    float cover = (float)exports_pixel(paint, 0.925, 0.75)[3] / 255;
    assert_between(cover, 0.2, 0.8);
    assert_near(exports_pixel(color, 0.925, 0.75)[1], color_to_srgb(1 - cover) * 255, 2);
    model read = read_scene(folder);
    expect_image(&read, material_of(&read, 0)->color_map, folder, exports_listed(folder, 0, "color"));
    assert_near(material_of(&read, 0)->color.x, 1, 0);
    model_free(&read);
    free(color.pixels);
    free(paint.pixels);
}

static void twins_keep_their_poses_and_the_bare_one_its_look(void **state) {
    const char *path =
        models_gltf("twins.gltf",
                    "'scenes': [{'nodes': [0, 1]}], 'extensionsUsed': ['KHR_texture_transform'],"
                    "'nodes': [{'name': 'wet', 'mesh': 0}, {'name': 'dry', 'mesh': 0, 'translation': [5, 0, 0]}],"
                    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'COLOR_0': 3},"
                    "'indices': 2, 'material': 0}]}], 'materials': [{'normalTexture': {'index': 0, 'scale': 0.5,"
                    "'extensions': {'KHR_texture_transform': {'scale': [7, 7]}}}, 'pbrMetallicRoughness':"
                    "{'baseColorFactor': [0.5, 1, 1, 1], 'roughnessFactor': 0.3, 'baseColorTexture': {'index': 1}}}]");
    sb_world *world = exports_open(path, 64);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    assert_ok(sb_move(world, sb_object_at(world, 0), (sb_pose){{1, 2, 3}, {0, 0.6f, 0, 0.8f}}, &error));
    const char *folder = export_and_close(world, "twins");
    assert_string_equal(exports_listed(folder, 1, "paint"), "");
    assert_string_equal(exports_listed(folder, 1, "color"), "");
    model read = read_scene(folder);
    assert_string_equal(read.nodes.items[0].name, "wet");
    assert_near(read.nodes.items[0].pose.position.z, 3, 0);
    assert_near(read.nodes.items[0].pose.rotation.y, 0.6, 1e-6);
    for (size_t node = 0; node < 2; node++) {
        const mesh *square = &read.meshes.items[read.nodes.items[node].mesh];
        expect_image(&read, material_of(&read, node)->normal_map, node ? testing_path("") : folder,
                     node ? "picture.png" : exports_listed(folder, 0, "normal"));
        assert_near(material_of(&read, node)->normal_scale, node ? 0.5 : 1, 0);
        for (uint32_t v = 0; node == 1 && v < square->vertex_count; v++)
            assert_near(square->detail_uvs[v].y, 7 * (0.5 - square->positions[v].y), 1e-5);
        assert_int_equal(square->colors != NULL, node == 1);
    }
    const material *dry = material_of(&read, 1);
    expect_image(&read, dry->color_map, testing_path(""), "picture.png");
    assert_true(dry->color_map.nearest && dry->color.x == 0.5f && dry->roughness == 0.3f);
    model_free(&read);
}

static void finishes_become_roughness_and_metalness(void **state) {
    const char *path =
        models_wall(PAINTED_WALL, "{'pbrMetallicRoughness': {'metallicFactor': 0, 'roughnessFactor': 0.6}}");
    sb_world *world = exports_open(path, 128);
    exports_spray(world, -0.25f, 0.25f, 0xffffff, SB_FINISH_MATTE);
    assert_ok(sb_world_export(world, testing_path("finish"), &error));
    assert_string_equal(exports_listed(testing_path("finish"), 0, "finish"), "");
    exports_spray(world, 0.25f, 0.25f, 0xffffff, SB_FINISH_CHROME);
    exports_spray(world, -0.25f, -0.25f, 0xffffff, SB_FINISH_GLOSS);
    const char *folder = export_and_close(world, "finish");
    exports_decoded finish = exports_image(folder, 0, "finish");
    assert_pixel(finish, 0.75, 0.75, 0xff9900);
    assert_pixel(finish, 0.25, 0.25, 0xffbf00);
    assert_between(exports_pixel(finish, 0.75, 0.25)[1], 15, 60);
    assert_between(exports_pixel(finish, 0.75, 0.25)[2], 250, 255);
    assert_between(exports_pixel(finish, 0.25, 0.75)[1], 15, 100);
    assert_int_equal(exports_pixel(finish, 0.25, 0.75)[2], 0);
    model read = read_scene(folder);
    expect_image(&read, material_of(&read, 0)->finish_map, folder, exports_listed(folder, 0, "finish"));
    assert_true(material_of(&read, 0)->metalness == 1 && material_of(&read, 0)->roughness == 1);
    model_free(&read);
    free(finish.pixels);
}

static void paint_hides_a_glow_and_makes_glass_opaque(void **state) {
    sb_world *world =
        exports_open(models_wall(PAINTED_WALL, "{'emissiveFactor': [0, 1, 0], 'alphaMode': 'BLEND',"
                                               "'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.2]}}"),
                     64);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    const char *folder = export_and_close(world, "glass");
    exports_decoded color = exports_image(folder, 0, "color"), glow = exports_image(folder, 0, "emission");
    assert_int_equal(exports_pixel(color, 0.1, 0.1)[3], 51);
    assert_int_equal(exports_pixel(color, 0.5, 0.5)[3], 255);
    assert_pixel(glow, 0.1, 0.1, 0x00ff00);
    assert_pixel(glow, 0.5, 0.5, 0x000000);
    free(color.pixels);
    free(glow.pixels);
}

// Small islands far apart, in a blue that shows wherever padding falls short.
static void padding_holds_through_four_halvings(void **state) {
    enum { SIZE = 256, BLOCK = 16 };
    models_text("blue.mtl", "newmtl blue\nKd 0 0 1\n");
    sb_world *world = exports_open(
        models_text("islands.obj", "mtllib blue.mtl\nusemtl blue\nv -0.02 -0.02 0\nv 0.02 -0.02 0\n"
                                   "v 0.02 0.02 0\nv -0.02 0.02 0\nvt 0.15 0.15\nvt 0.28 0.19\nvt 0.22 0.28\n"
                                   "vt 0.6 0.6\nvt 0.785 0.71\nvt 0.66 0.845\nf 1/1 2/2 3/3\nf 1/4 3/5 4/6\n"),
        SIZE);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    float uvs[6][2];
    memcpy(uvs, sb_object_get_info(world, sb_object_at(world, 0))->geometry->paint_uvs, sizeof uvs);
    const char *folder = export_and_close(world, "islands");
    for (int kind = 0; kind < 2; kind++) {
        exports_decoded picture = exports_image(folder, 0, kind ? "color" : "paint");
        // A bilinear sample of the small picture takes in two of its pixels a side.
        for (int corner = 0; corner < 6; corner++) {
            int left = (int)(uvs[corner][0] * SIZE / BLOCK - 0.5f) * BLOCK;
            int top = (int)(uvs[corner][1] * SIZE / BLOCK - 0.5f) * BLOCK;
            for (int y = top; y < top + 2 * BLOCK; y++)
                for (int x = left; x < left + 2 * BLOCK; x++)
                    assert_memory_equal(picture.pixels + (y * SIZE + x) * 4, "\xff\0\0\xff", 4);
        }
        free(picture.pixels);
    }
}

static void written_png_reads_back_exactly(void **state) {
    uint8_t pixels[7 * 5 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i * 31);
    assert_ok(sb_write_png(testing_path("noise.png"), pixels, 7, 5, 4, &error));
    size_t size;
    exports_decoded read;
    uint8_t *bytes = exports_read(testing_path(""), "noise.png", &size);
    assert_ok(image_decode(bytes, size, &read.pixels, &read.width, &read.height, &error));
    assert_memory_equal(read.pixels, pixels, sizeof pixels);
    free(bytes);
    free(read.pixels);
    assert_refused(sb_write_png(testing_path("no/noise.png"), pixels, 7, 5, 4, &error), SB_ERROR_NOT_FOUND, "no/noise");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_image_is_the_canvas_with_straight_alpha),
        cmocka_unit_test(color_image_is_paint_over_the_material),
        cmocka_unit_test(twins_keep_their_poses_and_the_bare_one_its_look),
        cmocka_unit_test(finishes_become_roughness_and_metalness),
        cmocka_unit_test(paint_hides_a_glow_and_makes_glass_opaque),
        cmocka_unit_test(padding_holds_through_four_halvings),
        cmocka_unit_test(written_png_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
