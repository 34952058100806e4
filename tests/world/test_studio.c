// What an artist's tools rest on: hidden parts, locked materials, symmetry, and the changes to layers.
#include "save/saves.h"

#include "base/memory.h"
#include "base/png.h"
#include "import/gltf_fixture.h"

static sb_paint paint_at(sb_world *world, float x, float y) {
    return props_look(world, (sb_vec3){x, y, 0.05f}, (sb_vec3){x, y, 0});
}

static sb_event dab(float x, sb_color color, float film, uint32_t layer) {
    sb_event event = props_ray((sb_vec3){x, 0, 1}, (sb_vec3){x, 0, 0}, color, 20, film);
    event.layer = layer;
    return event;
}

static sb_event on_wall(sb_op op, sb_color color) {
    sb_event event = sb_make_event(op);
    event.name = "wall", event.color = color;
    return event;
}

static void stroke_of(sb_world *world, sb_event event) {
    saves_apply(world, SB_OP_STROKE, event.author);
    props_apply(world, event);
}

static void a_hidden_object_keeps_its_paint_and_gets_no_more(void **state) {
    sb_world *world = props_world(64);
    sb_object wall = props_wall(world, 2),
              back = props_place(world, props_sheet(world, 2, 2, 1), "back", props_at(0, 0, -0.5f));
    props_apply(world, dab(0, 0xff0000, 20, 0));
    sb_event set = on_wall(SB_OP_SET, 0);
    set.visible = SB_OFF;
    props_apply(world, set);
    props_apply(world, dab(0, 0x0000ff, 40, 0));
    props_apply(world, on_wall(SB_OP_FILL, 0x00ff00));
    assert_false(sb_object_get_info(world, wall)->visible);
    assert_int_equal(sb_raycast(world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, -1}, 9, (sb_object){0}).object.id, back.id);
    assert_int_equal(paint_at(world, 0, 0).color, 0x0000ff);
    set.visible = SB_ON;
    props_apply(world, set);
    assert_int_equal(paint_at(world, 0, 0).color, 0xff0000);
    assert_true(paint_at(world, 0.9f, 0.9f).cover == 0);
    sb_world_destroy(world);
}

// The left half is steel, and the right half glass.
static sb_world *door_world(void) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, -1, -1, 0, 0, -1, 0, 0, 1, 0, -1, -1, 0, 0, 1, 0, -1, 1, 0);
    fixture_floats(&file, "VEC3", 3, 0, -1, 0, 1, -1, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0, 0, 1, 0);
    sb_world *world = props_world(128);
    assert_ok(sb_world_load(world,
                            fixture_write(&file, "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'wall', 'mesh': 0}],"
                                                 "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, "
                                                 "'material': 0}, {'attributes': {'POSITION': 1}, 'material': 1}]}],"
                                                 "'materials': [{'name': 'Steel'}, {'name': 'Glass'}]"),
                            &error));
    return world;
}

static void a_locked_material_stays_as_it_is_and_still_blocks(void **state) {
    sb_world *world = door_world();
    sb_object door = sb_object_find(world, "wall"),
              back = props_place(world, props_sheet(world, 1, 1, 1), "back", props_at(0, 0, -0.5f));
    props_apply(world, on_wall(SB_OP_FILL, 0x00ff00));
    sb_event lock = on_wall(SB_OP_SET, 0), fade = on_wall(SB_OP_FADE, 0);
    lock.material = "Glass", lock.takes_paint = SB_OFF;
    props_apply(world, lock);
    const sb_event acts[] = {dab(0, 0xff0000, 40, 0), on_wall(SB_OP_FILL, 0x0000ff), fade};
    for (int i = 0; i < 3; i++) {
        props_apply(world, acts[i]);
        assert_int_equal(paint_at(world, -0.1f, 0).color, acts[i].color);
        assert_true(paint_at(world, 0.1f, 0).color == 0x00ff00 && paint_at(world, 0.1f, 0).cover == 1);
    }
    assert_true(props_film(world, back, 1) == 0);
    sb_material_info glass = sb_object_material_of(
        world, door, sb_raycast(world, (sb_vec3){0.5f, 0, 1}, (sb_vec3){0, 0, -1}, 9, (sb_object){0}).triangle);
    assert_true(strcmp(glass.name, "Glass") == 0 && !glass.takes_paint);
    assert_true(sb_object_material_at(world, door, 0).takes_paint && !sb_object_material_at(world, door, 2).name);
    lock.takes_paint = SB_ON;
    props_apply(world, lock);
    props_apply(world, acts[0]);
    assert_int_equal(paint_at(world, 0.1f, 0).color, 0xff0000);
    lock.material = "Brass";
    assert_refused(sb_apply(world, &lock, &error), SB_ERROR_NOT_FOUND, "material: wall has none named \"Brass\"");
    sb_world_destroy(world);
}

