// model.glb's document: what stays as it came, and how nodes and vertices change where they must.
#include "exports.h"
#include "support/posing.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stb_image.h>

#define ROOT(read) (read).source.document.json.root

static sb_world *open_with(const char *path, sb_uv_policy policy) {
    sb_world_def def = testing_world_def();
    def.texture_size = 64;
    def.uv_policy = policy;
    def.warn = posing_hear;
    *posing_warnings() = 0;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, path, &error));
    return world;
}

static void expect_same(const model *before, const model *after, const char *path) {
    if (!cJSON_Compare(exports_at(ROOT(*before), path), exports_at(ROOT(*after), path), true))
        testing_fail(__FILE__, __LINE__, "%s changed", path);
}

static void rig_extras_and_unknown_extensions_stay(void **state) {
    const char *path = models_gltf(
        "rig.gltf",
        "'scenes': [{'nodes': [0, 1, 2]}], 'extensionsUsed': ['ACME_rust'], 'extensions': {'ACME_rust': {'age': 3}},"
        "'nodes': [{'name': 'body', 'mesh': 0, 'skin': 0, 'extras': {'health': 7}}, {'name': 'bone'},"
        "{'name': 'twin', 'mesh': 1, 'translation': [5, 0, 0]}], 'skins': [{'joints': [1], 'inverseBindMatrices': 7}],"
        "'meshes': [{'weights': [0], 'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'JOINTS_0': 4,"
        "'WEIGHTS_0': 3}, 'indices': 2, 'material': 0, 'targets': [{'POSITION': 0}]}]},"
        "{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}],"
        "'materials': [{'name': 'Hide', 'extras': [1], 'extensions': {'ACME_rust': {'depth': 2}}}]");
    model before;
    assert_ok(import_model(path, &(import_options){0}, &(warner){0}, &before, &error));
    for (sb_uv_policy policy = SB_UV_KEEP; policy <= SB_UV_GENERATE; policy++) {
        sb_world *world = open_with(path, policy);
        exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
        model after = exports_model(world, "rig");
        const char *same[] = {"scenes",
                              "nodes",
                              "skins",
                              "extensions",
                              "meshes/1",
                              "meshes/0/weights",
                              "materials/0",
                              "meshes/0/primitives/0/targets",
                              "meshes/0/primitives/0/attributes/JOINTS_0"};
        for (size_t i = 0; i < COUNT_OF(same); i++)
            expect_same(&before, &after, same[i]);
        if (policy == SB_UV_KEEP)
            expect_same(&before, &after, "meshes/0/primitives/0/attributes");
        const cJSON *painted = exports_material(&after, 0, 0);
        assert_string_equal(document_text(painted, "name"), "Hide_body");
        assert_near(exports_number(painted, "extensions/ACME_rust/depth") + exports_number(painted, "extras/0"), 3, 0);
        model_free(&after);
    }
    model_free(&before);
}

