// The can: line widths, sweeps, and drips.
#include "support/props.h"

enum { MOST_DRIPS = 4096 };

typedef struct studio {
    sb_world *world;
    sb_can *can;
    sb_grip grip;
    sb_event drips[MOST_DRIPS], last_spray;
    int drip_count, strokes;
    double amount;
} studio;

static void hear(void *user, const sb_event *event) {
    studio *studio = user;
    studio->strokes += event->op == SB_OP_STROKE;
    if (event->op == SB_OP_SPRAY)
        studio->amount += (studio->last_spray = *event).amount;
    if (event->op == SB_OP_DRIP && studio->drip_count < MOST_DRIPS)
        studio->drips[studio->drip_count++] = *event;
}

static void start_over(studio *studio) {
    sb_can_dry(studio->can);
    sb_reset(studio->world);
    studio->grip = sb_make_grip();
    studio->grip.color = 0xff0000;
    studio->drip_count = studio->strokes = 0;
    studio->amount = 0;
}

static int set_up(void **state) {
    studio *made = *state = calloc(1, sizeof *made);
    made->world = props_world_from(testing_world_def());
    assert_ok(sb_can_create(made->world, &made->can, &error));
    sb_listen(made->world, hear, made);
    start_over(made);
    return 0;
}

static int tear_down(void **state) {
    studio *studio = *state;
    sb_can_destroy(studio->can);
    sb_world_destroy(studio->world);
    free(studio);
    return 0;
}

// Carries the can along x at this pressure, and then releases it.
static void sweep(studio *studio, sb_vec3 from, float length, double seconds, int rate, float pressure) {
    int frames = (int)lround(seconds * rate);
    double start = studio->grip.time;
    for (int i = 0; i <= frames; i++) {
        studio->grip.time = start + seconds * i / frames;
        studio->grip.nozzle = (sb_vec3){from.x + length * (float)i / (float)frames, from.y, from.z};
        studio->grip.pressure = i < frames ? pressure : 0;
        assert_ok(sb_can_update(studio->can, &studio->grip, &error));
    }
}

static void rest(studio *studio, double seconds) {
    sweep(studio, studio->grip.nozzle, 0, seconds, 30, 0);
}

// Of a line along x, where it is at least half covered. In centimetres.
static double line_width(studio *studio, sb_object wall) {
    props_canvas canvas = props_read(studio->world, wall);
    int covered = 0;
    for (int y = 0; y < canvas.height; y++)
        for (int x = canvas.width / 2 - 20; x < canvas.width / 2 + 20; x++)
            covered += props_channel(&canvas, x, y, 3) > 0.5;
    free(canvas.texels);
    return covered / 40.0 * 60 / canvas.height;
}

static void lines_are_as_wide_as_real_caps(void **state) {
    studio *studio = *state;
    sb_object wall = props_wall(studio->world, 0.6f);
    const double centimetres[][2] = {{0.4, 2.5}, {1, 4}, {3, 15}, {1.5, 8}};
    for (sb_cap cap = SB_CAP_SKINNY; cap <= SB_CAP_CALLIGRAPHY; cap++) {
        double widths[2];
        for (int far = 0; far < 2; far++) {
            start_over(studio);
            studio->grip.cap = cap, studio->grip.roll = 90, studio->grip.drips = false;
            sweep(studio, (sb_vec3){-0.2f, 0, far ? 0.4f : 0.1f}, 0.4f, 0.6, 60, 1);
            widths[far] = line_width(studio, wall);
            assert_between(widths[far], centimetres[cap][0], centimetres[cap][1]);
        }
        assert_between(widths[1] / widths[0], 2, 4);
    }
    start_over(studio);
    studio->grip.cap = SB_CAP_CALLIGRAPHY;
    sweep(studio, (sb_vec3){-0.2f, 0, 0.4f}, 0.4f, 0.6, 60, 1);
    assert_between(line_width(studio, wall), 1.5, 3);
}

