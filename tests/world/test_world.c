// The library as a host program meets it: handles, errors, memory and questions.
#include "support/props.h"

#include "base/array.h"
#include "gpu/gpu.h"

static const sb_vec3 nozzle = {0, 0, 1}, middle = {0, 0, 0};

static void handles_are_checked(void **state) {
    sb_world *world = props_world(80), *other = props_world(80);
    sb_mesh mesh = props_box(world, 1);
    sb_object crate = props_place(world, mesh, "crate", props_at(0, 0, 0));
    props_wall(other, 1);
    sb_object_def def = sb_make_object_def(mesh);
    assert_refused(sb_object_add(other, &def, NULL, &error), SB_ERROR_HANDLE, "mesh");
    assert_refused(sb_move(other, crate, props_at(0, 0, 0), &error), SB_ERROR_HANDLE, "object");
    assert_null(sb_object_get_info(world, (sb_object){mesh.id}));
    assert_ok(sb_object_remove(world, crate, &error));
    assert_refused(sb_object_remove(world, crate, &error), SB_ERROR_HANDLE, "removed");
    assert_int_equal(sb_paint_texture(world, crate) + sb_object_find(world, "crate").id + sb_object_at(world, 0).id, 0);
    assert_true(props_place(world, mesh, "crate", props_at(0, 0, 0)).id == sb_object_find(world, "crate").id);
    sb_world_destroy(world);
    sb_world_destroy(other);
}

