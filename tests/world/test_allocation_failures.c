// Each allocation of a short match fails in turn. The call that it is part of says so, or does without it; trying that
// call again succeeds; the paint and the score come out as if nothing had failed; and no block is left over.
#include "base/hash.h"
#include "base/memory.h"
#include "base/png.h"
#include "support/props.h"

// A new world builds its shaders, which is slow. So every step's allocations fail one after another in the same world.
static struct {
    long countdown; // the allocation that takes this to 0 fails
    bool failed;
    long live, failures;
} heap;

static bool fails(void) {
    if (heap.countdown == 0 || --heap.countdown > 0)
        return false;
    heap.failures++;
    return heap.failed = true;
}

static void *allocate(void *user, size_t size) {
    void *block = fails() ? NULL : malloc(size);
    heap.live += block != NULL;
    return block;
}

static void *reallocate(void *user, void *block, size_t size) {
    return fails() ? NULL : realloc(block, size);
}

static void release(void *user, void *block) {
    heap.live--;
    free(block);
}

static bool failing;

// Arms the next try, and is false once the last one has succeeded. A call keeps some of what it allocated before it
// failed, so its later allocations come sooner the next time: each place in the order is therefore tried twice.
static bool arm(long try, sb_result result, const sb_error *error, int line) {
    bool failed = heap.failed;
    heap.countdown = 0;
    heap.failed = false;
    if (try > 0 && result != SB_OK && !(failed && result == SB_ERROR_MEMORY && error->code == result))
        testing_fail(__FILE__, line, "try %ld gave %s: %s", try, sb_result_name(result), error->message);
    if (try > 0 && result == SB_OK)
        return false;
    heap.countdown = failing ? 1 + try / 2 : 0;
    return true;
}

#define PERSIST(call)                                                                                                  \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        sb_result result = SB_OK;                                                                                      \
        for (long try = 0; arm(try, result, &error, __LINE__); try++)                                                  \
            result = (call);                                                                                           \
    } while (0)

static void ignore_event(void *user, const sb_event *event) {
}

static void ignore_page(void *user, const sb_page_change *change) {
}

// A sheet of 4 x 4 cells with seeded bumps, and no UVs.
static sb_mesh add_sheet(sb_world *world, uint64_t *seed, bool prepare, bool cloth) {
    float corners[25][3];
    uint32_t indices[16][6];
    for (uint32_t i = 0; i < 25; i++) {
        uint32_t x = i % 5, y = i / 5;
        memcpy(corners[i], (float[]){(float)x / 4 - 0.5f, (float)y / 4 - 0.5f, hash_random(seed, 0, 0.2f)}, 12);
        if (x < 4 && y < 4)
            memcpy(indices[4 * y + x], (uint32_t[]){i, i + 1, i + 6, i, i + 6, i + 5}, 24);
    }
    sb_mesh_def def = sb_make_mesh_def(corners[0], 25, indices[0], 32);
    def.cloth = cloth;
    sb_mesh mesh = {0};
    sb_prepared_mesh *prepared = NULL;
    if (prepare) {
        PERSIST(sb_mesh_prepare(world, &def, (sb_vec3){1, 1, 1}, 1, &prepared, &error));
        assert_ok(sb_mesh_add_prepared(world, prepared, &mesh, &error));
    } else {
        PERSIST(sb_mesh_add(world, &def, &mesh, &error));
    }
    return mesh;
}

static sb_object place(sb_world *world, sb_mesh mesh, const char *name, sb_pose pose) {
    sb_object_def def = sb_make_object_def(mesh);
    def.name = name;
    def.pose = pose;
    sb_object object = {0};
    PERSIST(sb_object_add(world, &def, &object, &error));
    return object;
}

static void apply(sb_world *world, sb_event event) {
    PERSIST(sb_apply(world, &event, &error));
}

static void add_picture(sb_world *world) {
    const uint8_t pixels[] = {0, 255, 255, 0};
    sb_event event = sb_make_event(SB_OP_IMAGE);
    uint8_t *png = png_encode(pixels, 2, 2, 1, &event.png_size);
    event.image = 1;
    event.png = png;
    apply(world, event);
    memory_free(png);
}

