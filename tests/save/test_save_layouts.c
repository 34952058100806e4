// A save loads into a world that gives its objects other canvases or other UVs, with the paint where it was.
#include "save/saves.h"

static sb_world *make_level(float density, sb_uv_policy policy) {
    sb_world_def def = testing_world_def();
    def.density = density, def.uv_policy = policy;
    sb_world *world = props_world_from(def);
    props_wall(world, 2);
    props_place(world, props_ball(world, 0.3f), "ball", props_at(0.5f, 0.4f, 0.3f));
    return world;
}

static void paint(sb_world *world, uint32_t stroke) {
    saves_apply(world, SB_OP_STROKE, 0);
    sb_event ray = props_ray((sb_vec3){0.3f * (float)stroke, 0.2f, 1.5f}, (sb_vec3){0.2f * (float)stroke, 0.2f, 0},
                             0xff0000 >> 8 * stroke, 25, 2);
    ray.layer = stroke / 2, ray.finish = stroke == 1 ? SB_FINISH_GLOSS : SB_FINISH_MATTE;
    props_apply(world, ray);
}

static void assert_alike(sb_world *found, sb_world *wanted) {
    double difference = 0, cover = 0;
    for (int i = 0; i < 400; i++) {
        sb_vec3 to = {(float)(i % 20) * 0.097f - 0.9f, floorf((float)i / 20) * 0.097f - 0.9f, 0},
                from = {to.x, to.y, 1};
        sb_paint a = props_look(found, from, to), b = props_look(wanted, from, to);
        cover += b.cover;
        difference += fabsf(a.cover - b.cover) + b.cover * fabsf((float)(a.color >> 16) - (float)(b.color >> 16)) / 255;
    }
    assert_between(cover, 30, 400);
    assert_between(difference / cover, 0, 0.04);
}

static void paint_is_resampled_or_baked_again(void **state) {
    sb_world *first = make_level(150, SB_UV_AUTO), *source = make_level(150, SB_UV_AUTO);
    paint(first, 0);
    saves_copy(first, false, source);
    paint(source, 1);
    paint(source, 2);
    for (int i = 0; i < 4; i++) {
        bool history = i % 2;
        sb_world *other = make_level(i < 2 ? 260 : 110, SB_UV_GENERATE);
        saves_copy(source, history, other);
        assert_alike(other, source);
        assert_int_equal(sb_world_get_info(other)->checksum, sb_world_get_info(source)->checksum);
        for (int k = 0; k < 2 * history; k++)
            saves_apply(other, SB_OP_UNDO, 0);
        if (history)
            assert_alike(other, first);
        sb_world_destroy(other);
    }
    sb_world_destroy(first);
    sb_world_destroy(source);
}

static void a_picture_in_the_old_uvs_stays_where_it_was(void **state) {
    sb_world *source = make_level(100, SB_UV_AUTO), *other = make_level(130, SB_UV_GENERATE);
    props_add_picture(source);
    sb_event cover = sb_make_event(SB_OP_PICTURE);
    cover.name = "wall", cover.image = 1;
    props_apply(source, cover);
    saves_copy(source, true, other);
    assert_alike(other, source);
    sb_world_destroy(other);
    sb_world_destroy(source);
}

// Release 1.1 made these with the default density, which it lowered to fit a budget, in one try and in two. Each has a
// red dab on the floor, a green one on the block, and a blue one on a box that was added afterwards.
static void a_version_1_save_of_a_lowered_density_loads(void **state) {
    const char *const saves[] = {SOURCE_DIR "/tests/save/lowered.save", SOURCE_DIR "/tests/save/lowered_twice.save"};
    for (int i = 0; i < 2; i++) {
        sb_world *world = props_world_from(testing_world_def());
        assert_ok(sb_world_load(world, SOURCE_DIR "/tests/save/lowered.obj", &error));
        assert_ok(sb_load_from_file(world, saves[i], &error));
        assert_true(sb_world_get_info(world)->density == 512);
        const float places[] = {-1, 1.2f, 5};
        for (int k = 0; k < 3; k++) {
            sb_paint found = props_look(world, (sb_vec3){places[k], 0.5f, 2}, (sb_vec3){places[k], 0.5f, 0});
            assert_true(found.cover > 0.95f && found.color == 0xff0000u >> 8 * k);
            assert_true(props_look(world, (sb_vec3){places[k], 0.8f, 2}, (sb_vec3){places[k], 0.8f, 0}).cover < 0.01f);
        }
        sb_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(paint_is_resampled_or_baked_again),
                                       cmocka_unit_test(a_picture_in_the_old_uvs_stays_where_it_was),
                                       cmocka_unit_test(a_version_1_save_of_a_lowered_density_loads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
