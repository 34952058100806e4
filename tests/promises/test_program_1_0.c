// A program that is compiled against release 1.0's headers, and linked to today's shared library.
//
// Each struct that it hands over has 1.0's size and ends where readable memory ends, so reading or writing past it
// crashes. Its padding is filled with junk, as it may be in a struct that a program has copied.
#include "support/testing.h"

#include <spraybake/spraybake.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(sizeof(sb_view) == 96 && sizeof(sb_object_def) == 72, "these are 1.0's headers");

static void *at_end_of_memory(const void *bytes, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return memcpy(pages + page - size, bytes, size);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a type
#define GUARDED(type, value) ((type *)at_end_of_memory((type[]){value}, sizeof(type)))

// Fills the bytes from the end of a field up to `end`.
#define JUNK(def, field, end) memset(&(def)->field + 1, 0xa5, (size_t)((char *)(end) - (char *)(&(def)->field + 1)))

static sb_world *open_world(void) {
    testing_gl();
    sb_world_def *def = GUARDED(sb_world_def, sb_make_world_def(headless_loader));
    JUNK(def, size, &def->gl_loader);
    JUNK(def, uv_policy, &def->min_scene_texels);
    JUNK(def, keep_history, &def->warn);
    def->density = 100;
    sb_world *world;
    assert_ok(sb_world_create(def, &world, &error));
    return world;
}

// A square of this side that faces +z.
static sb_object add_square(sb_world *world, const char *name, float side, float z) {
    const float positions[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_mesh_def *square = GUARDED(sb_mesh_def, sb_make_mesh_def(positions, 4, indices, 2));
    JUNK(square, triangle_count, &square->positions);
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, square, &mesh, &error));
    sb_object_def *def = GUARDED(sb_object_def, sb_make_object_def(mesh));
    JUNK(def, size, &def->mesh);
    JUNK(def, density, def + 1);
    def->name = name;
    def->scale = (sb_vec3){side, side, side};
    def->pose.position.z = z;
    sb_object object;
    assert_ok(sb_object_add(world, def, &object, &error));
    return object;
}

static sb_world *open_scene(void) {
    sb_world *world = open_world();
    add_square(world, "wall", 2, 0);
    add_square(world, "shield", 0.1f, 0.5f);
    return world;
}

static sb_event *make_event(sb_op op) {
    sb_event *event = GUARDED(sb_event, sb_make_event(op));
    JUNK(event, radius, &event->object);
    event->from.z = 1;
    event->dir.z = -1;
    event->angle = 30;
    event->amount = 20;
    event->color = 0xe02010;
    return event;
}

static sb_paint paint_on_wall(sb_world *world, float x, float y) {
    sb_hit hit = sb_raycast(world, (sb_vec3){x, y, 0.1f}, (sb_vec3){0, 0, -1}, 1, (sb_object){0});
    assert_int_equal(hit.object.id, sb_object_find(world, "wall").id);
    sb_paint *paint = GUARDED(sb_paint, (sb_paint){0});
    assert_ok(sb_paint_at(world, hit.object, hit.u, hit.v, paint, &error));
    return *paint;
}

static void assert_sprayed_around_the_shield(sb_world *world) {
    assert_int_equal(paint_on_wall(world, 0.25f, 0).color, 0xe02010);
    assert_near(paint_on_wall(world, 0.25f, 0).cover, 1, 0.001);
    assert_near(paint_on_wall(world, 0, 0).cover, 0, 0);
}

static void it_paints_undoes_and_binds_the_texture(void **state) {
    sb_world *world = open_scene();
    sb_object wall = sb_object_find(world, "wall");
    assert_ok(sb_apply(world, make_event(SB_OP_SPRAY), &error));
    assert_sprayed_around_the_shield(world);
    assert_ok(sb_apply(world, make_event(SB_OP_UNDO), &error));
    assert_near(paint_on_wall(world, 0.25f, 0).cover, 0, 0);
    assert_int_equal(sb_world_get_info(world)->redos, 1);
    assert_ok(sb_apply(world, make_event(SB_OP_REDO), &error));
    assert_ok(sb_update(world, &error));

    // A 1.0 host samples one plain texture at the paint UVs.
    const sb_object_info *info = sb_object_get_info(world, wall);
    assert_near(info->area, 4, 1e-5);
    sb_hit hit = sb_raycast(world, (sb_vec3){0.25f, 0, 1}, (sb_vec3){0, 0, -1}, 2, (sb_object){0});
    float texel[4] = {0};
    testing_gl()->GetTextureSubImage(sb_paint_texture(world, wall), 0, (int)(hit.u * (float)info->width),
                                     (int)(hit.v * (float)info->height), 0, 1, 1, 1, GL_RGBA, GL_FLOAT, sizeof texel,
                                     texel);
    assert_near(texel[0], 0.745, 0.002);
    assert_near(texel[3], 1, 0.001);
    assert_non_null(strstr(sb_glsl(), "vec3 sb_paint_over(vec3 base_color, vec4 paint)"));
    sb_world_destroy(world);
}

