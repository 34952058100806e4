// Which UV sets are kept, and what else becomes of a mesh on its way to a surface.
#include "inspect.h"
#include "shapes.h"

// Gives the mesh a UV set that shows its x and y, as seen from the front.
static vec2s *add_uvs(mesh *to, int set) {
    vec2s *uvs = to->uv_sets[set] = calloc(to->vertex_count, sizeof *uvs);
    if (!uvs)
        abort();
    for (uint32_t v = 0; v < to->vertex_count; v++)
        uvs[v] = (vec2s){{to->positions[v].x, 1 - to->positions[v].y}};
    return uvs;
}

// Empty words mean that the UVs are fit.
static void expect(const mesh *source, const char *words) {
    surface made = shapes_unwrap(source, shapes_def(256));
    if (made.uvs_kept != !*words || !strstr(made.uv_note, words) || (made.uvs_kept && *made.uv_note))
        testing_fail(__FILE__, __LINE__, "wanted '%s', got '%s'", words, made.uv_note);
    surface_free(&made);
}

// Changes the UV of a triangle's corner, in a 20 by 20 grid.
typedef vec2s (*change)(vec2s uv, uint32_t triangle, uint64_t *stream);

static void expect_after(change apply, const char *words) {
    mesh source = shapes_grid(shapes_square, 20, 20);
    vec2s *uvs = add_uvs(&source, 0);
    uint64_t stream = 1;
    for (uint32_t v = 0; v < source.vertex_count; v++)
        uvs[v] = apply(uvs[v], v / 3, &stream);
    expect(&source, words);
    mesh_free(&source);
}

#define CHANGE(name, u, v)                                                                                             \
    static vec2s name(vec2s uv, uint32_t triangle, uint64_t *stream) {                                                 \
        (void)uv, (void)triangle, (void)stream;                                                                        \
        float x = (u);                                                                                                 \
        return (vec2s){{x, (v)}};                                                                                      \
    }

CHANGE(noisy, uv.x + hash_random(stream, -2e-6f, 2e-6f), uv.y + hash_random(stream, -2e-6f, 2e-6f))
CHANGE(half_mirrored, triangle < 400 ? 1 - uv.x : uv.x, uv.y)
CHANGE(squeezed, uv.x / 500, uv.y)
CHANGE(tiled, uv.x * 3, uv.y)
CHANGE(folded, fabsf(uv.x - 0.5f), uv.y)
CHANGE(stacked, uv.x / 4, triangle < 400 ? uv.y - 0.5f : uv.y)
CHANGE(one_astray, triangle == 410 ? uv.x + 0.31f : uv.x, uv.y)
CHANGE(halves_lapped, uv.x / 2, triangle < 400 ? uv.y - 0.001f : uv.y)
CHANGE(palette, (float)(triangle % 4) / 4, 0.5f)
CHANGE(gradient_palette, 0.1f + uv.y * 0.3f, 0.2f + uv.y * 0.7f)
CHANGE(tiny_swatches, 0.5f + fmodf(uv.x, 0.0999f) / 1000, 0.5f + uv.y / 1000)
CHANGE(next_tile, uv.x - 3, uv.y + 1)
CHANGE(sliver_lapped, uv.x / 2, triangle == 410 ? uv.y - 0.0003f : uv.y)
CHANGE(one_collapsed, triangle == 410 ? 0.5f : uv.x, uv.y)

static void fit_sets_are_kept(void **state) {
    expect_after(noisy, "");
    expect_after(half_mirrored, "");
    expect_after(squeezed, "");
    expect_after(next_tile, "");
    expect_after(sliver_lapped, "");
}

static void unfit_sets_are_refused_with_the_reason(void **state) {
    expect_after(tiled, "outside the unit square");
    expect_after(folded, "overlap");
    expect_after(stacked, "overlap");
    expect_after(one_astray, "overlap");
    expect_after(halves_lapped, "overlap");
    expect_after(tiny_swatches, "overlap");
    expect_after(palette, "collapsed");
    expect_after(gradient_palette, "collapsed");
    expect_after(one_collapsed, "collapsed");
}

