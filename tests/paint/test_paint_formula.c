// The GPU's paint, held against the oracle and against the formula's own laws.
#include "paint/oracle.h"

#include "base/hash.h"

static oracle *start_oracle(sb_world *world, int step, double margin) {
    oracle *made = calloc(1, sizeof *made);
    made->margin = margin;
    for (uint32_t i = 0; i < sb_object_count(world); i++)
        oracle_sample(made, sb_object_get_info(world, sb_object_at(world, i)), step);
    return made;
}

static void spray_both(oracle *oracle, sb_world *world, sb_event ray) {
    props_apply(world, ray);
    oracle_spray(oracle, world, &ray);
}

// Ends the oracle and the world.
static void compare(oracle *oracle, sb_world *world, int least_painted, int least_hidden) {
    int painted = 0, hidden = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        props_canvas canvas = props_read(world, sb_object_at(world, i));
        for (const sample *s = oracle->samples; s < oracle->samples + oracle->sample_count; s++) {
            if (s->object->index != i || s->doubtful)
                continue;
            painted += s->paint[3] > 0.05;
            hidden += s->hidden;
            for (int c = 0; c < 4; c++)
                if (fabs(props_channel(&canvas, s->x, s->y, c) - s->paint[c]) > 0.002)
                    testing_fail(__FILE__, __LINE__, "%s at %d, %d has %g, not %g", s->object->name, s->x, s->y,
                                 props_channel(&canvas, s->x, s->y, c), s->paint[c]);
        }
        free(canvas.texels);
    }
    assert_between(painted, least_painted, ORACLE_MOST);
    assert_between(hidden, least_hidden, ORACLE_MOST);
    free(oracle);
    sb_world_destroy(world);
}

static sb_vec3 somewhere(uint64_t *stream, float reach, float z) {
    float x = hash_random(stream, -reach, reach);
    return (sb_vec3){x, hash_random(stream, -reach, reach), z};
}

static void marks_follow_the_formula_at_any_slant_and_range(void **state) {
    for (int cells = 1; cells <= 12; cells += 11) {
        sb_world *world = props_world(240);
        props_place(world, props_sheet(world, 2, 2, cells), "wall", props_at(0, 0, 0));
        oracle *oracle = start_oracle(world, 5, 0.01);
        uint64_t stream = 1;
        for (int i = 0; i < 24; i++) {
            sb_vec3 from = somewhere(&stream, 1, hash_random(&stream, 0.05f, i % 2 ? 0.3f : 3.8f));
            sb_event ray = props_ray(from, somewhere(&stream, 1, 0), (sb_color)stream & 0xffffff, i ? 12 : 60, 1.5f);
            ray.range = i % 3 ? 4 : 1.5f;
            spray_both(oracle, world, ray);
        }
        compare(oracle, world, 1000, 0);
    }
}

static void everything_blocks_in_its_pose_of_the_moment(void **state) {
    sb_world *world = props_world(480);
    props_wall(world, 2);
    sb_mesh box = props_box(world, 0.3f), sheet = props_sheet(world, 0.4f, 0.4f, 1);
    sb_object crate =
        props_place(world, box, "crate", (sb_pose){{-0.45f, 0.45f, 0.35f}, props_turn(0.6f, 0.8f, 0, 40)});
    props_place(world, props_ball(world, 0.2f), "ball", props_at(0.45f, 0.45f, 0.3f));
    props_place(world, sheet, "poster", props_at(-0.45f, -0.45f, 0.003f));
    props_place(world, sheet, "turned away", (sb_pose){{0.45f, -0.45f, 0.2f}, props_turn(0, 1, 0, 180)});
    sb_object_def mirrored = sb_make_object_def(box);
    mirrored.scale = (sb_vec3){-0.5f, 1.5f, 1};
    mirrored.pose = (sb_pose){{0, 0, 0.5f}, props_turn(0, 1, 0, 30)};
    assert_ok(sb_object_add(world, &mirrored, NULL, &error));
    oracle *oracle = start_oracle(world, 20, 0.012);
    for (int i = 0; i < 5; i++) {
        sb_vec3 to = i < 4 ? (sb_vec3){i % 2 ? 0.55f : -0.55f, i / 2 ? 0.55f : -0.55f, 0} : (sb_vec3){0};
        spray_both(oracle, world, props_ray((sb_vec3){0.1f, -0.05f, 1.3f}, to, sb_random_color(i), 22, 1));
    }
    assert_ok(sb_move(world, crate, (sb_pose){{0, -0.6f, 0.4f}, props_turn(1, 0, 0, 110)}, &error));
    spray_both(oracle, world, props_ray((sb_vec3){0, -0.5f, 1.2f}, (sb_vec3){0, -0.6f, 0}, 0x00ff00, 30, 1));
    spray_both(oracle, world, props_ray((sb_vec3){-0.4f, 0.4f, 1.2f}, (sb_vec3){-0.5f, 0.5f, 0}, 0x0000ff, 15, 1));
    compare(oracle, world, 1000, 100);
}

