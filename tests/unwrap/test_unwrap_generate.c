// Generated paint UVs: the promises that hold for every mesh, and what particular shapes should come out as.
#include "inspect.h"
#include "shapes.h"
#include "unwrap/uv_check.h"

// Checks every promise, and returns the number of charts.
static uint32_t check(const surface *made, double gutter) {
    assert_false(made->uvs_kept);
    assert_true(inspect_is_sound(made));
    assert_between(inspect_overlap(made), 0, 0);
    assert_int_equal(uv_check(&made->mesh, made->paint_uvs), UV_FIT);
    inspect_density density = inspect_find_density(made);
    assert_between(density.most / density.least, 0, 1.6);
    inspect_charts charts = inspect_find_charts(made);
    assert_between(charts.gutter, gutter, 16);
    return charts.count;
}

typedef struct outcome {
    uint32_t charts;
    int width, height;
    float used;
    bool limited;
} outcome;

// Frees the mesh.
static outcome run(mesh source, unwrap_def def, double gutter) {
    surface made = shapes_unwrap(&source, def);
    outcome got = {check(&made, gutter), made.width, made.height, made.used, made.limited};
    surface_free(&made);
    mesh_free(&source);
    return got;
}

// Triangles on a small pool of points, so that many share an edge, cross or repeat.
static mesh random_tangle(uint64_t stream) {
    vec3s pool[40];
    uint32_t points = (uint32_t)hash_random(&stream, 6, 40), count = (uint32_t)hash_random(&stream, 20, 200);
    float flatness = hash_random(&stream, 0, 1) < 0.5f ? 0.05f : 1;
    for (uint32_t i = 0; i < points; i++)
        pool[i] = glms_vec3_mul(shapes_random_point(&stream, 1), v3(1, 1, flatness));
    mesh made = shapes_empty(count);
    for (uint32_t t = 0; t < count; t++) {
        vec3s p[3];
        for (int i = 0; i < 3; i++)
            p[i] = pool[(uint32_t)hash_random(&stream, 0, (float)points - 0.01f)];
        shapes_add_triangle(&made, p[0], p[1], p[2]);
    }
    return made;
}

// A smooth shape whose points are each moved at random.
static mesh random_crumple(uint64_t stream) {
    const shapes_map maps[] = {shapes_square, shapes_pipe, shapes_ramp, shapes_torus, shapes_potato};
    mesh made = shapes_grid(maps[stream / 2 % 5], 24, 10);
    float reach = powf(10, hash_random(&stream, -4, -0.5f));
    for (uint32_t v = 0; v < made.vertex_count; v++) {
        uint64_t own = hash_bytes(stream, made.positions + v, sizeof(vec3s));
        made.positions[v] = glms_vec3_add(made.positions[v], shapes_random_point(&own, reach));
    }
    return made;
}

static void random_meshes_keep_every_promise(void **state) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        unwrap_def def = shapes_def(seed % 3 ? 0 : 1024);
        def.density = 100;
        run(seed % 2 ? random_tangle(seed) : random_crumple(seed), def, 8);
    }
}

static void spiral_ramp_is_cut_between_turns(void **state) {
    assert_between(run(shapes_grid(shapes_ramp, 200, 3), shapes_def(1024), 8).charts, 5, 24);
}

// From above, its two ends touch and nothing overlaps.
static vec3s one_turn(float s, float t) {
    return shapes_around(s, 2 - t, s);
}

static void far_ends_of_a_ramp_stay_apart_on_the_canvas(void **state) {
    mesh source = shapes_grid(one_turn, 40, 1);
    surface made = shapes_unwrap(&source, shapes_def(1024));
    inspect_triangle foot = inspect_get(&made, 1), head = inspect_get(&made, 78);
    assert_between(inspect_distance(&foot, &head, (vec2s){{1024, 1024}}), 4, INFINITY);
    surface_free(&made);
    mesh_free(&source);
}

static void tiny_object_uses_the_smallest_canvas_well(void **state) {
    mesh die = shapes_empty(12);
    shapes_add_box(&die, v3(0, 0, 0), v3(0.002f, 0.002f, 0.002f));
    outcome got = run(die, shapes_def(0), 8);
    assert_int_equal(got.width * got.height, 80 * 80);
    assert_between(got.used, 0.4, 1);
}

static void curved_shapes_make_few_charts_and_fill_the_canvas(void **state) {
    const shapes_map maps[] = {shapes_torus, shapes_potato};
    for (int i = 0; i < 2; i++) {
        outcome got = run(shapes_grid(maps[i], 48, 24), shapes_def(2048), 8);
        assert_between(got.charts, 2, 30);
        assert_between(got.used, 0.55, 1);
    }
}