// A tetrahedron cannot lie flat, so seams must split its four vertices. Its tags are three bytes each.
static void split_vertices_keep_every_attribute_and_the_triangles_order(void **state) {
    const struct {
        float positions[4][3];
        uint8_t tags[4][4], indices[6];
    } data = {{{0, 0, 0.3f}, {-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0, 0.5f, 0}},
              {{10}, {20}, {30}, {40}},
              {0, 1, 2, 3, 0, 1}};
    testing_write("strip.bin", &data, sizeof data);
    char text[] =
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'strip.bin', 'byteLength': 70}], 'bufferViews': ["
        "{'buffer': 0, 'byteLength': 70}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 16, 'byteStride': 4}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'min': [-0.5, -0.5, 0], "
        "'max': [0.5, 0.5, 0.3]},"
        "{'bufferView': 1, 'componentType': 5121, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 64, 'componentType': 5121, 'count': 6, 'type': 'SCALAR'}],"
        "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'scale': [-1, 1, 1]}], 'meshes': [{'primitives': [{'mode': "
        "5, 'indices': 2,"
        "'attributes': {'POSITION': 0, '_TAG': 1}, 'targets': [{'POSITION': 0}]}]}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    sb_world *world = open_with(models_text("strip.gltf", text), SB_UV_AUTO);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    const sb_geometry *geometry = sb_object_get_info(world, sb_object_at(world, 0))->geometry;
    float painted[12][5]; // each corner's position and paint UV, as the engine has them
    for (int c = 0; c < 12; c++) {
        memcpy(painted[c], geometry->positions + geometry->indices[c] * 3, 12);
        memcpy(painted[c] + 3, geometry->paint_uvs + geometry->indices[c] * 2, 8);
    }
    model after = exports_model(world, "strip");
    const cJSON *primitive = exports_primitive(&after, 0, 0);
    vec4s positions[16], tags[16], deltas[16], uvs[16], indices[16];
    assert_between(exports_values(&after, primitive, "attributes/POSITION", positions), 5, 12);
    exports_values(&after, primitive, "attributes/_TAG", tags);
    exports_values(&after, primitive, "attributes/TEXCOORD_0", uvs);
    exports_values(&after, primitive, "targets/0/POSITION", deltas);
    assert_int_equal(exports_values(&after, primitive, "indices", indices), 12);
    assert_null(document_member(primitive, "mode"));
    const int wanted[12] = {0, 1, 2, 2, 1, 3, 2, 3, 0, 0, 3, 1};
    for (int c = 0; c < 12; c++) {
        int v = (int)indices[c].x;
        int from = (int)tags[v].x / 10 - 1, matches = 0;
        assert_int_equal(from, wanted[c]);
        assert_memory_equal(&positions[v], data.positions[from], 12);
        assert_memory_equal(&deltas[v], data.positions[from], 12);
        for (const float *corner = painted[c - c % 3]; corner < painted[c - c % 3] + 15; corner += 5)
            matches += corner[0] == -positions[v].x && corner[1] == positions[v].y && corner[3] == uvs[v].x &&
                       corner[4] == uvs[v].y;
        assert_int_equal(matches, 1);
    }
    model_free(&after);
}

static void expect_position(const model *read, const char *name, vec3s wanted) {
    for (size_t i = 0; i < read->nodes.count; i++)
        if (strcmp(read->nodes.items[i].name, name) == 0) {
            assert_near(glms_vec3_distance(v3_in(read->nodes.items[i].pose.position), wanted), 0, 1e-5);
            return;
        }
    testing_fail(__FILE__, __LINE__, "there is no %s", name);
}