static void names_are_made_unique(void **state) {
    sb_world *world = props_world_from(sb_make_world_def(NULL));
    sb_mesh mesh = props_box(world, 0.1f);
    const char *names[][2] = {{"a", "a"}, {"a#2", "a#2"}, {"a", "a#3"}, {"", "object"}, {NULL, "object#2"}, {"A", "A"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(sb_object_get_info(world, props_place(world, mesh, names[i][0], props_at(0, 0, 0)))->name,
                            names[i][1]);
    assert_refused(sb_update(world, &error), SB_ERROR_GL, "loader");
    sb_world_destroy(world);
}

static void bad_input_is_refused_and_changes_nothing(void **state) {
    sb_world *world;
    sb_world_def def = testing_world_def();
    def.texture_size = SB_MAX_PAGED_SIZE + 1;
    assert_refused(sb_world_create(&def, &world, &error), SB_ERROR_LIMIT, "65536");
    def.texture_size = 0, def.density = NAN;
    assert_refused(sb_world_create(&def, &world, &error), SB_ERROR_ARGUMENT, "density");
    world = props_world(80);
    float positions[] = {0, 0, 0, 1, 0, 0, 2, 0, INFINITY};
    sb_mesh mesh;
    sb_mesh_def mesh_def = sb_make_mesh_def(positions, 3, (const uint32_t[]){0, 1, 2}, 1);
    assert_refused(sb_mesh_add(world, &mesh_def, &mesh, &error), SB_ERROR_ARGUMENT, "vertex 2");
    positions[8] = 0, mesh_def.triangle_count = SB_MAX_TRIANGLES + 1;
    assert_refused(sb_mesh_add(world, &mesh_def, &mesh, &error), SB_ERROR_LIMIT, "limit");
    mesh_def.triangle_count = 1;
    assert_ok(sb_mesh_add(world, &mesh_def, &mesh, &error));
    sb_object_def object_def = sb_make_object_def(mesh);
    assert_refused(sb_object_add(world, &object_def, NULL, &error), SB_ERROR_FORMAT, "area");
    assert_refused(sb_spray(world, nozzle, (sb_vec3){0, NAN, 1}, 0, 10, 1, &error), SB_ERROR_ARGUMENT, "dir");
    sb_event event = sb_make_event(SB_OP_STENCIL);
    event.image = 4, event.width = event.height = 1, event.png = (const uint8_t *)"no picture", event.png_size = 10;
    assert_refused(sb_apply(world, &event, &error), SB_ERROR_NOT_FOUND, "image");
    event.op = SB_OP_IMAGE;
    assert_refused(sb_apply(world, &event, &error), SB_ERROR_FORMAT, "png");
    const sb_world_info *info = sb_world_get_info(world);
    assert_int_equal(sb_object_count(world) + info->rays + info->undos + info->last_image, 0);
    sb_world_destroy(world);
}

static void extreme_rays_do_no_harm(void **state) {
    sb_world *world = props_world(80);
    props_wall(world, 2);
    props_place(world, props_ball(world, 0.2f), "ball", props_at(0.5f, 0, 0.2f));
    const float sizes[] = {1e-38f, 1e-9f, 1e15f, 3e38f};
    for (int i = 0; i < 64; i++) {
        sb_vec3 from = {0.5f, 0, fminf(sizes[i % 4], 1e15f)};
        sb_event ray = props_ray(from, middle, 0xff0000, i & 16 ? 60 : 0.05f, 1);
        ray.amount = sizes[i / 4 % 4], ray.range = sizes[(i + i / 4) % 4], ray.roll = sizes[i % 4];
        ray.fan = ray.grain = ray.spit = i & 32 ? 0.95f : 0;
        props_apply(world, ray);
        ray.op = SB_OP_DRIP, ray.radius = i & 1 ? 2e-9f : 1e9f;
        props_apply(world, ray);
    }
    props_apply(world, props_ray(nozzle, middle, 0x00ff00, 10, 30));
    assert_int_equal(props_look(world, nozzle, middle).color, 0x00ff00);
    sb_world_destroy(world);
}

static void a_definition_of_another_size_is_refused(void **state) {
    sb_world_def def = sb_make_world_def(NULL);
    sb_world *world;
    def.size -= 8;
    assert_refused(sb_world_create(&def, &world, &error), SB_ERROR_ARGUMENT, "sb_make_");
}

static void two_worlds_keep_apart(void **state) {
    sb_world *worlds[] = {props_world(80), props_world(80)};
    for (int i = 0; i < 2; i++) {
        props_wall(worlds[i], 2);
        assert_ok(sb_warm_up(worlds[i], &error));
        props_apply(worlds[i], props_ray(nozzle, middle, i ? 0x0000ff : 0xff8000, 20, 30));
    }
    assert_int_equal(props_look(worlds[0], nozzle, middle).color, 0xff8000);
    sb_world_destroy(worlds[0]);
    assert_int_equal(props_look(worlds[1], nozzle, middle).color, 0x0000ff);
    sb_world_destroy(worlds[1]);
}

static void coverage_is_by_area_and_colour(void **state) {
    sb_world *world = props_world(240);
    sb_object crate = props_place(world, props_box(world, 0.4f), "crate", props_at(0, 0, 0));
    props_apply(world, props_ray(nozzle, middle, 0xe02010, 40, 30));
    props_apply(world, props_ray((sb_vec3){-1, -1, 0}, middle, 0x2040e0, 40, 30));
    const struct {
        sb_color color;
        float tolerance, sixths;
    } cases[] = {{0xe02010, 0, 1}, {0x2040e0, 0.02f, 2}, {0xd03020, 0.1f, 1}, {0xd03020, 0.02f, 0}, {0, 1, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float share;
        assert_ok(sb_coverage(world, crate, cases[i].color, cases[i].tolerance, &share, &error));
        assert_near(share * 6, cases[i].sixths, 0.05);
    }
    sb_world_destroy(world);
}

static void searches_follow_a_crowd_that_moves(void **state) {
    sb_world *world = props_world_from(sb_make_world_def(NULL));
    sb_mesh box = props_box(world, 0.5f);
    for (int i = 0; i < 500; i++)
        props_place(world, box, "", props_at((float)i, 0, 0));
    for (uint32_t i = 0; i < 500; i += 3)
        assert_ok(sb_move(world, sb_object_at(world, i), props_at((float)i, 0, 1), &error));
    for (uint32_t i = 0; i < 500; i++) {
        sb_vec3 from = {(float)i, 0, 3}, down = {0, 0, -2}, corners[3 * 12];
        sb_hit hit = sb_raycast(world, from, down, 10, (sb_object){0});
        assert_true(hit.object.id == sb_object_at(world, i).id && hit.normal.z == 1);
        assert_near(hit.distance, i % 3 ? 2.75 : 1.75, 1e-5);
        assert_int_equal(sb_raycast(world, from, down, 10, hit.object).object.id, 0);
        assert_int_equal(sb_raycast(world, from, down, 1.7f, (sb_object){0}).object.id, 0);
        assert_int_equal(sb_triangles_near(world, hit.point, 0.1f, corners, 12), 2);
        assert_near(corners[5].z, hit.point.z, 1e-5);
    }
    sb_world_destroy(world);
}

static void keep_warning(void *user, const char *message) {
    strncpy(user, message, 199);
}

static void a_scenes_density_is_lowered_only_at_the_limit(void **state) {
    static const char quad[] = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n";
    const char *path = testing_write("quad.obj", quad, strlen(quad));
    for (int i = 0; i < 3; i++) {
        char warning[200] = "";
        sb_world_def def = sb_make_world_def(NULL);
        def.warn = keep_warning, def.user = warning;
        def.paint_budget = i == 0 ? 4 << 20 : def.paint_budget;
        def.min_scene_texels = i == 1 ? 16 << 20 : 0;
        def.density = i == 2 ? 40000 : 512;
        sb_world *world = props_world_from(def);
        assert_ok(sb_world_load(world, path, &error));
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, 0));
        const double sides[][2] = {{2048, 2100}, {3400, 4200}, {0.85 * SB_MAX_PAGED_SIZE, SB_MAX_PAGED_SIZE}};
        assert_between(info->width, sides[i][0], sides[i][1]);
        assert_int_equal(strstr(warning, "lowered") != NULL, i == 2);
        assert_refused(sb_world_load(world, path, &error), SB_ERROR_ARGUMENT, "empty world");
        sb_world_destroy(world);
    }
}

static void random_colours_have_one_saturation_and_lightness(void **state) {
    unsigned hues = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        sb_color color = sb_random_color(seed);
        double r = color >> 16, g = color >> 8 & 255, b = color & 255;
        assert_near(fmax(r, fmax(g, b)), 0.85 * 255, 0.51);
        assert_near(fmin(r, fmin(g, b)), 0.15 * 255, 0.51);
        hues |= 1u << ((r > g) + 2 * (g > b) + 4 * (b > r));
    }
    assert_int_equal(hues, 0x7e);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_are_checked),
        cmocka_unit_test(names_are_made_unique),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
        cmocka_unit_test(extreme_rays_do_no_harm),
        cmocka_unit_test(a_definition_of_another_size_is_refused),
        cmocka_unit_test(two_worlds_keep_apart),
        cmocka_unit_test(coverage_is_by_area_and_colour),
        cmocka_unit_test(searches_follow_a_crowd_that_moves),
        cmocka_unit_test(a_scenes_density_is_lowered_only_at_the_limit),
        cmocka_unit_test(random_colours_have_one_saturation_and_lightness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
