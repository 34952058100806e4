// Clips, skins and morph targets: where a clip puts each vertex.
#include "base/memory.h"
#include "import/file_search.h"
#include "import/gltf_fixture.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define CLIP(sampler, node, path)                                                                                      \
    "{'samplers': [{" sampler "}], 'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" path "'}}]}"

static const animation_binding *binding_of(const model *read, size_t object) {
    return &read->animation.bindings.items[read->nodes.items[object].source.binding];
}

static void each_interpolation_gives_its_value(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "SCALAR", 1, 1, 3);
    fixture_floats(&file, "VEC3", 3, 2, 0, 0, 10, 0, 0);
    fixture_floats(&file, "VEC3", 3, 9, 9, 9, 2, 0, 0, 0, 4, 0, 0, 0, 8, 10, 0, 0, 9, 9, 9);
    // A third of a turn about z, with the sign that would take the long way round.
    fixture_floats(&file, "VEC4", 4, 0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f);
    model read = posing_load(fixture_write(
        &file,
        FIXTURE_MESH ", 'nodes': [{'mesh': 0}, {'mesh': 0}], 'animations': [" CLIP(
            "'input': 1, 'output': 2", 0,
            "translation") "," CLIP("'input': 1, 'output': 2, 'interpolation': 'STEP'", 0,
                                    "translation") "," CLIP("'input': 1, 'output': 3, 'interpolation': 'CUBICSPLINE'",
                                                            0, "translation") "," CLIP("'input': 1, 'output': 4", 0,
                                                                                       "rotation") "]"));
    assert_int_equal(read.animation.clips.count, 4);
    assert_near(read.animation.clips.items[0].duration, 3, 0);
    assert_point(posing_still(&read, 0, 0), 0, 0, 0);
    assert_point(posing_point(&read, 0, 0, 0, 0), 2, 0, 0);
    assert_point(posing_point(&read, 0, 1.5f, 0, 0), 4, 0, 0);
    assert_point(posing_point(&read, 0, 99, 0, 0), 10, 0, 0);
    assert_point(posing_point(&read, 1, 2.99f, 0, 0), 2, 0, 0);
    assert_point(posing_point(&read, 1, 3, 0, 0), 10, 0, 0);
    // At a quarter, the Hermite factors are 27/32, 9/64, 5/32 and -3/64, and the tangents count for 2 seconds.
    assert_point(posing_point(&read, 2, 1.5f, 0, 0), 2 * 27 / 32.f + 10 * 5 / 32.f, 2 * 4 * 9 / 64.f,
                 2 * 8 * -3 / 64.f);
    assert_point(posing_point(&read, 2, 3, 0, 0), 10, 0, 0);
    assert_point(posing_point(&read, 3, 1.5f, 0, 1), 0.8660254f, 0.5f, 0);
    assert_true(binding_of(&read, 0)->animated && !binding_of(&read, 1)->animated);
    assert_true(binding_of(&read, 0)->joint_count == 0 && !read.meshes.items[0].deform);
    model_free(&read);
}

static void scaling_and_shearing_bend_an_object(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    fixture_floats(&file, "VEC3", 3, 2, 2, 2, 6, -2, 2);
    fixture_floats(&file, "VEC4", 4, 0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f);
    fixture_floats(&file, "VEC3", 3, 1, 1, 1, 1, 1, 1);
    model read = posing_load(fixture_write(
        &file, FIXTURE_MESH ", 'nodes': [{'scale': [2, 2, 2], 'children': [1]}, {'mesh': 0, 'translation': [1, 0, 0]},"
                            "{'scale': [3, 1, 1], 'children': [3]}, {'mesh': 0}, {'mesh': 0}], 'animations': [" CLIP(
                                "'input': 1, 'output': 2", 0,
                                "scale") "," CLIP("'input': 1, 'output': 3", 3,
                                                  "rotation") "," CLIP("'input': 1, 'output': 4", 4, "scale") "]"));
    assert_point(posing_point(&read, 0, 0.25f, 0, 1), 6, 0, 0);
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 4, 0, 0);
    assert_point(posing_point(&read, 0, 1, 0, 2), 6, -2, 0);
    assert_point(posing_point(&read, 1, 0.5f, 1, 1), 3 * sqrtf(0.5f), sqrtf(0.5f), 0);
    assert_int_equal(binding_of(&read, 0)->joint_count, 1);
    assert_int_equal(binding_of(&read, 2)->joint_count, 0);
    model_free(&read);
}

