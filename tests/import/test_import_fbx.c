// FBX's rules for transforms, curves, layers and blend shapes, each held to a value that is worked out by hand.
#include "import/fbx_fixture.h"
#include "scene/image.h"

#define LINE 4
#define CUBIC 8

// The x of a triangle's first corner, whose X translation has this curve, in a take from 0 to 8 seconds.
static float x_at(const char *curve, float time) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, "");
    fbx_fixture_curve(&file, FBX_FIXTURE_LAYER, 10, "Lcl Translation", "X", curve);
    model read = fbx_fixture_load(&file);
    float x = posing_point(&read, 0, time, 0, 0).x;
    model_free(&read);
    return x;
}

static void curves_go_on_beyond_their_keys(void **state) {
    static const struct {
        const char *side, *type;
        int repetition;
        float time, value;
    } cases[] = {{"Post", "C", -1, 5.5f, 6}, {"Post", "K", -1, 5.5f, 9},    {"Post", "R", -1, 4.5f, 3},
                 {"Post", "M", -1, 4.5f, 5}, {"Post", "M", -1, 6.5f, 3},    {"Post", "A", -1, 6.5f, 11},
                 {"Post", "A", 1, 7, 10},    {"Pre", "R", -1, 1.5f, 5},     {"Pre", "A", -1, 0.5f, -1},
                 {"Pre", "M", -1, 1.5f, 3},  {"Pre", "K", -1, 0.25f, -1.5f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char curve[1000];
        snprintf(curve, sizeof curve, "%s%s-Extrapolation: {\nType: %s\nRepetition: %d\n}\n",
                 fbx_fixture_keys(2, (float[]){2, 4}, (float[]){2, 6}, LINE, "0,0,0,0"), cases[i].side, cases[i].type,
                 cases[i].repetition);
        assert_near(x_at(curve, cases[i].time), cases[i].value, 1e-3);
    }
}

// Halfway between two keys 2 seconds apart, a cubic curve is their mean plus a quarter of the fall in slope.
static void each_kind_of_tangent_gives_its_slope(void **state) {
    const float times[] = {0, 2, 4}, values[] = {0, 2, 10};
    assert_near(x_at(fbx_fixture_keys(3, times, values, CUBIC | 0x100, "0,0,0,0"), 1), 1 + (1 - 2.5) / 4, 1e-3);
    assert_near(x_at(fbx_fixture_keys(3, times, values, CUBIC | 0x6100, "0,0,0,0"), 1), 1 + (0 - 2.5) / 4, 1e-3);
    assert_near(x_at(fbx_fixture_keys(3, times, (float[]){0, 2, 40}, CUBIC | 0x6100, "0,0,0,0"), 1), 1 - 0.75, 1e-3);
    assert_near(x_at(fbx_fixture_keys(3, times, (float[]){0, 2, 2}, CUBIC | 0x1100, "0,0,0,0"), 3), 2, 1e-3);
    // A tension of 0.5, and a bias of 1 that follows the line from the key before.
    assert_near(x_at(fbx_fixture_keys(3, times, values, CUBIC | 0x200, "0.5,0,1,0"), 3), 6 + (0.5 - 4) / 4, 1e-3);
    assert_near(x_at(fbx_fixture_keys(3, times, values, 0x102, "0,0,0,0"), 0.1f), 2, 1e-3);
    // A flat tangent with a weight of 0.9 puts the curve's middle at 0.7125 of the time.
    assert_near(x_at(fbx_fixture_keys(3, times, values, CUBIC | 0x1000400, "0,0,9000,0"), 1.425f), 1, 1e-3);
}

static void layers_add_and_blend_by_their_weights(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, "");
    fbx_fixture_layer(&file, 20, FBX_PROPERTY("Weight", "50"));
    fbx_fixture_layer(&file, 21, FBX_PROPERTY("BlendMode", "2"));
    fbx_fixture_layer(&file, 22, FBX_PROPERTY("BlendMode", "1") FBX_PROPERTY("Mute", "1"));
    fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 10, "Lcl Translation", "X", 1, 1);
    fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 10, "Lcl Rotation", "Z", 90, 90);
    fbx_fixture_ramp(&file, 20, 10, "Lcl Translation", "X", 4, 4);
    fbx_fixture_ramp(&file, 20, 10, "Lcl Rotation", "Y", 0, 180);
    fbx_fixture_ramp(&file, 20, 10, "Lcl Scaling", "X", 4, 4);
    fbx_fixture_ramp(&file, 21, 10, "Lcl Translation", "X", 7, 7);
    fbx_fixture_ramp(&file, 21, 21, "Weight", "Weight", 0, 50);
    fbx_fixture_ramp(&file, 22, 10, "Lcl Translation", "X", 99, 99);
    model read = fbx_fixture_load(&file);
    assert_string_equal(posing_warnings(), "");
    assert_point(posing_point(&read, 0, 0, 0, 1), 3, 2, 0);
    assert_point(posing_point(&read, 0, 0.5f, 0, 1), 4, sqrtf(2), -sqrtf(2));
    assert_point(posing_point(&read, 0, 1, 0, 2), 4, 0, 0);
    model_free(&read);
}