// The mean difference between the wall's paint and its mirror image, as a share of all its paint.
static double asymmetry(sb_world *world) {
    props_canvas canvas = props_read(world, sb_object_find(world, "wall"));
    double sum = 0, difference = 0;
    for (int i = 0; i < 4 * canvas.width * canvas.height; i++) {
        int x = i / 4 % canvas.width, y = i / 4 / canvas.width;
        sum += props_channel(&canvas, x, y, i % 4);
        difference +=
            fabs(props_channel(&canvas, x, y, i % 4) - props_channel(&canvas, canvas.width - 1 - x, y, i % 4));
    }
    free(canvas.texels);
    assert_true(sum > 50);
    return difference / sum;
}

// Red on the left and blue on the right, with a clear corner.
static void add_logo(sb_world *world) {
    uint8_t pixels[8][8][4];
    for (int i = 0; i < 64; i++)
        memcpy(pixels[i / 8][i % 8],
               (uint8_t[]){i % 8 < 4 ? 255 : 0, 0, i % 8 < 4 ? 0 : 255, i % 8 < 3 && i / 8 < 2 ? 0 : 255}, 4);
    sb_event event = sb_make_event(SB_OP_IMAGE);
    uint8_t *png = png_encode(pixels[0][0], 8, 8, 4, &event.png_size);
    event.image = 1, event.png = png;
    props_apply(world, event);
    memory_free(png);
}

static void symmetry_mirrors_sprays_stencils_and_logos_in_one_stroke(void **state) {
    sb_world *world = props_world(128);
    props_wall(world, 2);
    add_logo(world);
    sb_event symmetry = sb_make_event(SB_OP_SYMMETRY), stencil = sb_make_event(SB_OP_STENCIL);
    symmetry.dir.x = 3;
    props_apply(world, symmetry);
    sb_event fan = props_ray((sb_vec3){0.2f, 0.3f, 1}, (sb_vec3){0.5f, 0, 0}, 0xff0000, 20, 3), logo = fan;
    fan.fan = 0.7f, fan.roll = logo.roll = 35;
    logo.op = SB_OP_DECAL, logo.image = stencil.image = 1;
    stencil.pose = (sb_pose){{0.5f, 0, 0.1f}, props_turn(0.28f, 0, 0.96f, 25)}, stencil.width = stencil.height = 0.3f;
    for (int i = 0; i < 3; i++) {
        if (i == 2)
            props_apply(world, stencil);
        stroke_of(world, i == 0 ? fan : i == 1 ? logo : dab(0.5f, 0xffffff, 5, 0));
        assert_between(asymmetry(world), 0, 0.03);
        saves_apply(world, SB_OP_UNDO, 0);
        assert_true(props_film(world, sb_object_find(world, "wall"), 4) == 0);
    }

    props_apply(world, sb_make_event(SB_OP_STENCIL));
    logo = dab(0.5f, 0, 0, 0), logo.op = SB_OP_DECAL, logo.image = 1;
    for (int i = 0; i < 4; i++) {
        symmetry.readable = i & 1 ? SB_ON : SB_OFF, logo.flip = i & 2 ? SB_ON : SB_OFF;
        props_apply(world, symmetry);
        props_apply(world, logo);
        assert_int_equal(paint_at(world, 0.4f, 0).color, i & 2 ? 0x0000ff : 0xff0000);
        assert_int_equal(paint_at(world, -0.6f, 0).color, i == 1 || i == 2 ? 0xff0000 : 0x0000ff);
    }
    props_apply(world, sb_make_event(SB_OP_SYMMETRY));
    props_apply(world, dab(0.5f, 0x00ff00, 40, 0));
    assert_int_equal(paint_at(world, -0.6f, 0).color, 0x0000ff);
    sb_world_destroy(world);
}

