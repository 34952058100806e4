// The maps that an export redraws: their values, the UVs and tangents that they go with, and their sizes.
#include "export/canvas_strip.h"
#include "exports.h"

// Two squares with the same UVs: material 0 on the left of x = 0, and material 1 on the right, one tile further up.
static const char *two_sets(void) {
    models_picture("picture.png");
    models_text("two.mtl", "newmtl Body\nKd 1 1 1\nmap_Kd picture.png\nnewmtl Head\nKd 0 0 1\n");
    return models_text("two.obj",
                       "mtllib two.mtl\no hero\nv -1 -.5 0\nv 0 -.5 0\nv 0 .5 0\nv -1 .5 0\nv 1 -.5 0\nv 1 .5 0\n"
                       "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 1 2\nvt 0 2\n"
                       "usemtl Body\nf 1/1 2/2 3/3 4/4\nusemtl Head\nf 2/4 5/3 6/5 3/6\n");
}

static void each_material_keeps_its_texture_set(void **state) {
    sb_world *world = exports_open(two_sets(), 144);
    exports_spray(world, 0.75f, 0.25f, 0xffff00, SB_FINISH_MATTE);
    model after = exports_model(world, "sets");
    cJSON *manifest = exports_manifest(testing_path("sets"));
    const cJSON *sets = exports_at(manifest, "objects/0/texture_sets");
    assert_true(cJSON_IsNull(exports_at(manifest, "objects/0/uv_set")) && cJSON_IsNull(exports_at(sets, "0/color")));
    assert_string_equal(document_text(exports_at(sets, "1"), "material"), "Head");
    assert_string_equal(document_text(exports_at(sets, "1"), "color"), "hero_head_color.png");
    assert_near(exports_number(sets, "1/uv_set"), 0, 0);
    cJSON_Delete(manifest);
    int node = (int)after.nodes.items[0].source.node;
    assert_string_equal(document_text(exports_material(&after, node, 0), "name"), "Body");
    exports_decoded color =
        exports_texture(&after, exports_at(exports_material(&after, node, 1), "pbrMetallicRoughness/baseColorTexture"));
    assert_pixel(color, 0.75, 0.25, 0xffff00);
    assert_pixel(color, 0.25, 0.75, 0x0000ff);
    assert_int_equal(after.look.materials.items[after.meshes.items[0].parts[1].material].color_map.wrap_v, WRAP_REPEAT);
    free(color.pixels);
    model_free(&after);
}

static void bare_texels_of_a_kept_texture_are_exact(void **state) {
    enum { SIZE = 128 };
    static uint8_t noise[SIZE * SIZE][3];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i / 3][i % 3] = (uint8_t)(i * i * 31 >> 3);
    const char *path = models_wall("{" MODELS_SQUARE ", 'material': 0}",
                                   "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}");
    assert_ok(sb_write_png(testing_path("picture.png"), *noise, SIZE, SIZE, 3, &error));
    sb_world_def def = testing_world_def();
    def.density = 10;
    def.min_scene_texels = 2;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, path, &error));
    exports_spray(world, 0, -0.3f, 0xff0000, SB_FINISH_MATTE);
    assert_ok(sb_world_export(world, testing_path("exact"), &error));
    sb_world_destroy(world);
    exports_decoded color = exports_image(testing_path("exact"), 0, "color");
    assert_true(color.width == SIZE && color.height == SIZE);
    for (int i = 0; i < SIZE * SIZE / 2; i++)
        assert_memory_equal(color.pixels + i * 4, noise[i], 3);
    free(color.pixels);
}

