// Meshes that bend: where their vertices go, what rays and drips meet, and what is refused.
#include "world/strip.h"

#define RED 0xff0000

static const sb_vec3 scale = {2, 0.5f, 3};

static sb_object place_scaled(sb_world *world, strip_kind kind) {
    sb_object_def def = sb_make_object_def(strip_add(world, kind));
    def.scale = scale;
    sb_object object;
    assert_ok(sb_object_add(world, &def, &object, &error));
    return object;
}

static void assert_vertex(const sb_geometry *bent, size_t vertex, double x, double y, double z) {
    assert_near(bent->positions[3 * vertex], x * scale.x, 1e-5);
    assert_near(bent->positions[3 * vertex + 1], y * scale.y, 1e-5);
    assert_near(bent->positions[3 * vertex + 2], z * scale.z, 1e-5);
}

// The morph targets come first. Joint 0 then lifts by 0.1, and joint 1 turns by 40 degrees about Y.
static void skinned_vertices_follow_morph_targets_and_then_joints(void **state) {
    sb_world *world = props_world(32);
    sb_object object = place_scaled(world, STRIP_SKINNED);
    const float c = cosf(0.6981317f), s = sinf(0.6981317f);
    const float joints[] = {1, 0, 0,  0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.1f, 0, 1,
                            c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0,    0, 1};
    assert_ok(sb_bend(world, object, joints, 2, (float[]){0, -0.5f}, 2, &error));
    const sb_geometry *bent = sb_object_get_bent_geometry(world, object);
    const strip made = strip_make();
    assert_int_equal(bent->triangle_count, STRIP_TRIANGLES);
    for (size_t v = 0; v < bent->vertex_count; v++) {
        double x = made.positions[bent->sources[v]][0], y = made.positions[bent->sources[v]][1];
        double z = -0.15 * (1 - x * x), right = x > 0 ? 1 : x == 0 ? 0.25 : 0, left = 1 - right;
        assert_vertex(bent, v, left * x + right * (c * x + s * z), y + left * 0.1, left * z + right * (c * z - s * x));
        // A normal stays square to its surface under the uneven scale.
        if (x > 0)
            assert_near(bent->normals[3 * v] / bent->normals[3 * v + 2], (s / scale.x) / (c / scale.z), 1e-4);
    }
    sb_world_destroy(world);
}

static void morph_targets_add_up_and_cloth_goes_where_it_is_told(void **state) {
    sb_world *world = props_world(32);
    sb_object morphed = place_scaled(world, STRIP_MORPHED), cloth = place_scaled(world, STRIP_CLOTH);
    strip made = strip_make();
    assert_ok(sb_bend(world, morphed, NULL, 0, (float[]){0.4f, 2}, 2, &error));
    const sb_geometry *bent = sb_object_get_bent_geometry(world, morphed);
    for (size_t v = 0; v < bent->vertex_count; v++) {
        const float *at = made.positions[bent->sources[v]];
        double right = at[0] > 0 ? 1 : at[0] == 0 ? 0.25 : 0;
        assert_vertex(bent, v, at[0] - 0.4 * right, at[1], 0.2 * right + 0.6 * (1 - at[0] * at[0]));
    }
    for (size_t v = 0; v < STRIP_VERTICES; v++)
        made.positions[v][2] = made.positions[v][1];
    assert_ok(sb_set_vertices(world, cloth, *made.positions, STRIP_VERTICES, &error));
    bent = sb_object_get_bent_geometry(world, cloth);
    for (size_t v = 0; v < bent->vertex_count; v++) {
        const float *at = made.positions[bent->sources[v]];
        assert_vertex(bent, v, at[0], at[1], at[1]);
        assert_near(bent->normals[3 * v + 1], -scale.z / hypotf(scale.y, scale.z), 1e-5);
    }
    sb_world_destroy(world);
}

static sb_hit cast_at(const sb_world *world, float x, float y) {
    return sb_raycast(world, (sb_vec3){x, y, 2}, (sb_vec3){0, 0, -1}, 9, (sb_object){0});
}