// Vertex 0 has no weights, vertex 1 follows joint 0, and vertex 2 takes a quarter of joint 1 through its second set.
static void joints_and_morph_targets_bend_a_mesh(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    fixture_accessor(&file, fixture_view(&file, (uint8_t[12]){0}, 12, ""), GLTF_UNSIGNED_BYTE, "VEC4", 3, "");
    fixture_floats(&file, "VEC4", 4, 0, 0, 0, 0, 1, 0, 0, 0, 1.5f, 0, 0, 0);
    fixture_accessor(&file, fixture_view(&file, (uint8_t[12]){[11] = 1}, 12, ""), GLTF_UNSIGNED_BYTE, "VEC4", 3, "");
    fixture_floats(&file, "VEC4", 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5f);
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 0, 0, 0, 0, 2, 0);
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 8, 0, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 0, 0, 1);
    const char *members =
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [0, 0, -1]}, {'translation': [0, 0, 5], 'children': [2]}, {}],"
        "'skins': [{'joints': [1, 2]}], 'meshes': [{'primitives': [{'targets': [{}, {'POSITION': 6}], 'attributes':"
        "{'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'JOINTS_1': 4, 'WEIGHTS_1': 5}}]}], 'animations': [" CLIP(
            "'input': 1, 'output': 7", 2, "translation") "," CLIP("'input': 1, 'output': 8", 0, "weights") "]";
    model read = posing_load(fixture_write(&file, members));
    assert_point(posing_still(&read, 0, 0), 0, 0, -1);
    assert_point(posing_still(&read, 0, 2), 0, 1, 5);
    assert_point(posing_point(&read, 0, 0.5f, 0, 0), 0, 0, -1);
    assert_point(posing_point(&read, 0, 0.5f, 0, 1), 1, 0, 5);
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 1, 1, 5);
    assert_point(posing_point(&read, 1, 0.5f, 0, 2), 0, 2, 5);
    model_free(&read);
    memset(memmem(file.bytes, file.size, (uint8_t[12]){[11] = 1}, 12), 2, 12);
    assert_refused(import_model(fixture_write(&file, members), NULL, NULL, &read, &error), SB_ERROR_FORMAT,
                   "vertex 2 uses joint 2, but its skin has 2");
}

static void vertices_that_part_later_are_not_welded(void **state) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0);
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    model read = posing_load(fixture_write(
        &file, "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0},"
               "'targets': [{'POSITION': 1}]}]}], 'animations': [" CLIP("'input': 2, 'output': 2", 0, "weights") "]"));
    const mesh *mesh = read.meshes.items;
    assert_int_equal(mesh->vertex_count, 5);
    assert_point(posing_point(&read, 0, 1, 0, mesh->triangles[0][2]), 0, 1, 0);
    assert_point(posing_point(&read, 0, 1, 0, mesh->triangles[1][0]), 0, 1, 3);
    model_free(&read);
}

static void channels_that_cannot_be_played_are_named(void **state) {
    fixture file = {0};
    fixture_triangle(&file);
    fixture_floats(&file, "SCALAR", 1, 2, 1, 0);
    model read = posing_load(fixture_write(
        &file, FIXTURE_MESH
        ", 'nodes': [{'mesh': 0}], 'animations': [" CLIP("'input': 1, 'output': 0", 0, "translation") "," CLIP(
            "'input': 1, 'output': 0", 0, "rotation") "," CLIP("'input': 1, 'output': 1", 0, "pointer") "]"));
    assert_warned("clip 0 (''): a channel is not played: its times are not finite or not in order");
    assert_warned("clip 1 (''): a channel is not played: its values do not match");
    assert_warned("KHR_animation_pointer");
    assert_int_equal(read.animation.clips.count, 3);
    model_free(&read);
}

static void dae_keeps_its_skin_morph_and_clip(void **state) {
    model read = posing_load(SOURCE_DIR "/tests/import/flag.dae");
    assert_string_equal(posing_warnings(), "");
    assert_int_equal(animation_find_clip(&read.animation, "wave"), 0);
    assert_near(read.animation.clips.items[0].duration, 2, 1e-5);
    assert_point(posing_still(&read, 0, 2), 0, 1, 0);
    assert_point(posing_point(&read, 0, 0.5f, 0, 1), 1, 0, 0);
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 1, 1, 0);
    assert_point(posing_point(&read, 0, 0.5f, 1, 2), 0, 2, 0);
    const cJSON *tip = document_at(&read.source.document, DOCUMENT_NODES, 2);
    assert_true(document_member(tip, "translation") && !document_member(tip, "matrix"));
    model_free(&read);
    read = posing_load_with(SOURCE_DIR "/tests/import/flag.dae", (import_options){.unit = 0.001f});
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 0.1f, 0.1f, 0);
    model_free(&read);
    read = posing_load_with(SOURCE_DIR "/tests/import/flag.dae", (import_options){.up_axis = SB_UP_Y});
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 1, 0, 1);
    model_free(&read);
}