// The file's u runs along +y and its image's up along -x. The normal map leans towards +u, so the surface faces +y.
static void redrawn_normals_face_the_same_way(void **state) {
    assert_ok(sb_write_png(testing_path("lean_normal.png"), (uint8_t[]){204, 128, 230}, 1, 1, 3, &error));
    models_text("lean.mtl", "newmtl lean\nKd 1 1 1\nnorm lean_normal.png\n");
    const char *uv_lines[] = {"vt 0 3\nvt 0 0\nvt 3 0\nvt 3 3\n",
                              "vt 0 0\nvt 0 3\nvt 3 3\nvt 3 0\n"}; // the second is mirrored
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        char text[300];
        snprintf(text, sizeof text,
                 "mtllib lean.mtl\nusemtl lean\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\n%sf 1/1/1 2/2/1 "
                 "3/3/1 4/4/1\n",
                 uv_lines[mirrored]);
        sb_world *world = exports_open(models_text("lean.obj", text), 64);
        exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
        model after = exports_model(world, "lean");
        int node = (int)after.nodes.items[0].source.node;
        vec4s tangents[16], uvs[16], positions[16];
        exports_values(&after, exports_primitive(&after, node, 0), "attributes/TANGENT", tangents);
        exports_values(&after, exports_primitive(&after, node, 0), "attributes/TEXCOORD_0", uvs);
        exports_values(&after, exports_primitive(&after, node, 0), "attributes/POSITION", positions);
        vec3s tangent = glms_vec3(tangents[0]),
              bitangent = glms_vec3_scale(glms_vec3_cross(v3(0, 0, 1), tangent), tangents[0].w);
        for (int v = 1; v < 4; v++) {
            vec3s step = glms_vec3(glms_vec4_sub(positions[v], positions[0]));
            assert_near(glms_vec3_dot(step, tangent) / 2, uvs[v].x - uvs[0].x, 0.02);
            assert_near(glms_vec3_dot(step, bitangent) / 2, uvs[0].y - uvs[v].y, 0.02);
        }
        exports_decoded normal =
            exports_texture(&after, exports_at(exports_material(&after, node, 0), "normalTexture"));
        const uint8_t *pixel = exports_pixel(normal, 0.3, 0.6);
        vec3s faced =
            v3_step(glms_vec3_scale(tangent, (float)pixel[0] / 127.5f - 1), bitangent, (float)pixel[1] / 127.5f - 1);
        assert_near(glms_vec3_distance(faced, v3(0, 0.6f, 0)), 0, 0.02);
        free(normal.pixels);
        model_free(&after);
    }
}

static void paint_hides_transmission_and_other_sets_keep_their_maps(void **state) {
    const char *path =
        models_wall("{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 1}, 'indices': 2, 'material': 0}",
                    "{'occlusionTexture': {'index': 1, 'texCoord': 1}, 'extensions': {'KHR_materials_transmission': "
                    "{'transmissionFactor': 0.9},"
                    "'KHR_materials_specular': {'specularColorTexture': {'index': 1, 'extensions': "
                    "{'KHR_texture_transform': {'offset': [0.5, 0]}}}}}}");
    sb_world_def def = testing_world_def();
    def.texture_size = 64;
    def.uv_policy = SB_UV_GENERATE;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, path, &error));
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    model after = exports_model(world, "glass");
    const cJSON *painted = exports_material(&after, 0, 0),
                *tint = exports_at(painted, "extensions/KHR_materials_specular/specularColorTexture");
    assert_true(exports_number(painted, "occlusionTexture/index") == 1 &&
                exports_number(painted, "occlusionTexture/texCoord") == 1);
    assert_near(exports_number(painted, "extensions/KHR_materials_transmission/transmissionFactor"), 0.9, 0);
    assert_null(exports_at(tint, "extensions"));
    exports_decoded glass =
        exports_texture(&after, exports_at(painted, "extensions/KHR_materials_transmission/transmissionTexture"));
    exports_decoded specular = exports_texture(&after, tint);
    assert_pixel(glass, 0.5, 0.5, 0x000000);
    assert_pixel(glass, 0.1, 0.1, 0xffffff);
    assert_pixel(specular, 0.25, 0.25, 0x00ff00);
    free(glass.pixels);
    free(specular.pixels);
    model_free(&after);
}