static void note_width(void *user, const sb_frame *frame) {
    *(int *)user = frame->width;
}

static void it_frames_and_draws_a_view(void **state) {
    sb_world *world = open_scene();
    assert_ok(sb_apply(world, make_event(SB_OP_SPRAY), &error));
    assert_ok(sb_update(world, &error));
    sb_view *view = GUARDED(sb_view, sb_make_view(32, 32));
    JUNK(view, scale, &view->time);
    JUNK(view, plain_loop, &view->draw_more);
    sb_view_frame(view, world);
    assert_int_equal(view->size, sizeof *view);
    assert_near(view->target.z, 0.25f, 1e-6);

    int width = 0;
    uint8_t rgb[32][32][3];
    view->eye = (sb_vec3){0.25f, 0, 0.4f};
    view->target = (sb_vec3){0.25f, 0, 0};
    view->unlit = true;
    view->draw_more = note_width;
    view->user = &width;
    sb_renderer *renderer;
    assert_ok(sb_renderer_create(world, &renderer, &error));
    assert_ok(sb_render_pixels(renderer, view, (uint8_t *)rgb, &error));
    assert_memory_equal(rgb[16][16], "\xe0\x20\x10", 3);
    assert_int_equal(width, 32);
    sb_renderer_destroy(renderer);
    sb_world_destroy(world);
}

static void it_sprays_from_a_can(void **state) {
    sb_world *world = open_scene();
    sb_grip *grip = GUARDED(sb_grip, sb_make_grip());
    JUNK(grip, size, &grip->time);
    JUNK(grip, drips, &grip->scale);
    grip->nozzle = (sb_vec3){0.5f, 0.5f, 0.3f};
    grip->pressure = 1;
    grip->cap = SB_CAP_FAT;
    grip->color = 0x2040c0;
    sb_event *preview = make_event(SB_OP_STROKE);
    sb_can_preview(grip, preview);
    assert_true(preview->size == sizeof *preview && preview->op == SB_OP_SPRAY && preview->color == 0x2040c0);
    sb_can *can;
    assert_ok(sb_can_create(world, &can, &error));
    for (int step = 0; step < 20; step++, grip->time += 0.02)
        assert_ok(sb_can_update(can, grip, &error));
    assert_between(paint_on_wall(world, 0.5f, 0.5f).cover, 0.9, 1);
    sb_can_destroy(can);
    sb_world_destroy(world);
}

// A listener of its own gets today's events, and copies 1.0's share of each.
static void record_a_copy(void *recorder, const sb_event *event) {
    sb_event *copy = GUARDED(sb_event, *event);
    copy->size = sizeof *copy;
    sb_recorder_add(recorder, copy);
}

static void it_records_replays_and_exports(void **state) {
    const char *path = testing_path("painting.jsonl");
    sb_world *world = open_scene();
    sb_recorder *recorder;
    assert_ok(sb_recorder_open(path, "wall", sb_world_get_info(world)->fingerprint, &recorder, &error));
    sb_listen(world, record_a_copy, recorder);
    assert_ok(sb_apply(world, make_event(SB_OP_SPRAY), &error));
    sb_listen(world, NULL, NULL);
    assert_ok(sb_recorder_close(recorder, &error));
    sb_world_destroy(world);

    world = open_scene();
    sb_replay *replay;
    assert_ok(sb_replay_open(path, &replay, &error));
    assert_int_equal(sb_replay_get_info(replay)->fingerprint, sb_world_get_info(world)->fingerprint);
    assert_ok(sb_replay_seek(replay, world, 1e9, false, &error));
    assert_sprayed_around_the_shield(world);
    assert_ok(sb_world_export(world, testing_path("export"), &error));
    assert_int_equal(access(testing_path("export/scene.glb"), R_OK), 0);
    assert_int_equal(access(testing_path("export/manifest.json"), R_OK), 0);
    sb_replay_close(replay);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_paints_undoes_and_binds_the_texture),
        cmocka_unit_test(it_frames_and_draws_a_view),
        cmocka_unit_test(it_sprays_from_a_can),
        cmocka_unit_test(it_records_replays_and_exports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