// The parent stretches along x, from 2 to 4. The child is a quarter turn about z, and its own child is not turned.
static void scale_is_inherited_in_three_ways(void **state) {
    static const float widths[3][2] = {{2, 1}, {1, 2}, {1, 1}}; // of the child's x and y, by InheritType
    for (int type = 0; type < 3; type++) {
        fbx_fixture file = fbx_fixture_start();
        char child[400];
        snprintf(child, sizeof child,
                 FBX_PROPERTY("InheritType", "%d") FBX_VECTOR("Lcl Translation", "1,0,0")
                     FBX_VECTOR("Lcl Rotation", "0,0,90") FBX_VECTOR("GeometricTranslation", "0,0,5"),
                 type);
        fbx_fixture_model(&file, 10, 0, "Null", FBX_VECTOR("Lcl Scaling", "2,1,1"));
        fbx_fixture_mesh(&file, 20, 10, child);
        fbx_fixture_mesh(&file, 30, 20, FBX_PROPERTY("InheritType", "1"));
        fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 10, "Lcl Scaling", "X", 2, 4);
        model read = fbx_fixture_load(&file);
        float x = widths[type][0], y = widths[type][1];
        assert_int_equal(read.nodes.items[1].corrected, type != 1);
        assert_point(posing_still(&read, 0, 1), 2, x, 5);
        assert_point(posing_still(&read, 1, 2), 2 - y, 0, 0);
        assert_point(posing_point(&read, 0, 0.5f, 0, 1), 3, 2 * x - 1, 5);
        assert_point(posing_point(&read, 0, 0.5f, 1, 2), 3 - (2 * y - 1), 0, 0);
        model_free(&read);
    }
}

static void a_rotation_space_that_is_off_is_ignored(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, FBX_VECTOR("PreRotation", "0,0,90") FBX_PROPERTY("RotationActive", "0"));
    model read = fbx_fixture_load(&file);
    assert_point(posing_still(&read, 0, 1), 1, 0, 0);
    model_free(&read);
}

static void a_skin_keeps_the_geometric_transforms_apart(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, FBX_VECTOR("GeometricTranslation", "0,0,5"));
    fbx_fixture_model(&file, 20, 0, "LimbNode", FBX_VECTOR("GeometricTranslation", "0,7,0"));
    fbx_fixture_object(&file, "Deformer", 30, 11, "Skin", "SkinningType: \"DualQuaternion\"\n");
    fbx_fixture_object(&file, "Deformer", 31, 30, "Cluster",
                       FBX_ARRAY("Indexes", 3, "0,1,2") FBX_ARRAY("Weights", 3, "1,1,1")
                           FBX_ARRAY("Transform", 16, FBX_IDENTITY) FBX_ARRAY("TransformLink", 16, FBX_IDENTITY));
    fbx_fixture_connect(&file, 20, 31, NULL);
    fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 20, "Lcl Rotation", "X", 0, 90);
    model read = fbx_fixture_load(&file);
    assert_warned("object 'n10': glTF has no dual quaternion skinning");
    assert_true(read.nodes.items[0].corrected);
    assert_point(posing_still(&read, 0, 1), 1, 0, 5);
    assert_point(posing_point(&read, 0, 1, 0, 1), 1, -5, 0);
    model_free(&read);
}

