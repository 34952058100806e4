// A recording of version 2 and a save of version 1, as they were first written. Both must always open, so neither file
// may be changed or made again.
#include "save/saves.h"

static void assert_paint(sb_world *world, float x, float y, float from_z, sb_color color) {
    sb_paint paint = props_look(world, (sb_vec3){x, y, from_z}, (sb_vec3){x, y, -1});
    if (color ? paint.cover < 0.7f || paint.color != color : paint.cover > 0.01f)
        testing_fail(__FILE__, __LINE__, "(%g, %g) has %g of #%06x, not #%06x", x, y, paint.cover, paint.color, color);
}

static void assert_painting(sb_world *world) {
    const struct {
        float x, y, from_z;
        sb_color color; // 0 is bare
    } points[] = {{-1.5f, 1.5f, 1, 0xff0000}, {-0.5f, 1.5f, 1, 0x00ff00}, {0.5f, 1.5f, 1, 0x0000ff},
                  {1.5f, 1.5f, 1, 0xffff00},  {-1.5f, 0.5f, 1, 0xff00ff}, {-3, -1, 1, 0xff00ff},
                  {3, 1, 1, 0x00ffff},        {3.4f, 1.4f, 1, 0},         {0, 0, 1, 0},
                  {1.5f, -1, 1, 0x0000ff},    {1.5f, -1, 0.2f, 0xffff00}, {-1.1f, -1, 1, 0},
                  {5.1f, 0.1f, 1, 0x00ff00}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        assert_paint(world, points[i].x, points[i].y, points[i].from_z, points[i].color);
    assert_near(props_look(world, (sb_vec3){-3, -1, 1}, (sb_vec3){-3, -1, 0}).cover, 0.75, 0.01);
    assert_int_equal(sb_object_find(world, "sign").id, 0);
    assert_int_equal(sb_object_find(world, "shield").id, 0);
    const sb_object_info *rock = sb_object_get_info(world, sb_object_find(world, "prop_rock"));
    assert_true(rock->prop && !rock->blocks && rock->takes_paint);
    assert_string_equal(sb_layer_get_info(world, 3).name, "tags");
    assert_true(sb_layer_get_info(world, 3).used);
    assert_true(sb_world_get_info(world)->time == 6);
    sb_author_info author = sb_author_get_info(world, 8);
    assert_true(author.undos == 1 && author.redos == 1 && author.stencil_image == 1);

    // The stencil lets the left half through, and the shield that has gone still blocks its ray.
    saves_apply(world, SB_OP_REDO, 8);
    assert_paint(world, -1.1f, -1, 1, 0x00ff00);
    assert_paint(world, -0.85f, -1, 1, 0);
    saves_apply(world, SB_OP_UNDO, 9);
    assert_paint(world, 1.5f, -1, 1, 0);
    saves_apply(world, SB_OP_REDO, 9);
    assert_paint(world, 1.5f, -1, 1, 0x0000ff);
    assert_paint(world, 0, 0, 1, 0);
    sb_world_destroy(world);
}

static void the_recording_opens(void **state) {
    assert_painting(saves_painting(true));
}

static void the_save_opens(void **state) {
    sb_world *world = saves_level(true);
    assert_ok(sb_load_from_file(world, SOURCE_DIR "/tests/save/version_1.save", &error));
    assert_painting(world);
}

static void note_op(void *heard, const sb_event *event) {
    *(uint32_t *)heard |= 1u << event->op;
}

static void the_recording_has_every_event(void **state) {
    sb_world *world = saves_level(true);
    uint32_t heard = 0;
    sb_listen(world, note_op, &heard);
    sb_replay *replay;
    assert_ok(sb_replay_open(SOURCE_DIR "/tests/save/version_2.jsonl", &replay, &error));
    assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    assert_int_equal(heard, (2u << SB_OP_REMOVE_MESH) - 1);
    sb_replay_close(replay);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_recording_opens), cmocka_unit_test(the_save_opens),
                                       cmocka_unit_test(the_recording_has_every_event)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
