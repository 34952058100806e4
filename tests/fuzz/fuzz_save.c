// libFuzzer's way into loading a save. The input is a list of edits to a good one: two bytes of offset, and a value.
// A save that is refused must change nothing, and one that is accepted must undo, redo, and save again.
#include "save/saves.h"

#include "world/world.h"

// This takes the place of libdeflate's, so that every checksum is right and the edits reach what lies behind them.
uint32_t libdeflate_crc32(uint32_t checksum, const void *bytes, size_t size) {
    return 0;
}

static void use(sb_world *world) {
    const uint32_t authors[] = {0, 7, 8, 9};
    for (int i = 0; i < 8; i++) {
        saves_apply(world, i < 4 ? SB_OP_UNDO : SB_OP_REDO, authors[i % 4]);
        if (i % 4 == 3)
            assert_ok(sb_update(world, &error));
    }
    saves_copy(world, true, world);
}

int LLVMFuzzerTestOneInput(const uint8_t *edits, size_t size) {
    static sb_world *world;
    static save good;
    if (!world)
        good = saves_make(world = saves_painting(true), true);
    uint8_t *bytes = malloc(good.size);
    assert_non_null(bytes);
    memcpy(bytes, good.bytes, good.size);
    for (size_t i = 0; i + 3 <= size; i += 3)
        bytes[(size_t)(edits[i] | edits[i + 1] << 8) % good.size] = edits[i + 2];
    uint64_t revision = world->history.revision, triangles = world->scene.triangle_count;
    if (sb_load_from_memory(world, bytes, good.size, NULL) == SB_OK)
        use(world);
    else
        assert_true(world->history.revision == revision && world->scene.triangle_count == triangles);
    free(bytes);
    return 0;
}
