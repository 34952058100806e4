// Live and split modes.
#include "base/hash.h"
#include "render/gallery.h"

// Thin coats from all about, some of them wide, so that a ray missing from any bin would show.
static void scatter(gallery *gallery, int count) {
    uint64_t stream = 7;
    for (int i = 0; i < count; i++) {
        sb_vec3 from = {hash_random(&stream, -1, 1), hash_random(&stream, -1, 1), hash_random(&stream, 0.05f, 1)};
        sb_vec3 dir = {hash_random(&stream, -1, 1), hash_random(&stream, -1, 1), -1};
        float angle = i % 100 ? hash_random(&stream, 0.5f, 5) : 60;
        float amount = i % 100 ? angle * angle * from.z * from.z * 5e-4f : 0.02f;
        assert_ok(sb_spray(gallery->world, from, dir, sb_random_color((uint32_t)i), angle, amount, &error));
    }
}

static void bins_give_the_plain_loops_picture(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_add(&gallery, (sb_vec3){0.3f, 0.2f, 0.5f}, 0.5f);
    gallery_add(&gallery, (sb_vec3){-0.5f, 0, -2.8f}, 5);
    gallery.view.mode = SB_MODE_LIVE;
    gallery.view.unlit = true;
    picture bare = gallery_shoot(&gallery);
    scatter(&gallery, SB_LIVE_RAYS + 300);
    const sb_vec3 eyes[] = {{0, 0, 2}, {1.6f, 0.3f, 0.25f}, {0.2f, 0.1f, 0.1f}};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        gallery.view.eye = eyes[i];
        gallery.view.unlit = i != 1;
        gallery.view.scale = i == 1 ? 0.79f : 1; // which leaves partial tiles
        gallery.view.plain_loop = false;
        picture binned = gallery_shoot(&gallery);
        gallery.view.plain_loop = true;
        picture plain = gallery_shoot(&gallery);
        assert_alike(&binned, &plain, i == 1 ? 2 : 1);
        assert_true(picture_difference(&binned, &bare, 0, GALLERY_SIZE) > 50);
    }
    gallery_close(&gallery);
}

static int tiles_written;

// Counts the bins that a dispatch writes, in the one buffer that has room for all of them.
static void GLAD_API_PTR watch_dispatch(GLuint x, GLuint y, GLuint z) {
    enum { BIN_BYTES = 4 * (SB_LIVE_RAYS + 1), BINS = 2047 };
    const GladGLContext *gl = testing_gl();
    GLint buffer = 0, size = 0, first;
    gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 1, &buffer);
    if (buffer)
        gl->GetNamedBufferParameteriv((GLuint)buffer, GL_BUFFER_SIZE, &size);
    if (size == BINS * BIN_BYTES)
        gl->ClearNamedBufferData((GLuint)buffer, GL_R32I, GL_RED_INTEGER, GL_INT, &(GLint){-1});
    gl->DispatchCompute(x, y, z);
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    for (GLintptr bin = 0; size == BINS * BIN_BYTES && bin < BINS; bin++) {
        gl->GetNamedBufferSubData((GLuint)buffer, bin * BIN_BYTES, sizeof first, &first);
        tiles_written += first != -1;
    }
}

static sb_gl_function watching_loader(const char *name) {
    return strcmp(name, "glDispatchCompute") == 0 ? (sb_gl_function)watch_dispatch
                                                  : testing_world_def().gl_loader(name);
}