static double greatest_difference(const props_canvas *wanted, sb_world *world, int first_channel) {
    props_canvas found = props_read(world, sb_object_find(world, "wall"));
    int greatest = 0;
    for (int i = 0; i < 4 * found.width * found.height; i++)
        greatest = i % 4 >= first_channel && abs(found.texels[i] - wanted->texels[i]) > greatest
                       ? abs(found.texels[i] - wanted->texels[i])
                       : greatest;
    free(found.texels);
    return greatest;
}

static void an_alpha_lock_changes_colour_and_never_cover(void **state) {
    sb_world *world = props_world(128);
    sb_object wall = props_wall(world, 2);
    props_apply(world, dab(0, 0xff0000, 1, 0));
    props_canvas before = props_read(world, wall);
    sb_event lock = sb_make_event(SB_OP_LAYER), buff = dab(0, 0, 9, 0), fill = on_wall(SB_OP_FILL, 0x00ff00);
    lock.alpha_lock = SB_ON, buff.finish = SB_FINISH_BUFF, fill.finish = SB_FINISH_CHROME;
    props_apply(world, lock);
    const sb_event acts[] = {dab(0.1f, 0x0000ff, 90, 0), buff, fill};
    for (int i = 0; i < 3; i++) {
        props_apply(world, acts[i]);
        assert_true(greatest_difference(&before, world, 3) == 0);
        assert_int_equal(paint_at(world, 0, 0).color, i < 2 ? 0x0000ff : 0x00ff00);
    }
    free(before.texels);
    sb_world_destroy(world);
}

static void layers_are_reordered_merged_and_deleted_and_each_is_undone(void **state) {
    sb_world *world = props_world(128);
    sb_object wall = props_wall(world, 2);
    sb_event fill = on_wall(SB_OP_FILL, 0x404040), layer = sb_make_event(SB_OP_LAYER),
             other = dab(0.15f, 0x00ff00, 1, 2);
    fill.opacity = 0.3f, fill.layer = layer.layer = 2, other.author = 9;
    layer.opacity = 0.6f;
    props_apply(world, layer);
    props_apply(world, fill);
    props_apply(world, dab(0, 0xff0000, 30, 0));
    props_canvas without_other = props_read(world, wall);
    props_apply(world, other);
    props_canvas stacked = props_read(world, wall);

    layer = sb_make_event(SB_OP_LAYER), layer.order = 5, layer.undoable = SB_ON;
    stroke_of(world, layer);
    assert_int_equal(paint_at(world, 0, 0).color, 0xff0000);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_true(greatest_difference(&stacked, world, 0) == 0 && sb_layer_get_info(world, 0).order == 0);

    for (uint32_t from = 0; from <= 2; from += 2) {
        sb_event merge = sb_make_event(SB_OP_MERGE);
        merge.layer = from, merge.into = 2 - from;
        stroke_of(world, merge);
        assert_true(greatest_difference(&stacked, world, 0) == 0);
        assert_true(!sb_layer_get_info(world, from).used && sb_layer_get_info(world, merge.into).opacity == 1);
        saves_apply(world, SB_OP_UNDO, 9);
        assert_true(greatest_difference(&without_other, world, 0) == 0);
        saves_apply(world, SB_OP_REDO, 9);
        saves_apply(world, SB_OP_UNDO, 0);
        assert_true(greatest_difference(&stacked, world, 0) == 0);
        assert_true(sb_layer_get_info(world, from).used && sb_layer_get_info(world, 2).opacity == 0.6f);
    }

    layer = sb_make_event(SB_OP_DELETE_LAYER), layer.layer = 2;
    stroke_of(world, layer);
    assert_true(paint_at(world, 0, 0).color == 0xff0000 && paint_at(world, 0.9f, 0.9f).cover == 0);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_true(greatest_difference(&stacked, world, 0) == 0);
    free(stacked.texels);
    free(without_other.texels);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hidden_object_keeps_its_paint_and_gets_no_more),
                                       cmocka_unit_test(a_locked_material_stays_as_it_is_and_still_blocks),
                                       cmocka_unit_test(symmetry_mirrors_sprays_stencils_and_logos_in_one_stroke),
                                       cmocka_unit_test(an_alpha_lock_changes_colour_and_never_cover),
                                       cmocka_unit_test(layers_are_reordered_merged_and_deleted_and_each_is_undone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
