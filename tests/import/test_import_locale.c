// A host's locale changes nothing. Turkish has a decimal comma, and its I is not a capital i.
#include "import/import.h"
#include "support/models.h"

#include <locale.h>

static void files_are_read_the_same_in_turkish(void **state) {
    char command[300];
    snprintf(command, sizeof command, "localedef -i tr_TR -f ISO-8859-9 %s", testing_path("dotless"));
    assert_int_equal(system(command), 0);
    setenv("LOCPATH", testing_path(""), 1);
    assert_non_null(setlocale(LC_ALL, "dotless"));

    const char *path =
        models_gltf("a.GLTF", "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'translation': [1.5, 0, 0],"
                              "'extras': {'mass': 2.25}}], 'meshes': [{'primitives': [{" MODELS_SQUARE
                              ", 'material': 0}]}], 'materials': [{'emissiveTexture': {'index': 0}}]");
    assert_int_equal(rename(testing_path("picture.png"), testing_path("PICTURE.PNG")), 0);
    model read;
    assert_ok(import_model(path, NULL, NULL, &read, &error));
    assert_true(read.nodes.items[0].pose.position.x == 1.5f);
    assert_string_equal(model_property(&read.nodes.items[0].properties, "mass"), "2.25");
    assert_int_equal(read.look.images.count, 1);
    model_free(&read);

    models_text("LIBRARY.MTL", "newmtl a\nKd 0.25 0.5 0.75\nPr 0.125\n");
    path = models_text("a.OBJ", "mtllib library.mtl\nusemtl a\nv 0 0 0\nv 1.5 0 0\nv 0 0.5 0\nf 1 2 3\n");
    assert_ok(import_model(path, NULL, NULL, &read, &error));
    assert_true(mesh_area(&read.meshes.items[0], glms_vec3_one()) == 0.375);
    assert_true(read.look.materials.items[0].color.x == 0.25f && read.look.materials.items[0].roughness == 0.125f);
    model_free(&read);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(files_are_read_the_same_in_turkish)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