static void ray_casts_meet_each_instance_in_its_own_pose(void **state) {
    for (strip_kind kind = 0; kind < STRIP_KINDS; kind++) {
        sb_world *world = props_world(32);
        sb_mesh mesh = strip_add(world, kind);
        sb_object folded = props_place(world, mesh, "folded", props_at(0, 0, 0));
        sb_object half = props_place(world, mesh, "half", props_at(0, 2, 0));
        props_place(world, mesh, "still", props_at(0, 4, 0));
        strip_fold(world, folded, kind, 1);
        strip_fold(world, half, kind, 0.5f);
        sb_hit hit = cast_at(world, -0.5f, 0.1f);
        assert_true(hit.object.id == folded.id);
        assert_near(hit.distance, 1.5, 1e-5);
        assert_near(hit.u, 0.75, 1e-5);
        assert_near(hit.v, 0.6, 1e-5);
        assert_int_equal(cast_at(world, 0.5f, 0).object.id, 0);
        assert_near(cast_at(world, 0.25f, 2).distance, 1.75, 1e-5);
        assert_near(cast_at(world, 0.75f, 4).distance, 2, 1e-5);

        sb_vec3 corners[3];
        assert_int_equal(sb_triangles_near(world, (sb_vec3){-0.3f, 0, 0.55f}, 0.06f, corners, 1), 1);
        assert_int_equal(sb_triangles_near(world, (sb_vec3){0.7f, 0, 0}, 0.1f, corners, 1), 0);
        sb_world_destroy(world);
    }
}

// At the point of the strip that has this x in the still pose.
static float cover_at(sb_world *world, sb_object object, float x) {
    sb_paint paint;
    assert_ok(sb_paint_at(world, object, (x + 1) / 2, 0.5f, &paint, &error));
    return paint.cover;
}

// The ray is baked only after the strip has unfolded again.
static void a_fold_takes_the_paint_and_shadows_what_is_behind_it(void **state) {
    for (strip_kind kind = 0; kind < STRIP_KINDS; kind++) {
        sb_world *world = props_world(64);
        sb_mesh mesh = strip_add(world, kind);
        sb_object folded = props_place(world, mesh, "folded", props_at(0, 0, 0));
        sb_object still = props_place(world, mesh, "still", props_at(0, 2, 0));
        sb_object wall = props_place(world, props_sheet(world, 2, 6, 1), "wall", props_at(0, 0, -0.2f));
        strip_fold(world, folded, kind, 1);
        for (int y = 0; y <= 2; y += 2)
            for (int side = -1; side <= 1; side += 2) {
                float x = 0.5f * (float)side;
                props_apply(world, props_ray((sb_vec3){x, (float)y, 2}, (sb_vec3){x, (float)y, 0.5f}, RED, 8, 1));
            }
        strip_fold(world, folded, kind, 0);
        assert_near(cover_at(world, folded, 0.5f), 1 - exp(-1), 0.02);
        assert_true(cover_at(world, folded, -0.5f) == 0);
        assert_near(cover_at(world, still, -0.5f), 1 - exp(-0.5625), 0.02);
        assert_near(cover_at(world, still, 0.5f), 1 - exp(-0.5625), 0.02);
        assert_true(cover_at(world, wall, -0.5f) == 0);
        assert_near(cover_at(world, wall, 0.5f), 1 - exp(-2.25 / 4.84), 0.03);
        assert_near(props_look(world, (sb_vec3){0.5f, 0, 2}, (sb_vec3){0.5f, 0, 0}).cover, 1 - exp(-1), 0.02);
        sb_world_destroy(world);
    }
}

static void note_drip(void *user, const sb_event *event) {
    if (event->op == SB_OP_DRIP)
        *(sb_event *)user = *event;
}

static void a_drip_runs_on_with_the_surface_that_carries_it(void **state) {
    sb_world *world = props_world(32);
    sb_object object = props_place(world, strip_add(world, STRIP_SKINNED), "strip", props_at(0, 0, 0));
    sb_event drip = {0};
    sb_listen(world, note_drip, &drip);
    sb_can *can;
    assert_ok(sb_can_create(world, &can, &error));
    sb_grip grip = sb_make_grip();
    grip.nozzle = (sb_vec3){0.5f, 0.3f, 0.15f};
    grip.aim = (sb_vec3){0, 0, -1};
    for (int step = 0; step <= 60; step++) {
        grip.time = step / 30.0;
        grip.pressure = step < 60 ? 1.0f : 0.0f;
        assert_ok(sb_can_update(can, &grip, &error));
    }
    assert_near(drip.to.x, 0.5, 0.05);
    for (int step = 1; step <= 20; step++) {
        strip_fold(world, object, STRIP_SKINNED, (float)step / 20);
        grip.time += 0.01;
        assert_ok(sb_can_update(can, &grip, &error));
    }
    grip.time += 1;
    assert_ok(sb_can_update(can, &grip, &error));
    assert_near(drip.to.x, -0.5, 0.05);
    assert_near(drip.to.z, 0.5, 1e-4);
    assert_between(drip.to.y, -0.5, 0.3);
    sb_can_destroy(can);
    sb_world_destroy(world);
}

