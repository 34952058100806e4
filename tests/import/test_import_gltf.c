// glTF as tools write it: packed meshes, instances, material extensions, and what cannot be shown.
#include "import/gltf_fixture.h"
#include "scene/accessor.h"
#include "scene/image.h"

#include <meshoptimizer.h>
#include <webp/encode.h>

static void quantized_attributes_are_scaled_back(void **state) {
    fixture file = {0};
    const int16_t positions[] = {0, 0, 0, 7, 2000, 0, 0, 7, 0, -1000, 0, 7};
    const int8_t normals[] = {0, 0, -128, 7, 0, 0, -127, 7, 0, 0, -127, 7};
    const uint16_t uvs[] = {0, 0, 65535, 0, 0, 13107};
    const uint8_t colors[] = {255, 51, 0, 0, 255, 51, 0, 0, 255, 51, 0, 0};
    const char *normalized = ", 'normalized': true";
    fixture_accessor(&file, fixture_view(&file, positions, sizeof positions, ", 'byteStride': 8"), GLTF_SHORT, "VEC3",
                     3, "");
    fixture_accessor(&file, fixture_view(&file, normals, sizeof normals, ", 'byteStride': 4"), GLTF_BYTE, "VEC3", 3,
                     normalized);
    fixture_accessor(&file, fixture_view(&file, uvs, sizeof uvs, ""), GLTF_UNSIGNED_SHORT, "VEC2", 3, normalized);
    fixture_accessor(&file, fixture_view(&file, colors, sizeof colors, ", 'byteStride': 4"), GLTF_UNSIGNED_BYTE, "VEC3",
                     3, normalized);
    model read = posing_load(fixture_write(
        &file,
        "'extensionsRequired': ['KHR_mesh_quantization'], 'nodes': [{'mesh': 0, 'scale': [0.001, 0.001, 0.001]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'COLOR_0': 3}}]}]"));
    const mesh *mesh = read.meshes.items;
    assert_string_equal(posing_warnings(), "");
    assert_point(posing_still(&read, 0, 1), 2, 0, 0);
    assert_point(posing_still(&read, 0, 2), 0, -1, 0);
    assert_point(mesh->normals[0], 0, 0, -1);
    assert_point(v3(mesh->uv_sets[0][1].x, mesh->uv_sets[0][2].y, 0), 1, 0.2f, 0);
    assert_point(v3(mesh->colors[0].x, mesh->colors[0].y, mesh->colors[0].w), 1, 0.2f, 1);
    model_free(&read);
}

static void sparse_values_strips_and_fans_are_read(void **state) {
    fixture file = {0};
    const float square[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 9, 9}, moved[] = {1, 1, 0};
    const uint8_t which = 3, fan[] = {0, 1, 3, 2};
    fixture_view(&file, &which, 1, "");
    fixture_view(&file, moved, sizeof moved, "");
    fixture_accessor(
        &file, fixture_view(&file, square, sizeof square, ""), GLTF_FLOAT, "VEC3", 4,
        ", 'sparse': {'count': 1, 'indices': {'bufferView': 0, 'componentType': 5121}, 'values': {'bufferView': 1}}");
    fixture_accessor(&file, fixture_view(&file, fan, sizeof fan, ""), GLTF_UNSIGNED_BYTE, "SCALAR", 4, "");
    model read = posing_load(fixture_write(&file, "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': ["
                                                  "{'attributes': {'POSITION': 0}, 'mode': 5},"
                                                  "{'attributes': {'POSITION': 0}, 'mode': 6, 'indices': 1}]}]"));
    assert_int_equal(read.meshes.items[0].triangle_count, 4);
    for (uint32_t t = 0; t < 4; t++)
        assert_point(mesh_face(read.meshes.items, t), 0, 0, 1);
    model_free(&read);
}

static void add_meshopt_view(fixture *file, const uint8_t *bytes, size_t size, const char *mode, int stride) {
    size_t at = fixture_bytes(file, bytes, size);
    FIXTURE_APPEND(file->views,
                   "%s{'buffer': 1, 'byteLength': %d, 'extensions': {'EXT_meshopt_compression': {'buffer': 0,"
                   "'byteOffset': %zu, 'byteLength': %zu, 'byteStride': %d, 'count': 3, 'mode': %s}}}",
                   file->view_count++ ? "," : "", 3 * stride, at, size, stride, mode);
}