// 25 tiles of 4 pixels leave seven invocations of the last work group with no tile.
static void binning_writes_only_the_pictures_own_tiles(void **state) {
    gallery gallery = gallery_open_with(sb_make_world_def(watching_loader), NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    scatter(&gallery, 100);
    gallery.view.mode = SB_MODE_LIVE;
    gallery.view.unlit = true;
    gallery.view.width = gallery.view.height = 20;
    gallery_shoot(&gallery);
    assert_int_equal(tiles_written, 25);
    gallery_close(&gallery);
}

static void live_paint_passes_through_and_split_shows_both(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery.view.unlit = true;
    gallery_add(&gallery, (sb_vec3){0}, 2);
    sb_object shield = gallery_add(&gallery, (sb_vec3){0, 0, 0.5f}, 1);
    gallery_coat(&gallery, 0, 0, 0x0000ff, SB_FINISH_MATTE, 0);
    assert_ok(sb_move(gallery.world, shield, (sb_pose){{5, 0, 0}, {.w = 1}}, &error));
    picture baked = gallery_shoot(&gallery);
    assert_color(picture_at(&baked, 0, 0), 0xffffff, 0);
    gallery.view.mode = SB_MODE_LIVE;
    picture live = gallery_shoot(&gallery);
    assert_color(picture_at(&live, 0, 0), 0x0000ff, 0);

    gallery.view.mode = SB_MODE_SPLIT;
    gallery.view.split = 44.0f / GALLERY_SIZE;
    picture split = gallery_shoot(&gallery);
    assert_int_equal(picture_difference(&split, &baked, 0, 44), 0);
    assert_int_equal(picture_difference(&split, &live, 44, GALLERY_SIZE), 0);
    gallery_close(&gallery);
}

static void rays_show_in_order_from_their_start_until_overwritten(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery.view.unlit = true;
    gallery.view.mode = SB_MODE_LIVE;
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_coat(&gallery, 0, 0, 0xff0000, SB_FINISH_MATTE, 1);
    gallery_coat(&gallery, 0, 0, 0x00ff00, SB_FINISH_MATTE, 2);
    const int colors[] = {0xffffff, 0xff0000, 0x00ff00};
    for (int second = 0; second < 3; second++) {
        gallery.view.time = second;
        picture shot = gallery_shoot(&gallery);
        assert_color(picture_at(&shot, 0, 0), colors[second], 0);
    }
    for (int i = 0; i < SB_LIVE_RAYS; i++)
        assert_ok(sb_spray(gallery.world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, 1}, 0, 1, 1, &error));
    picture shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, 0, 0), 0xffffff, 0);
    gallery_close(&gallery);
}

static void apply_op(gallery *gallery, sb_op op) {
    sb_event event = sb_make_event(op);
    assert_ok(sb_apply(gallery->world, &event, &error));
}

static void assert_live(gallery *gallery, int color, uint32_t rays) {
    picture shot = gallery_shoot(gallery);
    assert_color(picture_at(&shot, 0, 0), color, 0);
    assert_int_equal(sb_world_get_info(gallery->world)->live_rays, rays);
}

static void the_ring_catches_up_when_it_is_drawn_with_or_without_a_history(void **state) {
    for (int kept = 0; kept < 2; kept++) {
        sb_world_def def = testing_world_def();
        def.keep_history = kept;
        gallery gallery = gallery_open_with(def, NULL);
        gallery.view.unlit = true;
        gallery_add(&gallery, (sb_vec3){0}, 2);
        gallery_coat(&gallery, 0, 0, 0xff0000, SB_FINISH_MATTE, 0);
        gallery_shoot(&gallery);
        gallery_coat(&gallery, 0, 0, 0, SB_FINISH_BUFF, 0);
        gallery.view.mode = SB_MODE_LIVE;
        assert_live(&gallery, 0xff0000, 1);
        apply_op(&gallery, SB_OP_STROKE);
        gallery_coat(&gallery, 0, 0, 0x00ff00, SB_FINISH_MATTE, 0);
        assert_live(&gallery, 0x00ff00, 2);
        if (kept)
            apply_op(&gallery, SB_OP_UNDO);
        assert_live(&gallery, kept ? 0xff0000 : 0x00ff00, kept ? 1 : 2);
        apply_op(&gallery, SB_OP_REDO);
        assert_live(&gallery, 0x00ff00, 2);
        apply_op(&gallery, SB_OP_CLEAR);
        assert_live(&gallery, 0xffffff, 0);
        gallery_coat(&gallery, 0, 0, 0x0000ff, SB_FINISH_MATTE, 0);
        assert_live(&gallery, 0x0000ff, 1);
        sb_reset(gallery.world);
        assert_live(&gallery, 0xffffff, 0);
        gallery_close(&gallery);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bins_give_the_plain_loops_picture),
        cmocka_unit_test(binning_writes_only_the_pictures_own_tiles),
        cmocka_unit_test(live_paint_passes_through_and_split_shows_both),
        cmocka_unit_test(the_ring_catches_up_when_it_is_drawn_with_or_without_a_history),
        cmocka_unit_test(rays_show_in_order_from_their_start_until_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