static void a_dae_in_latin_1_is_read_like_any_other(void **state) {
    uint8_t *flag;
    size_t size;
    assert_ok(file_search_read(SOURCE_DIR "/tests/import/flag.dae", &flag, &size, &error));
    char *text;
    assert_true(asprintf(&text, "<?xml version='1.0' encoding='ISO-8859-1'?><!-- Ren\xe9 -->%s",
                         strstr((char *)flag, "<COLLADA")) > 0);
    model read = posing_load(models_text("latin.dae", text));
    assert_point(posing_point(&read, 0, 0.5f, 1, 2), 0, 2, 0);
    model_free(&read);
    free(text);
    memory_free(flag);
}

#define DAE_SOURCE(id, kind, count, stride, values, params)                                                            \
    "<source id='" id "'><" kind "_array id='" id "-a' count='" #count "'>" values "</" kind "_array>"                 \
    "<technique_common><accessor source='#" id "-a' count='2' stride='" #stride "'>" params "</accessor>"              \
    "</technique_common></source>"
#define DAE_INPUT(semantic, id) "<input semantic='" semantic "' source='#" id "'/>"
#define DAE_X "<param name='X' type='float'/>"

// The flag, with more text among its animations.
static model load_flag_with(const char *const *parts, size_t count) {
    uint8_t *flag;
    size_t size;
    assert_ok(file_search_read(SOURCE_DIR "/tests/import/flag.dae", &flag, &size, &error));
    char *end = strstr((char *)flag, "</library_animations>"), *text, added[3000] = "";
    for (size_t i = 0; i < count; i++)
        FIXTURE_APPEND(added, "%s", parts[i]);
    assert_true(asprintf(&text, "%.*s%s%s", (int)(end - (char *)flag), (char *)flag, added, end) > 0);
    model read = posing_load(models_text("more.dae", text));
    memory_free(flag);
    free(text);
    return read;
}

// The flag's own animation gets two others beside it: one eases its tip along y, and one steps it along z.
static void dae_animations_play_together_along_their_curves(void **state) {
    const char *parts[] = {
        "<animation>" DAE_SOURCE("eased", "float", 2, 1, "0 800", DAE_X),
        DAE_SOURCE("cubic", "Name", 2, 1, "BEZIER\nBEZIER", ""),
        DAE_SOURCE("handles", "float", 4, 2, "0.666667 0 1.333333 800", DAE_X DAE_X),
        "<sampler id='easing'>" DAE_INPUT("INPUT", "times") DAE_INPUT("OUTPUT", "eased"),
        DAE_INPUT("INTERPOLATION", "cubic") DAE_INPUT("IN_TANGENT", "handles") DAE_INPUT("OUT_TANGENT", "handles"),
        "</sampler><channel source='#easing' target='tip/place.Y'/></animation><animation><animation>",
        DAE_SOURCE("raised", "float", 2, 1, "100 300", DAE_X) DAE_SOURCE("steps", "Name", 2, 1, "STEP STEP", ""),
        "<sampler id='stepping'>" DAE_INPUT("INPUT", "times") DAE_INPUT("OUTPUT", "raised"),
        DAE_INPUT("INTERPOLATION", "steps") "</sampler><channel source='#stepping' target='tip/place.Z'/>",
        "</animation></animation>"};
    model read = load_flag_with(parts, COUNT_OF(parts));
    assert_int_equal(read.animation.clips.count, 1);
    assert_point(posing_point(&read, 0, 0.5f, 0, 2), 1, 1, -8 * 5 / 32.f);
    assert_point(posing_point(&read, 0, 2, 0, 2), 4, 3, -8);
    assert_point(posing_point(&read, 0, 0.5f, 1, 2), 0, 2, 0);
    model_free(&read);
}

