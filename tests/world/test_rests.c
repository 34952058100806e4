// Paint follows its part when the model is edited.
#include "save/saves.h"

#include "base/array.h"
#include "geometry/rigid.h"

#include <stdio.h>

// A part of a model: a wedge with no symmetry, of `cells` strips a face.
typedef struct part {
    const char *name;
    sb_pose node, applied; // the second is applied to its vertices
    int cells;
    bool reversed; // its faces come in the other order
    float stretch; // of one corner
} part;

static const sb_vec3 corners[] = {{-0.5f, -0.3f, 0}, {0.6f, -0.3f, 0}, {-0.3f, 0.5f, 0}, {0, 0, -0.3f}};

static void add_part(sb_world *world, part part) {
    static const int faces[][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    vec3s positions[4 * 8 * 3];
    uint32_t indices[COUNT_OF(positions)], count = 0;
    pose applied = pose_in(part.applied);
    for (int i = 0; i < 4 * part.cells; i++) {
        const int *face = faces[part.reversed ? 3 - i / part.cells : i / part.cells];
        vec3s p[3];
        for (int c = 0; c < 3; c++)
            p[c] = v3_step(v3_in(corners[face[c]]), v3(0, 0, -1), face[c] == 3 ? part.stretch : 0);
        const vec3s strip[] = {glms_vec3_lerp(p[0], p[1], (float)(i % part.cells) / (float)part.cells),
                               glms_vec3_lerp(p[0], p[1], (float)(i % part.cells + 1) / (float)part.cells), p[2]};
        for (int c = 0; c < 3; c++, count++)
            positions[indices[count] = count] = pose_point(&applied, strip[c]);
    }
    sb_mesh_def def = sb_make_mesh_def(positions->raw, count, indices, count / 3);
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    props_place(world, mesh, part.name, part.node);
}

static part plain_part(const char *name, float x) {
    return (part){name, props_at(x, 0, 0), RIGID_NONE, 2, false, 0};
}

static sb_world *model_of(part first, part second) {
    sb_world *world = props_world(128);
    add_part(world, first);
    add_part(world, second);
    return world;
}

static sb_recorder *record(sb_world *world, const char *name) {
    sb_recorder *recorder;
    assert_ok(sb_recorder_open_with_settings(testing_path(name), "model", 0, NULL, &recorder, &error));
    sb_listen(world, sb_recorder_add, recorder);
    return recorder;
}

static void finish(sb_world *world, sb_recorder *recorder) {
    assert_ok(sb_recorder_close(recorder, &error));
    sb_world_destroy(world);
}

static void dab(sb_world *world, sb_pose frame, float x, sb_color color) {
    pose at = pose_in(frame);
    props_apply(world,
                props_ray(v3_out(pose_point(&at, v3(x, 0, 0.5f))), v3_out(pose_point(&at, v3(x, 0, 0))), color, 8, 20));
}

static void assert_dab(sb_world *world, sb_pose frame, float x, sb_color color) {
    pose at = pose_in(frame);
    sb_paint paint = props_look(world, v3_out(pose_point(&at, v3(x, 0, 0.1f))), v3_out(pose_point(&at, v3(x, 0, 0))));
    if (color ? paint.cover < 0.95f || paint.color != color : paint.cover > 0.01f)
        testing_fail(__FILE__, __LINE__, "%g has %g of #%06x, not #%06x", x, paint.cover, paint.color, color);
}

static sb_change change_of(sb_world *world, const char *name) {
    return sb_object_get_info(world, sb_object_find(world, name))->change;
}

static void paint_both(const char *recording, bool rests) {
    sb_world *world = model_of(plain_part("body", 0), plain_part("wheel", 3));
    sb_recorder *recorder = record(world, recording);
    if (rests)
        assert_ok(sb_record_rests(world, &error));
    dab(world, RIGID_NONE, -0.2f, 0xff0000);
    dab(world, props_at(3, 0, 0), -0.2f, 0x00ff00);
    finish(world, recorder);
}

static void each_kind_of_edit_keeps_the_paint(void **state) {
    const sb_pose none = RIGID_NONE, raised = props_at(0, 0.4f, 0), slid = props_at(0.25f, 0, 0),
                  turned = {{-2, 1, 0.5f}, props_turn(0.6f, 0, 0.8f, 140)};
    const struct {
        part body;
        sb_change change;
    } edits[] = {
        {{"body", none, none, 2, false, 0}, SB_CHANGE_NONE},
        {{"body", turned, none, 2, false, 0}, SB_CHANGE_MOVED},
        {{"body", none, raised, 2, false, 0}, SB_CHANGE_MOVED},
        {{"body", raised, turned, 2, false, 0}, SB_CHANGE_MOVED},
        {{"body", turned, rigid_invert(turned), 2, false, 0}, SB_CHANGE_NONE},
        {{"body", none, none, 7, true, 0}, SB_CHANGE_RESHAPED},
        {{"body", none, slid, 5, false, 0}, SB_CHANGE_RESHAPED},
        {{"body", slid, turned, 1, true, 0}, SB_CHANGE_RESHAPED},
        {{"body", none, none, 2, false, 0.4f}, SB_CHANGE_RESHAPED},
        {{"body", none, raised, 2, false, 0.4f}, SB_CHANGE_RESHAPED},
    };
    paint_both("edits.jsonl", true);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        sb_world *world = model_of(edits[i].body, plain_part("wheel", 3));
        sb_pose frame = rigid_compose(edits[i].body.node, edits[i].body.applied);
        saves_play(world, testing_path("edits.jsonl"));
        assert_int_equal(10 * i + change_of(world, "body"), 10 * i + edits[i].change);
        assert_int_equal(change_of(world, "wheel"), SB_CHANGE_NONE);
        assert_dab(world, frame, -0.2f, 0xff0000);
        assert_dab(world, frame, -0.3f, 0);
        assert_dab(world, frame, -0.1f, 0);
        assert_dab(world, props_at(3, 0, 0), -0.2f, 0x00ff00);
        sb_world_destroy(world);
    }
}

