// Fuzzes the restoring of one object's paint. What is refused must change nothing, and what is accepted must bake.
#include "fuzz/fuzz.h"

#include "save/saves.h"

void fuzz_make_seeds(void) {
    sb_world *world = saves_painting(true);
    for (int i = 0; i < 2; i++) {
        void *bytes;
        size_t size;
        REQUIRE_OK(sb_paint_save(world, sb_object_find(world, i ? "door" : "wall"), &bytes, &size, &error));
        fuzz_add_seed(bytes, size);
        sb_save_free(bytes);
    }
    sb_world_destroy(world);
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    static sb_world *world;
    world = world ? world : saves_level(true);
    sb_reset(world);
    uint64_t checksum = sb_world_get_info(world)->checksum;
    bool restored = sb_paint_restore(world, sb_object_find(world, "door"), bytes, size, 0, NULL) == SB_OK ||
                    sb_paint_restore(world, sb_object_find(world, "wall"), bytes, size, 0, NULL) == SB_OK;
    REQUIRE_OK(sb_update(world, &error));
    REQUIRE(restored || sb_world_get_info(world)->checksum == checksum);
    return restored;
}