static void a_fast_sweep_is_one_line_of_the_same_paint_at_any_frame_rate(void **state) {
    studio *studio = *state;
    sb_object wall = props_place(studio->world, props_sheet(studio->world, 2.2f, 0.2f, 1), "wall", props_at(0, 0, 0));
    for (int rate = 15; rate <= 240; rate *= 4) {
        start_over(studio);
        sweep(studio, (sb_vec3){-1, 0, 0.2f}, 2, 0.2, rate, 1);
        sb_event second = sb_make_event(SB_OP_SPRAY);
        studio->grip.pressure = 1;
        sb_can_preview(&studio->grip, &second);
        assert_near(studio->amount / (0.2 * second.amount), 1, 1e-4);
        assert_near(props_film(studio->world, wall, 0.44) / studio->amount, 1, 0.03);
        props_canvas canvas = props_read(studio->world, wall);
        for (int x = canvas.width / 15; x < canvas.width * 14 / 15; x++) {
            double across = 0;
            for (int y = 0; y < canvas.height; y++)
                across += props_channel(&canvas, x, y, 3) + props_channel(&canvas, x + 1, y, 3);
            assert_between(across / 2, 1.5, 7);
        }
        free(canvas.texels);
        assert_true(studio->strokes == 1 && studio->drip_count == 0);
    }
}

static void pressure_scales_the_flow_and_a_light_touch_spits(void **state) {
    studio *studio = *state;
    props_wall(studio->world, 0.6f);
    sweep(studio, (sb_vec3){-0.2f, 0, 0.2f}, 0.4f, 0.5, 60, 1);
    double full = studio->amount;
    float near_grain = studio->last_spray.grain;
    assert_true(studio->last_spray.spit == 0);
    start_over(studio);
    studio->grip.flow = 3;
    sweep(studio, (sb_vec3){-0.2f, 0, 0.4f}, 0.4f, 0.5, 60, 0.2f);
    assert_near(studio->amount / full, 0.6, 1e-4);
    assert_true(studio->last_spray.spit > 0 && studio->last_spray.grain > near_grain);
}

static void the_briefest_click_leaves_a_mark(void **state) {
    studio *studio = *state;
    props_wall(studio->world, 0.6f);
    sweep(studio, (sb_vec3){0, 0, 0.25f}, 0, 0.001, 1000, 1);
    assert_between(props_look(studio->world, (sb_vec3){0, 0, 1}, (sb_vec3){0}).cover, 0.9, 1);
}

static void a_can_paints_and_drips_through_its_holder(void **state) {
    studio *studio = *state;
    props_wall(studio->world, 0.6f);
    studio->grip.ignore =
        props_place(studio->world, props_sheet(studio->world, 1, 1, 1), "holder", props_at(0, 0, 0.1f));
    sweep(studio, (sb_vec3){0, 0.2f, 0.15f}, 0, 1, 60, 1);
    rest(studio, 2);
    assert_true(props_film(studio->world, studio->grip.ignore, 1) == 0);
    assert_true(studio->drip_count > 0 && studio->drips[0].from.z == 0);
    assert_between(props_look(studio->world, (sb_vec3){0, 0.2f, 0.05f}, (sb_vec3){0, 0.2f, 0}).cover, 0.9, 1);
}

static void only_paint_that_piles_up_drips(void **state) {
    studio *studio = *state;
    props_wall(studio->world, 0.6f);
    for (sb_cap cap = SB_CAP_SKINNY; cap <= SB_CAP_CALLIGRAPHY; cap++)
        for (int way = 0; way < 4; way++) {
            start_over(studio);
            studio->grip.cap = cap, studio->grip.drips = way != 2;
            studio->grip.finish = way == 3 ? SB_FINISH_BUFF : SB_FINISH_MATTE;
            sweep(studio, (sb_vec3){-0.2f, 0.2f, 0.15f}, way ? 0 : 0.4f, way ? 1 : 0.4, 60, 1);
            rest(studio, 2);
            assert_int_equal(studio->drip_count > 0, way == 1);
        }
}

