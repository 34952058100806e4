// Model files that are refused, and why. The program runs under caps that reading a file past a limit would break.
#include "import/import.h"
#include "support/models.h"

#include <sys/resource.h>
#include <unistd.h>

#define PLY_HEADER(vertices, faces)                                                                                    \
    "ply\nformat ascii 1.0\nelement vertex " vertices "\nproperty float x\nproperty float y\nproperty float z\n"       \
    "element face " faces "\nproperty list uchar int vertex_indices\nend_header\n"
#define POINTS_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void expect(const char *path, sb_result code, const char *words) {
    model read;
    sb_error error = {0};
    if (import_model(path, NULL, &(warner){0}, &read, &error) != code || !strstr(error.message, words) ||
        !strstr(error.message, path))
        testing_fail(__FILE__, __LINE__, "%s: wanted '%s', got '%s'", path, words, error.message);
    assert_int_equal(read.nodes.count, 0);
}

static void files_without_a_surface_say_why(void **state) {
    expect(testing_path("absent.obj"), SB_ERROR_NOT_FOUND, "No such file");
    expect(models_text("a.blend", "BLENDER"), SB_ERROR_FORMAT, "must end in");
    expect(models_text("a.fbx", ""), SB_ERROR_FORMAT, "empty");
    expect(models_text("a.obj", POINTS_OBJ "l 1 2 3\n"), SB_ERROR_FORMAT, "only points, lines");
    expect(models_text("a.obj", POINTS_OBJ "v 2 0 0\nf 1 2 4\n"), SB_ERROR_FORMAT, "none of its triangles has an area");
    expect(models_gltf("a.gltf", "'scenes': [{'nodes': [0]}], 'nodes': [{}]"), SB_ERROR_FORMAT, "no mesh");
}

static void damaged_files_say_why(void **state) {
    expect(models_wall("{'attributes': [0]}", ""), SB_ERROR_FORMAT, "\"attributes\" that is not an object");
    expect(models_wall("{" MODELS_SQUARE "}", "7"), SB_ERROR_FORMAT, "\"materials\" that is not a list of objects");
    const uint32_t glb[] = {0x46546c67, 2, 5000, 4, 0x4e4f534a, 0}, stl[30] = {[20] = 9};
    expect(testing_write("a.glb", glb, sizeof glb), SB_ERROR_FORMAT, "cut short");
    expect(testing_write("a.stl", stl, sizeof stl), SB_ERROR_FORMAT, "120 bytes, for 9 triangles");
    expect(models_gltf("a.gltf", "'nodes': ["), SB_ERROR_FORMAT, "on line 2");
    expect(models_text("a.ply", PLY_HEADER("3", "2") "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"), SB_ERROR_FORMAT, "cut short");
    expect(models_text("a.ply", PLY_HEADER("2000000000", "1")), SB_ERROR_FORMAT, "cut short");
    expect(models_text("a.ply", "ply\nformat ascii 1.0\n"), SB_ERROR_FORMAT, "end_header");
    expect(models_text("a.ply", PLY_HEADER("3", "1") "0 0 0\n1 0 0\n0 1 0\n3 0 1 7\n"), SB_ERROR_FORMAT, "not in the");
}

static void forms_that_would_be_misread_are_refused(void **state) {
    expect(models_text("a.ply", PLY_HEADER("3\nproperty\u00a0float\u00a0quality", "1")), SB_ERROR_FORMAT,
           "a PLY keyword");
    expect(testing_write("a.obj", "\xff\xfev\0 \0", 6), SB_ERROR_FORMAT, "UTF-16");
    expect(models_text("a.obj", POINTS_OBJ "v 1 2\nf 1 2 3\n"), SB_ERROR_FORMAT, "line 4: it has too few numbers");
    expect(models_text("a.obj", POINTS_OBJ "v 1 2 3x\nf 1 2 3\n"), SB_ERROR_FORMAT, "line 4: '3x' is not a number");
    expect(models_text("a.gltf", "{\"asset\": {\"version\": \"3.0\"}}"), SB_ERROR_FORMAT, "glTF version 3.0");
}

