// OBJ, MTL and PLY as tools write them.
#include "scene/image.h"
#include "support/posing.h"

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// The outline is listed from each of its corners in turn, both ways round, in a plane that slants.
static void expect_outline(const float (*corners)[2], int count, double area) {
    char text[8000] = "";
    for (int i = 0; i < count; i++)
        APPEND(text, "v %g %g %g\n", corners[i][0], corners[i][1], 0.5 * corners[i][0]);
    for (int start = 0; start < 2 * count; start++) {
        APPEND(text, "\no %d\nf", start);
        for (int i = 0; i < count; i++)
            APPEND(text, " %d", 1 + (start < count ? start + i : start - i) % count);
    }
    model read = posing_load(models_text("outline.obj", text));
    assert_int_equal(read.meshes.count, 2 * count);
    for (int m = 0; m < 2 * count; m++) {
        double sum = 0;
        for (uint32_t t = 0; t < read.meshes.items[m].triangle_count; t++) {
            double own = mesh_face(&read.meshes.items[m], t).z / (m < count ? 2.0 : -2.0);
            assert_true(own >= 0);
            sum += own;
        }
        assert_near(sum, area, 1e-5);
    }
    assert_string_equal(posing_warnings(), "");
    model_free(&read);
}

static void concave_polygons_keep_their_outline(void **state) {
    expect_outline((const float[][2]){{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4, 4);
    expect_outline((const float[][2]){{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}}, 6, 12);
    expect_outline((const float[][2]){{0, 0},
                                      {1, 0},
                                      {2, 0},
                                      {5, 0},
                                      {5, 3},
                                      {4, 3},
                                      {4, 1},
                                      {3, 1},
                                      {3, 3},
                                      {2, 3},
                                      {2, 1},
                                      {1, 1},
                                      {1, 3},
                                      {0, 3}},
                   14, 11);
    // A frame, whose hole is joined to the outside by an edge that is walked both ways.
    expect_outline((const float[][2]){{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},
                   10, 8);
}

static void obj_numbers_and_lines_may_take_any_form(void **state) {
    model read = posing_load(models_text("loose.obj", "  v .25 -.5 +.5e1 # the first\r\rV\t1. 0 0 1\rv 0 \\\r 2 0\r"
                                                      "vt .5\rvt .25 .75 0\rf 1/1 2/2 3/2 # a face\r"));
    assert_point(posing_still(&read, 0, 0), 0.25f, -0.5f, 5);
    assert_point(posing_still(&read, 0, 1), 1, 0, 0);
    assert_point(posing_still(&read, 0, 2), 0, 2, 0);
    const vec2s *uvs = read.meshes.items[0].uv_sets[0];
    assert_point(v3(uvs[0].x, uvs[1].x, uvs[1].y), 0.5f, 0.25f, 0.25f);
    model_free(&read);
    read = posing_load(models_text("rgba.obj", "v 0 0 0 1 0 0 1\nv 1 0 0 1 0 0 1\nv 0 1 0 1 0 0 1\nf 1 2 3\n"));
    assert_point(glms_vec3(read.meshes.items[0].colors[2]), 1, 0, 0);
    model_free(&read);
}

static void only_some_of_an_objs_vertices_may_have_colours(void **state) {
    static const char *const colors[] = {"1 0.2 0", "255 51 0"};
    for (int form = 0; form < 4; form++) {
        char text[400] = "";
        for (int object = 0; object < 2; object++) {
            const char *own = object == form % 2 ? colors[form / 2] : "";
            APPEND(text, "o %d\nv 0 0 %d %s\nv 1 0 0 %s\nv 0 1 0 %s\nf -3 -2 -1\n", object, object, own, own, own);
        }
        model read = posing_load(models_text("mixed.obj", text));
        for (int v = 0; v < 3; v++) {
            assert_point(glms_vec3(read.meshes.items[form % 2].colors[v]), 1, 0.0331f, 0);
            assert_point(glms_vec3(read.meshes.items[!(form % 2)].colors[v]), 1, 1, 1);
        }
        model_free(&read);
    }
}

static void a_normal_that_is_not_finite_is_made_up(void **state) {
    static const char *const words[] = {"nan", "-nan(ind)", "-1.#IND00", "inf"};
    for (size_t i = 0; i <= COUNT_OF(words); i++) {
        char text[400] = "";
        if (i < COUNT_OF(words))
            APPEND(text, "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn %s 0 0\nvn 0 0 1 # fine, not nan\nf 1//1 2//1 3//2\n",
                   words[i]);
        else
            APPEND(text,
                   "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                   "property float nx\nproperty float ny\nproperty float nz\nelement face 1\n"
                   "property list uchar int vertex_indices\nend_header\n0 0 0 nan nan nan\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 "
                   "0 1 2\n");
        model read = posing_load(models_text(i < COUNT_OF(words) ? "nan.obj" : "nan.ply", text));
        for (int v = 0; v < 3; v++)
            assert_point(read.meshes.items[0].normals[v], 0, 0, 1);
        model_free(&read);
    }
}

static void a_binary_stl_may_end_in_a_few_more_bytes(void **state) {
    uint8_t file[84 + 50 + 50] = {[80] = 1};
    memcpy(file + 84, (const float[]){0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0}, 48);
    model read = posing_load(testing_write("padded.stl", file, 84 + 50 + 2));
    assert_point(posing_still(&read, 0, 2), 0, 2, 0);
    model_free(&read);
    assert_refused(import_model(testing_write("padded.stl", file, sizeof file), NULL, &(warner){0}, &read, &error),
                   SB_ERROR_FORMAT, "damaged");
}

static model load_with_material(const char *statements) {
    char text[400] = "";
    APPEND(text, "newmtl old paint\n%s\n", statements);
    models_text("look.mtl", text);
    models_picture("four colours.png");
    return posing_load(models_text("look.obj", "mtllib look.mtl\nusemtl old paint\n" TRIANGLE_OBJ));
}

static void mtl_options_move_and_clamp_a_map(void **state) {
    model read = load_with_material("MAP_KD -blendu on -s 3 .5 -o 0.25 0.1 0 -clamp on four colours.png\n"
                                    "norm -bm 0.3 four colours.png\nmap_Ks shine.png\nPr 0.2\nPm 1");
    const material *material = read.look.materials.items;
    const mesh *mesh = read.meshes.items;
    assert_point(v3(mesh->color_uvs[1].x, mesh->color_uvs[1].y, mesh->color_uvs[2].y), 3.25f, 0.9f, 0.4f);
    assert_near(mesh->detail_uvs[1].x, 1, 0);
    assert_true(material->color_map.wrap_u == WRAP_CLAMP && material->normal_map.wrap_u == WRAP_REPEAT);
    assert_point(v3(material->normal_scale, material->roughness, material->metalness), 0.3f, 0.2f, 1);
    assert_warned("material 'old paint': its specular map shine.png is left out");
    model_free(&read);
}

static void write_grey(const char *name, uint8_t left, uint8_t right) {
    size_t size;
    uint8_t *bytes = png_encode((const uint8_t[]){left, right}, 2, 1, 1, &size);
    testing_write(name, bytes, size);
    free(bytes);
}

// The picture is 2 by 2, and `wanted` is its top row.
static void expect_top_row(const model *read, texture_slot slot, const uint8_t wanted[8]) {
    assert_true(slot.image >= 0);
    const image *image = &read->look.images.items[slot.image];
    uint8_t *pixels;
    int width, height;
    assert_ok(image_decode(image->bytes, image->size, &pixels, &width, &height, &error));
    assert_memory_equal(pixels, wanted, 8);
    free(pixels);
}

static void separate_maps_are_combined(void **state) {
    write_grey("mask.png", 255, 0);
    write_grey("rough.png", 30, 200);
    model read = load_with_material("map_Kd four colours.png\nmap_d mask.png\nmap_Pr rough.png\n"
                                    "map_Pm -imfchan g four colours.png");
    const material *material = read.look.materials.items;
    assert_int_equal(material->alpha, ALPHA_MASK);
    expect_top_row(&read, material->color_map, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 0});
    expect_top_row(&read, material->finish_map, (uint8_t[]){255, 30, 0, 255, 255, 200, 255, 255});
    model_free(&read);
    read = load_with_material("Kd 0 0.5 0\nmap_d mask.png");
    material = read.look.materials.items;
    assert_point(glms_vec3(material->color), 0, 0.5f, 0);
    expect_top_row(&read, material->color_map, (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0});
    model_free(&read);
}

#define PLY_SQUARE(comments, face_properties)                                                                          \
    "ply\nformat ascii 1.0\n" comments "element vertex 4\nproperty double x\nproperty double y\nproperty double z\n"   \
    "element face 2\nproperty list uchar int vertex_indices\n" face_properties                                         \
    "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static void ply_faces_keep_their_own_uvs_textures_and_colours(void **state) {
    models_picture("first.png");
    models_picture("second page.png");
    model read = posing_load(models_text(
        "scan.ply",
        PLY_SQUARE("comment TextureFile first.png\ncomment TextureFile second page.png\n",
                   "property list uchar float texcoord\nproperty int texnumber\n") "3 0 1 2 6 .6 0 1 0 1 1 1\n"
                                                                                   "3 0 2 3 6 .3 0 0 1 1 1 0\n"));
    const mesh *mesh = read.meshes.items;
    assert_int_equal(mesh->part_count, 2);
    assert_near(mesh->color_uvs[mesh->triangles[0][0]].x, 0.3, 1e-6);
    assert_near(mesh->color_uvs[mesh->triangles[1][0]].x, 0.6, 1e-6);
    assert_string_equal(read.look.images.items[read.look.materials.items[mesh->parts[1].material].color_map.image].name,
                        "second page.png");
    model_free(&read);
    read = posing_load(
        models_text("facets.ply", PLY_SQUARE("", "property uchar red\nproperty uchar green\n"
                                                 "property uchar blue\n") "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"));
    mesh = read.meshes.items;
    assert_point(glms_vec3(mesh->colors[mesh->triangles[0][0]]), 1, 0, 0);
    assert_point(glms_vec3(mesh->colors[mesh->triangles[1][0]]), 0, 0, 1);
    model_free(&read);
}

static void ply_may_be_big_endian_with_strips(void **state) {
    const char file[] =
        "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 4\r\nproperty short x\r\nproperty uchar y\r\n"
        "element tristrips 1\r\nproperty list uchar char vertex_indices\r\nend_header\r\n"
        "\xff\0\0\0\0\0\xff\0\2\0\0\2\5\0\1\2\3\xff";
    model read = posing_load(testing_write("strip.ply", file, sizeof file - 1));
    assert_int_equal(read.meshes.items[0].triangle_count, 2);
    assert_point(mesh_face(read.meshes.items, 0), 0, 0, 512);
    assert_point(mesh_face(read.meshes.items, 1), 0, 0, 512);
    model_free(&read);
}

static void map_coordinates_are_a_warning(void **state) {
    model read = posing_load(models_text("site.obj", "o shed\nv 600000 0 0\nv 600003.01 0 0\nv 600000 2 0\nf 1 2 3\n"));
    assert_warned("'shed' lies 600003 m from the origin, where precision is lost: positions are rounded to 0.062 m");
    model_free(&read);
    read = posing_load(models_text("land.obj", "v 0 0 0\nv 20000 0 0\nv 0 0 -20000\nf 1 2 3\n"));
    assert_string_equal(posing_warnings(), "");
    model_free(&read);
}

static void unknown_materials_and_properties_are_named(void **state) {
    models_text("look.mtl", "newmtl other\n");
    model read = posing_load(models_text("look.obj", "mtllib look.mtl\nusemtl rust\n" TRIANGLE_OBJ));
    assert_warned("material 'rust' is not in its material library");
    model_free(&read);
    read = posing_load(models_text("a.ply", PLY_SQUARE("", "property float heat\n") "3 0 1 2 9\n3 0 2 3 9\n"));
    assert_warned("its property 'heat' is left out");
    model_free(&read);
}

static void many_warnings_of_a_kind_are_counted(void **state) {
    char text[4000] = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int i = 0; i < 25; i++)
        APPEND(text, "o part%d\nf 1 2 3\nl 1 2\n", i);
    model read = posing_load(models_text("w.obj", text));
    assert_warned("'part19': its points and lines are left out (and 5 more like it)");
    model_free(&read);
}

