// What a model shows is what takes paint, whatever its clips, its hidden parts and its outlines do.
#include "export/exports.h"
#include "import/gltf_fixture.h"
#include "render/gallery.h"
#include "scene/load.h"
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

// The target pulls the right edge from x = 0.5 to 1.4.
static void default_morph_weights_shape_the_still_pose(void **state) {
    fixture file = start_fixture();
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 0.9f, 0, 0, 0.9f, 0, 0, 0, 0, 0);
    uint64_t fingerprints[2];
    for (int weight = 0; weight < 2; weight++) {
        char text[400];
        snprintf(text, sizeof text,
                 "'meshes': [{'primitives': [{" MODELS_SQUARE ", 'targets': [{'POSITION': 4}]}], 'weights': [%d]}],"
                 "'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [0], 'translation': [0, 2, 0]}]",
                 weight);
        gallery shown = open_fixture(&file, text);
        fingerprints[weight] = sb_world_get_info(shown.world)->fingerprint;
        assert_near(sb_object_get_info(shown.world, sb_object_at(shown.world, 0))->high.x, weight ? 1.4 : 0.5, 1e-5);
        assert_near(sb_object_get_info(shown.world, sb_object_at(shown.world, 1))->high.x, 0.5, 1e-5);
        gallery_coat(&shown, 0.9f, 0, RED, SB_FINISH_MATTE, 0);
        assert_near(cover_at(&shown, 0, 1.4f / 1.9f, 0.5f), weight, 0.01);
        picture shot = gallery_shoot(&shown);
        assert_color(picture_at(&shot, 0.9f, 0), weight ? RED : BACKGROUND, 1);
        gallery_close(&shown);
    }
    assert_int_equal(fingerprints[0], fingerprints[1]);
    model old = posing_load(testing_path("fixture.gltf"));
    model_drop_default_weights(&old);
    scene loaded = {0};
    assert_ok(load_scene(&loaded, &old, &(scene_rules){.density = 16, .max_size = 256, .texture_size = 64}, &error));
    assert_near(loaded.objects.items[0]->info.high.x, 0.5, 0);
    scene_free(&loaded);
    model_free(&old);
}