static void pipe_unrolls_into_one_strip(void **state) {
    outcome got = run(shapes_grid(shapes_pipe, 32, 4), shapes_def(0), 8);
    assert_int_equal(got.charts, 1);
    assert_between(got.used, 0.95, 1);
}

static void wall_fills_the_smallest_canvas_the_right_way_up(void **state) {
    mesh wall = shapes_grid(shapes_square, 5, 3);
    unwrap_def def = shapes_def(0);
    def.scale = v3(4, 2.51f, 1);
    surface made = shapes_unwrap(&wall, def);
    assert_int_equal(check(&made, 8), 1);
    assert_int_equal(made.width, 2064);
    assert_int_equal(made.height, 1296);
    assert_between(made.used, 0.99, 1);
    assert_between(inspect_find_density(&made).least, 511.9, 520);
    assert_false(made.limited);
    assert_near(made.paint_uvs[0].x, 0, 1e-6);
    assert_near(made.paint_uvs[0].y, 1, 1e-6);
    surface_free(&made);
    mesh_free(&wall);
}

static void walls_of_any_shape_and_heading_stand_upright(void **state) {
    for (uint64_t stream = 3, i = 0; i < 24; i++) {
        vec3s foot = shapes_around((float)i / 8, hash_random(&stream, 0.5f, 4), 0);
        vec3s rise = v3(0, hash_random(&stream, 0.5f, 4), 0), top = glms_vec3_add(foot, rise);
        mesh wall = shapes_empty(3);
        shapes_add_quad(&wall, v3(0, 0, 0), foot, top, rise);
        if (i % 3 == 0)
            shapes_add_triangle(&wall, rise, top, v3_step(glms_vec3_center(rise, top), rise, 0.2f));
        surface made = shapes_unwrap(&wall, shapes_def(i % 2 ? 0 : 512));
        inspect_triangle first = inspect_get(&made, 0);
        assert_true(first.uv[0].x < first.uv[1].x && first.uv[2].y < first.uv[1].y);
        assert_near(first.uv[0].y, first.uv[1].y, 1e-4);
        check(&made, 8);
        surface_free(&made);
        mesh_free(&wall);
    }
}

static void planks_pack_tightly(void **state) {
    mesh planks = shapes_empty(40 * 12);
    uint64_t stream = 1;
    for (int i = 0; i < 40; i++)
        shapes_add_box(&planks, v3(0, (float)i * 0.2f, 0), v3(hash_random(&stream, 0.6f, 2), 0.14f, 0.025f));
    outcome got = run(planks, shapes_def(0), 8);
    assert_between(got.charts, 40, 120);
    assert_between(got.used, 0.8, 1);
    assert_int_equal(got.width % 16 + got.height % 16, 0);
}

static void texture_limit_lowers_the_density(void **state) {
    unwrap_def def = shapes_def(0);
    def.scale = v3(100, 5, 1);
    outcome got = run(shapes_grid(shapes_square, 1, 1), def, 8);
    assert_true(got.limited);
    assert_int_equal(got.width * got.height, 4080 * 208);
    def.scale = v3(20, 20, 20);
    got = run(shapes_grid(shapes_torus, 16, 8), def, 8);
    assert_true(got.limited);
    assert_between(fmax(got.width, got.height), 3900, 4096);
}

static mesh confetti(uint32_t count) {
    mesh made = shapes_empty(count);
    for (uint64_t stream = 7; made.triangle_count < count;) {
        vec3s at = shapes_random_point(&stream, 1), b = shapes_random_point(&stream, 0.05f);
        shapes_add_triangle(&made, at, glms_vec3_add(at, b), glms_vec3_add(at, shapes_random_point(&stream, 0.05f)));
    }
    return made;
}

static void huge_canvases_get_their_density_and_gutters(void **state) {
    unwrap_def def = shapes_def(0);
    def.max_size = 65536;
    def.density = 1024;
    def.scale = v3(20, 10, 1);
    outcome got = run(shapes_grid(shapes_square, 1, 1), def, 8);
    assert_true(got.width == 20480 && got.height == 10240 && !got.limited);
    def.scale = v3(64, 64, 1);
    got = run(shapes_grid(shapes_square, 1, 1), def, 8);
    assert_true(got.width == 65536 && got.height == 65536 && !got.limited);

    mesh wires = shapes_empty(3000);
    for (int i = 0; i < 1400; i++)
        shapes_add_triangle(&wires, v3(0, (float)i / 50, 0), v3(60, (float)i / 50, 0),
                            v3(30, (float)i / 50 + 0.01f, 0));
    def.scale = v3(1, 1, 1);
    assert_false(run(wires, def, 8).limited);

    const float sizes[] = {4, 60, 400};
    for (int i = 0; i < 3; i++) {
        mesh source = i ? confetti(300) : shapes_grid(shapes_torus, 16, 8);
        def.scale = glms_vec3_broadcast(sizes[i]);
        surface made = shapes_unwrap(&source, def);
        check(&made, 8);
        assert_int_equal(made.limited, i == 2);
        assert_between(1 / surface_texel_size(&made), made.limited ? 100 : 1000, 1100);
        assert_between(fmax(made.width, made.height), 8193, 65536);
        surface_free(&made);
        mesh_free(&source);
    }
}

