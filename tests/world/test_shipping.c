// What a shipped game needs: point queries, one object's paint, groups, and scores of what can be reached.
#include "save/saves.h"

#include "api/world.h"

static sb_world *world_at(float density) {
    sb_world_def def = testing_world_def();
    def.density = density;
    return props_world_from(def);
}

static void fill(sb_world *world, sb_object object, sb_color color, float opacity) {
    sb_event event = sb_make_event(SB_OP_FILL);
    event.object = object, event.color = color, event.opacity = opacity;
    props_apply(world, event);
}

static sb_event dab(float x, float y, sb_color color) {
    return props_ray((sb_vec3){x, y, 1.5f}, (sb_vec3){x, y, 0}, color, 6, 30);
}

static sb_paint paint_at(sb_world *world, float x, float y) {
    return props_look(world, (sb_vec3){x, y, 1.5f}, (sb_vec3){x, y, 0});
}

static void a_sampler_follows_the_paint_and_bakes_nothing(void **state) {
    sb_world *world = world_at(128);
    sb_object wall = props_wall(world, 4);
    sb_sampler *sampler;
    assert_ok(sb_sampler_create(world, &sampler, &error));
    fill(world, wall, 0x336699, 0.5f);
    props_apply(world, dab(1, 1, 0xff0000));
    assert_ok(sb_sampler_update(sampler, false, &error));
    assert_true(sb_sampler_get(sampler, wall, 0.75f, 0.75f).cover == 0 && sb_world_get_info(world)->unbaked == 2);
    assert_ok(sb_update(world, &error));
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(sb_sampler_update(sampler, false, &error));
        testing_gl()->Finish();
    }
    assert_int_equal(sb_sampler_get(sampler, wall, 0.75f, 0.75f).color, 0xff0000);
    assert_int_equal(sb_sampler_get(sampler, wall, 0.1f, 0.2f).color, 0x336699);
    assert_near(sb_sampler_get(sampler, wall, 0.82f, 0.75f).cover, 0.5, 0.001);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_ok(sb_sampler_update(sampler, true, &error));
    assert_true(sb_sampler_get(sampler, wall, 0.75f, 0.75f).cover == 0 &&
                sb_sampler_get(sampler, (sb_object){0}, 0, 0).cover == 0);
    sb_sampler_destroy(sampler);
    sb_world_destroy(world);
}

static save paint_of(sb_world *world, sb_object object) {
    void *bytes;
    size_t size;
    assert_ok(sb_paint_save(world, object, &bytes, &size, &error));
    return (save){bytes, size};
}

// The wall is wider than any picture may be.
static void an_objects_paint_is_saved_dropped_and_restored_exactly(void **state) {
    sb_world *world = world_at(256);
    sb_mesh mesh = props_sheet(world, 40, 1, 4);
    sb_object wall = props_place(world, mesh, "wall", props_at(0, 0, 0));
    assert_true(sb_object_get_info(world, wall)->width > SB_MAX_TEXTURE_SIZE);
    sb_event chrome = dab(19, 0, 0xffffff), hide = sb_make_event(SB_OP_LAYER);
    chrome.finish = SB_FINISH_CHROME, chrome.layer = hide.layer = 3, hide.visible = SB_OFF;
    fill(world, wall, 0x102030, 0.7f);
    props_apply(world, dab(-3, 0, 0xff0000));
    props_apply(world, chrome);
    save saved = paint_of(world, wall);
    uint64_t hash = props_hash(world);
    assert_ok(sb_object_remove(world, wall, &error));
    assert_ok(sb_update(world, &error));
    assert_true(sb_world_get_info(world)->paint_bytes < 1 << 20);

    wall = props_place(world, mesh, "wall", props_at(0, 0, 0));
    props_apply(world, dab(5, 0, 0x00ff00));
    assert_refused(sb_paint_restore(world, wall, saved.bytes, saved.size - 1, 0, &error), SB_ERROR_FORMAT, "cut short");
    assert_ok(sb_paint_restore(world, wall, saved.bytes, saved.size, 0, &error));
    assert_int_equal(props_hash(world), hash);
    const canvas *top = canvas_store_find(&world->baker->store, sb_object_get_info(world, wall)->index, 3);
    assert_true(top->finished > 0 && top->finished == top->painted);
    props_apply(world, hide);
    assert_int_equal(paint_at(world, 19, 0).color, 0x102030);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_true(paint_at(world, 5, 0).color == 0x00ff00 && paint_at(world, -3, 0).cover == 0);

    sb_object crate = props_place(world, props_box(world, 1), "crate", props_at(0, 9, 0));
    assert_refused(sb_paint_restore(world, crate, saved.bytes, saved.size, 0, &error), SB_ERROR_ARGUMENT,
                   "crate: the paint was saved from another mesh");
    sb_save_free(saved.bytes);
    sb_world_destroy(world);
}