static void verdicts_agree_with_brute_force(void **state) {
    int fit = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        uint64_t stream = seed;
        mesh source = shapes_empty(40);
        while (source.triangle_count < 40) {
            vec3s at = glms_vec3_adds(shapes_random_point(&stream, 0.45f), 0.5f);
            float turn = hash_random(&stream, 0, 7), size = hash_random(&stream, 0.002f, 0.03f);
            vec3s side = v3(size * cosf(turn), size * sinf(turn), 0);
            shapes_add_triangle(&source, at, glms_vec3_add(at, side), glms_vec3_add(at, v3(-side.y, side.x, 0)));
        }
        add_uvs(&source, 0);
        unwrap_def def = shapes_def(64);
        def.policy = SB_UV_KEEP;
        surface made = shapes_unwrap(&source, def);
        double depth = inspect_overlap(&made);
        assert_true(*made.uv_note ? depth > 0 : depth < 1e-3);
        fit += !*made.uv_note;
        surface_free(&made);
        mesh_free(&source);
    }
    assert_between(fit, 20, 130);
}

// So fine a mesh is searched only near its rims.
static void one_stray_triangle_is_found_anywhere_in_a_fine_mesh(void **state) {
    mesh source = shapes_grid(shapes_square, 50, 50);
    vec2s *uvs = add_uvs(&source, 0);
    for (uint32_t v = 0; v < source.vertex_count; v++)
        uvs[v].x *= 0.9f;
    expect(&source, "");
    for (uint64_t stream = 1, i = 0; i < 30; i++) {
        uvs[0] = (vec2s){{hash_random(&stream, 0.03f, 0.89f), hash_random(&stream, 0, 0.99f)}};
        uvs[1] = glms_vec2_add(uvs[0], (vec2s){{0.002f, 0}});
        uvs[2] = glms_vec2_add(uvs[0], (vec2s){{0, 0.002f}});
        expect(&source, "overlap");
    }
    mesh_free(&source);
}

static void large_fan_is_fit(void **state) {
    enum { COUNT = 20000 };
    mesh fan = shapes_empty(COUNT);
    for (int i = 0; i < COUNT; i++) {
        vec3s a = shapes_around((float)i / COUNT, 0.5f, 0),
              b = shapes_around((float)((i + 1) % COUNT) / COUNT, 0.5f, 0);
        shapes_add_triangle(&fan, v3(0.5f, 0.5f, 0), v3(a.x + 0.5f, 0.5f - a.z, 0), v3(b.x + 0.5f, 0.5f - b.z, 0));
    }
    add_uvs(&fan, 0);
    expect(&fan, "");
    mesh_free(&fan);
}

static void expect_policy(const mesh *source, sb_uv_policy policy, const vec2s *kept, const char *note) {
    unwrap_def def = shapes_def(0);
    def.policy = policy;
    surface made = shapes_unwrap(source, def);
    assert_int_equal(made.uvs_kept, kept != NULL);
    assert_string_equal(made.uv_note, note);
    for (uint32_t v = 0; kept && v < made.mesh.vertex_count; v++)
        assert_memory_equal(made.paint_uvs + v, kept + made.sources[v], sizeof *kept);
    for (int set = 0; set < MESH_UV_SETS; set++)
        assert_null(made.mesh.uv_sets[set]);
    surface_free(&made);
}

static void policies_choose_among_the_sets(void **state) {
    mesh source = shapes_grid(shapes_square, 1, 1);
    expect_policy(&source, SB_UV_KEEP, NULL, "the mesh has no UVs");
    add_uvs(&source, 0)[1].x = 5;
    expect_policy(&source, SB_UV_AUTO, NULL, "its UVs go outside the unit square");
    expect_policy(&source, SB_UV_KEEP, source.uv_sets[0], "its UVs go outside the unit square");
    add_uvs(&source, 2);
    expect_policy(&source, SB_UV_AUTO, source.uv_sets[2], "");
    expect_policy(&source, SB_UV_KEEP, source.uv_sets[2], "");
    expect_policy(&source, SB_UV_GENERATE, NULL, "");
    mesh_free(&source);
}

static void kept_canvas_follows_the_density_on_each_axis(void **state) {
    mesh source = shapes_grid(shapes_square, 3, 3);
    add_uvs(&source, 0);
    const float cases[][5] = {{3, 1, 1536, 528, 0}, {0.01f, 0.33f, 80, 176, 0}, {4, 16, 1040, 4080, 1}};
    for (int i = 0; i < 3; i++) {
        unwrap_def def = shapes_def(0);
        def.scale = v3(cases[i][0], cases[i][1], 1);
        surface made = shapes_unwrap(&source, def);
        assert_near(made.width, cases[i][2], 0);
        assert_near(made.height, cases[i][3], 0);
        assert_near(made.limited, cases[i][4], 0);
        assert_near(made.area, cases[i][0] * cases[i][1], 1e-4);
        assert_near(made.used, 1, 1e-6);
        surface_free(&made);
    }
    mesh_free(&source);
}

