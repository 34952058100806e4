// Unlit pictures, whose colours are known exactly: materials, paint, framing and scale.
#include "base/color.h"
#include "render/gallery.h"

#define BACKGROUND 0x4d4d4d

static gallery open_unlit(const char *path) {
    gallery gallery = gallery_open(path);
    gallery.view.unlit = true;
    return gallery;
}

static picture shoot_wall(const char *attributes, const char *material) {
    char primitive[200];
    snprintf(primitive, sizeof primitive,
             "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1%s}, 'indices': 2, 'material': 0}", attributes);
    gallery gallery = open_unlit(models_wall(primitive, material));
    picture shot = gallery_shoot(&gallery);
    gallery_close(&gallery);
    return shot;
}

static void base_colour_is_factor_times_texture_times_vertex_colour(void **state) {
    const char *material =
        "{'pbrMetallicRoughness': {'baseColorFactor': [0.2159, 1, 1, 1], 'baseColorTexture': {'index': 1}}}";
    picture shot = shoot_wall("", material);
    assert_color(picture_at(&shot, -0.1f, 0.1f), 0x800000, 0);
    assert_color(picture_at(&shot, 0.1f, 0.1f), 0x00ff00, 0);
    assert_color(picture_at(&shot, -0.1f, -0.1f), 0x0000ff, 0);
    assert_color(picture_at(&shot, 0.1f, -0.1f), 0x80ffff, 0);
    assert_color(picture_at(&shot, 0.6f, 0), BACKGROUND, 1);
    shot = shoot_wall(", 'COLOR_0': 3", material);
    assert_color(picture_at(&shot, 0.1f, -0.1f), 0x800000, 0);
}

static void alpha_masks_and_blends(void **state) {
    const struct {
        const char *mode;
        int color;
    } cases[] = {{"'OPAQUE'", 0xffffff},
                 {"'MASK'", BACKGROUND},
                 {"'MASK', 'alphaCutoff': 0.3", 0xffffff},
                 {"'BLEND'", 0x949494}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char material[200];
        snprintf(material, sizeof material,
                 "{'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.4]}, 'alphaMode': %s}", cases[i].mode);
        picture shot = shoot_wall("", material);
        assert_color(picture_at(&shot, 0, 0), cases[i].color, 1);
    }
}

static void paint_follows_the_formula_in_every_mode_and_quality(void **state) {
    gallery gallery = open_unlit(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    const float amount = 0.5f, radius2 = 1 / 3.0f; // of a cone of 30 degrees, a metre on
    assert_ok(sb_spray(gallery.world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, -1}, 0xe02010, 30, amount, &error));
    for (int i = 0; i < 9; i++) {
        gallery.view.mode = (sb_mode)(i % 3);
        gallery.view.quality = (sb_quality)(SB_QUALITY_LOW + i / 3);
        picture shot = gallery_shoot(&gallery);
        for (int column = 0; column < GALLERY_SIZE; column++) {
            float x = ((float)column + 0.5f) * 2 / GALLERY_SIZE - 1, y = 1.0f / GALLERY_SIZE;
            float inside = fmaxf(1 - (x * x + y * y) / radius2, 0);
            float cover = 1 - expf(-amount * 3 / ((float)M_PI * radius2) * inside * inside);
            for (int channel = 0; channel < 3; channel++) {
                float linear = 1 - cover + cover * color_to_linear(color_channel(0xe02010, channel));
                assert_near(picture_at(&shot, x, y)[channel], color_to_srgb(linear) * 255, 1.5f);
            }
        }
    }
    gallery_close(&gallery);
}

static void objects_come_move_and_go_between_frames(void **state) {
    gallery gallery = open_unlit(NULL);
    picture empty = gallery_shoot(&gallery);
    sb_object card = gallery_add(&gallery, (sb_vec3){-0.5f, 0, 0}, 0.6f);
    gallery_coat(&gallery, -0.5f, 0, 0x20a040, SB_FINISH_MATTE, 0);
    picture shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, -0.5f, 0), 0x20a040, 1);
    assert_ok(sb_move(gallery.world, card, (sb_pose){{0.5f, 0.5f, 0}, {.w = 1}}, &error));
    shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, -0.5f, 0), BACKGROUND, 1);
    assert_color(picture_at(&shot, 0.5f, 0.5f), 0x20a040, 1);
    assert_ok(sb_object_remove(gallery.world, card, &error));
    shot = gallery_shoot(&gallery);
    assert_alike(&shot, &empty, 0);
    gallery_close(&gallery);
}