static void paint_is_copied_to_shards_and_to_another_scale(void **state) {
    sb_world *world = world_at(128);
    sb_mesh mesh = props_sheet(world, 2, 2, 1);
    sb_object wall = props_place(world, mesh, "wall", props_at(0, 0, 0)), large;
    props_apply(world, dab(0.5f, 0.3f, 0xff0000));
    props_apply(world, dab(-0.5f, 0, 0x0000ff));
    sb_object shard =
        props_place(world, props_box(world, 0.6f), "shard", (sb_pose){{0.5f, 0.2f, -0.31f}, props_turn(0, 0, 1, 30)});
    sb_object_def def = sb_make_object_def(mesh);
    def.pose = props_at(10, 0, 0), def.scale = (sb_vec3){-2, 3, 1};
    assert_ok(sb_object_add(world, &def, &large, &error));
    assert_ok(sb_paint_copy(world, wall, shard, 1, 0, &error));
    assert_ok(sb_paint_copy(world, wall, large, 0, 0, &error));
    assert_ok(sb_object_remove(world, wall, &error));
    assert_true(paint_at(world, 0.5f, 0.3f).color == 0xff0000 && paint_at(world, 0.5f, 0.3f).cover > 0.99f);
    assert_true(paint_at(world, 0.5f, 0.05f).cover == 0);
    assert_true(props_look(world, (sb_vec3){0.5f, 0.3f, -2}, (sb_vec3){0.5f, 0.3f, 0}).cover == 0);
    assert_true(paint_at(world, 9, 0.9f).color == 0xff0000 && paint_at(world, 11, 0).color == 0x0000ff);
    assert_true(paint_at(world, 11, 0.9f).cover == 0);
    sb_world_destroy(world);
}

static void send_nowhere(void *user, const sb_event *event) {
}

static void groups_that_wait_for_the_server_stay_apart(void **state) {
    sb_world *world = world_at(64);
    sb_mesh mesh = props_sheet(world, 0.5f, 0.5f, 1);
    sb_object parts[] = {props_place(world, mesh, "one", props_at(0, 0, 0)),
                         props_place(world, mesh, "other", props_at(1, 0, 0))};
    sb_peer *peer;
    assert_ok(sb_peer_create(world, 1, send_nowhere, NULL, &peer, &error));
    for (int i = 0; i < 2; i++)
        assert_ok(sb_group(world, &parts[i], 1, &error));
    while (sb_peer_waiting(peer) > 0)
        assert_ok(sb_peer_confirm(peer, &error));
    uint32_t one = sb_object_get_info(world, parts[0])->group, other = sb_object_get_info(world, parts[1])->group;
    assert_true(one > 0 && other > 0 && one != other);
    sb_peer_destroy(peer);
    sb_world_destroy(world);
}

