// One pass through everything that the library does with OpenGL, for tests that watch how it does it.
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "support/props.h"

static inline uint64_t workout_paint(sb_world *world, uint64_t hash) {
    const sb_vec3 nozzle = {0, 0, 1}, middle = {0, 0, 0};
    const sb_op ops[] = {SB_OP_SPRAY,  SB_OP_STROKE, SB_OP_STENCIL, SB_OP_SPLAT, SB_OP_SPRAY, SB_OP_DRIP,
                         SB_OP_STROKE, SB_OP_CLEAR,  SB_OP_UNDO,    SB_OP_UNDO,  SB_OP_REDO};
    props_add_picture(world);
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        sb_event event = props_ray(nozzle, middle, sb_random_color((uint32_t)i), 40, 1);
        event.op = ops[i];
        event.image = 1, event.width = event.height = 0.4f;
        event.finish = i == 4 ? SB_FINISH_CHROME : SB_FINISH_MATTE;
        event.grain = event.spit = i == 4 ? 0.3f : 0;
        if (event.op == SB_OP_DRIP)
            event.from = (sb_vec3){-0.5f, 0, 0}, event.to = (sb_vec3){-0.5f, -0.2f, 0}, event.radius = 0.02f;
        props_apply(world, event);
        assert_ok(sb_update(world, &error));
    }
    return props_hash_paint(world, hash);
}

static inline uint64_t workout_ask(sb_world *world, sb_object wall, uint64_t hash) {
    float share;
    assert_ok(sb_coverage(world, wall, sb_random_color(0), 1, &share, &error));
    assert_true(share > 0.01f);
    sb_paint paint = props_look(world, (sb_vec3){-0.3f, 0.3f, 1}, (sb_vec3){-0.3f, 0.3f, 0});
    assert_true(sb_paint_texture(world, wall) && sb_finish_texture(world, wall));
    assert_ok(sb_cache_save(world, testing_path("cache"), &error));
    assert_ok(sb_cache_load(world, testing_path("cache"), &error));
    assert_ok(sb_world_export(world, testing_path("export"), &error));
    return props_hash_paint(world, hash_bytes(hash_bytes(hash, &share, sizeof share), &paint, sizeof paint));
}

static inline uint64_t workout_draw(sb_world *world, uint64_t hash) {
    sb_renderer *renderer;
    assert_ok(sb_renderer_create(world, &renderer, &error));
    uint8_t rgb[30][42][3];
    sb_view view = sb_make_view(42, 30);
    for (view.quality = SB_QUALITY_LOW; view.quality <= SB_QUALITY_HIGH; view.quality++) {
        view.mode = view.quality == SB_QUALITY_HIGH ? SB_MODE_BAKED : SB_MODE_SPLIT;
        view.scale = view.quality == SB_QUALITY_LOW ? 0.7f : 1;
        view.blur = view.quality == SB_QUALITY_MEDIUM ? 0.05f : 0;
        assert_ok(sb_render_pixels(renderer, &view, (uint8_t *)rgb, &error));
        if (view.quality != SB_QUALITY_HIGH)
            hash = hash_bytes(hash, rgb, sizeof rgb);
    }
    sb_renderer_destroy(renderer);
    return hash;
}

// Paints a small scene, asks about it, saves it, exports it and draws it. Returns a hash of all the results.
static inline uint64_t workout(sb_gl_loader loader) {
    sb_world_def def = testing_world_def();
    def.gl_loader = loader;
    def.texture_size = 80;
    sb_world *world = props_world_from(def);
    sb_object wall = props_wall(world, 2);
    props_place(world, props_box(world, 0.3f), "prop_crate", props_at(0.2f, 0, 0.3f));
    props_place(world, props_ball(world, 0.1f), "ball", props_at(0, -0.3f, 0.3f));
    assert_ok(sb_warm_up(world, &error));
    uint64_t hash = workout_draw(world, workout_ask(world, wall, workout_paint(world, 0)));
    sb_world_destroy(world);
    return hash;
}