static void paint(sb_world *world, uint64_t *seed, sb_op op, sb_object target, uint32_t author, uint32_t layer) {
    sb_event stroke = sb_make_event(SB_OP_STROKE), event = sb_make_event(op);
    stroke.author = event.author = author;
    event.layer = layer;
    event.from = (sb_vec3){hash_random(seed, -0.3f, 0.6f), hash_random(seed, -0.3f, 0.3f), op == SB_OP_BALL ? 0 : 1.5f};
    event.dir.z = -1;
    event.color = author ? 0x2040ff : 0xe02010;
    event.amount = 1;
    event.radius = event.opacity = 0.6f;
    event.finish = author ? SB_FINISH_GLOSS : SB_FINISH_MATTE;
    event.image = 1;
    event.object = target;
    apply(world, stroke);
    apply(world, event);
    PERSIST(sb_update(world, &error));
}

static uint64_t play(uint64_t seed) {
    sb_world *world = NULL;
    sb_score *score = NULL;
    sb_readback *readback = NULL;
    sb_world_def def = testing_world_def();
    def.density = 128;
    def.paged = true;
    PERSIST(sb_world_create(&def, &world, &error));
    sb_listen(world, ignore_event, NULL);
    sb_object wall = place(world, add_sheet(world, &seed, false, false), "wall", props_at(0, 0, 0));
    place(world, add_sheet(world, &seed, true, false), "board", props_at(0.7f, 0, 0.4f));
    PERSIST(sb_score_create(world, (sb_color[]){0xe02010, 0x2040ff}, 2, 0.3f, &score, &error));
    PERSIST(sb_readback_create(world, ignore_page, NULL, &readback, &error));
    add_picture(world);

    const sb_op ops[] = {SB_OP_SPRAY, SB_OP_SPLAT, SB_OP_FILL, SB_OP_BALL, SB_OP_DECAL, SB_OP_FADE, SB_OP_SPRAY};
    for (uint32_t i = 0; i < sizeof ops / sizeof *ops; i++) {
        paint(world, &seed, ops[i], wall, i % 2, i == 3);
        PERSIST(sb_score_update(score, true, &error));
    }
    sb_mesh cloth = add_sheet(world, &seed, false, true);
    sb_object flag = place(world, cloth, "flag", props_at(-0.6f, 0, 0.6f));
    float bent[25 * 3];
    for (int i = 0; i < 25 * 3; i++)
        bent[i] = hash_random(&seed, -0.5f, 0.5f);
    PERSIST(sb_set_vertices(world, flag, bent, 25, &error));
    paint(world, &seed, SB_OP_SPRAY, wall, 0, 0);
    PERSIST(sb_object_remove(world, flag, &error));
    PERSIST(sb_mesh_remove(world, cloth, &error));
    for (uint32_t i = 0; i < 5; i++) {
        sb_event event = sb_make_event(i < 4 ? SB_OP_UNDO : SB_OP_REDO);
        event.author = i < 3;
        apply(world, event);
        PERSIST(sb_update(world, &error));
    }
    PERSIST(sb_score_update(score, true, &error));
    PERSIST(sb_readback_update(readback, true, &error));
    sb_tally tally = sb_score_get(score, (sb_object){0});
    assert_true(tally.areas[0] > 0.1f);

    void *save = NULL;
    size_t size = 0;
    uint64_t hash = props_hash(world);
    PERSIST(sb_save_to_memory(world, true, &save, &size, &error));
    PERSIST(sb_load_from_memory(world, save, size, &error));
    assert_true(props_hash(world) == hash);
    sb_save_free(save);
    sb_readback_destroy(readback);
    sb_score_destroy(score);
    sb_world_destroy(world);
    assert_int_equal(heap.live, 0);
    return hash_bytes(hash, &tally, sizeof tally);
}

static void every_failure_is_survived(void **state) {
    assert_ok(sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, &error));
    uint64_t wanted = play(1);
    failing = true;
    assert_true(play(1) == wanted);
    assert_true(heap.failures > 500);
    print_message("%ld allocations failed\n", heap.failures);
    assert_ok(sb_set_allocator(NULL, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_failure_is_survived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