static void whole_tile_offset_is_taken_out(void **state) {
    mesh source = shapes_grid(shapes_square, 2, 2);
    vec2s *uvs = add_uvs(&source, 0);
    for (uint32_t v = 0; v < source.vertex_count; v++)
        uvs[v].y += 1;
    surface made = shapes_unwrap(&source, shapes_def(64));
    for (uint32_t v = 0; v < made.mesh.vertex_count; v++)
        assert_near(made.paint_uvs[v].y, 1 - made.mesh.positions[v].y, 1e-6);
    surface_free(&made);
    mesh_free(&source);
}

static void uvs_that_are_quantized_into_a_corner_are_replaced(void **state) {
    mesh source = shapes_grid(shapes_square, 2, 2);
    vec2s *uvs = add_uvs(&source, 0);
    for (uint32_t v = 0; v < source.vertex_count; v++)
        uvs[v] = glms_vec2_scale(uvs[v], 1.0f / 16);
    expect(&source, "");
    source.color_uvs = add_uvs(&source, 1);
    source.uv_sets[1] = NULL;
    expect(&source, "corner");
    mesh_free(&source);
}

// Material 0 has a colour map of 2048 by 1024, and material 1 a normal map of 256 by 256.
static void texture_sizes(const void *textures, uint32_t material, vec2s sizes[UNWRAP_MAPS]) {
    memset(sizes, 0, UNWRAP_MAPS * sizeof *sizes);
    sizes[material ? UNWRAP_NORMAL_MAP : UNWRAP_COLOR_MAP] = material ? (vec2s){{256, 256}} : (vec2s){{2048, 1024}};
}

static void canvas_is_no_coarser_than_the_textures(void **state) {
    mesh source = shapes_grid(shapes_square, 2, 2);
    source.color_uvs = add_uvs(&source, 1);
    source.uv_sets[1] = NULL;
    add_uvs(&source, 0);
    unwrap_def def = shapes_def(0);
    def.scale = v3(0.1f, 0.1f, 0.1f);
    def.texture_sizes = texture_sizes;
    surface made = shapes_unwrap(&source, def);
    assert_true(made.width == 2048 && made.height == 1024);
    surface_free(&made);
    def.policy = SB_UV_GENERATE;
    made = shapes_unwrap(&source, def);
    assert_between(made.used * (float)made.width * (float)made.height, 2048 * 1024, 2048 * 1024 * 1.1);
    assert_false(made.coarser_than_textures);
    surface_free(&made);
    for (uint32_t v = 0; v < source.vertex_count; v++)
        source.color_uvs[v] = glms_vec2_scale(source.color_uvs[v], 50);
    made = shapes_unwrap(&source, def);
    assert_true(made.coarser_than_textures);
    surface_free(&made);
    mesh_free(&source);
}

static void each_texture_set_gets_a_rectangle(void **state) {
    vec3s positions[] = {v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0), v3(1, 1, 0)};
    vec2s uvs[] = {{{0, 0}}, {{1, 0}}, {{0, 1}}, {{0.1f, 0.1f}}};
    uint32_t triangles[][3] = {{0, 1, 2}, {2, 1, 3}};
    mesh_part parts[] = {{0, 1, 0}, {1, 1, 1}};
    mesh source = {4, 2, 2, positions, NULL, triangles, parts, {uvs}, uvs};
    for (int size = 0; size <= 200; size += 200) {
        unwrap_def def = shapes_def(size);
        def.density = 100;
        def.texture_sizes = texture_sizes;
        surface made = shapes_unwrap(&source, def);
        const surface_texture_set *sets = made.texture_sets;
        assert_true(made.uvs_kept && made.texture_set_count == 2);
        assert_true(size ? made.width == size : sets[0].width == 2048 && sets[1].width == 256);
        assert_between(sets[1].x, sets[0].width + 16, made.width - sets[1].width);
        for (uint32_t c = 0; c < 6; c++) {
            vec2s uv = made.paint_uvs[made.mesh.triangles[c / 3][c % 3]], own = uvs[triangles[c / 3][c % 3]];
            surface_texture_set set = sets[c / 3];
            assert_near(uv.x * (float)made.width, (float)set.x + own.x * (float)set.width, 1e-3);
            assert_near(uv.y * (float)made.height, (float)set.y + own.y * (float)set.height, 1e-3);
        }
        surface_free(&made);
    }
}

