// What a model file becomes: its shapes, places, colours and textures.
#include "import/import.h"
#include "support/posing.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <sys/stat.h>

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"

static void expect_bounds(const model *read, size_t node, vec3s low, vec3s high) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < read->meshes.items[read->nodes.items[node].mesh].vertex_count; v++)
        bounds = box_add(bounds, posing_still(read, node, v));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(bounds.low.raw[axis], low.raw[axis], 1e-5);
        assert_near(bounds.high.raw[axis], high.raw[axis], 1e-5);
    }
}

// assimp writes FBX in centimetres, and 3DS, which has z up, without turning it.
static void every_format_is_read_in_any_letter_case(void **state) {
    const char *const formats[][2] = {{"obj", "a.OBJ"},  {"ply", "a.Ply"},  {"plyb", "b.ply"},   {"stl", "a.STL"},
                                      {"stlb", "b.stl"}, {"glb2", "a.GLB"}, {"gltf2", "a.glTF"}, {"collada", "a.DAE"},
                                      {"fbxa", "a.FBX"}, {"3ds", "a.3DS"}};
    const struct aiScene *scene = aiImportFile(models_text("a.obj", "v 0 0 0\nv 3 0 0\nv 0 2 1\nf 1 2 3\n"), 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = testing_path(formats[i][1]);
        assert_int_equal(aiExportScene(scene, formats[i][0], path, 0), aiReturn_SUCCESS);
        model read = posing_load(path);
        assert_int_equal(read.nodes.count, 1);
        if (strcmp(formats[i][0], "3ds") == 0)
            expect_bounds(&read, 0, v3(0, 0, -2), v3(3, 1, 0));
        else
            expect_bounds(&read, 0, v3(0, 0, 0), glms_vec3_scale(v3(3, 2, 1), *formats[i][0] == 'f' ? 0.01f : 1));
        model_free(&read);
    }
    aiReleaseImport(scene);
}

static void nodes_nest_share_mirror_and_shear(void **state) {
    model read = posing_load(models_gltf(
        "nodes.gltf", "'scenes': [{'nodes': [0, 2, 3]}], 'meshes': [{'primitives': [{" MODELS_SQUARE "}]}], 'nodes': ["
                      "{'name': 'prop_cart', 'translation': [10, 0, 0], 'scale': [2, 2, 2], 'children': [1]},"
                      "{'name': 'side', 'mesh': 0, 'translation': [0, 1, 0], 'extras': {'mass': 4}},"
                      "{'name': 'mirrored', 'mesh': 0, 'scale': [1, -3, 1]},"
                      "{'scale': [2, 1, 1], 'children': [4]},"
                      "{'name': 'sheared', 'mesh': 0, 'rotation': [0, 0, 0.38268343, 0.92387953]}]"));
    const model_node *nodes = read.nodes.items;
    assert_int_equal(read.nodes.count, 3);
    assert_int_equal(read.meshes.count, 2);
    assert_string_equal(nodes[0].name, "side");
    assert_true(nodes[0].prop && !nodes[1].prop);
    assert_string_equal(nodes[0].properties.items[0].value, "4");
    expect_bounds(&read, 0, v3(9, 1, 0), v3(11, 3, 0));
    assert_int_equal(nodes[1].mesh, nodes[0].mesh);
    assert_near(nodes[1].scale.x, -1, 0);
    assert_near(glms_vec3_distance(posing_still(&read, 1, 2), v3(0.5f, -1.5f, 0)), 0, 1e-5);
    expect_bounds(&read, 2, v3(-sqrtf(2), -sqrtf(0.5f), 0), v3(sqrtf(2), sqrtf(0.5f), 0));
    model_free(&read);
}

static void skin_is_posed_by_its_joints(void **state) {
    model read = posing_load(
        models_gltf("skin.gltf",
                    "'scenes': [{'nodes': [0, 1]}], 'skins': [{'joints': [1], 'inverseBindMatrices': 7}],"
                    "'nodes': [{'mesh': 0, 'skin': 0}, {'name': 'bone', 'translation': [0, 0, 5]}], 'meshes': ["
                    "{'primitives': [{'attributes': {'POSITION': 0, 'WEIGHTS_0': 3, 'JOINTS_0': 4}, 'indices': 2}]}]"));
    expect_bounds(&read, 0, v3(-0.5f, -0.5f, 5), v3(0.5f, 0.5f, 5));
    model_free(&read);
}