static void meshopt_is_decoded_and_leaves_no_trace(void **state) {
    fixture file = {0};
    // With the exponential filter, each word is an exponent of 8 bits over a mantissa of 24.
    const uint32_t positions[] = {0, 0, 0, 0x01000003, 0, 0, 0, 0xff000001, 0};
    uint8_t packed[1000];
    add_meshopt_view(&file, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, positions, 3, 12),
                     "'ATTRIBUTES', 'filter': 'EXPONENTIAL'", 12);
    add_meshopt_view(&file, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, (unsigned[]){0, 1, 2}, 3),
                     "'TRIANGLES'", 2);
    fixture_accessor(&file, 0, GLTF_FLOAT, "VEC3", 3, "");
    fixture_accessor(&file, 1, GLTF_UNSIGNED_SHORT, "SCALAR", 3, "");
    const char *members = "'extensionsRequired': ['EXT_meshopt_compression'], 'nodes': [{'mesh': 0}],"
                          "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}]";
    model read = posing_load(fixture_write(&file, members));
    assert_point(mesh_face(read.meshes.items, 0), 0, 0, 6 * 0.5f);
    char *text = cJSON_PrintUnformatted(read.source.document.json.root);
    assert_null(strstr(text, "extensions"));
    cJSON_free(text);
    model_free(&read);
    file.bytes[0] = 0;
    assert_refused(import_model(fixture_write(&file, members), NULL, NULL, &read, &error), SB_ERROR_FORMAT,
                   "EXT_meshopt_compression data is damaged");
}

#define TEXTURED                                                                                                       \
    "'nodes': [{'mesh': 0}], 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"             \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 0}, 'material': 0}]}],"

static void webp_is_decoded_and_ktx2_is_named(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    uint8_t *webp, *pixels;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t[]){10, 20, 30, 255, 40, 50, 60, 128}, 2, 1, 8, &webp);
    testing_write("bark.webp", webp, size);
    WebPFree(webp);
    model read =
        posing_load(fixture_write(&file, TEXTURED "'extensionsRequired': ['EXT_texture_webp'],"
                                                  "'images': [{'uri': 'bark.webp'}],"
                                                  "'textures': [{'extensions': {'EXT_texture_webp': {'source': 0}}}]"));
    const image *bark = &read.look.images.items[read.look.materials.items[0].color_map.image];
    int width, height;
    assert_ok(image_decode(bark->bytes, bark->size, &pixels, &width, &height, &error));
    assert_memory_equal(pixels + 4, ((uint8_t[]){40, 50, 60, 128}), 4);
    assert_string_equal(posing_warnings(), "");
    free(pixels);
    model_free(&read);

    models_text("bark.ktx2", "\xabKTX 20\xbb\r\n\x1a\n and the rest");
    read = posing_load(fixture_write(&file,
                                     TEXTURED "'images': [{'uri': 'bark.ktx2'}],"
                                              "'textures': [{'extensions': {'KHR_texture_basisu': {'source': 0}}}]"));
    assert_warned("texture bark.ktx2: KTX2 images cannot be decoded");
    assert_string_equal(document_text(document_at(&read.source.document, DOCUMENT_IMAGES, 0), "mimeType"),
                        "image/ktx2");
    model_free(&read);
}

static void files_that_are_not_images_stay_out_of_the_document(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    models_text("notes.txt", "These words must not reach an export.");
    model read =
        posing_load(fixture_write(&file, TEXTURED "'images': [{'uri': 'notes.txt'}], 'textures': [{'source': 0}]"));
    assert_warned("texture notes.txt: not a readable image");
    assert_int_equal(read.source.document.views.count, 1);
    model_free(&read);
}