static void numbers_must_be_finite(void **state) {
    expect(models_wall("{'attributes': {'POSITION': 5}, 'indices': 2}", "{}"), SB_ERROR_FORMAT, "'wall': the position");
    expect(models_wall("{'attributes': {'POSITION': 0, 'NORMAL': 5}, 'indices': 2}", "{}"), SB_ERROR_FORMAT, "NaN");
    expect(models_text("a.obj", POINTS_OBJ "v inf 0 0\nf 2 3 4\n"), SB_ERROR_FORMAT, "not finite");
    expect(models_gltf("a.gltf", "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'scale': [1e99, 1, 1]}],"
                                 "'meshes': [{'primitives': [{" MODELS_SQUARE "}]}]"),
           SB_ERROR_FORMAT, "transform is not finite");
}

static const char *repeat(const char *name, const char *start, const char *piece, int count, const char *end) {
    const char *path = models_text(name, start);
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    for (int i = 0; i < count; i++)
        fputs_unlocked(piece, file);
    fputs(end, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void too_many_triangles_are_refused_unread(void **state) {
    const char *words = "triangles; the limit is 16000000";
    expect(models_wall("{'attributes': {'POSITION': 6}}", "{}"), SB_ERROR_LIMIT, words);
    expect(models_text("a.ply", PLY_HEADER("3", "16000001")), SB_ERROR_LIMIT, words);
    expect(repeat("a.obj", POINTS_OBJ, "f 1 2 3 1 2 3 1 2 3 1 2 3 1 2 3 1 2 3\n", 1000001, ""), SB_ERROR_LIMIT, words);
    const uint32_t header[21] = {[20] = SB_MAX_TRIANGLES + 1};
    const char *path = testing_write("a.stl", header, sizeof header);
    assert_int_equal(truncate(path, (off_t)sizeof header + 50 * (off_t)header[20]), 0);
    expect(path, SB_ERROR_LIMIT, words);
}

static void too_many_objects_are_refused_unread(void **state) {
    const char *words = "objects; the limit is 100000";
    expect(repeat("a.obj", POINTS_OBJ, "g a\nf 1 2 3\ng b\nf 1 2 3\n", 50001, ""), SB_ERROR_LIMIT, words);
    expect(repeat("a.gltf", "{\"nodes\": [", "{\"mesh\": 0},", 100001, "{}]}"), SB_ERROR_LIMIT, words);
    expect(models_gltf("a.gltf", "'nodes': [{'children': [1]}, {'children': [0]}]"), SB_ERROR_LIMIT, "nest deeper");
}

static void too_large_a_texture_is_refused_undecoded(void **state) {
    const char header[] = "P6 20000 20000 255\n";
    const char *path = models_wall("{" MODELS_SQUARE ", 'material': 0}", "{'normalTexture': {'index': 0}}");
    testing_write("picture.png", header, sizeof header);
    expect(path, SB_ERROR_LIMIT, "picture.png: the image is 20000 x 20000");
    const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xea\x60\0\0\xea\x60\10\6\0\0\0";
    testing_write("picture.png", png, sizeof png);
    expect(path, SB_ERROR_LIMIT, "picture.png: the image is 60000 x 60000");
}

static int set_caps(void **state) {
    int failed = setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20});
#ifndef __SANITIZE_ADDRESS__ // which maps terabytes
    failed |= setrlimit(RLIMIT_DATA, &(struct rlimit){100 << 20, 100 << 20});
#endif
    return failed;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_without_a_surface_say_why),
        cmocka_unit_test(damaged_files_say_why),
        cmocka_unit_test(forms_that_would_be_misread_are_refused),
        cmocka_unit_test(numbers_must_be_finite),
        cmocka_unit_test(too_many_triangles_are_refused_unread),
        cmocka_unit_test(too_many_objects_are_refused_unread),
        cmocka_unit_test(too_large_a_texture_is_refused_undecoded),
    };
    return cmocka_run_group_tests(tests, set_caps, NULL);
}