static void a_drip_runs_down_thins_and_ends_in_a_bead(void **state) {
    studio *studio = *state;
    for (int scaled = 0; scaled < 2; scaled++) {
        float s = scaled ? 0.1f : 1;
        start_over(studio);
        sb_object wall = props_place(studio->world, props_sheet(studio->world, 0.3f * s, s, 1), "", props_at(0, 0, 0));
        studio->grip.cap = SB_CAP_SKINNY, studio->grip.scale = s;
        sweep(studio, (sb_vec3){0, 0.4f * s, 0.15f * s}, 0, 0.6, 60, 1);
        rest(studio, 8);
        int count = studio->drip_count;
        // There may be several runs, so this follows the last back from its bead.
        const sb_event *bead = &studio->drips[count - 1], *first = bead, *last = bead;
        float widest = 0;
        for (const sb_event *length = bead; length-- > studio->drips;)
            if (hypotf(length->to.x - first->from.x, length->to.y - first->from.y) < 3e-4f * s) {
                first = length;
                last = last == bead ? length : last;
                widest = fmaxf(widest, length->radius);
            }
        assert_ptr_not_equal(last, bead);
        assert_between((first->from.y - bead->to.y) / s, 0.05, 0.6);
        assert_near(bead->to.x / s, 0, 0.02);
        assert_true(last->radius < 0.8f * widest && bead->radius > 1.4f * last->radius);
        if (!scaled)
            assert_between(props_look(studio->world, (sb_vec3){0, 0, 1}, bead->to).cover, 0.9, 1);
        rest(studio, 2);
        assert_int_equal(studio->drip_count, count);
        assert_ok(sb_object_remove(studio->world, wall, &error));
    }
}

// Two quads, one above the other, whose islands lie apart and turned in the canvas.
static sb_object add_seamed_wall(sb_world *world) {
    const float positions[] = {-.1f, 0,    0, .1f, 0,    0, .1f, .2f, 0, -.1f, .2f, 0,
                               -.1f, -.2f, 0, .1f, -.2f, 0, .1f, 0,   0, -.1f, 0,   0};
    const float uvs[] = {.05f, .05f, .45f, .05f, .45f, .45f, .05f, .45f,
                         .55f, .95f, .55f, .55f, .95f, .55f, .95f, .95f};
    sb_mesh_def def = sb_make_mesh_def(positions, 8, (const uint32_t[]){0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}, 4);
    def.uvs = uvs;
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    return props_place(world, mesh, "seamed", props_at(0, 0, 0));
}

static void a_drip_crosses_a_seam_unbroken(void **state) {
    studio *studio = *state;
    assert_true(sb_object_get_info(studio->world, add_seamed_wall(studio->world))->uvs_kept);
    sweep(studio, (sb_vec3){0, 0.04f, 0.12f}, 0, 0.8, 60, 1);
    rest(studio, 4);
    for (int mm = 10; mm > -30; mm--) {
        float most = 0;
        for (int x = -12; x <= 12; x++) {
            sb_vec3 at = {(float)x / 1000, (float)mm / 1000, 0};
            most = fmaxf(most, props_look(studio->world, (sb_vec3){at.x, at.y, 1}, at).cover);
        }
        assert_between(most, 0.9, 1);
    }
}

static void runs_follow_the_new_down_of_a_turned_crate(void **state) {
    studio *studio = *state;
    sb_object crate = props_place(studio->world, props_box(studio->world, 0.5f), "crate", props_at(0, 0, 0));
    sweep(studio, (sb_vec3){0, 0, 0.4f}, 0, 0.5, 60, 1);
    int before = studio->drip_count;
    assert_ok(sb_move(studio->world, crate, (sb_pose){{0}, props_turn(0, 0, 1, 90)}, &error));
    rest(studio, 8);
    assert_between(studio->drip_count - before, 10, MOST_DRIPS);
    const sb_event *bead = &studio->drips[studio->drip_count - 1];
    assert_between(bead->to.y, -0.25, -0.05);
    // Turned back, the paint that ran down lies to the left.
    assert_ok(sb_move(studio->world, crate, props_at(0, 0, 0), &error));
    sb_vec3 at = {bead->to.y, -bead->to.x, 0.25f};
    assert_between(props_look(studio->world, (sb_vec3){at.x, at.y, 1}, at).cover, 0.9, 1);
}

static void a_run_goes_over_an_edge(void **state) {
    studio *studio = *state;
    props_place(studio->world, props_box(studio->world, 0.3f), "crate", (sb_pose){{0}, props_turn(1, 0, 0, -30)});
    sweep(studio, (sb_vec3){0, -0.02f, 0.3f}, 0, 1, 60, 1);
    rest(studio, 8);
    bool under = false;
    for (int i = 0; i < studio->drip_count; i++)
        under |= studio->drips[i].to.y < -0.075f && studio->drips[i].dir.y > 0;
    assert_true(under);
}