static void blend_shapes_have_defaults_in_betweens_and_vertex_weights(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, "");
    fbx_fixture_object(&file, "Deformer", 20, 11, "BlendShape", "");
    fbx_fixture_object(&file, "Deformer", 21, 20, "BlendShapeChannel", FBX_ARRAY("FullWeights", 2, "50,100"));
    fbx_fixture_object(&file, "Geometry", 22, 21, "Shape",
                       FBX_ARRAY("Indexes", 1, "0") FBX_ARRAY("Vertices", 3, "0,0,2"));
    fbx_fixture_object(&file, "Geometry", 23, 21, "Shape",
                       FBX_ARRAY("Indexes", 1, "0") FBX_ARRAY("Vertices", 3, "-4,0,0"));
    fbx_fixture_object(&file, "Deformer", 24, 20, "BlendShapeChannel",
                       "DeformPercent: 50\n" FBX_ARRAY("FullWeights", 2, "100,25"));
    fbx_fixture_object(&file, "Geometry", 25, 24, "Shape",
                       FBX_ARRAY("Indexes", 2, "1,2") FBX_ARRAY("Vertices", 6, "0,0,8,0,0,8"));
    fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 21, "DeformPercent", "DeformPercent", 0, 100);
    model read = fbx_fixture_load(&file);
    assert_point(posing_point(&read, 0, 0.25f, 0, 0), 0, 0, 1);
    assert_point(posing_point(&read, 0, 0.5f, 0, 0), 0, 0, 2);
    assert_point(posing_point(&read, 0, 0.75f, 0, 0), -2, 0, 1);
    assert_point(posing_point(&read, 0, 1, 0, 1), 1, 0, 4);
    assert_point(posing_point(&read, ANIMATION_NONE, 0, 0, 2), 0, 1, 1);
    model_free(&read);
}

static void visibility_is_inherited_and_show_is_not(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_model(&file, 10, 0, "Null", FBX_PROPERTY("Visibility", "0"));
    fbx_fixture_mesh(&file, 20, 10, "");
    fbx_fixture_mesh(&file, 30, 10, FBX_PROPERTY("Visibility Inheritance", "0"));
    fbx_fixture_model(&file, 40, 0, "Null", FBX_PROPERTY("Show", "0"));
    fbx_fixture_mesh(&file, 50, 40, "");
    fbx_fixture_mesh(&file, 60, 0, "");
    fbx_fixture_object(&file, "CollectionExclusive", 70, -1, "DisplayLayer",
                       "Properties70: {\n" FBX_PROPERTY("Show", "0") "}\n");
    fbx_fixture_connect(&file, 60, 70, NULL);
    fbx_fixture_mesh(&file, 80, 0, FBX_PROPERTY("Visibility", "0"));
    fbx_fixture_ramp(&file, FBX_FIXTURE_LAYER, 80, "Visibility", "Visibility", 0, 1);
    model read = fbx_fixture_load(&file);
    assert_warned("the animation of 'Visibility' on 'n80' is not played");
    for (int i = 0; i < 5; i++)
        assert_int_equal(read.nodes.items[i].hidden_note != NULL, i == 0 || i == 3);
    model_free(&read);
}

static void a_lod_group_shows_its_first_child(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_model(&file, 10, 0, "LodGroup", "");
    fbx_fixture_mesh(&file, 20, 10, "");
    fbx_fixture_mesh(&file, 30, 10, FBX_PROPERTY("Visibility", "0") FBX_VECTOR("RotationPivot", "1,0,0"));
    model read = fbx_fixture_load(&file);
    assert_true(read.nodes.items[0].lod.next == 2 && read.nodes.items[1].lod.level == 1);
    model_free(&read);
}

// The picture's first pixel is red, which as a normal would lie flat along the surface.
static void a_3ds_max_bump_map_holds_heights(void **state) {
    fbx_fixture file = fbx_fixture_start();
    fbx_fixture_mesh(&file, 10, 0, "");
    fbx_fixture_object(&file, "Material", 20, 10, "", "ShadingModel: \"unknown\"\nProperties70: {\n}\n");
    fbx_fixture_object(&file, "Texture", 21, -1, "", "RelativeFilename: \"bricks.png\"\nProperties70: {\n}\n");
    fbx_fixture_connect(&file, 21, 20, "3dsMax|Parameters|bump_map");
    models_picture("bricks.png");
    model read = fbx_fixture_load(&file);
    assert_true(read.look.materials.items[0].normal_map.image >= 0);
    const image *map = &read.look.images.items[read.look.materials.items[0].normal_map.image];
    uint8_t *pixels;
    int width, height;
    assert_ok(image_decode(map->bytes, map->size, &pixels, &width, &height, &error));
    assert_true(pixels[0] == 127 && pixels[2] == 255);
    free(pixels);
    model_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_go_on_beyond_their_keys),
        cmocka_unit_test(each_kind_of_tangent_gives_its_slope),
        cmocka_unit_test(layers_add_and_blend_by_their_weights),
        cmocka_unit_test(scale_is_inherited_in_three_ways),
        cmocka_unit_test(a_rotation_space_that_is_off_is_ignored),
        cmocka_unit_test(a_skin_keeps_the_geometric_transforms_apart),
        cmocka_unit_test(blend_shapes_have_defaults_in_betweens_and_vertex_weights),
        cmocka_unit_test(visibility_is_inherited_and_show_is_not),
        cmocka_unit_test(a_lod_group_shows_its_first_child),
        cmocka_unit_test(a_3ds_max_bump_map_holds_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
