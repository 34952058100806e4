// Caps, splats, drips, stencils, finishes and the buff, as single events.
#include "support/props.h"

#include "paint/splat.h"

enum { SIZE = 480 }; // over a wall of 1 m

typedef struct scene {
    sb_world *world;
    sb_object wall;
} scene;

static int set_up(void **state) {
    static scene made;
    made.world = props_world(SIZE);
    made.wall = props_wall(made.world, 1);
    *state = &made;
    return 0;
}

static int tear_down(void **state) {
    sb_world_destroy(((scene *)*state)->world);
    return 0;
}

static sb_event head_on(float angle, float film) {
    return props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, angle, film);
}

static float cover_at(const scene *scene, float x, float y) {
    sb_paint paint;
    assert_ok(sb_paint_at(scene->world, scene->wall, x + 0.5f, y + 0.5f, &paint, &error));
    return paint.cover;
}

static void a_caps_character_keeps_the_amount(void **state) {
    const scene *scene = *state;
    const float characters[][4] = {{1, 0, 0, 0}, {0, 0.8f, 0, 0}, {0, 0, 1, 0}, {0.8f, 0.5f, 0.5f, 0}, {0, 0, 0, 0.5f}};
    for (int i = 0; i < 5; i++) {
        sb_event ray = head_on(12, 0.006f);
        ray.edge = characters[i][0], ray.fan = characters[i][1], ray.grain = characters[i][2];
        ray.spit = characters[i][3];
        sb_reset(scene->world);
        for (ray.seed = 0; ray.seed < 100; ray.seed++)
            props_apply(scene->world, ray);
        assert_near(props_film(scene->world, scene->wall, 1) / (100 * ray.amount), 1, ray.spit > 0 ? 0.2 : 0.02);
    }
}

static void a_fan_is_level_until_it_is_rolled(void **state) {
    const scene *scene = *state;
    sb_event ray = head_on(20, 2);
    ray.fan = 0.8f;
    for (int upright = 0; upright < 2; upright++) {
        ray.roll = upright ? 90 : 0;
        sb_reset(scene->world);
        props_apply(scene->world, ray);
        assert_near(cover_at(scene, 0.2f, 0), !upright, 0.02);
        assert_near(cover_at(scene, 0, 0.2f), upright, 0.02);
    }
}

static void specks_are_fixed_by_the_seed_and_do_not_repeat(void **state) {
    const scene *scene = *state;
    sb_event ray = head_on(60, 0.05f);
    ray.grain = 1;
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        sb_reset(scene->world);
        ray.seed = i == 2;
        props_apply(scene->world, ray);
        hashes[i] = props_hash(scene->world);
    }
    assert_true(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
    props_canvas canvas = props_read(scene->world, scene->wall);
    for (int shift = 1; shift <= 256; shift *= 2) {
        double specks = 0, pairs = 0, count = 200 * SIZE;
        for (int i = 0; i < count; i++) {
            bool speck = props_channel(&canvas, i % 200, i / 200, 3) > 0;
            specks += speck;
            pairs += speck && props_channel(&canvas, i % 200 + shift, i / 200, 3) > 0;
        }
        assert_between(specks / count, 0.05, 0.3);
        assert_near(pairs / specks, specks / count, 0.02);
    }
    free(canvas.texels);
}

enum { SPLAT_SIZE = 512 };

// The plain way, on the CPU.
static void splat_draw(uint32_t seed, uint8_t *opacities) {
    static splat shape;
    splat_make(&shape, seed);
    memset(opacities, 0, (size_t)SPLAT_SIZE * SPLAT_SIZE);
    for (const splat_disc *disc = shape.discs; disc < shape.discs + shape.count; disc++) {
        double x0 = (disc->center.x + 1) * 256.0 - 0.5, y0 = (disc->center.y + 1) * 256.0 - 0.5;
        double reach = disc->radius * 256.0 + 0.5;
        for (int y = (int)ceil(y0 - reach); y < y0 + reach; y++)
            for (int x = (int)ceil(x0 - reach); x < x0 + reach; x++) {
                double inside = fmin(fmax(reach - hypot(x - x0, y - y0), 0), 1);
                uint8_t *pixel = &opacities[y * SPLAT_SIZE + x];
                *pixel = (uint8_t)lround(*pixel + (255.0 - *pixel) * disc->opacity * inside);
            }
    }
}