// A painting that was made when only the first instance was loaded still finds every name.
static void later_instances_come_after_the_other_objects(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "VEC3", 3, 0, 0, 1, 0, 0, 2, 0, 0, 3);
    fixture_floats(&file, "VEC4", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0);
    fixture_floats(&file, "VEC3", 3, 1, 1, 1, 1, 1, 1, 4, 1, 1);
    model read = posing_load(
        fixture_write(&file, FIXTURE_MESH
                      ", 'nodes': [{'mesh': 0, 'translation': [10, 0, 0], 'extensions': {'EXT_mesh_gpu_instancing':"
                      "{'attributes': {'TRANSLATION': 1, 'ROTATION': 2, 'SCALE': 3}}}}, {'mesh': 0}]"));
    assert_int_equal(read.nodes.count, 4);
    assert_int_equal(read.meshes.count, 1);
    assert_point(posing_still(&read, 0, 1), 11, 0, 1);
    assert_point(posing_still(&read, 1, 1), 1, 0, 0);
    assert_point(posing_still(&read, 3, 1), 6, 0, 3);
    assert_point(posing_point(&read, ANIMATION_NONE, 0, 3, 1), 6, 0, 3);
    assert_int_equal(read.nodes.items[1].source.instance, -1);
    assert_int_equal(read.nodes.items[3].source.instance, 2);
    model_free(&read);
}

static void each_map_has_its_own_uv_set_and_transform(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "VEC2", 2, 0, 0, 0.1f, 0, 0, 0.1f);
    fixture_floats(&file, "VEC2", 2, 0, 0, 0.7f, 0, 0, 0.7f);
    models_picture("map.png");
    model read = posing_load(fixture_write(
        &file, "'nodes': [{'mesh': 0}], 'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}], 'meshes': ["
               "{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}, 'material': 0}]}],"
               "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0},"
               "'metallicRoughnessTexture': {'index': 0}}, 'emissiveTexture': {'index': 0, 'texCoord': 1},"
               "'emissiveFactor': [1, 0.5, 0], 'occlusionTexture': {'index': 0, 'strength': 0.25, 'extensions':"
               "{'KHR_texture_transform': {'texCoord': 1, 'scale': [3, 1]}}}, 'extensions': {'KHR_materials_unlit': {},"
               "'KHR_materials_emissive_strength': {'emissiveStrength': 16}, 'KHR_materials_ior': {'ior': 1.33},"
               "'KHR_materials_transmission': {'transmissionFactor': 0.75}}}]"));
    const mesh *mesh = read.meshes.items;
    assert_near(mesh->color_uvs[1].x, 0.1, 1e-6);
    assert_near(mesh_map_uvs(mesh, MESH_FINISH)[1].x, 0.1, 1e-6);
    assert_near(mesh_map_uvs(mesh, MESH_EMISSION)[1].x, 0.7, 1e-6);
    assert_near(mesh_map_uvs(mesh, MESH_OCCLUSION)[1].x, 2.1, 1e-6);
    assert_true(!mesh->detail_uvs && !mesh->map_uvs[MESH_FINISH]);
    const material *material = read.look.materials.items;
    assert_true(material->unlit && material->finish_map.image == 0 && material->occlusion_map.uv_set == 1);
    assert_point(glms_vec3_scale(material->emission, material->emission_strength), 16, 8, 0);
    assert_point(v3(material->occlusion_strength, material->transmission, material->ior), 0.25f, 0.75f, 1.33f);
    model_free(&read);
}

static void lights_are_placed_in_the_world(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    model read = posing_load(fixture_write(
        &file, FIXTURE_MESH
        ", 'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'}, {'type': 'spot',"
        "'color': [1, 0, 0], 'intensity': 40, 'range': 9, 'spot': {'outerConeAngle': 0.5}}]}},"
        "'nodes': [{'mesh': 0, 'translation': [0, 3, 0], 'children': [1]},"
        "{'translation': [1, 0, 0], 'extensions': {'KHR_lights_punctual': {'light': 1}}},"
        "{'rotation': [-0.70710678, 0, 0, 0.70710678], 'extensions': {'KHR_lights_punctual': {'light': 0}}}]"));
    const model_light *spot = read.look.lights.items;
    assert_int_equal(read.look.lights.count, 2);
    assert_int_equal(spot->kind, LIGHT_SPOT);
    assert_point(spot->position, 1, 3, 0);
    assert_point(v3(spot->intensity, spot->range, spot->outer_angle), 40, 9, 0.5f);
    assert_point(read.look.to_sun, 0, 1, 0);
    model_free(&read);
}