static void a_group_is_moved_ignored_and_scored_as_one(void **state) {
    sb_world *world = world_at(64);
    sb_mesh mesh = props_sheet(world, 0.5f, 0.5f, 1);
    sb_object wall = props_wall(world, 4), parts[] = {props_place(world, mesh, "head", props_at(0, 0, 0.5f)),
                                                      props_place(world, mesh, "arm", props_at(1, 0, 0.5f))};
    assert_ok(sb_group(world, parts, 2, &error));
    assert_ok(sb_group_move(world, parts[0], (sb_pose){{0, -1, 0.5f}, props_turn(0, 0, 1, 90)}, &error));
    sb_vec3 arm = sb_object_get_info(world, parts[1])->pose.position;
    assert_near(fabsf(arm.x) + fabsf(arm.y), 0, 1e-6);
    sb_event through = dab(0, 0, 0xff0000);
    through.ignore = parts[0];
    props_apply(world, through);
    assert_int_equal(sb_raycast(world, through.from, through.dir, 9, parts[0]).object.id, wall.id);
    assert_true(paint_at(world, 0, 0).cover == 0);
    assert_int_equal(props_look(world, (sb_vec3){0, 0, 0.2f}, (sb_vec3){0}).color, 0xff0000);

    sb_score *score;
    fill(world, parts[1], 0xff0000, 1);
    assert_ok(sb_score_create(world, (sb_color[]){0xff0000}, 1, 0.1f, &score, &error));
    assert_ok(sb_score_update(score, true, &error));
    assert_near(sb_score_get_group(score, parts[0]).total, 0.5, 1e-5);
    assert_near(sb_score_get_group(score, parts[0]).areas[0], 0.25, 1e-5);
    assert_near(sb_score_get_group(score, wall).total, 16, 1e-4);
    sb_score_destroy(score);
    sb_world_destroy(world);
}

static void a_group_is_bent_as_one(void **state) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, weights[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    sb_world *world = world_at(16);
    sb_object parts[3] = {props_wall(world, 1)};
    for (uint16_t joint = 0; joint < 2; joint++) {
        const uint16_t joints[12] = {joint, 0, 0, 0, joint, 0, 0, 0, joint};
        sb_mesh_def def = sb_make_mesh_def(positions, 3, (const uint32_t[]){0, 1, 2}, 1);
        def.joints = joints, def.weights = weights, def.joint_count = joint + 1;
        sb_mesh mesh;
        assert_ok(sb_mesh_add(world, &def, &mesh, &error));
        parts[joint + 1] = props_place(world, mesh, "limb", props_at(0, 0, 0));
    }
    const mat4s joints[] = {glms_translate_make(v3(0, 0, 2)), glms_translate_make(v3(0, 0, 5))};
    assert_ok(sb_group(world, parts, 3, &error));
    assert_refused(sb_group_bend(world, parts[0], joints->raw[0], 1, &error), SB_ERROR_ARGUMENT, "its mesh has 2");
    assert_ok(sb_group_bend(world, parts[0], joints->raw[0], 2, &error));
    assert_true(sb_object_get_bent_geometry(world, parts[1])->positions[2] == 2);
    assert_true(sb_object_get_bent_geometry(world, parts[2])->positions[2] == 5);
    sb_world_destroy(world);
}

static sb_tally dirt_of(sb_score *score, sb_object object) {
    assert_ok(sb_score_update(score, true, &error));
    return sb_score_get(score, object);
}

// The floor is the wall, so up is +Z. A post is half sunk into it.
static void a_crate_on_a_floor_can_be_all_clean(void **state) {
    sb_world *world = world_at(128);
    sb_object floor = props_wall(world, 3),
              crate = props_place(world, props_box(world, 1), "crate", props_at(0, 0, 0.5f));
    sb_object slab = props_place(world, props_box(world, 2), "slab", props_at(9, 0, -1)),
              post = props_place(world, props_box(world, 1), "post", props_at(9, 0, 0));
    const sb_object dirty[] = {floor, crate, slab, post};
    for (int i = 0; i < 4; i++)
        fill(world, dirty[i], 0x403020, 0.4f);
    sb_score_def def = sb_make_score_def((const sb_color[]){0x403020}, 1, 1);
    sb_score *all, *reached;
    assert_ok(sb_score_create_with(world, &def, &all, &error));
    assert_true(dirt_of(all, crate).areas[0] == 0);
    sb_score_destroy(all);
    def.threshold = 0.1f;
    assert_ok(sb_score_create_with(world, &def, &all, &error));
    def.least_gap = 0.01f;
    assert_ok(sb_score_create_with(world, &def, &reached, &error));
    assert_between(dirt_of(reached, crate).total, 4.7, 5);
    assert_near(dirt_of(reached, crate).areas[0], dirt_of(reached, crate).total, 1e-4);
    assert_between(dirt_of(reached, floor).total, 7.7, 8);
    assert_between(dirt_of(reached, post).total, 2.7, 3);

    for (int i = 0; i < 9; i++) {
        sb_vec3 from = {(float)(i % 3 - 1) * 3, (float)(i / 3 - 1) * 3, 3}; // NOLINT(bugprone-integer-division)
        sb_event wash = props_ray(from, (sb_vec3){0, 0, 0.3f}, 0, 50, 200);
        wash.finish = SB_FINISH_BUFF, wash.range = 20;
        props_apply(world, wash);
    }
    assert_true(dirt_of(reached, crate).areas[0] == 0 && dirt_of(reached, floor).areas[0] == 0);
    assert_near(dirt_of(all, crate).areas[0], 1, 0.1);
    def.threshold = 0;
    assert_refused(sb_score_create_with(world, &def, &(sb_score *){0}, &error), SB_ERROR_ARGUMENT, "threshold");
    sb_score_destroy(all);
    sb_score_destroy(reached);
    sb_world_destroy(world);
}