static void one_pixel_shows_the_colour_in_sight_from_any_side(void **state) {
    gallery gallery = open_unlit(NULL);
    sb_object card = gallery_add(&gallery, (sb_vec3){0}, 1);
    gallery_coat(&gallery, 0, 0, 0x3070d0, SB_FINISH_MATTE, 0);
    assert_ok(sb_move(gallery.world, card, (sb_pose){.rotation = {-1, 0, 0, 1}}, &error));
    gallery.view.width = gallery.view.height = 1;
    gallery.view.fov = 1;
    gallery.view.eye = (sb_vec3){0, 1, 0};
    picture shot = gallery_shoot(&gallery);
    assert_color(shot.rgb[0][0], 0x3070d0, 1);
    gallery_close(&gallery);
}

static void a_lower_scale_fills_the_same_picture(void **state) {
    gallery gallery = open_unlit(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_coat(&gallery, 0.6f, 0.6f, 0xff0000, SB_FINISH_MATTE, 0);
    gallery.view.scale = 0.3f;
    picture shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, 0.6f, 0.6f), 0xff0000, 1);
    assert_color(picture_at(&shot, -0.99f, -0.99f), 0xffffff, 0);
    gallery_close(&gallery);
}

// A ball with many charts, in dark paint over white: any look-up that strays off a chart shows as a light speck.
static void no_seam_shows_near_or_far(void **state) {
    enum { RINGS = 12, SPOKES = 24 };
    sb_vec3 points[RINGS + 1][SPOKES];
    uint32_t quads[RINGS][SPOKES][6];
    for (uint32_t ring = 0; ring <= RINGS; ring++)
        for (uint32_t spoke = 0; spoke < SPOKES; spoke++) {
            float down = (float)M_PI * (float)ring / RINGS, around = 2 * (float)M_PI * (float)spoke / SPOKES;
            float radius = fmaxf(sinf(down), 0); // the sine of a float's pi is below 0
            points[ring][spoke] = (sb_vec3){radius * sinf(around), cosf(down), radius * cosf(around)};
            uint32_t a = ring * SPOKES + spoke, b = ring * SPOKES + (spoke + 1) % SPOKES;
            if (ring < RINGS)
                memcpy(quads[ring][spoke], (uint32_t[]){a, a + SPOKES, b, b, a + SPOKES, b + SPOKES}, sizeof **quads);
        }
    gallery gallery = gallery_open(NULL);
    sb_mesh_def mesh = sb_make_mesh_def(&points[0][0].x, (RINGS + 1) * SPOKES, quads[0][0], RINGS * SPOKES * 2);
    sb_object_def ball = sb_make_object_def((sb_mesh){0});
    assert_ok(sb_mesh_add(gallery.world, &mesh, &ball.mesh, &error));
    assert_ok(sb_object_add(gallery.world, &ball, &(sb_object){0}, &error));
    for (int i = 0; i < 8; i++) {
        sb_vec3 corner = {i & 1 ? 2 : -2, i & 2 ? 2 : -2, i & 4 ? 2 : -2}, back = {-corner.x, -corner.y, -corner.z};
        assert_ok(sb_spray(gallery.world, corner, back, 0x000080, 30, 2000, &error));
    }
    for (int i = 0; i < 8; i++) {
        gallery.view.unlit = i % 2;
        gallery.view.quality = SB_QUALITY_HIGH;
        gallery.view.eye = (sb_vec3){1, 0.7f, powf(1.48f, (float)(i & 6))};
        picture shot = gallery_shoot(&gallery);
        assert_between(picture_at(&shot, 0, 0)[0], 0, 30);
        // With multisampling, llvmpipe gives a covered sample of an edge-on triangle a UV outside the triangle and
        // its gutter. So a few lit pixels may be light, but only on the silhouette, beside the grey background.
        int on_silhouette = 0;
        for (int y = 1; y + 1 < GALLERY_SIZE; y++)
            for (int x = 1; x + 1 < GALLERY_SIZE; x++) {
                if (shot.rgb[y][x][0] <= (i % 2 ? 77 : 104))
                    continue;
                int grey = 0;
                for (int n = 0; n < 9; n++) {
                    const uint8_t *rgb = shot.rgb[y + n / 3 - 1][x + n % 3 - 1];
                    grey += n != 4 && abs(rgb[2] - rgb[0]) < 12;
                }
                assert_true(grey > 0);
                on_silhouette++;
            }
        assert_in_range(on_silhouette, 0, i % 2 ? 0 : 3);
    }
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_colour_is_factor_times_texture_times_vertex_colour),
        cmocka_unit_test(alpha_masks_and_blends),
        cmocka_unit_test(paint_follows_the_formula_in_every_mode_and_quality),
        cmocka_unit_test(objects_come_move_and_go_between_frames),
        cmocka_unit_test(one_pixel_shows_the_colour_in_sight_from_any_side),
        cmocka_unit_test(no_seam_shows_near_or_far),
        cmocka_unit_test(a_lower_scale_fills_the_same_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
