// Drawing a painting that is larger than the pool: nothing shows bare, and the detail follows the view.
#include "support/props.h"

#include "base/array.h"

enum { SIDE = 160, WALLS = 4, SLOTS = 81 };

typedef struct room {
    sb_world *world;
    sb_renderer *renderer;
    GLuint texture, framebuffer;
} room;

typedef struct shot {
    uint8_t rgb[SIDE * SIDE * 3];
} shot;

static sb_vec3 towards(int wall, float distance, float aside, float y) {
    float x = -sinf((float)wall * (float)PROPS_PI / 2), z = -cosf((float)wall * (float)PROPS_PI / 2);
    return (sb_vec3){x * distance - z * aside, y, z * distance + x * aside};
}

// Four walls round the origin, of 144 pages each. They are coated in blue, and then speckled in red.
static room open_room(uint32_t slots) {
    room made = {.world = props_world(768)};
    if (slots > 0)
        props_set_pool(made.world, slots);
    sb_mesh sheet = props_sheet(made.world, 2, 2, 1);
    for (int i = 0; i < WALLS; i++)
        props_place(made.world, sheet, NULL, (sb_pose){towards(i, 1.05f, 0, 0), props_turn(0, 1, 0, 90 * (float)i)});
    for (int i = 0; i < 2 * WALLS; i++) {
        sb_event ray =
            props_ray((sb_vec3){0}, towards(i / 2, 1.05f, 0, 0), i % 2 ? 0xff0000 : 0x0000ff, 44, i % 2 ? 1 : 90);
        ray.grain = ray.spit = i % 2 ? 0.9f : 0;
        props_apply(made.world, ray);
        assert_ok(sb_update(made.world, &error));
    }
    assert_ok(sb_renderer_create(made.world, &made.renderer, &error));
    const GladGLContext *gl = testing_gl();
    gl->CreateTextures(GL_TEXTURE_2D, 1, &made.texture);
    gl->TextureStorage2D(made.texture, 1, GL_RGBA8, SIDE, SIDE);
    gl->CreateFramebuffers(1, &made.framebuffer);
    gl->NamedFramebufferTexture(made.framebuffer, GL_COLOR_ATTACHMENT0, made.texture, 0);
    return made;
}

static void close_room(room *room) {
    testing_gl()->DeleteFramebuffers(1, &room->framebuffer);
    testing_gl()->DeleteTextures(1, &room->texture);
    sb_renderer_destroy(room->renderer);
    sb_world_destroy(room->world);
}

static sb_view view_of(int wall, float fov) {
    sb_view view = sb_make_view(SIDE, SIDE);
    view.eye = (sb_vec3){0}, view.target = towards(wall, 1, 0.1f, 0.05f), view.fov = fov, view.unlit = true;
    return view;
}

static shot frame(const room *room, sb_view view) {
    shot seen;
    view.framebuffer = room->framebuffer;
    assert_ok(sb_update_for(room->world, 0.002, &error));
    assert_ok(sb_render(room->renderer, &view, &error));
    testing_gl()->GetTextureImage(room->texture, 0, GL_RGB, GL_UNSIGNED_BYTE, sizeof seen, seen.rgb);
    return seen;
}

static int difference(const shot *a, const shot *b) {
    int most = 0;
    for (size_t i = 0; i < sizeof a->rgb; i++)
        most = abs(a->rgb[i] - b->rgb[i]) > most ? abs(a->rgb[i] - b->rgb[i]) : most;
    return most;
}

static void after_a_turn_the_picture_is_sharp_within_thirty_frames(void **state) {
    room whole = open_room(0), paged = open_room(SLOTS);
    for (int turn = 0; turn < 6; turn++) {
        sb_view view = view_of(turn * 2 % WALLS + turn / 2 % 2, 22);
        shot wanted = frame(&whole, view);
        for (int i = 0; i < 30; i++) {
            shot seen = frame(&paged, view);
            for (size_t k = 1; k < sizeof seen.rgb; k += 3)
                assert_true(seen.rgb[k] < 8); // the bare wall is white
            if (i == 29)
                assert_between(difference(&seen, &wanted), 0, 2);
        }
        assert_false(sb_world_get_info(paged.world)->streaming);
    }
    assert_false(sb_world_get_info(whole.world)->streaming);
    close_room(&whole);
    close_room(&paged);
}

