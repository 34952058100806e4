// Objects that come and go leave the memory as it was.
#include "support/props.h"

#include <stdatomic.h>
#include <stdio.h>

enum { SPAWNS = 2000, ALIVE = 8, HEADER = 16 };

static atomic_size_t held;

static void *count_reallocate(void *user, void *block, size_t size) {
    size_t *header = block ? (size_t *)((char *)block - HEADER) : NULL, before = header ? *header : 0;
    header = realloc(header, size + HEADER);
    assert_non_null(header);
    *header = size;
    held += size - before;
    return (char *)header + HEADER;
}

static void *count_allocate(void *user, size_t size) {
    return count_reallocate(user, NULL, size);
}

static void count_release(void *user, void *block) {
    size_t *header = (size_t *)((char *)block - HEADER);
    held -= *header;
    free(header);
}

static sb_object spawn(sb_world *world, int number) {
    const float side = 0.2f + 0.0001f * (float)(number % 997);
    const float positions[] = {0, 0, 0, side, 0, 0, 0, side, 0, 0, 0, side};
    const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    sb_mesh_def shape = sb_make_mesh_def(positions, 4, indices, 4);
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &shape, &mesh, &error));
    char name[32];
    snprintf(name, sizeof name, "bot_%d", number);
    sb_object_def def = sb_make_object_def(mesh);
    def.name = name, def.pose = props_at((float)(number % ALIVE) - 4, 0, 0.1f);
    def.scale.y = 1 + 0.0001f * (float)(number % 991);
    sb_object object;
    assert_ok(sb_object_add(world, &def, &object, &error));
    assert_ok(sb_mesh_remove(world, mesh, &error));
    return object;
}

// A kept history must remember whatever its rays came near, so with one the bots are not painted.
static void spawn_many(bool keep_history) {
    sb_world_def def = testing_world_def();
    size_t for_context = held;
    def.density = 64, def.keep_history = keep_history;
    sb_world *world = props_world_from(def);
    props_wall(world, 1);
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 10, 1));
    sb_object bots[ALIVE] = {0};
    size_t early = 0;
    uint64_t early_paint = 0;
    for (int i = 0; i < SPAWNS; i++) {
        if (i >= ALIVE)
            assert_ok(sb_object_remove(world, bots[i % ALIVE], &error));
        bots[i % ALIVE] = spawn(world, i);
        float x = (float)(i % ALIVE) - 3.95f;
        if (!keep_history)
            props_apply(world, props_ray((sb_vec3){x, 0.05f, 1}, (sb_vec3){x, 0.05f, 0}, 0x0000ff, 5, 3));
        if (i % 4 == 3)
            assert_ok(sb_update(world, &error));
        if (i == 299)
            early = held, early_paint = sb_world_get_info(world)->paint_bytes;
    }
    float share;
    assert_between(held, 1, (double)early + 16384);
    assert_between(sb_world_get_info(world)->paint_bytes, 1, 1.5 * (double)early_paint);
    assert_between(sb_object_count(world), ALIVE, 4 * ALIVE);
    assert_ok(sb_coverage(world, bots[0], 0x0000ff, 0.1f, &share, &error));
    assert_int_equal(share > 0, !keep_history);
    sb_world_destroy(world);
    assert_int_equal(held, for_context);
}

static void painted_spawns_leave_memory_flat_without_a_history(void **state) {
    spawn_many(false);
}

static void unpainted_spawns_leave_memory_flat_with_a_history(void **state) {
    spawn_many(true);
}

int main(void) {
    const sb_allocator allocator = {count_allocate, count_reallocate, count_release, NULL};
    if (sb_set_allocator(&allocator, NULL) != SB_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painted_spawns_leave_memory_flat_without_a_history),
        cmocka_unit_test(unpainted_spawns_leave_memory_flat_with_a_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