// At the top right the picture is pure green: occlusion of half strength gives 128, and the normal points up the image.
static void presets_pack_what_each_engine_reads(void **state) {
    sb_world *world =
        exports_open(models_wall("{" MODELS_SQUARE ", 'material': 0}",
                                 "{'occlusionTexture': {'index': 1, 'strength': 0.5}, 'normalTexture': {'index': 1},"
                                 "'pbrMetallicRoughness': {'roughnessFactor': 0.2, 'metallicFactor': 0.6}}"),
                     64);
    exports_spray(world, -0.25f, -0.25f, 0xff0000, SB_FINISH_MATTE);
    const char *folder = testing_path("presets");
    sb_export_def def = sb_make_export_def();
    for (def.preset = SB_PRESET_UNREAL; def.preset <= SB_PRESET_HDRP; def.preset++) {
        assert_ok(exports_run(world, folder, def, &error));
        bool unreal = def.preset == SB_PRESET_UNREAL;
        exports_decoded packed = exports_image(folder, 0, "packed"),
                        normal = exports_image(folder, 0, unreal ? "normal_directx" : "normal");
        assert_pixel(packed, 0.75, 0.25, unreal ? 0x803399 : 0x9980ff);
        assert_int_equal(exports_pixel(packed, 0.75, 0.25)[3], unreal ? 255 : 204);
        assert_int_equal(exports_pixel(normal, 0.75, 0.25)[1], unreal ? 0 : 255);
        free(packed.pixels);
        free(normal.pixels);
    }
    sb_world_destroy(world);
}

static void count_warning(void *user, const char *message) {
    *(int *)user += strstr(message, "600 x 600 is reduced to 70 x 70") != NULL;
}

static void large_canvas_is_reduced_with_a_warning(void **state) {
    int warnings = 0;
    sb_world_def def = testing_world_def();
    def.texture_size = 600;
    def.warn = count_warning;
    def.user = &warnings;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, models_wall("{" MODELS_SQUARE "}", "{}"), &error));
    exports_spray(world, 0.2f, -0.1f, 0xff0000, SB_FINISH_MATTE);
    sb_export_def small = sb_make_export_def();
    small.max_size = 70;
    small.layers = true;
    assert_ok(exports_run(world, testing_path("small"), small, &error));
    sb_world_destroy(world);
    assert_int_equal(warnings, 1);
    cJSON *manifest = exports_manifest(testing_path("small"));
    assert_true(exports_number(manifest, "objects/0/width") == 600 &&
                exports_number(manifest, "objects/0/image_width") == 70);
    assert_string_equal(document_text(exports_at(manifest, "objects/0/layers/0"), "paint"), "wall_layer0_paint.png");
    cJSON_Delete(manifest);
    exports_decoded paint = exports_image(testing_path("small"), 0, "paint");
    double sum = 0, across = 0, down = 0;
    for (int y = 0; y < 70; y++)
        for (int x = 0; x < 70; x++) {
            double cover = paint.pixels[(y * paint.width + x) * 4 + 3];
            sum += cover, across += cover * (x + 0.5), down += cover * (y + 0.5);
        }
    assert_near(across / sum, 0.7 * 70, 0.03);
    assert_near(down / sum, 0.6 * 70, 0.03);
    free(paint.pixels);
}

// The largest canvas, and an image that is smaller than its last mip level.
static void strip_of_a_huge_canvas_reads_little(void **state) {
    canvas_strip strip = {65536, 65530, 100, 100, 64, 36, {0}};
    assert_true(canvas_strip_prepare(&strip, false));
    const canvas_request *request = &strip.request;
    assert_true(request->level == 6 && request->width == 1024 && request->y == 655 &&
                request->y + request->height == 1024);
    for (int i = 0; i < request->width * request->height * 4; i++)
        request->paint[i] = i / 4 % 1024 < 512 ? UINT16_MAX : 0;
    assert_true(canvas_strip_resample(&strip));
    for (int i = 0; i < 100 * 36 * 4; i++)
        assert_int_equal(request->paint[i], i / 4 % 100 < 50 ? UINT16_MAX : 0);
    canvas_strip_free(&strip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_material_keeps_its_texture_set),
        cmocka_unit_test(bare_texels_of_a_kept_texture_are_exact),
        cmocka_unit_test(redrawn_normals_face_the_same_way),
        cmocka_unit_test(paint_hides_transmission_and_other_sets_keep_their_maps),
        cmocka_unit_test(presets_pack_what_each_engine_reads),
        cmocka_unit_test(large_canvas_is_reduced_with_a_warning),
        cmocka_unit_test(strip_of_a_huge_canvas_reads_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