static void bad_meshes_are_refused_with_the_cause(void **state) {
    sb_world *world = props_world(32);
    strip made = strip_make();
    sb_mesh_def def = strip_def(&made, STRIP_SKINNED);
    sb_mesh mesh;
    made.joints[7][3] = 2;
    assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_ARGUMENT, "vertex 7 uses joint 2");
    made.joints[7][3] = 0;
    const float weights[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        made.weights[3][0] = weights[i];
        assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_ARGUMENT, "vertex 3: its weights");
    }
    made.weights[3][0] = 1;
    made.morphs[1][9][1] = NAN;
    assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_ARGUMENT, "target 1: its change to vertex 9");
    made.morphs[1][9][1] = 0;
    def.cloth = true;
    assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_ARGUMENT, "cloth cannot have joints");
    def.cloth = false;
    def.joint_count = SB_MAX_JOINTS + 1;
    assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_LIMIT, "the limits are");
    def.joint_count = 2;
    def.weights = NULL;
    assert_refused(sb_mesh_add(world, &def, &mesh, &error), SB_ERROR_ARGUMENT, "needs joints, weights");
    sb_world_destroy(world);
}

static void bad_poses_are_refused_and_leave_the_last_one(void **state) {
    sb_world *world = props_world(32);
    sb_object skinned = props_place(world, strip_add(world, STRIP_SKINNED), "skinned", props_at(0, 0, 0));
    sb_object cloth = props_place(world, strip_add(world, STRIP_CLOTH), "cloth", props_at(0, 2, 0));
    sb_object rigid = props_place(world, props_box(world, 1), "rigid", props_at(0, 4, 0));
    strip_fold(world, skinned, STRIP_SKINNED, 1);
    strip_fold(world, cloth, STRIP_CLOTH, 1);
    float joints[48] = {0}, morphs[2] = {0};
    const sb_result wrong = SB_ERROR_ARGUMENT;
    assert_refused(sb_bend(world, skinned, joints, 3, morphs, 2, &error), wrong, "skinned: 3 joints and 2 morph");
    assert_refused(sb_bend(world, skinned, joints, 2, morphs, 1, &error), wrong, "its mesh has 2 and 2");
    assert_refused(sb_bend(world, skinned, NULL, 2, morphs, 2, &error), wrong, "are NULL");
    assert_refused(sb_bend(world, skinned, joints, 2, (float[]){0, INFINITY}, 2, &error), wrong, "morph target 1");
    joints[20] = NAN;
    assert_refused(sb_bend(world, skinned, joints, 2, morphs, 2, &error), wrong, "skinned: joint 1");
    assert_refused(sb_bend(world, rigid, joints, 1, NULL, 0, &error), wrong, "rigid: its mesh has no joints");
    strip made = strip_make();
    assert_refused(sb_set_vertices(world, skinned, *made.positions, STRIP_VERTICES, &error), wrong, "is not cloth");
    assert_refused(sb_set_vertices(world, cloth, *made.positions, 84, &error), wrong, "84 positions");
    made.positions[12][2] = NAN;
    assert_refused(sb_set_vertices(world, cloth, *made.positions, STRIP_VERTICES, &error), wrong, "cloth: vertex 12");
    sb_event event = sb_make_event(SB_OP_BEND);
    event.object = skinned;
    event.data = joints;
    event.data_size = 20;
    assert_refused(sb_apply(world, &event, &error), wrong, "20 bytes, and a bend of skinned takes 136");
    assert_near(cast_at(world, -0.5f, 0).distance, 1.5, 1e-5);
    assert_near(cast_at(world, -0.5f, 2).distance, 1.5, 1e-5);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinned_vertices_follow_morph_targets_and_then_joints),
        cmocka_unit_test(morph_targets_add_up_and_cloth_goes_where_it_is_told),
        cmocka_unit_test(ray_casts_meet_each_instance_in_its_own_pose),
        cmocka_unit_test(a_fold_takes_the_paint_and_shadows_what_is_behind_it),
        cmocka_unit_test(a_drip_runs_on_with_the_surface_that_carries_it),
        cmocka_unit_test(bad_meshes_are_refused_with_the_cause),
        cmocka_unit_test(bad_poses_are_refused_and_leave_the_last_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