static void mirroring_scale_keeps_fronts_and_normals(void **state) {
    mesh source = shapes_empty(1);
    shapes_add_triangle(&source, v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1));
    vec3s normals[3] = {v3_unit(v3(1, 1, 1)), v3(0, 0, 0), v3_unit(v3(1, 1, 1))};
    source.normals = normals;
    unwrap_def def = shapes_def(64);
    def.scale = v3(-1, 2, 4);
    surface made = shapes_unwrap(&source, def);
    vec3s wanted = v3_unit(v3(-4, 2, 1));
    assert_near(glms_vec3_distance(v3_unit(mesh_face(&made.mesh, 0)), wanted), 0, 1e-6);
    for (int v = 0; v < 3; v++)
        assert_near(glms_vec3_distance(made.mesh.normals[v], wanted), 0, 1e-6);
    assert_true(inspect_is_sound(&made));
    surface_free(&made);
    source.normals = NULL;
    mesh_free(&source);
}

static void empty_triangles_go_and_the_rest_is_carried(void **state) {
    vec3s positions[] = {v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1), v3(2, 0, 0)};
    vec2s uvs[] = {{{0, 9}}, {{1, 9}}, {{2, 9}}, {{3, 9}}, {{4, 9}}};
    vec4s colors[] = {{{0, 0, 0, 1}}, {{1, 0, 0, 1}}, {{2, 0, 0, 1}}, {{3, 0, 0, 1}}, {{4, 0, 0, 1}}};
    uint32_t triangles[][3] = {{0, 1, 4}, {2, 2, 3}, {0, 2, 1}, {1, 1, 1}, {0, 1, 3}};
    mesh_part parts[] = {{0, 2, 7}, {2, 2, 8}, {4, 1, 9}};
    mesh source = {5, 5, 3, positions, NULL, triangles, parts, {NULL}, uvs, uvs, .colors = colors};
    surface made = shapes_unwrap(&source, shapes_def(64));
    assert_int_equal(made.mesh.triangle_count, 2);
    assert_int_equal(made.mesh.part_count, 2);
    assert_memory_equal(made.mesh.parts, ((mesh_part[]){{0, 1, 8}, {1, 1, 9}}), 2 * sizeof(mesh_part));
    for (uint32_t c = 0; c < 6; c++) {
        uint32_t v = made.mesh.triangles[c / 3][c % 3], from = triangles[2 + c / 3 * 2][c % 3];
        assert_int_equal(made.sources[v], from);
        assert_memory_equal(made.mesh.color_uvs + v, uvs + from, sizeof *uvs);
        assert_memory_equal(made.mesh.detail_uvs + v, uvs + from, sizeof *uvs);
        assert_memory_equal(made.mesh.colors + v, colors + from, sizeof *colors);
        assert_near(glms_vec3_distance(made.mesh.normals[v], mesh_face(&made.mesh, c / 3)), 0, 1e-6);
    }
    surface_free(&made);
    source.triangle_count = 2;
    source.part_count = 1;
    unwrap_def def = shapes_def(64);
    assert_refused(unwrap_surface(&source, &def, &made, &error), SB_ERROR_FORMAT, "area");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_sets_are_kept),
        cmocka_unit_test(unfit_sets_are_refused_with_the_reason),
        cmocka_unit_test(verdicts_agree_with_brute_force),
        cmocka_unit_test(one_stray_triangle_is_found_anywhere_in_a_fine_mesh),
        cmocka_unit_test(large_fan_is_fit),
        cmocka_unit_test(policies_choose_among_the_sets),
        cmocka_unit_test(kept_canvas_follows_the_density_on_each_axis),
        cmocka_unit_test(whole_tile_offset_is_taken_out),
        cmocka_unit_test(uvs_that_are_quantized_into_a_corner_are_replaced),
        cmocka_unit_test(canvas_is_no_coarser_than_the_textures),
        cmocka_unit_test(each_texture_set_gets_a_rectangle),
        cmocka_unit_test(mirroring_scale_keeps_fronts_and_normals),
        cmocka_unit_test(empty_triangles_go_and_the_rest_is_carried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