static void bad_grips_are_refused(void **state) {
    studio *studio = *state;
    sb_grip grip = sb_make_grip();
    grip.pressure = NAN;
    assert_refused(sb_can_update(studio->can, &grip, &error), SB_ERROR_ARGUMENT, "pressure");
    grip.pressure = 1, grip.aim.z = 0;
    assert_refused(sb_can_update(studio->can, &grip, &error), SB_ERROR_ARGUMENT, "aim");
    rest(studio, 1);
    grip.aim.z = -1;
    assert_refused(sb_can_update(studio->can, &grip, &error), SB_ERROR_ARGUMENT, "time");
    assert_int_equal(studio->strokes, 0);
}

// Seven passes of 3.4 m, at a brisk arm's 1.5 m/s, with the can 25 cm from the wall.
static void a_roller_lays_a_base_coat_in_seconds_with_a_hard_edge(void **state) {
    studio *studio = *state;
    sb_world_def def = testing_world_def();
    def.density = 128;
    sb_world *world = props_world_from(def);
    static const float corners[] = {-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0};
    sb_mesh_def mesh_def = sb_make_mesh_def(corners, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2);
    sb_mesh mesh;
    sb_object wall;
    assert_ok(sb_mesh_add(world, &mesh_def, &mesh, &error));
    sb_object_def object_def = sb_make_object_def(mesh);
    assert_ok(sb_object_add(world, &object_def, &wall, &error));
    sb_can_destroy(studio->can);
    sb_world_destroy(studio->world);
    sb_listen(studio->world = world, hear, studio);
    assert_ok(sb_can_create(world, &studio->can, &error));

    studio->grip.cap = SB_CAP_ROLLER, studio->grip.roll = 90;
    for (int pass = -3; pass <= 3; pass++)
        sweep(studio, (sb_vec3){-1.7f, 0.29f * (float)pass, 0.25f}, 3.4f, 3.4 / 1.5, 30, 1);
    rest(studio, 1);
    assert_int_equal(studio->drip_count, 0);
    for (int step = -55; step <= 55; step++) {
        float y = 0.02f * (float)step;
        sb_hit hit = sb_raycast(world, (sb_vec3){1.3f * y, y, 1}, (sb_vec3){0, 0, -1}, 2, (sb_object){0});
        sb_paint paint;
        assert_ok(sb_paint_at(world, wall, hit.u, hit.v, &paint, &error));
        assert_near(paint.cover, abs(step) <= 50, abs(step) == 51 ? 1 : 0.01);
    }
}

static void a_marker_is_a_solid_chisel_and_only_a_mop_drips_on_the_move(void **state) {
    studio *studio = *state;
    sb_object wall = props_wall(studio->world, 0.6f);
    const struct {
        sb_cap cap;
        float roll;
        double least, most; // centimetres
    } lines[] = {{SB_CAP_MARKER, 90, 2.8, 3.4}, {SB_CAP_MARKER, 0, 0.6, 1.1}, {SB_CAP_MOP, 0, 3.8, 4.5}};
    for (int i = 0; i < 3; i++) {
        start_over(studio);
        studio->grip.cap = lines[i].cap, studio->grip.roll = lines[i].roll;
        studio->grip.drips = lines[i].cap == SB_CAP_MARKER;
        sweep(studio, (sb_vec3){-0.25f, 0, 0.25f}, 0.5f, 0.5, 60, 1);
        sweep(studio, studio->grip.nozzle, 0, 2, 60, 1);
        rest(studio, 2);
        assert_between(line_width(studio, wall), lines[i].least, lines[i].most);
        assert_int_equal(studio->drip_count, 0);
    }
    start_over(studio);
    studio->grip.cap = SB_CAP_MOP;
    for (int line = 0; line < 4; line++) {
        sweep(studio, (sb_vec3){-0.28f, 0.25f, 0.25f}, 0.56f, 0.3, 60, 1);
        rest(studio, 1);
    }
    assert_true(studio->drip_count > 120);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(lines_are_as_wide_as_real_caps, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_fast_sweep_is_one_line_of_the_same_paint_at_any_frame_rate, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(pressure_scales_the_flow_and_a_light_touch_spits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_briefest_click_leaves_a_mark, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_can_paints_and_drips_through_its_holder, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_paint_that_piles_up_drips, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_drip_runs_down_thins_and_ends_in_a_bead, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_drip_crosses_a_seam_unbroken, set_up, tear_down),
        cmocka_unit_test_setup_teardown(runs_follow_the_new_down_of_a_turned_crate, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_run_goes_over_an_edge, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_marker_is_a_solid_chisel_and_only_a_mop_drips_on_the_move, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_grips_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_roller_lays_a_base_coat_in_seconds_with_a_hard_edge, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