static void painting_goes_on_over_several_edits(void **state) {
    const sb_pose raised = props_at(0, 2, 0), carried = {{0, -3, 0}, props_turn(0, 0, 1, 90)};
    part body = {"body", RIGID_NONE, raised, 2, false, 0};
    paint_both("long.jsonl", true);

    // The wheel is gone, and a new part stands where the body did.
    sb_world *world = model_of(plain_part("toolbox", 0), body);
    sb_replay *replay;
    assert_ok(sb_replay_open(testing_path("long.jsonl"), &replay, &error));
    assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    assert_true(sb_replay_get_info(replay)->has_rests && sb_replay_get_info(replay)->gone == 1);
    assert_string_equal(sb_replay_get_gone(replay, 0), "wheel");
    sb_replay_close(replay);
    assert_int_equal(change_of(world, "toolbox"), SB_CHANGE_NEW);
    assert_dab(world, RIGID_NONE, -0.2f, 0);

    sb_recorder *recorder = record(world, "long.jsonl");
    dab(world, RIGID_NONE, 0.1f, 0xffff00);
    dab(world, raised, 0.1f, 0x0000ff);
    assert_int_equal(change_of(world, "toolbox"), SB_CHANGE_NONE);
    assert_ok(sb_move(world, sb_object_find(world, "body"), carried, &error));
    dab(world, rigid_compose(carried, raised), -0.05f, 0xff00ff);
    finish(world, recorder);

    body.applied = (sb_pose){{5, 5, 5}, props_turn(1, 0, 0, 30)};
    world = model_of(body, plain_part("toolbox", 7));
    saves_play(world, testing_path("long.jsonl"));
    sb_pose stands = rigid_compose(carried, raised);
    assert_dab(world, stands, -0.2f, 0xff0000);
    assert_dab(world, stands, -0.05f, 0xff00ff);
    assert_dab(world, stands, 0.1f, 0x0000ff);
    assert_dab(world, props_at(7, 0, 0), 0.1f, 0xffff00);
    assert_dab(world, props_at(7, 0, 0), -0.2f, 0);
    sb_world_destroy(world);
}

static void an_older_recording_gains_rests(void **state) {
    paint_both("old.jsonl", false);
    sb_world *world = model_of(plain_part("body", 0), plain_part("wheel", 3));
    saves_play(world, testing_path("old.jsonl"));
    sb_recorder *recorder = record(world, "old.jsonl");
    assert_ok(sb_record_rests(world, &error));
    uint64_t checksum = sb_world_get_info(world)->checksum;
    finish(world, recorder);

    world = model_of(plain_part("body", 0), plain_part("wheel", 3));
    saves_play(world, testing_path("old.jsonl"));
    assert_int_equal(sb_world_get_info(world)->checksum, checksum);
    sb_world_destroy(world);
    world = model_of(plain_part("body", 3), plain_part("wheel", 0));
    saves_play(world, testing_path("old.jsonl"));
    assert_dab(world, props_at(3, 0, 0), -0.2f, 0xff0000);
    assert_dab(world, RIGID_NONE, -0.2f, 0x00ff00);
    sb_world_destroy(world);
}

static void a_rest_with_bad_data_is_refused(void **state) {
    sb_world *world = model_of(plain_part("body", 0), plain_part("wheel", 3));
    uint8_t data[256];
    memset(data, 0xff, sizeof data);
    sb_event rest = sb_make_event(SB_OP_REST);
    rest.name = "body", rest.data = data;
    for (rest.data_size = sizeof data - 1; rest.data_size <= sizeof data; rest.data_size++)
        assert_refused(sb_apply(world, &rest, &error), SB_ERROR_ARGUMENT, "data: it does not describe a shape");
    assert_int_equal(change_of(world, "wheel"), SB_CHANGE_NONE);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_edit_keeps_the_paint), cmocka_unit_test(painting_goes_on_over_several_edits),
        cmocka_unit_test(an_older_recording_gains_rests), cmocka_unit_test(a_rest_with_bad_data_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