static void only_moves_change_where_objects_are(void **state) {
    const char *path = models_gltf(
        "tree.gltf",
        "'scenes': [{'nodes': [0]}], 'meshes': [{'primitives': [{" MODELS_SQUARE "}]}], 'nodes': ["
        "{'name': 'root', 'scale': [2, 2, 2], 'rotation': [0, 0.6, 0, 0.8], 'children': [1, 3, 4]},"
        "{'name': 'moved', 'mesh': 0, 'children': [2]}, {'name': 'below', 'mesh': 0, 'translation': [0, 3, 0]},"
        "{'name': 'still', 'mesh': 0, 'translation': [0, -3, 0]}, {'name': 'gone', 'mesh': 0}]");
    sb_world *world = open_with(path, SB_UV_AUTO);
    assert_ok(sb_move(world, sb_object_find(world, "moved"), (sb_pose){{1, 2, 3}, {0.6f, 0, 0, 0.8f}}, &error));
    assert_ok(sb_object_remove(world, sb_object_find(world, "gone"), &error));
    sb_mesh_def triangle =
        sb_make_mesh_def((const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (const uint32_t[]){0, 1, 2}, 1);
    sb_mesh added;
    assert_ok(sb_mesh_add(world, &triangle, &added, &error));
    sb_object_def spawn = sb_make_object_def(added);
    spawn.name = "spawned";
    spawn.pose.position.z = -9;
    assert_ok(sb_object_add(world, &spawn, &(sb_object){0}, &error));
    model after = exports_model(world, "tree");
    assert_int_equal(after.nodes.count, 4);
    expect_position(&after, "moved", v3(1, 2, 3));
    expect_position(&after, "below", v3(0, 6, 0));
    expect_position(&after, "spawned", v3(0, 0, -9));
    assert_near(fabsf(after.nodes.items[0].pose.rotation.x), 0.6, 1e-5);
    assert_near(after.nodes.items[0].scale.y, 2, 1e-5);
    assert_true(exports_number(ROOT(after), "nodes/3/translation/1") == -3 &&
                !exports_at(ROOT(after), "nodes/3/rotation"));
    assert_true(exports_at(ROOT(after), "nodes/4/name") && !exports_at(ROOT(after), "nodes/4/mesh"));
    model_free(&after);
}

// The square's four corners serve as the translations of four instances.
static void painted_gpu_instance_becomes_a_node(void **state) {
    const char *path = models_gltf("many.gltf", "'scenes': [{'nodes': [0]}], 'meshes': [{'primitives': [{" MODELS_SQUARE
                                                "}]}], 'extensionsUsed': ['EXT_mesh_gpu_instancing'],"
                                                "'nodes': [{'name': 'tile', 'mesh': 0, 'extensions': "
                                                "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}]");
    sb_world *world = open_with(path, SB_UV_AUTO);
    exports_spray(world, 0.5f, 0.5f, 0xff0000, SB_FINISH_MATTE);
    model after = exports_model(world, "many");
    vec4s left[16];
    assert_int_equal(after.nodes.count, 4);
    assert_int_equal(
        exports_values(&after, ROOT(after), "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", left),
        3);
    assert_true(left[2].x == -0.5f && left[2].y == 0.5f);
    assert_near(exports_number(ROOT(after), "nodes/1/translation/0") +
                    exports_number(ROOT(after), "nodes/1/translation/1"),
                1, 0);
    assert_true(!exports_material(&after, 0, 0) && exports_material(&after, 1, 0));
    model_free(&after);
}

// The node's second and later instances are listed after the other node's object.
static void gpu_instances_keep_their_places_among_other_objects(void **state) {
    const char *path = models_gltf(
        "many.gltf",
        "'scenes': [{'nodes': [0, 1]}], 'meshes': [{'primitives': [{" MODELS_SQUARE
        "}]}], 'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}},"
        "{'mesh': 0, 'translation': [9, 0, 0]}]");
    sb_world *world = open_with(path, SB_UV_AUTO);
    exports_spray(world, -0.5f, -0.5f, 0xff0000, SB_FINISH_MATTE);
    exports_spray(world, 0.5f, -0.5f, 0x0000ff, SB_FINISH_MATTE);
    model after = exports_model(world, "among");
    assert_int_equal(after.nodes.count, 5);
    assert_true(exports_number(ROOT(after), "nodes/2/translation/0") == -0.5 &&
                exports_number(ROOT(after), "nodes/2/translation/1") == -0.5);
    assert_true(exports_number(ROOT(after), "nodes/3/translation/0") == 0.5 &&
                exports_number(ROOT(after), "nodes/3/translation/1") == -0.5);
    assert_true(!exports_material(&after, 0, 0) && exports_material(&after, 2, 0) && exports_material(&after, 3, 0));
    model_free(&after);
}

// The file breaks two of glTF's rules: a node has two parents, and a key is repeated.
static void a_node_that_is_used_twice_warns(void **state) {
    sb_world_def def = testing_world_def();
    def.texture_size = 64;
    def.warn = posing_hear;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(
        world,
        models_gltf("twice.gltf",
                    "'scenes': [{'nodes': [0, 1, 2]}], 'buffers': [], 'meshes': [{'primitives': [{" MODELS_SQUARE
                    "}]}],"
                    "'nodes': [{'name': 'a', 'mesh': 0}, {'children': [0], 'translation': [2, 0, 0]}, {'mesh': 0, "
                    "'translation': [9, 0, 0], 'children': null}]"),
        &error));
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    exports_spray(world, 2, 0, 0x0000ff, SB_FINISH_MATTE);
    model after = exports_model(world, "twice");
    assert_non_null(strstr(posing_warnings(), "repeats the key \"buffers\""));
    assert_non_null(strstr(posing_warnings(), "a#2: model.glb lacks its paint"));
    assert_true(exports_material(&after, 0, 0) && !exports_material(&after, 2, 0));
    model_free(&after);
}

