// What a model shows is what takes paint, whatever its clips, its hidden parts and its outlines do.
#include "export/exports.h"
#include "import/gltf_fixture.h"
#include "render/gallery.h"
#include "support/props.h"

#define RED 0xff0000
#define BACKGROUND 0x4d4d4d
#define SQUARE_MESH "{'primitives': [{" MODELS_SQUARE "}]}"

// With the accessors of MODELS_SQUARE, and then 3: the times 0 and 1.
static fixture start_fixture(void) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, -0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0);
    fixture_floats(&file, "VEC2", 2, 0, 1, 1, 1, 1, 0, 0, 0);
    fixture_accessor(&file, fixture_view(&file, (uint8_t[]){0, 1, 2, 0, 2, 3}, 6, ""), GLTF_UNSIGNED_BYTE, "SCALAR", 6,
                     "");
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    return file;
}

// One clip, whose values are accessor 4.
#define CLIP_OF(node, path)                                                                                            \
    "'animations': [{'samplers': [{'input': 3, 'output': 4}], 'channels': [{'sampler': 0, 'target': {'node': " #node   \
    ", 'path': '" path "'}}]}]"

static gallery open_fixture(const fixture *file, const char *members) {
    sb_world_def def = testing_world_def();
    def.warn = posing_hear;
    *posing_warnings() = 0;
    gallery made = gallery_open_with(def, fixture_write(file, members));
    made.view.unlit = true;
    return made;
}

static void animate(gallery *gallery, float at) {
    sb_event event = sb_make_event(SB_OP_ANIMATE);
    event.at = at;
    props_apply(gallery->world, event);
}

static float cover_at(gallery *gallery, uint32_t object, float u, float v) {
    sb_paint paint;
    assert_ok(sb_paint_at(gallery->world, sb_object_at(gallery->world, object), u, v, &paint, &error));
    return paint.cover;
}

// The second square is mirrored and sheared at rest, so its triangles are turned, and the clip takes the mirror away.
static void a_clip_that_mirrors_a_part_keeps_its_outside(void **state) {
    for (int at_rest = 0; at_rest < 2; at_rest++) {
        fixture file = start_fixture();
        fixture_floats(&file, "VEC3", 3, 1, 1, 1, at_rest ? 1 : -1, 1, 1);
        gallery shown = open_fixture(
            &file, at_rest ? "'meshes': [" SQUARE_MESH "], 'nodes': [{'scale': [-2, 1, 1], 'children': [1]},"
                             "{'mesh': 0, 'rotation': [0, 0, 0.01, 0.99995]}]," CLIP_OF(0, "scale")
                           : "'meshes': [" SQUARE_MESH "], 'nodes': [{'mesh': 0}]," CLIP_OF(0, "scale"));
        animate(&shown, 1);
        gallery_coat(&shown, 0.25f, 0, RED, SB_FINISH_MATTE, 0);
        assert_near(cover_at(&shown, 0, at_rest ? 0.75f : 0.25f, 0.5f), 1, 0.01);
        assert_near(cover_at(&shown, 0, at_rest ? 0.25f : 0.75f, 0.5f), 0, 0);
        picture shot = gallery_shoot(&shown);
        assert_color(picture_at(&shot, 0.25f, 0), RED, 1);
        assert_near(sb_raycast(shown.world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, -1}, 9, (sb_object){0}).normal.z, 1,
                    1e-4);
        assert_ok(sb_world_export(shown.world, testing_path("mirror"), &error));
        gallery_close(&shown);
        model flat = posing_load(testing_path("mirror/scene.glb"));
        pose placed = pose_in(flat.nodes.items[0].pose);
        assert_point(v3_unit(pose_direction(&placed, mesh_face(flat.meshes.items, 0))), 0, 0, 1);
        assert_point(pose_direction(&placed, flat.meshes.items[0].normals[0]), 0, 0, 1);
        model_free(&flat);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_that_mirrors_a_part_keeps_its_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