static void an_opacity_map_with_shades_is_see_through(void **state) {
    write_grey("tint.png", 90, 100);
    model read = load_with_material("map_Kd four colours.png\nmap_d tint.png");
    assert_int_equal(read.look.materials.items[0].alpha, ALPHA_BLEND);
    expect_top_row(&read, read.look.materials.items[0].color_map, (uint8_t[]){255, 0, 0, 90, 0, 255, 0, 100});
    model_free(&read);
}

// The slope rises to the right by 1 in 100, so its normal leans left.
static void heights_become_normals_whatever_they_are_called(void **state) {
    write_grey("slope_normal.png", 0, 255);
    const uint8_t leaning[] = {100, 128, 250, 255, 128, 128, 255, 255};
    assert_ok(sb_write_png(testing_path("dents.png"), leaning, 2, 1, 4, &error));
    for (int i = 0; i < 3; i++) {
        model read =
            load_with_material((const char *[]){"bump slope_normal.png", "norm slope_normal.png", "bump dents.png"}[i]);
        assert_string_equal(posing_warnings(), "");
        expect_top_row(&read, read.look.materials.items[0].normal_map,
                       i < 2 ? (const uint8_t[]){126, 128, 255, 255, 126, 128, 255, 255} : leaning);
        model_free(&read);
    }
}