static void thousands_of_charts_keep_their_gutters(void **state) {
    outcome got = run(confetti(2500), shapes_def(2048), 8);
    assert_int_equal(got.charts, 2500);
    assert_between(got.used, 0.25, 1);
}

static void crowded_canvas_narrows_the_gutter(void **state) {
    assert_int_equal(run(confetti(1000), shapes_def(64), 1).width, 64);
    unwrap_def def = shapes_def(0);
    def.max_size = 80;
    assert_true(run(confetti(1000), def, 1).limited);
}

static void slivers_keep_an_area(void **state) {
    mesh source = shapes_empty(64);
    shapes_add_box(&source, v3(0, 0, 0), v3(1, 1, 1));
    for (int i = 1; i <= 26; i++) {
        float thin = powf(10, (float)-i);
        shapes_add_triangle(&source, v3(0, 0, (float)i), v3(1, 0, (float)i), v3(0.3f, thin, (float)i));
        shapes_add_triangle(&source, v3(0, 0, (float)-i), v3(thin, 0, (float)-i), v3(0, thin, (float)-i));
    }
    for (int size = 0; size <= 512; size += 512) {
        surface made = shapes_unwrap(&source, shapes_def(size));
        assert_int_equal(made.mesh.triangle_count, 64);
        check(&made, 8);
        surface_free(&made);
    }
    mesh_free(&source);
}

static double uv_difference(const surface *a, const surface *b) {
    double most = 0;
    assert_int_equal(a->mesh.triangle_count, b->mesh.triangle_count);
    for (uint32_t c = 0; c < a->mesh.triangle_count * 3; c++)
        most = fmax(most, glms_vec2_distance(inspect_get(a, c / 3).uv[c % 3], inspect_get(b, c / 3).uv[c % 3]));
    return most;
}

// A scale of 1 is the check that two runs agree. One that is baked into the points rounds them differently.
static void scale_changes_nothing(void **state) {
    const shapes_map maps[] = {shapes_potato, shapes_torus, shapes_pipe};
    const float scales[] = {1, 0.004f, 9500};
    for (int i = 0; i < 9; i++) {
        mesh source = shapes_grid(maps[i / 3], 20, 10);
        unwrap_def def = shapes_def(1024);
        surface plain = shapes_unwrap(&source, def);
        def.scale = glms_vec3_broadcast(scales[i % 3]);
        surface scaled = shapes_unwrap(&source, def);
        for (uint32_t v = 0; v < source.vertex_count; v++)
            source.positions[v] = glms_vec3_mul(source.positions[v], def.scale);
        surface baked = shapes_unwrap(&source, shapes_def(1024));
        assert_between(uv_difference(&plain, &scaled), 0, 0);
        assert_between(uv_difference(&plain, &baked), 0, 1e-4);
        surface_free(&plain);
        surface_free(&scaled);
        surface_free(&baked);
        mesh_free(&source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_meshes_keep_every_promise),
        cmocka_unit_test(spiral_ramp_is_cut_between_turns),
        cmocka_unit_test(far_ends_of_a_ramp_stay_apart_on_the_canvas),
        cmocka_unit_test(tiny_object_uses_the_smallest_canvas_well),
        cmocka_unit_test(curved_shapes_make_few_charts_and_fill_the_canvas),
        cmocka_unit_test(pipe_unrolls_into_one_strip),
        cmocka_unit_test(wall_fills_the_smallest_canvas_the_right_way_up),
        cmocka_unit_test(walls_of_any_shape_and_heading_stand_upright),
        cmocka_unit_test(planks_pack_tightly),
        cmocka_unit_test(texture_limit_lowers_the_density),
        cmocka_unit_test(huge_canvases_get_their_density_and_gutters),
        cmocka_unit_test(thousands_of_charts_keep_their_gutters),
        cmocka_unit_test(crowded_canvas_narrows_the_gutter),
        cmocka_unit_test(slivers_keep_an_area),
        cmocka_unit_test(scale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