static sb_world *paint_variants(sb_uv_policy uv) {
    sb_world *world = open_with(
        models_wall("{" MODELS_SQUARE ", 'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': ["
                    "{'material': 0, 'variants': [0]}, {'material': 1, 'variants': [1]},"
                    "{'material': 2, 'variants': [2, 3]}]}}}",
                    "{}, {'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}},"
                    "{'name': 'Sea', 'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 1, 1]}, "
                    "'normalTexture': {'index': 0}}"),
        uv);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    return world;
}

static const cJSON *variant_material(const model *read, int place) {
    const cJSON *mappings = exports_at(exports_primitive(read, 0, 0), "extensions/KHR_materials_variants/mappings");
    return document_follow(&read->source.document, DOCUMENT_MATERIALS, cJSON_GetArrayItem(mappings, place), "material");
}

static void every_variant_has_the_paint_over_its_own_colour(void **state) {
    for (int generate = 0; generate < 2; generate++) {
        model after = exports_model(paint_variants(generate ? SB_UV_GENERATE : SB_UV_AUTO), "variants");
        assert_null(strstr(posing_warnings(), "variants"));
        assert_ptr_equal(variant_material(&after, 0), exports_material(&after, 0, 0));
        assert_string_equal(document_text(variant_material(&after, 2), "name"), "Sea_wall");
        assert_null(exports_at(exports_primitive(&after, 0, 0), "attributes/TEXCOORD_1"));
        for (int place = 0; place < 3; place++) {
            exports_decoded color = exports_texture(
                &after, exports_at(variant_material(&after, place), "pbrMetallicRoughness/baseColorTexture"));
            assert_pixel(color, 0.5, 0.5, 0xff0000);
            if (place != 1)
                assert_pixel(color, 0.1, 0.1, place == 0 ? 0xffffff : 0x0000ff);
            free(color.pixels);
        }
        cJSON *manifest = exports_manifest(testing_path("variants"));
        assert_int_equal(cJSON_GetArraySize(exports_at(manifest, "objects")), 1);
        for (const cJSON *file = exports_at(manifest, "files/0"); file; file = file->next)
            assert_null(strstr(file->valuestring, "variant"));
        cJSON_Delete(manifest);
        model_free(&after);
    }
}

static void a_variant_keeps_the_detail_of_a_finer_texture(void **state) {
    static uint8_t stripes[256][256][3];
    for (int i = 0; i < 256 * 256; i++)
        memset(stripes[i / 256][i % 256], i % 2 * 255, 3);
    const char *path =
        models_wall("{" MODELS_SQUARE ", 'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': ["
                    "{'material': 1, 'variants': [0]}]}}}",
                    "{}, {'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}");
    assert_ok(sb_write_png(testing_path("picture.png"), stripes[0][0], 256, 256, 3, &error));
    sb_world *world = open_with(path, SB_UV_AUTO);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    model after = exports_model(world, "finer");
    exports_decoded color =
        exports_texture(&after, exports_at(variant_material(&after, 0), "pbrMetallicRoughness/baseColorTexture"));
    assert_int_equal(color.width, 256);
    assert_pixel(color, 0.5, 0.5, 0xff0000);
    assert_pixel(color, 10.5 / 256, 0.1, 0x000000);
    assert_pixel(color, 11.5 / 256, 0.1, 0xffffff);
    // The mark fades at every pixel, and not in steps of the canvas's texels.
    for (int y = 167; y < 173; y++)
        assert_true(exports_pixel(color, 128.5 / 256, (y + 0.5) / 256)[0] >
                    exports_pixel(color, 128.5 / 256, (y + 1.5) / 256)[0]);
    free(color.pixels);
    model_free(&after);
}

