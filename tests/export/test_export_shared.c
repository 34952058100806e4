// Maps that several objects share in model.glb: on their own UVs, and in an atlas. assimp and stb_image read the file,
// so that no fault of ours can cancel another.
#include "base/hash.h"
#include "exports.h"
#include "support/props.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stb_image.h>

enum { MOST_PANELS = 8, SOURCE_SIDE = 256 };

// A square that faces +z. Panel i is around (2 i, 0, 0), and is named "panel_i".
typedef struct panel {
    float side;
    float u, v, width, height; // its rectangle in UV space
    int material;
} panel;

static uint8_t noise[SOURCE_SIDE][SOURCE_SIDE][3];

// Texture 0 is `noise`, texture 1 a normal map that leans towards +u, and texture 2 a swatch.
static const char *write_panels(const panel *panels, int count, const char *materials) {
    struct {
        uint32_t indices[6];
        float vertices[MOST_PANELS][4][8];
    } data = {.indices = {0, 1, 2, 0, 2, 3}};
    char *text;
    size_t size;
    FILE *json = open_memstream(&text, &size);
    fprintf(json,
            "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'panels.bin', 'byteLength': %zu}], 'bufferViews': ["
            "{'buffer': 0, 'byteLength': 24}, {'buffer': 0, 'byteOffset': 24, 'byteLength': %zu, 'byteStride': 32}],"
            "'images': [{'uri': 'noise.png'}, {'uri': 'lean.png'}, {'uri': 'picture.png'}], 'materials': [%s],"
            "'textures': [{'source': 0}, {'source': 1}, {'source': 2}],"
            "'accessors': [{'bufferView': 0, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'}",
            sizeof data, sizeof data.vertices, materials);
    for (int i = 0; i < count; i++) {
        for (int corner = 0; corner < 4; corner++) {
            float x = corner == 1 || corner == 2 ? 1 : 0, y = corner >= 2 ? 1 : 0;
            const panel *p = &panels[i];
            memcpy(data.vertices[i][corner],
                   (float[]){(x - 0.5f) * p->side, (y - 0.5f) * p->side, 0, 0, 0, 1, p->u + x * p->width,
                             p->v + (1 - y) * p->height},
                   sizeof(float[8]));
        }
        for (int a = 0; a < 3; a++)
            fprintf(json, ", {'bufferView': 1, 'byteOffset': %d, 'componentType': 5126, 'count': 4, 'type': 'VEC%d'}",
                    i * 128 + a * 12, a < 2 ? 3 : 2);
    }
    fprintf(json, "], 'meshes': [");
    for (int i = 0; i < count; i++)
        fprintf(json,
                "%s{'primitives': [{'attributes': {'POSITION': %d, 'NORMAL': %d, 'TEXCOORD_0': %d}, 'indices': 0,"
                "'material': %d}]}",
                i ? "," : "", 3 * i + 1, 3 * i + 2, 3 * i + 3, panels[i].material);
    fprintf(json, "], 'nodes': [");
    for (int i = 0; i < count; i++)
        fprintf(json, "%s{'name': 'panel_%d', 'mesh': %d, 'translation': [%d, 0, 0]}", i ? "," : "", i, i, 2 * i);
    fprintf(json, "], 'scene': 0, 'scenes': [{'nodes': [%.*s]}]}", 2 * count - 1, "0,1,2,3,4,5,6,7");
    fclose(json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    for (size_t i = 0; i < sizeof noise; i++)
        ((uint8_t *)noise)[i] = (uint8_t)(i * i * 31 >> 3);
    assert_ok(sb_write_png(testing_path("noise.png"), **noise, SOURCE_SIDE, SOURCE_SIDE, 3, &error));
    assert_ok(sb_write_png(testing_path("lean.png"), (uint8_t[]){204, 128, 230}, 1, 1, 3, &error));
    models_picture("picture.png");
    testing_write("panels.bin", &data, sizeof data);
    const char *path = models_text("panels.gltf", text);
    free(text);
    return path;
}

static char warnings[2000];

static void keep_warning(void *user, const char *message) {
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

static sb_world *open_at(const char *path, float density) {
    sb_world_def def = testing_world_def();
    def.density = density;
    def.min_scene_texels = 0;
    def.warn = keep_warning;
    sb_world *world = props_world_from(def);
    assert_ok(sb_world_load(world, path, &error));
    *warnings = 0;
    return world;
}

static void fill(sb_world *world, uint32_t index, sb_color color) {
    sb_event event = sb_make_event(SB_OP_FILL);
    event.object = sb_object_at(world, index);
    event.color = color;
    props_apply(world, event);
}

// Exports into "out", and reads model.glb. Release it.
static const struct aiScene *export_with(sb_world *world, int atlas) {
    sb_export_def def = sb_make_export_def();
    def.atlas = atlas;
    def.preset = SB_PRESET_UNREAL;
    assert_ok(exports_run(world, testing_path("out"), def, &error));
    const struct aiScene *read = aiImportFile(testing_path("out/model.glb"), 0);
    assert_non_null(read);
    return read;
}

static const struct aiMesh *mesh_of(const struct aiScene *read, int node) {
    return read->mMeshes[read->mRootNode->mChildren[node]->mMeshes[0]];
}

// The number of the embedded image.
static int image_of(const struct aiScene *read, int node, enum aiTextureType type) {
    struct aiString name;
    assert_int_equal(aiGetMaterialTexture(read->mMaterials[mesh_of(read, node)->mMaterialIndex], type, 0, &name, NULL,
                                          NULL, NULL, NULL, NULL, NULL),
                     0);
    return (int)strtol(name.data + 1, NULL, 10);
}

static exports_decoded map_of(const struct aiScene *read, int node, enum aiTextureType type) {
    const struct aiTexture *texture = read->mTextures[image_of(read, node, type)];
    exports_decoded map;
    map.pixels =
        stbi_load_from_memory((const uint8_t *)texture->pcData, (int)texture->mWidth, &map.width, &map.height, NULL, 4);
    assert_non_null(map.pixels);
    return map;
}

// The UV at a point of a flat mesh's own plane. assimp turns V over.
static vec2s uv_at(const struct aiMesh *mesh, float x, float y) {
    const unsigned *v = mesh->mFaces[0].mIndices;
    vec2s to[3], uv = {{0, 0}};
    for (int i = 0; i < 3; i++)
        to[i] = (vec2s){{mesh->mVertices[v[i]].x - x, mesh->mVertices[v[i]].y - y}};
    vec3s weights = v3(glms_vec2_cross(to[1], to[2]), glms_vec2_cross(to[2], to[0]), glms_vec2_cross(to[0], to[1]));
    for (int i = 0; i < 3; i++)
        uv = glms_vec2_muladds((vec2s){{mesh->mTextureCoords[0][v[i]].x, 1 - mesh->mTextureCoords[0][v[i]].y}},
                               weights.raw[i] / (weights.x + weights.y + weights.z), uv);
    return uv;
}

// Every pixel within `reach` pixels of the point has the colour.
static void expect_around(exports_decoded map, vec2s uv, int reach, sb_color color) {
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            assert_pixel(map, glm_clamp(uv.x + (float)x / (float)map.width, 0, 0.9999f),
                         glm_clamp(uv.y + (float)y / (float)map.height, 0, 0.9999f), color);
}

#define TEXTURED(texture) "{'name': 'Kit', 'pbrMetallicRoughness': {'baseColorTexture': {'index': " #texture "}}}"
#define PLAIN(name) "{'name': '" name "', 'pbrMetallicRoughness': {'metallicFactor': 0}"

static const panel quarters[] = {{1, 0, 0, 0.4f, 0.4f, 0},
                                 {1, 0.5f, 0, 0.4f, 0.4f, 0},
                                 {1, 0, 0.5f, 0.4f, 0.4f, 0},
                                 {1, 0.25f, 0.25f, 0.4f, 0.4f, 0}, // over all the others
                                 {1, 0.5f, 0.5f, 0.4f, 0.4f, 0}};

static void parts_of_one_material_keep_one_set_of_its_size(void **state) {
    sb_world *world = open_at(write_panels(quarters, 5, TEXTURED(0)), 300);
    exports_spray(world, 0.2f, 0.2f, 0xff0000, SB_FINISH_MATTE);
    exports_spray(world, 2, -0.2f, 0x00ff00, SB_FINISH_CHROME);
    fill(world, 3, 0xffff00);
    fill(world, 4, 0x0000ff);
    const struct aiScene *read = export_with(world, 0);
    sb_world_destroy(world);
    assert_string_equal(warnings, "");
    exports_decoded color = map_of(read, 0, aiTextureType_DIFFUSE), bare = map_of(read, 2, aiTextureType_DIFFUSE),
                    own = map_of(read, 3, aiTextureType_DIFFUSE);
    assert_true(color.width == SOURCE_SIDE && color.height == SOURCE_SIDE);
    assert_int_equal(mesh_of(read, 0)->mMaterialIndex, mesh_of(read, 1)->mMaterialIndex);
    assert_int_equal(mesh_of(read, 0)->mMaterialIndex, mesh_of(read, 4)->mMaterialIndex);
    assert_near(uv_at(mesh_of(read, 1), -0.5f, 0.5f).x, 0.5, 1e-6);
    expect_around(color, uv_at(mesh_of(read, 0), 0.2f, 0.2f), 1, 0xff0000);
    expect_around(color, uv_at(mesh_of(read, 1), 0, -0.2f), 1, 0x00ff00);
    expect_around(color, uv_at(mesh_of(read, 4), -0.5f, 0.5f), 4, 0x0000ff);
    expect_around(own, uv_at(mesh_of(read, 3), 0, 0), 1, 0xffff00);
    for (size_t y = 0; y < SOURCE_SIDE; y++)
        for (size_t x = 0; x < SOURCE_SIDE; x++) {
            assert_memory_equal(bare.pixels + (y * SOURCE_SIDE + x) * 4, noise[y][x], 3);
            if (x < 40 && y < 100)
                assert_memory_equal(color.pixels + (y * SOURCE_SIDE + x) * 4, noise[y][x], 3);
        }
    cJSON *manifest = exports_manifest(testing_path("out"));
    assert_int_equal(cJSON_GetArraySize(exports_at(manifest, "shared_maps")), 1);
    assert_string_equal(cJSON_GetStringValue(exports_at(manifest, "shared_maps/0/objects/2")), "panel_4");
    assert_string_equal(document_text(exports_at(manifest, "shared_maps/0"), "packed"), "shared_kit_packed.png");
    assert_string_equal(document_text(exports_at(manifest, "objects/0"), "color"), "panel_0_color.png");
    cJSON_Delete(manifest);
    stbi_image_free(color.pixels);
    stbi_image_free(bare.pixels);
    stbi_image_free(own.pixels);
    aiReleaseImport(read);
}

static int shared_side(const char *material, float density) {
    sb_world *world = open_at(write_panels(quarters, 2, material), density);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    exports_spray(world, 2, 0, 0xff0000, SB_FINISH_MATTE);
    const struct aiScene *read = export_with(world, 0);
    sb_world_destroy(world);
    assert_int_equal(image_of(read, 0, aiTextureType_DIFFUSE), image_of(read, 1, aiTextureType_DIFFUSE));
    exports_decoded color = map_of(read, 1, aiTextureType_DIFFUSE);
    expect_around(color, uv_at(mesh_of(read, 1), 0, 0), 1, 0xff0000);
    stbi_image_free(color.pixels);
    aiReleaseImport(read);
    return color.width;
}

static void only_a_set_without_a_real_texture_follows_the_density(void **state) {
    assert_int_equal(shared_side(PLAIN("Kit") "}", 128), 320);
    assert_int_equal(shared_side(TEXTURED(2), 128), 320);
    assert_int_equal(shared_side(TEXTURED(0), 30), SOURCE_SIDE);
    assert_int_equal(shared_side(TEXTURED(0), 512), SOURCE_SIDE);
    assert_non_null(strstr(warnings, "panel_0: the maps that it shares keep the model's size of 256 x 256"));
}

// The canvases are over 30 times as fine as the atlas, so a filter that left an island would meet bare texels.
static void an_atlas_shares_its_area_and_shows_no_seams(void **state) {
    const panel panels[] = {{1.5f, 0.1f, 0.1f, 0.8f, 0.8f, 0},
                            {0.5f, 0.1f, 0.1f, 0.8f, 0.8f, 0},
                            {1, 0, 0, 3, 3, 1},
                            {0.25f, 0.9f, 0.1f, -0.4f, 0.8f, 2},
                            {1, 0, 0, 1, 1, 0}};
    const sb_color colors[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0, 0xff00ff};
    sb_world *world = open_at(write_panels(panels, 5,
                                           PLAIN("Steel") "}," PLAIN("Glass") ", 'alphaMode': 'BLEND'}," PLAIN(
                                               "Leaf") ", 'doubleSided': true}"),
                              800);
    props_place(world, props_sheet(world, 0.75f, 0.75f, 3), "added", props_at(0, 5, 0));
    for (int i = 0; i < 6; i++) {
        sb_vec3 middle = {i < 5 ? 2 * (float)i : 0, i < 5 ? 0 : 5, 0};
        if (colors[i])
            props_apply(world, props_ray((sb_vec3){middle.x, middle.y, 2}, middle, colors[i], 30, 2000));
    }
    const struct aiScene *read = export_with(world, 64);
    assert_string_equal(warnings, "");
    exports_decoded color = map_of(read, 0, aiTextureType_DIFFUSE);
    assert_true(color.width == 64 && color.height == 64);
    float density = glms_vec2_distance(uv_at(mesh_of(read, 0), 0, 0), uv_at(mesh_of(read, 0), 1, 0));
    assert_between(density, 0.33, 0.67);
    for (int i = 0; i < 6; i++) {
        if (!colors[i])
            continue;
        const struct aiMesh *mesh = mesh_of(read, i);
        assert_int_equal(image_of(read, i, aiTextureType_DIFFUSE), image_of(read, 0, aiTextureType_DIFFUSE));
        vec2s origin = uv_at(mesh, 0, 0);
        float area =
            glms_vec2_cross(glms_vec2_sub(uv_at(mesh, 1, 0), origin), glms_vec2_sub(uv_at(mesh, 0, 1), origin));
        assert_near(sqrtf(fabsf(area)), density, 0.005);
        float side = i < 5 ? panels[i].side : 0.75f;
        for (int y = -4; y <= 4; y++)
            for (int x = -4; x <= 4; x++)
                expect_around(color, uv_at(mesh, side * (float)x / 8, side * (float)y / 8), 2, colors[i]);
    }
    assert_int_equal(mesh_of(read, 0)->mMaterialIndex, mesh_of(read, 1)->mMaterialIndex);
    assert_int_equal(
        aiGetMaterialTextureCount(read->mMaterials[mesh_of(read, 4)->mMaterialIndex], aiTextureType_DIFFUSE), 0);
    for (int i = 2; i < 4; i++) {
        int two_sided = 0;
        struct aiString mode;
        const struct aiMaterial *own = read->mMaterials[mesh_of(read, i)->mMaterialIndex];
        aiGetMaterialIntegerArray(own, AI_MATKEY_TWOSIDED, &two_sided, NULL);
        assert_int_equal(aiGetMaterialString(own, "$mat.gltf.alphaMode", 0, 0, &mode), 0);
        assert_string_equal(mode.data, i == 2 ? "BLEND" : "OPAQUE");
        assert_int_equal(two_sided != 0, i == 3);
    }
    stbi_image_free(color.pixels);
    aiReleaseImport(read);
    aiReleaseImport(export_with(world, 4));
    assert_non_null(strstr(warnings, "an atlas of 4 x 4 is too small to keep its 5 UV islands"));
    sb_world_destroy(world);
}

// The file's u runs along +x, or along -x on the mirrored panel, and the normal map leans towards it.
static void an_atlas_keeps_marks_textures_and_normals_in_place(void **state) {
    const panel panels[] = {{1, 0, 0, 1, 1, 0}, {1, 1, 0, -1, 1, 0}, {1, 0, 0, 2, 2, 0}};
    sb_world *world = open_at(write_panels(panels, 3,
                                           "{'normalTexture': {'index': 1}, 'occlusionTexture': {'index': 1},"
                                           "'pbrMetallicRoughness': {'baseColorTexture': {'index': 2}}}"),
                              200);
    for (int i = 0; i < 3; i++)
        exports_spray(world, 2 * (float)i + 0.25f, -0.2f, 0xffff00, SB_FINISH_CHROME);
    for (int side = 200; side <= 1000; side += 800) {
        const struct aiScene *read = export_with(world, side);
        exports_decoded color = map_of(read, 0, aiTextureType_DIFFUSE), normal = map_of(read, 0, aiTextureType_NORMALS),
                        occlusion = map_of(read, 0, aiTextureType_LIGHTMAP);
        for (int i = 0; i < 3; i++) {
            const struct aiMesh *mesh = mesh_of(read, i);
            expect_around(color, uv_at(mesh, 0.25f, -0.2f), 1, 0xffff00);
            vec2s uv = i < 2 ? uv_at(mesh, -0.25f, 0.25f) : uv_at(mesh, -0.375f, 0.375f);
            const uint8_t *seen = exports_pixel(color, uv.x, uv.y);
            assert_true(seen[i == 1] > 240 && seen[i != 1] < 60 && seen[2] < 60);
            assert_pixel(occlusion, uv.x, uv.y, 0xcccccc);
            const uint8_t *lean = exports_pixel(normal, uv.x, uv.y);
            float along = (float)lean[0] / 127.5f - 1, across = (float)lean[1] / 127.5f - 1;
            assert_near(mesh->mTangents->x * along + mesh->mBitangents->x * across, i == 1 ? -0.6 : 0.6, 0.02);
            assert_near(mesh->mTangents->y * along + mesh->mBitangents->y * across, 0, 0.02);
            vec2s step = glms_vec2_sub(uv_at(mesh, mesh->mTangents->x, mesh->mTangents->y), uv_at(mesh, 0, 0));
            assert_true(step.x > 0.1f && fabsf(step.y) < 0.01f);
        }
        stbi_image_free(color.pixels);
        stbi_image_free(normal.pixels);
        stbi_image_free(occlusion.pixels);
        aiReleaseImport(read);
    }
    sb_world_destroy(world);
    size_t size;
    free(exports_read(testing_path("out"), "atlas_normal_directx.png", &size));
}

static uint64_t hash_with_pool(uint32_t slots, int atlas) {
    sb_world *world = open_at(write_panels(quarters, 3, TEXTURED(0)), 300);
    if (slots)
        props_set_pool(world, slots);
    for (int i = 0; i < 9; i++)
        exports_spray(world, (float)(i % 3) * 2 + (float)(i - 4) / 12, 0, 0x102030u * (unsigned)i, SB_FINISH_CHROME);
    aiReleaseImport(export_with(world, atlas));
    sb_world_destroy(world);
    size_t size;
    uint8_t *bytes = exports_read(testing_path("out"), "model.glb", &size);
    uint64_t hash = hash_bytes(0, bytes, size);
    free(bytes);
    return hash;
}

static void the_budget_changes_no_byte(void **state) {
    assert_true(hash_with_pool(0, 0) == hash_with_pool(24, 0));
    assert_true(hash_with_pool(0, 300) == hash_with_pool(24, 300));
}

static void a_wrong_atlas_is_refused_and_any_other_works(void **state) {
    const panel panels[] = {
        {1, 0.5f, 0.5f, 0, 0, 0}, {1, -3, -3, 7, 7, 0}, {1, 0, 0, 1, 0, 0}, {1, 0, 0, 1e14f, 1e14f, 0}};
    sb_world_def def = testing_world_def();
    def.uv_policy = SB_UV_KEEP;
    def.texture_size = 64;
    sb_world *world = props_world_from(def);
    assert_ok(sb_world_load(world, write_panels(panels, 4, TEXTURED(0)), &error));
    for (uint32_t i = 0; i < 4; i++)
        fill(world, i, 0xff0000);
    for (int side = 1; side < 100; side *= 9) {
        const struct aiScene *read = export_with(world, side);
        exports_decoded color = map_of(read, 1, aiTextureType_DIFFUSE);
        assert_int_equal(color.width, side);
        expect_around(color, uv_at(mesh_of(read, 1), 0, 0), 0, 0xff0000);
        stbi_image_free(color.pixels);
        aiReleaseImport(read);
    }
    sb_export_def wrong = sb_make_export_def();
    wrong.atlas = -1;
    assert_refused(exports_run(world, testing_path("out"), wrong, &error), SB_ERROR_ARGUMENT, "its atlas");
    wrong.atlas = SB_MAX_IMAGE_SIZE + 1;
    assert_refused(exports_run(world, testing_path("out"), wrong, &error), SB_ERROR_LIMIT, "the limit is");
    wrong.atlas = 64;
    wrong.model_glb = false;
    assert_refused(exports_run(world, testing_path("out"), wrong, &error), SB_ERROR_ARGUMENT, "needs model.glb");
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_one_material_keep_one_set_of_its_size),
        cmocka_unit_test(only_a_set_without_a_real_texture_follows_the_density),
        cmocka_unit_test(an_atlas_shares_its_area_and_shows_no_seams),
        cmocka_unit_test(an_atlas_keeps_marks_textures_and_normals_in_place),
        cmocka_unit_test(the_budget_changes_no_byte),
        cmocka_unit_test(a_wrong_atlas_is_refused_and_any_other_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