static void a_dae_curve_too_long_to_sample_runs_straight_with_a_warning(void **state) {
    const char *parts[] = {
        "<animation>" DAE_SOURCE("ages", "float", 2, 1, "0 1000000", DAE_X),
        DAE_SOURCE("eased", "float", 2, 1, "0 800", DAE_X) DAE_SOURCE("cubic", "Name", 2, 1, "BEZIER BEZIER", ""),
        DAE_SOURCE("handles", "float", 4, 2, "333333 0 666667 800", DAE_X DAE_X),
        "<sampler id='easing'>" DAE_INPUT("INPUT", "ages") DAE_INPUT("OUTPUT", "eased"),
        DAE_INPUT("INTERPOLATION", "cubic") DAE_INPUT("IN_TANGENT", "handles") DAE_INPUT("OUT_TANGENT", "handles"),
        "</sampler><channel source='#easing' target='tip/place.Y'/></animation>"};
    model read = load_flag_with(parts, COUNT_OF(parts));
    assert_non_null(strstr(posing_warnings(), "too long to sample"));
    assert_near(posing_point(&read, 0, 250000, 0, 2).z, -2, 1e-3);
    model_free(&read);
}

// The size is the one that release 1.0 gave. Some versions of assimp bind FBX skins wrongly.
static void fbx_keeps_its_skin_and_clip(void **state) {
    model read = posing_load("/usr/share/assimp/models/FBX/huesitos.fbx");
    box rest = posing_bounds(&read, ANIMATION_NONE, 0, 0), later = posing_bounds(&read, 0, 0.5f, 0);
    assert_near(glms_vec3_distance(glms_vec3_sub(rest.high, rest.low), v3(5.358f, 5.438f, 3.215f)), 0, 0.002);
    assert_between(glms_vec3_distance(rest.high, later.high) + glms_vec3_distance(rest.low, later.low), 0.1, 8);
    for (uint32_t v = 0; v < read.meshes.items[0].vertex_count; v++)
        assert_near(glms_vec3_distance(posing_point(&read, ANIMATION_NONE, 0, 0, v), posing_still(&read, 0, v)), 0,
                    1e-4);
    model_free(&read);
}

static void fbx_curves_turn_about_pivots_and_bend_skins(void **state) {
#ifdef __SANITIZE_ADDRESS__ // assimp leaks a little on every FBX file with a blend shape
    __lsan_disable();
#endif
    model read = posing_load(SOURCE_DIR "/tests/import/gate.fbx");
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    assert_string_equal(posing_warnings(), "");
    assert_int_equal(animation_find_clip(&read.animation, "swing"), 0);
    assert_near(read.animation.clips.items[0].duration, 2, 1e-5);
    // The gate starts a quarter turn about its pivot at x = 1, and makes three quarters more between two keys.
    assert_point(posing_still(&read, 0, 0), 1, -1, 3);
    assert_point(posing_point(&read, 0, 0, 0, 0), 1, -1, 3);
    assert_point(posing_point(&read, 0, 2 / 3.f, 0, 0), 2, 0, 3);
    assert_point(posing_point(&read, 0, 2, 0, 0), 0, 0, 3);
    // The flag's tip is bound 5 below its bone, which has the gate's name. The bone eases along x and steps along z.
    assert_point(posing_still(&read, 1, 2), 0, 2, 0);
    assert_point(posing_point(&read, 0, 0.5f, 1, 2), 8 * 5 / 32.f, 2, 0);
    assert_point(posing_point(&read, 0, 1.5f, 1, 2), 8 * 27 / 32.f, 2, 4);
    // Its blend shape pulls the first corner down.
    assert_point(posing_point(&read, 0, 0.5f, 1, 0), 0, -0.75f, 0);
    model_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_gives_its_value),
        cmocka_unit_test(scaling_and_shearing_bend_an_object),
        cmocka_unit_test(joints_and_morph_targets_bend_a_mesh),
        cmocka_unit_test(vertices_that_part_later_are_not_welded),
        cmocka_unit_test(channels_that_cannot_be_played_are_named),
        cmocka_unit_test(a_dae_in_latin_1_is_read_like_any_other),
        cmocka_unit_test(dae_keeps_its_skin_morph_and_clip),
        cmocka_unit_test(dae_animations_play_together_along_their_curves),
        cmocka_unit_test(a_dae_curve_too_long_to_sample_runs_straight_with_a_warning),
        cmocka_unit_test(fbx_keeps_its_skin_and_clip),
        cmocka_unit_test(fbx_curves_turn_about_pivots_and_bend_skins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
