// Fuzzes the loading of saves. One that is refused must change nothing, and one that is accepted must undo, redo, and
// save again.
#include "fuzz/fuzz.h"

#include "api/world.h"
#include "save/saves.h"

static void add_saves(const char *recording) {
    sb_world *world = saves_level(true);
    saves_play(world, recording);
    for (int history = 0; history < 2; history++) {
        save made = saves_make(world, history);
        fuzz_add_seed(made.bytes, made.size);
        sb_save_free(made.bytes);
    }
    sb_world_destroy(world);
}

void fuzz_make_seeds(void) {
    add_saves(SOURCE_DIR "/tests/save/version_2.jsonl");
    add_saves(SOURCE_DIR "/tests/save/version_3.jsonl");
    fuzz_add_seed_files("tests/save/every_field*.save");
    add_saves(SOURCE_DIR "/tests/fuzz/seeds/bending.jsonl");
}

static void use(sb_world *world) {
    const uint32_t authors[] = {3, 7, 8, 9};
    for (int i = 0; i < 8; i++) {
        sb_event event = sb_make_event(i < 4 ? SB_OP_UNDO : SB_OP_REDO);
        event.author = authors[i % 4];
        sb_result result = sb_apply(world, &event, NULL);
        REQUIRE(result == SB_OK || result == SB_ERROR_HISTORY);
        if (i % 4 == 3)
            REQUIRE_OK(sb_update(world, &error));
    }
    saves_copy(world, true, world);
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    static sb_world *world;
    if (!world)
        world = saves_painting(true);
    uint64_t revision = world->painting.history.revision, triangles = world->painting.scene.triangle_count;
    bool loaded = sb_load_from_memory(world, bytes, size, NULL) == SB_OK;
    if (loaded)
        use(world);
    else
        REQUIRE(world->painting.history.revision == revision && world->painting.scene.triangle_count == triangles);
    return loaded;
}