static void with_an_atlas_other_variants_keep_the_old_uvs(void **state) {
    sb_world *world = paint_variants(SB_UV_AUTO);
    sb_export_def def = sb_make_export_def();
    def.atlas = 64;
    assert_ok(exports_run(world, testing_path("atlas"), def, &error));
    sb_world_destroy(world);
    assert_non_null(strstr(posing_warnings(), "variants have no paint"));
    model after;
    assert_ok(import_model(testing_path("atlas/model.glb"), &(import_options){0}, &(warner){0}, &after, &error));
    assert_near(exports_number(variant_material(&after, 1), "pbrMetallicRoughness/baseColorTexture/texCoord"), 1, 0);
    assert_non_null(exports_at(exports_primitive(&after, 0, 0), "attributes/TEXCOORD_1"));
    model_free(&after);
}

// Our own importer reads glTF without assimp, so this finds what both it and the exporter might get wrong.
static void another_reader_finds_the_paint_on_the_model(void **state) {
    sb_world *world =
        open_with(models_gltf("plain.gltf", "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'sheet', 'mesh': 0}],"
                                            "'meshes': [{'primitives': [{" MODELS_SQUARE "}]}]"),
                  SB_UV_GENERATE);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    sb_hit hit = sb_raycast(world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, -1}, 2, (sb_object){0});
    assert_ok(exports_run(world, testing_path("plain"), sb_make_export_def(), &error));
    const struct aiScene *read = aiImportFile(testing_path("plain/model.glb"), 0);
    assert_true(read && read->mNumMeshes == 1 && read->mMeshes[0]->mNumFaces == 2);
    const struct aiMesh *mesh = read->mMeshes[0];
    const sb_geometry *ours = sb_object_get_info(world, hit.object)->geometry;
    for (size_t i = 0; i < 6; i++) {
        unsigned vertex = mesh->mFaces[i / 3].mIndices[i % 3];
        assert_near(mesh->mVertices[vertex].x, ours->positions[3 * (size_t)ours->indices[i]], 1e-6);
        assert_near(mesh->mTextureCoords[0][vertex].x, ours->paint_uvs[2 * (size_t)ours->indices[i]], 1e-6);
    }
    struct aiString name;
    assert_int_equal(aiGetMaterialTexture(read->mMaterials[mesh->mMaterialIndex], aiTextureType_DIFFUSE, 0, &name, NULL,
                                          NULL, NULL, NULL, NULL, NULL),
                     0);
    const struct aiTexture *texture = read->mTextures[strtoul(name.data + 1, NULL, 10)];
    int width, height;
    uint8_t *pixels =
        stbi_load_from_memory((const uint8_t *)texture->pcData, (int)texture->mWidth, &width, &height, NULL, 3);
    const uint8_t *pixel = pixels + 3 * ((int)(hit.v * (float)height) * width + (int)(hit.u * (float)width));
    assert_true(pixel[0] > 240 && pixel[1] < 60);
    stbi_image_free(pixels);
    aiReleaseImport(read);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rig_extras_and_unknown_extensions_stay),
        cmocka_unit_test(split_vertices_keep_every_attribute_and_the_triangles_order),
        cmocka_unit_test(only_moves_change_where_objects_are),
        cmocka_unit_test(painted_gpu_instance_becomes_a_node),
        cmocka_unit_test(gpu_instances_keep_their_places_among_other_objects),
        cmocka_unit_test(a_node_that_is_used_twice_warns),
        cmocka_unit_test(every_variant_has_the_paint_over_its_own_colour),
        cmocka_unit_test(a_variant_keeps_the_detail_of_a_finer_texture),
        cmocka_unit_test(with_an_atlas_other_variants_keep_the_old_uvs),
        cmocka_unit_test(another_reader_finds_the_paint_on_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