static void polypaint_colours_its_own_vertices(void **state) {
    model read = posing_load(models_text("zbrush.obj", "o bare\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no painted\n"
                                                       "v 0 0 1\nv 1 0 1\nv 0 1 1\n# The following MRGB block\n"
                                                       "#MRGB ffff00000000ff00\n#MRGB ff0000bc\nf 4 5 6\n"));
    assert_point(glms_vec3(read.meshes.items[0].colors[0]), 1, 1, 1);
    assert_point(glms_vec3(read.meshes.items[1].colors[0]), 1, 0, 0);
    assert_point(glms_vec3(read.meshes.items[1].colors[1]), 0, 1, 0);
    assert_point(glms_vec3(read.meshes.items[1].colors[2]), 0, 0, 0.50289f);
    model_free(&read);
}

// The first and the last triangle lie in tile 1011, and the second in tile 1001.
static void each_udim_tile_gets_its_picture(void **state) {
    static const char *const names[][3] = {{"skin.<UDIM>.png", "skin.1001.png", "skin.1011.png"},
                                           {"fur_<UVTILE>.png", "fur_u1_v1.png", "fur_u1_v2.png"},
                                           {"hide_1001.png", "hide_1001.png", "hide_1011.png"},
                                           {"wood_1001.png", "wood_1001.png", "unrelated.png"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char text[100] = "";
        APPEND(text, "newmtl skin\nmap_Kd %s\n", names[i][0]);
        models_text("tiles.mtl", text);
        write_grey(names[i][1], 10, 10);
        write_grey(names[i][2], 20, 20);
        model read = posing_load(models_text("tiles.obj", "mtllib tiles.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                                          "vt 0 0\nvt 1 1\nvt 0 1\nvt 0 2\n"
                                                          "f 1/3 2/2 3/4\nf 1/1 2/2 3/3\nf 1/3 3/2 2/4\n"));
        const mesh *mesh = read.meshes.items;
        assert_string_equal(posing_warnings(), "");
        assert_int_equal(mesh->part_count, i < 3 ? 2 : 1);
        for (uint32_t part = 0; part < mesh->part_count; part++) {
            uint8_t grey = part ? 20 : 10;
            assert_int_equal(mesh->parts[part].count, i < 3 ? part + 1 : 3);
            expect_top_row(&read, read.look.materials.items[mesh->parts[part].material].color_map,
                           (uint8_t[]){grey, grey, grey, 255, grey, grey, grey, 255});
        }
        model_free(&read);
    }
}

static void a_dds_texture_is_named_through_its_extension(void **state) {
    testing_write("packed.dds", (const char[200]){"DDS "}, 200);
    model read = load_with_material("map_Kd packed.dds");
    const cJSON *texture = document_at(&read.source.document, DOCUMENT_TEXTURES, 0);
    assert_true(!document_member(texture, "source") && document_extension(texture, "MSFT_texture_dds"));
    model_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_polygons_keep_their_outline),
        cmocka_unit_test(obj_numbers_and_lines_may_take_any_form),
        cmocka_unit_test(only_some_of_an_objs_vertices_may_have_colours),
        cmocka_unit_test(a_normal_that_is_not_finite_is_made_up),
        cmocka_unit_test(a_binary_stl_may_end_in_a_few_more_bytes),
        cmocka_unit_test(a_dds_texture_is_named_through_its_extension),
        cmocka_unit_test(mtl_options_move_and_clamp_a_map),
        cmocka_unit_test(separate_maps_are_combined),
        cmocka_unit_test(ply_faces_keep_their_own_uvs_textures_and_colours),
        cmocka_unit_test(ply_may_be_big_endian_with_strips),
        cmocka_unit_test(map_coordinates_are_a_warning),
        cmocka_unit_test(unknown_materials_and_properties_are_named),
        cmocka_unit_test(many_warnings_of_a_kind_are_counted),
        cmocka_unit_test(an_opacity_map_with_shades_is_see_through),
        cmocka_unit_test(heights_become_normals_whatever_they_are_called),
        cmocka_unit_test(polypaint_colours_its_own_vertices),
        cmocka_unit_test(each_udim_tile_gets_its_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