static void primitives_join_and_points_and_lines_go(void **state) {
    model read = posing_load(models_wall("{" MODELS_SQUARE ", 'material': 0}, {" MODELS_SQUARE ", 'mode': 0},"
                                         "{" MODELS_SQUARE ", 'mode': 1},"
                                         "{'attributes': {'POSITION': 0, 'COLOR_0': 3}, 'indices': 2, 'material': 1}",
                                         "{'pbrMetallicRoughness': {'baseColorFactor': [0.25, 0, 0, 1]}},"
                                         "{'alphaMode': 'MASK', 'doubleSided': true}"));
    const mesh *wall = read.meshes.items;
    assert_int_equal(wall->triangle_count, 4);
    assert_int_equal(wall->part_count, 2);
    assert_near(read.look.materials.items[wall->parts[0].material].color.x, 0.25, 0);
    const material *second = &read.look.materials.items[wall->parts[1].material];
    assert_true(second->alpha == ALPHA_MASK && second->double_sided);
    assert_near(wall->colors[wall->triangles[0][0]].y, 1, 0);
    assert_near(wall->colors[wall->triangles[2][0]].y, 0, 0);
    model_free(&read);
}

static void texture_transform_moves_the_material_uvs_alone(void **state) {
    model read = posing_load(models_wall("{" MODELS_SQUARE ", 'material': 0}",
                                         "{'normalTexture': {'index': 0}, 'pbrMetallicRoughness': {'baseColorTexture': "
                                         "{'index': 0, 'extensions': {'KHR_texture_transform': "
                                         "{'offset': [0.1, 0.2], 'rotation': 0.5, 'scale': [2, 3]}}}}}"));
    const mesh *wall = read.meshes.items;
    for (uint32_t v = 0; v < 4; v++) {
        double x = wall->positions[v].x + 0.5, y = 0.5 - wall->positions[v].y;
        assert_near(wall->uv_sets[0][v].x, x, 0);
        assert_near(wall->uv_sets[0][v].y, y, 0);
        assert_near(wall->detail_uvs[v].y, y, 1e-6);
        assert_near(wall->color_uvs[v].x, 0.1 + 2 * x * cos(0.5) + 3 * y * sin(0.5), 1e-5);
        assert_near(wall->color_uvs[v].y, 0.2 - 2 * x * sin(0.5) + 3 * y * cos(0.5), 1e-5);
    }
    model_free(&read);
}

static void missing_normals_are_smooth_except_at_creases(void **state) {
    model read = posing_load(models_text("roof.obj", "v 0 1 0\nv 0 1 -1\nv -1 0.8 0\nv 1 0.8 0\nv 0 0 0\n"
                                                     "f 1 2 3\nf 1 4 2\nf 1 3 5\nf 1 1 2\n"));
    const mesh *roof = read.meshes.items;
    assert_near(roof->normals[roof->triangles[0][0]].y, 1, 1e-5);
    assert_near(roof->normals[roof->triangles[2][0]].z, 1, 1e-5);
    assert_string_equal(read.nodes.items[0].name, "roof");
    model_free(&read);
}

static void ply_colours_become_linear(void **state) {
    model read =
        posing_load(models_text("tint.ply", "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\n"
                                            "property float y\r\nproperty float z\r\nproperty uchar red\r\n"
                                            "property uchar green\r\nproperty uchar blue\r\nelement face 1\r\n"
                                            "property list uchar int vertex_indices\r\nend_header\r\n"
                                            "0 0 0 128 0 0\r\n1 0 0 128 0 0\r\n0 1 0 128 0 0\r\n3 0 1 2"));
    assert_near(read.meshes.items[0].colors[0].x, 0.216, 0.001);
    model_free(&read);
}