static void a_still_picture_waits_for_its_pages(void **state) {
    room rooms[] = {open_room(0), open_room(SLOTS)};
    const float fovs[] = {20, 70, 10};
    for (size_t i = 0; i < COUNT_OF(fovs); i++) {
        shot shots[2];
        sb_view view = view_of((int)i, fovs[i]);
        for (int k = 0; k < 2; k++)
            assert_ok(sb_render_pixels(rooms[k].renderer, &view, shots[k].rgb, &error));
        assert_between(difference(&shots[0], &shots[1]), 0, 3);
    }
    close_room(&rooms[0]);
    close_room(&rooms[1]);
}

// In perspective, a wall this far away would need almost no detail.
static void an_orthographic_view_gets_its_detail_from_any_distance(void **state) {
    room rooms[] = {open_room(0), open_room(SLOTS)};
    for (int wall = 0; wall < WALLS; wall++) {
        shot shots[2];
        sb_view view = view_of(wall, 60);
        view.eye = towards(wall, -50, 0.5f, 0.3f), view.target = towards(wall, 1, 0.5f, 0.3f);
        view.near_clip = 50, view.orthographic = 0.3f;
        for (int k = 0; k < 2; k++)
            assert_ok(sb_render_pixels(rooms[k].renderer, &view, shots[k].rgb, &error));
        assert_true(shots[0].rgb[1] < 8);
        assert_between(difference(&shots[0], &shots[1]), 0, 3);
    }
    close_room(&rooms[0]);
    close_room(&rooms[1]);
}

static void a_viewpoint_is_checked(void **state) {
    sb_world *world = props_world(64);
    sb_viewpoint view = {{0, 0, 1}, {0, 0, -1}, 60, 640, 360, 0};
    assert_ok(sb_stream(world, &view, 1, false, &error));
    assert_refused(sb_stream(world, &view, 0, false, &error), SB_ERROR_ARGUMENT, "viewpoints");
    view.orthographic = -1;
    assert_refused(sb_stream(world, &view, 1, true, &error), SB_ERROR_ARGUMENT, "orthographic");
    view.orthographic = 2, view.fov = 0;
    assert_ok(sb_stream(world, &view, 1, false, &error));
    view.forward.z = 0;
    assert_refused(sb_stream(world, &view, 1, true, &error), SB_ERROR_ARGUMENT, "viewpoint 0");
    sb_world_destroy(world);
}

static void a_line_that_runs_away_along_a_wall_stays_a_line(void **state) {
    sb_world *world = props_world(2048);
    props_wall(world, 6);
    for (int i = 0; i < 500; i++)
        props_apply(world, props_ray((sb_vec3){0.004f * (float)i - 1, 0, 0.2f}, (sb_vec3){0.004f * (float)i - 1, 0, 0},
                                     0, 4, 4));
    sb_renderer *renderer;
    assert_ok(sb_update(world, &error));
    assert_ok(sb_renderer_create(world, &renderer, &error));
    sb_view view = sb_make_view(SIDE, SIDE);
    view.eye = (sb_vec3){-2.8f, 0, 0.35f}, view.target = (sb_vec3){0}, view.fov = 22;
    for (view.quality = SB_QUALITY_MEDIUM; view.quality <= SB_QUALITY_HIGH; view.quality++) {
        shot seen;
        assert_ok(sb_render_pixels(renderer, &view, seen.rgb, &error));
        const uint8_t *middle = &seen.rgb[3 * (SIDE * SIDE / 2 + SIDE / 2)];
        assert_between((double)middle[0] / middle[3 * 6 * SIDE], 0, 0.45);
        assert_near((double)middle[3 * 3 * SIDE] / middle[3 * 6 * SIDE], 1, 0.08);
    }
    sb_renderer_destroy(renderer);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_turn_the_picture_is_sharp_within_thirty_frames),
        cmocka_unit_test(a_still_picture_waits_for_its_pages),
        cmocka_unit_test(an_orthographic_view_gets_its_detail_from_any_distance),
        cmocka_unit_test(a_viewpoint_is_checked),
        cmocka_unit_test(a_line_that_runs_away_along_a_wall_stays_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
