// A world of squares, and pictures of it, for the renderer's tests.
#pragma once

#include "support/models.h"

enum { GALLERY_SIZE = 96 };

typedef struct gallery {
    sb_world *world;
    sb_renderer *renderer;
    sb_view view;
} gallery;

typedef struct picture {
    uint8_t rgb[GALLERY_SIZE][GALLERY_SIZE][3];
} picture;

// The view shows the 2 m square around the origin, from 2 m along +z. `path` may be NULL.
static inline gallery gallery_open_with(sb_world_def def, const char *path) {
    def.density = 128;
    gallery made = {.view = sb_make_view(GALLERY_SIZE, GALLERY_SIZE)};
    made.view.fov = 53.130102f;
    made.view.quality = SB_QUALITY_LOW;
    assert_ok(sb_world_create(&def, &made.world, &error));
    if (path)
        assert_ok(sb_world_load(made.world, path, &error));
    assert_ok(sb_renderer_create(made.world, &made.renderer, &error));
    return made;
}

static inline gallery gallery_open(const char *path) {
    return gallery_open_with(testing_world_def(), path);
}

static inline void gallery_close(gallery *gallery) {
    sb_renderer_destroy(gallery->renderer);
    sb_world_destroy(gallery->world);
}

// Adds a square that faces +z.
static inline sb_object gallery_add(gallery *gallery, sb_vec3 center, float side) {
    const float positions[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_mesh_def square = sb_make_mesh_def(positions, 4, indices, 2);
    sb_object_def def = sb_make_object_def((sb_mesh){0});
    assert_ok(sb_mesh_add(gallery->world, &square, &def.mesh, &error));
    def.pose.position = center;
    def.scale = (sb_vec3){side, side, side};
    sb_object added;
    assert_ok(sb_object_add(gallery->world, &def, &added, &error));
    return added;
}

// Covers a disc of about 0.2 m radius around (x, y, 0).
static inline void gallery_coat(gallery *gallery, float x, float y, sb_color color, sb_finish finish, double time) {
    sb_event spray = sb_make_event(SB_OP_SPRAY);
    spray.time = time;
    spray.from = (sb_vec3){x, y, 1};
    spray.dir.z = -1;
    spray.angle = 13;
    spray.amount = 20;
    spray.color = color;
    spray.finish = finish;
    assert_ok(sb_apply(gallery->world, &spray, &error));
}

static inline picture gallery_shoot(gallery *gallery) {
    picture shot;
    assert_ok(sb_update(gallery->world, &error));
    assert_ok(sb_render_pixels(gallery->renderer, &gallery->view, (uint8_t *)shot.rgb, &error));
    return shot;
}

// The pixel that shows (x, y, 0) in the first view.
static inline const uint8_t *picture_at(const picture *picture, float x, float y) {
    return picture->rgb[(int)((1 - y) * GALLERY_SIZE / 2)][(int)((1 + x) * GALLERY_SIZE / 2)];
}

static inline int picture_grey(const picture *picture, float x, float y) {
    const uint8_t *pixel = picture_at(picture, x, y);
    return (pixel[0] + pixel[1] + pixel[2]) / 3;
}

// The largest difference in any channel, in the columns from `first` up to `end`.
static inline int picture_difference(const picture *a, const picture *b, int first, int end) {
    int most = 0;
    for (int y = 0; y < GALLERY_SIZE; y++)
        for (int i = first * 3; i < end * 3; i++) {
            int difference = abs(a->rgb[y][i / 3][i % 3] - b->rgb[y][i / 3][i % 3]);
            most = difference > most ? difference : most;
        }
    return most;
}

#define assert_alike(a, b, margin) assert_between(picture_difference(a, b, 0, GALLERY_SIZE), 0, margin)

#define assert_color(pixel, color, margin)                                                                             \
    for (int channel = 0; channel < 3; channel++)                                                                      \
    assert_near((pixel)[channel], (color) >> (16 - 8 * channel) & 255, margin)
