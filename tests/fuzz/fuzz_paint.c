// Fuzzes the restoring of one object's paint. What is refused must change nothing, and what is accepted must bake.
#include "fuzz/fuzz.h"

#include "save/saves.h"

// The second object is the first at another scale, so it gets the paint by resampling.
static sb_world *two_balls(void) {
    sb_world_def def = testing_world_def();
    def.density = 40;
    sb_world *world = props_world_from(def);
    sb_object_def ball = sb_make_object_def(props_ball(world, 0.3f));
    for (int i = 0; i < 2; i++, ball.scale.x = -1.5f)
        REQUIRE_OK(sb_object_add(world, &ball, NULL, &error));
    return world;
}

void fuzz_make_seeds(void) {
    sb_world *world = two_balls();
    sb_event event = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff8000, 5, 2);
    event.object = sb_object_at(world, 0);
    for (; event.layer < 3; event.layer++, event.finish = SB_FINISH_GOLD) {
        void *bytes;
        size_t size;
        event.op = event.layer == 1 ? SB_OP_FILL : SB_OP_SPRAY;
        props_apply(world, event);
        REQUIRE_OK(sb_paint_save(world, event.object, &bytes, &size, &error));
        fuzz_add_seed(bytes, size);
        sb_save_free(bytes);
    }
    sb_world_destroy(world);
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    static sb_world *world;
    bool restored = false;
    world = world ? world : two_balls();
    sb_reset(world);
    for (uint32_t i = 0; i < 2; i++) {
        uint64_t checksum = sb_world_get_info(world)->checksum;
        sb_result result = sb_paint_restore(world, sb_object_at(world, i), bytes, size, 0, NULL);
        REQUIRE_OK(sb_update(world, &error));
        REQUIRE(result == SB_OK || sb_world_get_info(world)->checksum == checksum);
        restored |= result == SB_OK;
    }
    return restored;
}