static void whatever_is_not_shown_is_named(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_accessor(&file, fixture_view(&file, (uint8_t[]){0, 1, 2, 0, 1, 9}, 6, ""), GLTF_UNSIGNED_BYTE, "SCALAR", 6,
                     "");
    model read = posing_load(fixture_write(
        &file, "'extensionsRequired': ['ACME_voxels'], 'extensionsUsed': ['ACME_voxels', 'KHR_materials_sheen'],"
               "'scenes': [{'nodes': [0]}, {'nodes': [1]}], 'nodes': [{'name': 'hut', 'mesh': 0}, {'name': 'spare', "
               "'mesh': 0}],"
               "'meshes': [{'weights': [0.5], 'primitives': [{'attributes': {'POSITION': 0}, 'mode': 1},"
               "{'attributes': {'POSITION': 0}, 'indices': 1, 'targets': [{'POSITION': 0}]}]}]"));
    assert_warned("requires the extension ACME_voxels");
    assert_warned("KHR_materials_sheen has no effect");
    assert_warned("('spare') is not in the default scene");
    assert_warned("'hut': its points and lines");
    assert_warned("'hut': 1 triangles are left out");
    model_free(&read);
}

static void corners_lead_back_to_the_file(void **state) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0);
    // The mirror and the shear are applied to the vertices, which turns the triangles over.
    model read = posing_load(fixture_write(
        &file, "'nodes': [{}, {'mesh': 0, 'matrix': [-1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}], 'meshes': ["
               "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 0}, {'attributes': {'POSITION': 0}}]}]"));
    const mesh *mesh = read.meshes.items;
    source_link link = read.nodes.items[0].source;
    source_run run = read.source.runs.items[link.first_run];
    assert_true(link.node == 1 && link.run_count == 1 && run.primitive == 1 && run.count == 2 &&
                mesh->vertex_count == 4);
    const float *given = (const float *)file.bytes;
    for (uint32_t corner = 0; corner < 6; corner++) {
        const float *from = given + 3 * (corner / 3 * 3 + (run.reversed ? 2 - corner % 3 : corner % 3));
        assert_point(posing_still(&read, 0, mesh->triangles[corner / 3][corner % 3]), from[1] - from[0], from[1], 0);
    }
    model_free(&read);
}

static void options_turn_and_scale_the_world_alone(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    model read =
        posing_load_with(fixture_write(&file, FIXTURE_MESH ", 'nodes': [{'mesh': 0, 'translation': [0, 0, 300]}]"),
                         (import_options){.unit = 0.01f, .up_axis = SB_UP_Z, .double_sided = true});
    assert_point(posing_still(&read, 0, 2), 0, 3, -0.01f);
    assert_point(posing_point(&read, ANIMATION_NONE, 0, 0, 2), 0, 3, -0.01f);
    assert_true(read.look.materials.items[0].double_sided);
    assert_null(document_member(document_at(&read.source.document, DOCUMENT_NODES, 0), "matrix"));
    model_free(&read);
}

static void data_past_its_buffer_is_refused(void **state) {
    fixture file = {0};
    fixture_accessor(&file, fixture_view(&file, (float[9]){0}, 36, ""), GLTF_FLOAT, "VEC3", 6, "");
    model read;
    assert_refused(
        import_model(fixture_write(&file, FIXTURE_MESH ", 'nodes': [{'mesh': 0}]"), NULL, NULL, &read, &error),
        SB_ERROR_FORMAT, "accessor 0: its data runs past the end of buffer view 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantized_attributes_are_scaled_back),
        cmocka_unit_test(sparse_values_strips_and_fans_are_read),
        cmocka_unit_test(meshopt_is_decoded_and_leaves_no_trace),
        cmocka_unit_test(webp_is_decoded_and_ktx2_is_named),
        cmocka_unit_test(files_that_are_not_images_stay_out_of_the_document),
        cmocka_unit_test(later_instances_come_after_the_other_objects),
        cmocka_unit_test(each_map_has_its_own_uv_set_and_transform),
        cmocka_unit_test(lights_are_placed_in_the_world),
        cmocka_unit_test(whatever_is_not_shown_is_named),
        cmocka_unit_test(corners_lead_back_to_the_file),
        cmocka_unit_test(options_turn_and_scale_the_world_alone),
        cmocka_unit_test(data_past_its_buffer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