static void paint_is_conserved(void **state) {
    const sb_vec3 nozzles[] = {{0, 0, 0.5f}, {0, 0, 2.5f}, {-0.6f, 0.2f, 0.5f}};
    for (int i = 0; i < 3; i++) {
        sb_world *world = props_world(240);
        sb_object wall = props_wall(world, 2);
        sb_event ray = props_ray(nozzles[i], (sb_vec3){0}, 0xff0000, 15, 2);
        props_apply(world, ray);
        assert_near(props_film(world, wall, 4) / ray.amount, 1, 0.003);
        sb_world_destroy(world);
    }
}

static void coats_too_thin_for_one_step_add_up(void **state) {
    sb_world *world = props_world(80);
    sb_object wall = props_wall(world, 2);
    sb_event ray = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 15, 5e-6f);
    for (int i = 0; i < 4000; i++)
        props_apply(world, ray);
    assert_near(props_film(world, wall, 4) / (4000 * ray.amount), 1, 0.03);
    sb_world_destroy(world);
}

static void the_result_does_not_depend_on_scale(void **state) {
    const float scales[] = {1, 0.004f, 10000};
    double films[3];
    for (int i = 0; i < 3; i++) {
        float s = scales[i];
        sb_world *world = props_world(240);
        sb_object wall = props_wall(world, 2 * s);
        props_place(world, props_ball(world, 0.1f * s), "ball", props_at(0, 0, 0.3f * s));
        sb_event ray = props_ray((sb_vec3){0.2f * s, 0, s}, (sb_vec3){0}, 0xff0000, 20, 1);
        ray.range *= s;
        props_apply(world, ray);
        films[i] = props_film(world, wall, 4.0 * s * s) / ray.amount;
        assert_between(films[i], 0.3, 0.8);
        assert_near(films[i], films[0], 0.002);
        sb_world_destroy(world);
    }
}

static void creases_are_not_dimmed(void **state) {
    sb_world *world = props_world(240);
    sb_mesh sheet = props_sheet(world, 1, 1, 16);
    sb_object wall = props_place(world, sheet, "wall", props_at(0, 0.5f, 0));
    props_place(world, sheet, "floor", (sb_pose){{0, 0, 0.5f}, props_turn(1, 0, 0, -90)});
    props_apply(world, props_ray((sb_vec3){0.1f, 0.5f, 0.6f}, (sb_vec3){0}, 0xff0000, 25, 12));
    props_canvas canvas = props_read(world, wall);
    for (int x = 100; x < 140; x++)
        assert_between(props_channel(&canvas, x, 0, 3), 0.98, 1);
    free(canvas.texels);
    sb_world_destroy(world);
}

static void what_paint_cannot_reach_gets_no_canvas(void **state) {
    sb_world *world = props_world(240);
    sb_object wall = props_wall(world, 2);
    sb_mesh box = props_box(world, 0.3f);
    props_place(world, box, "behind", props_at(0, 0, -0.5f));
    props_place(world, box, "aside", props_at(0.8f, 0, 0.5f));
    props_apply(world, props_ray((sb_vec3){0, 0, -0.1f}, (sb_vec3){0, 0, 1}, 0xff0000, 15, 2));
    assert_ok(sb_update(world, &error));
    assert_int_equal(sb_world_get_info(world)->paint_bytes, 0);
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 15, 2));
    assert_ok(sb_update(world, &error));
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(sb_paint_pages(world, sb_object_at(world, i)).size[0] > 1,
                         sb_object_at(world, i).id == wall.id);
    sb_world_destroy(world);
}