static void a_canvas_suits_the_largest_that_its_part_gets(void **state) {
    static const char *const rests[] = {"0, 0, 0", "0.001, 0.001, 0.001", "1, 0.001, 1"};
    for (size_t i = 0; i <= COUNT_OF(rests); i++) {
        fixture file = start_fixture();
        char text[600] = "";
        if (i < COUNT_OF(rests)) {
            fixture_floats(&file, "VEC3", 3, 0, 0, 0, 1, 1, 1);
            FIXTURE_APPEND(text,
                           "'meshes': [" SQUARE_MESH "], 'nodes': [{'name': 'sign', 'mesh': 0, 'scale': [%s]},"
                           "{'mesh': 0, 'translation': [0, 0, -1]}]," CLIP_OF(0, "scale"),
                           rests[i]);
        } else { // a morph target opens a mesh that is one point
            fixture_floats(&file, "SCALAR", 1, 0, 1);
            fixture_floats(&file, "VEC3", 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
            FIXTURE_APPEND(
                text, "'meshes': [" SQUARE_MESH ", {'primitives': [{'attributes': {'POSITION': 5, 'TEXCOORD_0': 1},"
                      "'indices': 2, 'targets': [{'POSITION': 0}]}]}], 'nodes': [{'name': 'sign', 'mesh': 1},"
                      "{'mesh': 0, 'translation': [0, 0, -1]}]," CLIP_OF(0, "weights"));
        }
        gallery shown = open_fixture(&file, text);
        assert_string_equal(posing_warnings(), "");
        const sb_object_info *sign = sb_object_get_info(shown.world, sb_object_find(shown.world, "sign"));
        const sb_object_info *plain = sb_object_get_info(shown.world, sb_object_at(shown.world, !sign->index));
        assert_int_equal(sign->corrected, sign->index);
        assert_int_equal(sign->index, i == 0 || i == COUNT_OF(rests));
        assert_true(sign->width == plain->width && sign->height == plain->height && sign->high.y < 0.001f);
        shown.view.unlit = false;
        gallery_shoot(&shown);
        animate(&shown, 1);
        gallery_coat(&shown, 0.2f, 0.2f, RED, SB_FINISH_MATTE, 0);
        assert_near(cover_at(&shown, sign->index, 0.7f, 0.3f), 1, 0.01);
        assert_near(cover_at(&shown, sign->index, 0.7f, 0.6f), 0, 0);
        gallery_close(&shown);
    }
}

static void what_is_hidden_neither_shows_nor_blocks(void **state) {
    fixture file = start_fixture();
    gallery shown = open_fixture(
        &file,
        "'meshes': [" SQUARE_MESH "], 'nodes': [{'name': 'colonly', 'mesh': 0}, {'name': 'UCX_wall_00', 'mesh': 0,"
        "'translation': [0, 0, 0.1]}, {'name': 'wall-colonly.001', 'mesh': 0, 'translation': [0, 0, 0.2]},"
        "{'extensions': {'KHR_node_visibility': {'visible': false}}, 'children': [4]},"
        "{'name': 'prop_spare', 'mesh': 0, 'translation': [0, 0, 0.3]}]");
    assert_warned("object 'UCX_wall_00' is not shown or painted: its name makes it a collision mesh");
    assert_warned("object 'prop_spare' is not shown or painted: its file hides it");
    sb_reset(shown.world);
    gallery_coat(&shown, 0, 0, RED, SB_FINISH_MATTE, 0);
    for (uint32_t i = 0; i < 4; i++)
        assert_near(cover_at(&shown, i, 0.5f, 0.5f), i == 0, 0.01);
    picture shot = gallery_shoot(&shown);
    assert_color(picture_at(&shot, 0, 0), RED, 1);
    assert_int_equal(props_look(shown.world, (sb_vec3){0, 0, 1}, (sb_vec3){0}).color, RED);
    sb_renderer_destroy(shown.renderer);
    model after = exports_model(shown.world, "hidden");
    assert_true(after.nodes.count == 4 && after.nodes.items[3].hidden_note);
    model_free(&after);

    after = posing_load(fixture_write(&file, "'meshes': [" SQUARE_MESH "], 'nodes': [{'name': 'UCX_box', 'mesh': 0}]"));
    assert_null(after.nodes.items[0].hidden_note);
    model_free(&after);
    after = posing_load(fixture_write(
        &file,
        "'meshes': [" SQUARE_MESH "], 'nodes': [{'mesh': 0}, {'mesh': 0, 'extensions':"
        "{'KHR_node_visibility': {'visible': false}}}], 'animations': [{'channels': [{'target': {'path': 'pointer',"
        "'extensions': {'KHR_animation_pointer': {'pointer': "
        "'/nodes/1/extensions/KHR_node_visibility/visible'}}}}]}]"));
    assert_null(after.nodes.items[1].hidden_note);
    model_free(&after);
}

// Adds a cube of this half-width to an OBJ file's text, with `cuts` squares along each edge.
static void add_cube(char *text, size_t room, float half, int cuts, bool inwards) {
    for (int square = 0; square < 6 * cuts * cuts; square++) {
        int face = square / (cuts * cuts), column = square % cuts, row = square / cuts % cuts;
        for (int corner = 0; corner < 4; corner++) {
            float at[3];
            at[face / 2] = face % 2 ? half : -half;
            at[(face / 2 + 1) % 3] = half * (float)(2 * (column + (corner == 1 || corner == 2)) - cuts) / (float)cuts;
            at[(face / 2 + 2) % 3] = half * (float)(2 * (row + (corner >= 2)) - cuts) / (float)cuts;
            snprintf(text + strlen(text), room - strlen(text), "v %g %g %g\n", at[0], at[1], at[2]);
        }
        snprintf(text + strlen(text), room - strlen(text), "f %s\n",
                 face % 2 != inwards ? "-4 -3 -2 -1" : "-1 -2 -3 -4");
    }
}

// A cube with an outline, in one mesh, and a wall behind it. With many cuts its triangles are small on the canvas.
static void paint_passes_through_an_outline_from_outside(void **state) {
    static char text[200000];
    models_text("toy.mtl", "newmtl body\nKd 1 1 1\nnewmtl ink\nKd 0 0 0\n");
    for (int cuts = 1; cuts <= 8; cuts += 7) {
        strcpy(text, "mtllib toy.mtl\no toy\nusemtl body\n");
        add_cube(text, sizeof text, 0.1f, cuts, false);
        FIXTURE_APPEND(text, "usemtl ink\n");
        add_cube(text, sizeof text, 0.15f, cuts, true);
        FIXTURE_APPEND(text, "o wall\nusemtl body\nv -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf -4 -3 -2 -1\n");
        gallery shown = gallery_open(models_text("toy.obj", text));
        shown.view.unlit = true;
        gallery_coat(&shown, 0, 0, RED, SB_FINISH_MATTE, 0);
        picture shot = gallery_shoot(&shown);
        assert_color(picture_at(&shot, 0, 0), RED, 1);
        assert_color(picture_at(&shot, 0.13f, 0), 0x000000, 1);
        sb_vec3 outside = {0, 0, 1}, inside = {0.125f, 0, 0};
        assert_int_equal(props_look(shown.world, outside, (sb_vec3){0}).color, RED);
        assert_near(props_look(shown.world, outside, (sb_vec3){0.25f, 0, -1}).cover, 1, 0.01);
        for (int i = -14; i < 15; i++)
            assert_near(props_look(shown.world, inside, (sb_vec3){0.125f, (float)i / 100, -0.15f}).cover, 0, 0);
        props_apply(shown.world, props_ray(inside, (sb_vec3){0.125f, 0, -0.15f}, RED, 8, 9));
        assert_near(props_look(shown.world, inside, (sb_vec3){0.125f, 0, -0.15f}).cover, 1, 0.02);
        gallery_close(&shown);
    }
}

// The twin is cut along the other diagonal, and is listed before and after the face.
static void a_back_face_does_not_hide_its_twin(void **state) {
    models_text("twin.mtl", "newmtl front\nKd 1 1 1\nnewmtl back\nKd 0 0 0\n");
    gallery shown =
        gallery_open(models_text("twin.obj", "mtllib twin.mtl\nv -.5 -.5 -.1\nv .5 -.5 .1\nv .5 .5 .1\n"
                                             "v -.5 .5 -.1\no a\nusemtl back\nf 4 3 2\nf 4 2 1\no b\n"
                                             "usemtl front\nf 1 2 3\nf 1 3 4\no c\nusemtl back\nf 3 2 1\n"));
    shown.view.unlit = true;
    gallery_coat(&shown, 0, 0, RED, SB_FINISH_MATTE, 0);
    picture shot = gallery_shoot(&shown);
    assert_color(picture_at(&shot, 0, 0), RED, 1);
    for (int x = -20; x < 20; x++)
        for (int y = -20; y < 20; y++)
            assert_int_equal(picture_at(&shot, (float)x / 50, (float)y / 50)[0], 255);
    gallery_close(&shown);
}

// Level 1 lies before level 0, and level 2 behind it. A card at the left shields all three.
static void each_level_of_detail_takes_all_the_paint(void **state) {
    static const char *const forms[][4] = {
        {"'name': 'rock_LOD0'", "'name': 'rock_LOD1'", "'name': 'rock_LOD2'", "'scenes': [{'nodes': [0, 1, 2, 3]}]"},
        {"'extensions': {'MSFT_lod': {'ids': [2, 3]}}", "'name': 'a'", "'name': 'b'", "'scenes': [{'nodes': [0, 1]}]"},
        {"'name': 'a'", "'name': 'b'", "'name': 'c'", "'scenes': [{'nodes': [0, 4]}]"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        fixture file = start_fixture();
        char text[800] = "";
        FIXTURE_APPEND(
            text,
            "'meshes': [" SQUARE_MESH "], 'nodes': [{'mesh': 0, 'translation': [-0.55, 0, 0.3]}, {'mesh': 0, %s},"
            "{'mesh': 0, 'translation': [0, 0, 0.05], %s}, {'mesh': 0, 'translation': [0, 0, -0.05], %s}%s], %s",
            forms[i][0], forms[i][1], forms[i][2],
            i == 2 ? ", {'extras': {'lod_group': true}, 'children': [1, 2, 3]}" : "", forms[i][3]);
        gallery shown = open_fixture(&file, text);
        assert_warned("is the one that is shown of 3 levels of detail");
        gallery_coat(&shown, 0, 0, RED, SB_FINISH_MATTE, 0);
        sb_event event = sb_make_event(SB_OP_MOVE);
        event.object = sb_object_at(shown.world, 1);
        event.pose = props_at(5, 0, 0);
        props_apply(shown.world, event);
        gallery_coat(&shown, 5.3f, 0.3f, RED, SB_FINISH_MATTE, 0);
        for (uint32_t level = 1; level <= 3; level++) {
            assert_near(cover_at(&shown, level, 0.55f, 0.5f), 1, 0.01);
            assert_near(cover_at(&shown, level, 0.37f, 0.5f), 0, 0);
            assert_near(cover_at(&shown, level, 0.8f, 0.2f), 1, 0.01);
        }
        picture shot = gallery_shoot(&shown);
        assert_color(picture_at(&shot, 0.3f, 0), BACKGROUND, 1);
        props_apply(shown.world, sb_make_event(SB_OP_STROKE));
        event.op = SB_OP_FILL;
        props_apply(shown.world, event);
        for (uint32_t level = 1; level <= 3; level++)
            assert_near(cover_at(&shown, level, 0.1f, 0.9f), 1, 0.01);
        props_apply(shown.world, sb_make_event(SB_OP_UNDO));
        assert_near(cover_at(&shown, 3, 0.1f, 0.9f), 0, 0);
        assert_near(cover_at(&shown, 3, 0.55f, 0.5f), 1, 0.01);
        void *saved;
        size_t size;
        assert_ok(sb_paint_save(shown.world, event.object, &saved, &size, &error));
        props_apply(shown.world, event);
        assert_ok(sb_paint_restore(shown.world, event.object, saved, size, 0, &error));
        sb_save_free(saved);
        assert_near(cover_at(&shown, 1, 0.1f, 0.9f), 0, 0);
        assert_near(cover_at(&shown, 1, 0.55f, 0.5f), 1, 0.01);
        assert_near(cover_at(&shown, 2, 0.1f, 0.9f), 1, 0.01); // restoring one level leaves the others alone
        sb_renderer_destroy(shown.renderer);
        model after = exports_model(shown.world, "levels");
        assert_point(v3_in(after.nodes.items[3].pose.position), 5, 0, -0.05f);
        assert_int_equal(after.nodes.items[3].lod.level, 2);
        model_free(&after);
    }
}

static void levels_that_stand_side_by_side_are_all_shown(void **state) {
    fixture file = start_fixture();
    model read =
        posing_load(fixture_write(&file, "'meshes': [" SQUARE_MESH "], 'nodes': [{'name': 'a_LOD0', 'mesh': 0},"
                                         "{'name': 'a_LOD1', 'mesh': 0, 'translation': [1, 0, 0]},"
                                         "{'name': 'b_LOD1', 'mesh': 0}, {'name': 'a_clod2', 'mesh': 0}]"));
    for (size_t i = 0; i < read.nodes.count; i++)
        assert_null(read.nodes.items[i].hidden_note);
    model_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_that_mirrors_a_part_keeps_its_outside),
        cmocka_unit_test(default_morph_weights_shape_the_still_pose),
        cmocka_unit_test(a_canvas_suits_the_largest_that_its_part_gets),
        cmocka_unit_test(what_is_hidden_neither_shows_nor_blocks),
        cmocka_unit_test(paint_passes_through_an_outline_from_outside),
        cmocka_unit_test(a_back_face_does_not_hide_its_twin),
        cmocka_unit_test(each_level_of_detail_takes_all_the_paint),
        cmocka_unit_test(levels_that_stand_side_by_side_are_all_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