// The cone's circle fits the canvas exactly, and its `up` points down the sheet.
static void a_baked_splat_is_its_discs(void **state) {
    static uint8_t opacities[SPLAT_SIZE * SPLAT_SIZE];
    sb_world *world = props_world(SPLAT_SIZE);
    sb_object wall = props_wall(world, 2);
    for (uint32_t seed = 0; seed < 3; seed++) {
        sb_event event = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 45, 1);
        event.op = SB_OP_SPLAT, event.seed = seed;
        sb_reset(world);
        props_apply(world, event);
        splat_draw(seed, opacities);
        props_canvas canvas = props_read(world, wall);
        for (int i = 0; i < SPLAT_SIZE * SPLAT_SIZE; i++)
            assert_near(props_channel(&canvas, i % SPLAT_SIZE, SPLAT_SIZE - 1 - i / SPLAT_SIZE, 3),
                        opacities[i] / 255.0, 0.025);
        free(canvas.texels);
    }
    sb_world_destroy(world);
}

static void a_splats_seed_fixes_its_shape(void **state) {
    static uint8_t opacities[SPLAT_SIZE * SPLAT_SIZE];
    double sums[3] = {0};
    for (uint32_t seed = 0; seed < 100; seed++) {
        splat_draw(seed, opacities);
        for (int y = 0; y < SPLAT_SIZE; y++)
            for (int x = 0; x < SPLAT_SIZE; x++) {
                int opacity = opacities[y * SPLAT_SIZE + x];
                assert_true(!opacity ||
                            hypot(x + 0.5 - SPLAT_SIZE / 2.0, y + 0.5 - SPLAT_SIZE / 2.0) < SPLAT_SIZE / 2.0);
                sums[0] += opacity, sums[1] += opacity * x, sums[2] += opacity * y;
            }
    }
    // Saved paintings depend on these: the mean area in pixels, and the mean centre.
    assert_near(sums[0] / 255 / 100, 9012, 2);
    assert_near(sums[1] / sums[0], 254.47, 0.02);
    assert_near(sums[2] / sums[0], 255.41, 0.02);
}

static void splats_and_drips_are_blocked(void **state) {
    const scene *scene = *state;
    props_place(scene->world, props_sheet(scene->world, 0.5f, 1, 1), "poster", props_at(0.25f, 0, 0.003f));
    sb_event splat = head_on(25, 1), drip = sb_make_event(SB_OP_DRIP);
    splat.op = SB_OP_SPLAT;
    drip.from = (sb_vec3){-0.03f, -0.45f, 0}, drip.to = (sb_vec3){0.03f, -0.45f, 0};
    drip.dir.z = -1, drip.radius = 0.004f;
    props_apply(scene->world, splat);
    props_apply(scene->world, drip);
    assert_between(cover_at(scene, -0.01f, 0), 0.5, 1);
    assert_between(cover_at(scene, -0.02f, -0.45f), 0.95, 1);
    assert_near(cover_at(scene, -0.02f, -0.442f), 0, 0);
    props_canvas canvas = props_read(scene->world, scene->wall);
    for (int i = 0; i < SIZE * SIZE; i++)
        assert_true(i % SIZE < SIZE / 2 + 3 || canvas.texels[4 * i + 3] == 0);
    free(canvas.texels);
}

// From where the stencil's open half has 90% of its film to where it has 10%, in metres.
static double edge_width(const scene *scene, float lift) {
    sb_reset(scene->world);
    props_add_picture(scene->world);
    sb_event stencil = sb_make_event(SB_OP_STENCIL);
    stencil.image = 1, stencil.pose = props_at(0, 0, lift), stencil.width = stencil.height = 0.4f;
    props_apply(scene->world, stencil);
    props_apply(scene->world, head_on(50, 0.2f));
    props_canvas canvas = props_read(scene->world, scene->wall);
    double open = props_channel(&canvas, SIZE / 2 - 50, SIZE / 2, 3), width = 0;
    assert_near(open, 0.18, 0.01);
    assert_near(cover_at(scene, 0.1f, 0), 0, 0);
    assert_between(cover_at(scene, 0.3f, 0), 0.1, 0.2);
    for (int y = SIZE / 2 - 10; y < SIZE / 2 + 10; y++)
        for (int x = SIZE / 2 - 50; x < SIZE / 2 + 50; x++)
            width += fabs(props_channel(&canvas, x, y, 3) / open - 0.5) < 0.4;
    free(canvas.texels);
    return width / 20 / SIZE;
}