// One mesh has two boxes that overlap by half, and a floor that lies under a sheet with one side.
static void faces_that_are_buried_in_their_own_mesh_are_left_out(void **state) {
    sb_world *world = world_at(128);
    const sb_geometry *box =
        sb_object_get_info(world, props_place(world, props_box(world, 1), "", props_at(0, 9, 0)))->geometry;
    vec3s positions[72];
    uint32_t indices[72];
    for (uint32_t i = 0; i < 72; i++)
        positions[indices[i] = i] =
            glms_vec3_adds(((const vec3s *)box->positions)[box->indices[i % 36]], i < 36 ? 0 : 0.5f);
    sb_mesh_def def = sb_make_mesh_def(positions->raw, 72, indices, 24);
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    sb_object pair = props_place(world, mesh, "pair", props_at(9, 0, 0)), floor = props_wall(world, 1);
    props_place(world, props_sheet(world, 2, 2, 1), "roof", props_at(0, 0, 0.5f));
    sb_score_def scored = sb_make_score_def((const sb_color[]){0}, 1, 1);
    sb_score *score;
    scored.least_gap = 0.01f;
    assert_ok(sb_score_create_with(world, &scored, &score, &error));
    assert_between(dirt_of(score, pair).total, 10.1, 10.5);
    assert_true(dirt_of(score, floor).total == 1);
    sb_score_destroy(score);
    sb_world_destroy(world);
}

static void a_removed_picture_stays_for_the_strokes_that_need_it(void **state) {
    sb_world *world = props_world(64), *loaded = props_world(64);
    props_wall(world, 2), props_wall(loaded, 2);
    props_add_picture(world);
    sb_event decal = dab(0, 0, 0), removal = sb_make_event(SB_OP_REMOVE_IMAGE);
    decal.op = SB_OP_DECAL, decal.image = removal.image = 1;
    props_apply(world, decal);
    uint64_t hash = props_hash(world);
    props_apply(world, removal);
    saves_apply(world, SB_OP_UNDO, 0);
    saves_copy(world, true, loaded);
    saves_apply(loaded, SB_OP_REDO, 0);
    assert_int_equal(props_hash(loaded), hash);
    assert_refused(sb_apply(loaded, &decal, &error), SB_ERROR_NOT_FOUND, "no picture has the number 1");
    sb_world_destroy(world);
    sb_world_destroy(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sampler_follows_the_paint_and_bakes_nothing),
                                       cmocka_unit_test(an_objects_paint_is_saved_dropped_and_restored_exactly),
                                       cmocka_unit_test(paint_is_copied_to_shards_and_to_another_scale),
                                       cmocka_unit_test(groups_that_wait_for_the_server_stay_apart),
                                       cmocka_unit_test(a_group_is_moved_ignored_and_scored_as_one),
                                       cmocka_unit_test(a_group_is_bent_as_one),
                                       cmocka_unit_test(a_crate_on_a_floor_can_be_all_clean),
                                       cmocka_unit_test(faces_that_are_buried_in_their_own_mesh_are_left_out),
                                       cmocka_unit_test(a_removed_picture_stays_for_the_strokes_that_need_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