// The screens are of many triangles and at two depths, so no one plane or layer closes the cone.
static void screens_hide_all_but_what_a_slit_shows(void **state) {
    for (int slit = 0; slit < 2; slit++) {
        sb_world *world = props_world(960);
        sb_object wall = props_wall(world, 2);
        sb_object crate = props_place(world, props_box(world, 0.1f), "crate", props_at(-0.28f, 0, 0.2f));
        sb_mesh screen = props_sheet(world, 1, 1, 40);
        props_place(world, screen, "left", props_at(-0.5f, 0, 0.5f));
        props_place(world, props_sheet(world, 1, 1, 1), "right", props_at(slit ? 0.504f : 0.4f, 0, 0.45f));
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 25, 1));
        // Along a diameter the film's mean is 8/15 of its peak. The test's filter widens light by under a pixel.
        double through = 0.004 / 0.55 * 2 * tan(25 * PROPS_PI / 180) * 8 / 15;
        assert_between(props_film(world, wall, 4), slit * 0.9 * through, slit * 1.4 * through);
        assert_int_equal(sb_paint_texture(world, crate), sb_finish_texture(world, crate)); // both the clear one
        sb_world_destroy(world);
    }
}

// The alpha that bilinear filtering gives at a level of the texture.
static double filtered_cover(const uint16_t *texels, int side, const float *uv) {
    double x = (double)uv[0] * side - 0.5, y = (double)uv[1] * side - 0.5, sum = 0;
    for (int i = 0; i < 4; i++) {
        double column = floor(x) + (i & 1), row = floor(y) + (i >> 1);
        int at = (int)fmin(fmax(row, 0), side - 1) * side + (int)fmin(fmax(column, 0), side - 1);
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * texels[4 * at + 3];
    }
    return sum / 65535;
}

static void no_seam_shows_at_any_distance(void **state) {
    for (int size = 250; size <= 480; size += 230) {
        sb_world *world = props_world(size);
        sb_object ball = props_place(world, props_ball(world, 0.5f), "ball", props_at(0, 0, 0));
        for (int i = 0; i < 8; i++) {
            sb_vec3 from = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
            props_apply(world, props_ray(from, (sb_vec3){0}, 0xff0000, 35, 30));
            assert_ok(sb_update(world, &error));
        }
        const sb_geometry *geometry = sb_object_get_info(world, ball)->geometry;
        uint16_t *texels = malloc((size_t)size * size * 8);
        for (int level = 0; level < 8; level++) {
            testing_gl()->GetTextureImage(sb_paint_texture(world, ball), level, GL_RGBA, GL_UNSIGNED_SHORT,
                                          size * size * 8, texels);
            for (uint32_t v = 0; v < geometry->vertex_count; v++)
                assert_between(filtered_cover(texels, size >> level, &geometry->paint_uvs[2 * v]),
                               level < 3 ? 0.99 : 0.85, 1.001);
        }
        free(texels);
        sb_world_destroy(world);
    }
}

static void a_ray_may_cover_more_tiles_than_are_mapped_at_once(void **state) {
    sb_world *world = props_world(1680);
    sb_object wall = props_wall(world, 2);
    props_apply(world, props_ray((sb_vec3){0, 0, 2}, (sb_vec3){0}, 0xff0000, 60, 9));
    float share;
    assert_ok(sb_coverage(world, wall, 0xff0000, 0.01f, &share, &error));
    assert_near(share, 1, 1e-6);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_follow_the_formula_at_any_slant_and_range),
        cmocka_unit_test(everything_blocks_in_its_pose_of_the_moment),
        cmocka_unit_test(paint_is_conserved),
        cmocka_unit_test(coats_too_thin_for_one_step_add_up),
        cmocka_unit_test(the_result_does_not_depend_on_scale),
        cmocka_unit_test(creases_are_not_dimmed),
        cmocka_unit_test(what_paint_cannot_reach_gets_no_canvas),
        cmocka_unit_test(screens_hide_all_but_what_a_slit_shows),
        cmocka_unit_test(no_seam_shows_at_any_distance),
        cmocka_unit_test(a_ray_may_cover_more_tiles_than_are_mapped_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