static void last_line_needs_no_end(void **state) {
    model read = posing_load(models_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1.2345 0\nf 1 2 3"));
    expect_bounds(&read, 0, v3(0, 0, 0), v3(1, 1.2345f, 0));
    model_free(&read);
}

static void binary_ply_may_start_with_a_line_feed(void **state) {
    const char file[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\n"
                        "property uchar z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
                        "\n\0\0\0\2\0\0\0\3\3\0\1\2";
    model read = posing_load(testing_write("a.ply", file, sizeof file - 1));
    expect_bounds(&read, 0, v3(0, 0, 0), v3(10, 2, 3));
    model_free(&read);
}

// Returns the number of images that were found.
static size_t load_textured(const char *library, const char *texture) {
    char text[300];
    snprintf(text, sizeof text, "newmtl m\nmap_Kd %s\n", texture);
    models_text("the look.mtl", text);
    snprintf(text, sizeof text, "\xef\xbb\xbfmtllib %s\r\nusemtl m\r\n" TRIANGLE_OBJ, library);
    model read = posing_load(models_text("textured.obj", text));
    size_t count = read.look.images.count;
    model_free(&read);
    return count;
}

static void files_named_on_another_machine_are_found(void **state) {
    assert_int_equal(mkdir(testing_path("Textures"), 0777), 0);
    models_picture("Textures/old brick.png");
    models_picture("rust.png");
    const char *const names[] = {"Textures\\old brick.png", "C:\\Users\\me\\textures\\OLD BRICK.PNG",
                                 "/home/me/rust.png", "old%20brick.png", "..\\..\\rust.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(load_textured(i % 2 ? "the look.mtl  " : ".\\The Look.mtl", names[i]), 1);
        assert_string_equal(posing_warnings(), "");
    }
}

static void missing_and_damaged_files_are_named_in_warnings(void **state) {
    assert_int_equal(load_textured("the look.mtl", "gone.png"), 0);
    assert_non_null(strstr(posing_warnings(), "texture gone.png: missing"));
    assert_int_equal(load_textured("the look.mtl", "the look.mtl"), 0);
    assert_non_null(strstr(posing_warnings(), "not a readable image"));
    assert_int_equal(load_textured("gone.mtl", "rust.png"), 0);
    assert_non_null(strstr(posing_warnings(), "gone.mtl is missing"));
    model read = posing_load(models_text("open.stl", "solid part\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"
                                                     "vertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"));
    assert_non_null(strstr(posing_warnings(), "may be cut short"));
    model_free(&read);
}

static void latin_1_names_become_utf_8(void **state) {
    model read = posing_load(models_text("latin.obj", "o caf\xe9\n" TRIANGLE_OBJ));
    assert_string_equal(read.nodes.items[0].name, "caf\xc3\xa9");
    model_free(&read);
}

static void a_tail_of_zeros_is_a_warning(void **state) {
    uint8_t stl[84 + 4 * 50] = {[80] = 4};
    memcpy(stl + 84 + 12, (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    model read = posing_load(testing_write("cut.stl", stl, sizeof stl));
    assert_non_null(strstr(posing_warnings(), "cut.stl: 3 of its 4 triangles are only zero bytes"));
    model_free(&read);
    const char obj[200] = TRIANGLE_OBJ;
    read = posing_load(testing_write("cut.obj", obj, sizeof obj));
    assert_non_null(strstr(posing_warnings(), "cut.obj: it ends in zero bytes"));
    model_free(&read);
}

// Early extensions put their members beside glTF's own.
static void keys_within_an_unknown_member_may_hold_anything(void **state) {
    model read = posing_load(models_gltf("early.gltf",
                                         "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'rig': {'joints': 3}}],"
                                         "'meshes': [{'primitives': [{" MODELS_SQUARE "}]}],"
                                         "'programs': [{'attributes': ['a_position']}]"));
    assert_int_equal(read.nodes.count, 1);
    assert_string_equal(posing_warnings(), "");
    model_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_read_in_any_letter_case),
        cmocka_unit_test(nodes_nest_share_mirror_and_shear),
        cmocka_unit_test(skin_is_posed_by_its_joints),
        cmocka_unit_test(primitives_join_and_points_and_lines_go),
        cmocka_unit_test(texture_transform_moves_the_material_uvs_alone),
        cmocka_unit_test(missing_normals_are_smooth_except_at_creases),
        cmocka_unit_test(ply_colours_become_linear),
        cmocka_unit_test(last_line_needs_no_end),
        cmocka_unit_test(binary_ply_may_start_with_a_line_feed),
        cmocka_unit_test(files_named_on_another_machine_are_found),
        cmocka_unit_test(missing_and_damaged_files_are_named_in_warnings),
        cmocka_unit_test(latin_1_names_become_utf_8),
        cmocka_unit_test(a_tail_of_zeros_is_a_warning),
        cmocka_unit_test(keys_within_an_unknown_member_may_hold_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