static void a_stencil_is_sharp_when_flush_and_soft_when_lifted(void **state) {
    const scene *scene = *state;
    assert_between(edge_width(scene, 0), 0, 0.003);
    assert_between(edge_width(scene, 0.002f), 0, 0.003);
    double lifted = edge_width(scene, 0.05f);
    assert_between(lifted, 0.008, 0.03);
    assert_between(edge_width(scene, 0.1f), 1.5 * lifted, 0.06);
    props_apply(scene->world, sb_make_event(SB_OP_STENCIL));
    props_apply(scene->world, head_on(50, 5));
    assert_between(cover_at(scene, 0.1f, 0), 0.98, 1);
}

static void assert_finish(const scene *scene, double gloss, double metal) {
    uint16_t texel[2];
    assert_ok(sb_update(scene->world, &error));
    testing_gl()->GetTextureSubImage(sb_finish_texture(scene->world, scene->wall), 0, SIZE / 2, SIZE / 2, 0, 1, 1, 1,
                                     GL_RG, GL_UNSIGNED_SHORT, sizeof texel, texel);
    assert_near(texel[0] / 65535.0, gloss, 0.1);
    assert_near(texel[1] / 65535.0, metal, 0.01);
}

static void finishes_cover_each_other_and_cost_memory_only_where_used(void **state) {
    const scene *scene = *state;
    const sb_world_info *info = sb_world_get_info(scene->world);
    const double wanted[][2] = {{0, 0}, {0.85, 0}, {0.85, 1}, {0.7, 1}, {0, 0}};
    sb_event ray = head_on(10, 20);
    ray.color = 0xffffff;
    props_apply(scene->world, ray);
    assert_ok(sb_update(scene->world, &error));
    sb_paint_texture(scene->world, scene->wall);
    uint64_t bytes = info->paint_bytes;
    props_apply(scene->world, sb_make_event(SB_OP_STROKE));
    for (int i = 3; i >= 0; i--) {
        ray.finish = (sb_finish)i;
        props_apply(scene->world, ray);
        assert_finish(scene, wanted[i][0], wanted[i][1]);
    }
    assert_between((double)info->paint_bytes / (double)bytes, 1.9, 2.3); // with the pages that undo keeps
    props_apply(scene->world, sb_make_event(SB_OP_UNDO));
    assert_ok(sb_update(scene->world, &error));
    assert_int_equal(info->paint_bytes, bytes);
}

static void the_buff_bares_the_surface(void **state) {
    const scene *scene = *state;
    sb_event buff = head_on(5, 20), chrome = head_on(20, 20);
    buff.finish = SB_FINISH_BUFF, chrome.finish = SB_FINISH_CHROME;
    props_apply(scene->world, buff);
    assert_ok(sb_update(scene->world, &error));
    assert_true(sb_paint_pages(scene->world, scene->wall).size[0] == 1);
    props_apply(scene->world, chrome);
    props_apply(scene->world, buff);
    assert_near(cover_at(scene, 0, 0), 0, 1e-4);
    assert_finish(scene, 0, 0);
    assert_near(cover_at(scene, 0.12f, 0), 1, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_caps_character_keeps_the_amount, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_fan_is_level_until_it_is_rolled, set_up, tear_down),
        cmocka_unit_test_setup_teardown(specks_are_fixed_by_the_seed_and_do_not_repeat, set_up, tear_down),
        cmocka_unit_test(a_splats_seed_fixes_its_shape),
        cmocka_unit_test(a_baked_splat_is_its_discs),
        cmocka_unit_test_setup_teardown(splats_and_drips_are_blocked, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_stencil_is_sharp_when_flush_and_soft_when_lifted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(finishes_cover_each_other_and_cost_memory_only_where_used, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_buff_bares_the_surface, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
