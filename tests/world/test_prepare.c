// A mesh that is prepared on another thread gives the same object, and the same events, as one that is added plainly.
#include "api/world.h"
#include "base/workers.h"
#include "support/props.h"

static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 0, 0.5f};
static const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
static const sb_vec3 scale = {1, 0.5f, 1};

typedef struct job {
    const sb_world *world;
    sb_prepared_mesh *prepared;
    sb_result result;
} job;

static void *prepare(void *user) {
    job *job = user;
    sb_mesh_def def = sb_make_mesh_def(corners, 5, indices, 4);
    job->result = sb_mesh_prepare(job->world, &def, scale, 0.25f, &job->prepared, NULL);
    return NULL;
}

static void pass_on(void *world, const sb_event *heard) {
    sb_event event = *heard;
    event.object.id = 0;
    props_apply(world, event);
}

static void it_matches_a_world_that_unwraps_for_itself(void **state) {
    sb_world *world = props_world(0), *peer = props_world(0);
    sb_listen(world, pass_on, peer);
    job jobs[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        jobs[i] = (job){.world = world};
        assert_int_equal(pthread_create(&threads[i], NULL, prepare, &jobs[i]), 0);
    }
    props_wall(world, 1);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(jobs[i].result, SB_OK);
    }
    sb_mesh mesh, unused;
    assert_ok(sb_mesh_add_prepared(world, jobs[0].prepared, &mesh, &error));
    const shape *prepared = world->painting.scene.meshes.items[1].prepared;
    assert_non_null(prepared);

    // Another scale gets a shape of its own, and leaves the prepared one waiting.
    sb_object other = props_place(world, mesh, "other", props_at(5, 0, 0)), roof;
    assert_ptr_not_equal(world_object(world, other)->shape, prepared);
    sb_object_def def = sb_make_object_def(mesh);
    def.scale = scale;
    def.density = 0.25f;
    assert_ok(sb_object_add(world, &def, &roof, &error));
    assert_ptr_equal(world_object(world, roof)->shape, prepared);

    props_apply(world, props_ray((sb_vec3){0, 0, 2}, (sb_vec3){0, 0, 0}, 0xe02010, 20, 8));
    assert_int_equal(props_look(world, (sb_vec3){0.1f, 0, 2}, (sb_vec3){0.1f, 0, 0}).color, 0xe02010);
    assert_true(props_hash(world) == props_hash(peer));
    const object *copy = world_object(peer, sb_object_find(peer, sb_object_get_info(world, roof)->name));
    assert_true(copy->shape->hash == prepared->hash && copy->shape->uv_hash == prepared->uv_hash);

    assert_refused(sb_mesh_add_prepared(peer, jobs[1].prepared, &unused, &error), SB_ERROR_HANDLE, "another world");
    assert_ok(sb_mesh_add_prepared(world, jobs[2].prepared, &unused, &error));
    assert_ok(sb_mesh_remove(world, unused, &error));
    sb_world_destroy(world);
    sb_world_destroy(peer);
}

static void bad_input_is_refused_on_the_preparing_thread(void **state) {
    sb_world *world = props_world(0);
    sb_prepared_mesh *prepared;
    sb_mesh_def def = sb_make_mesh_def(corners, 5, indices, 4);
    assert_refused(sb_mesh_prepare(world, &def, (sb_vec3){1, 0, 1}, 1, &prepared, &error), SB_ERROR_ARGUMENT, "scale");
    def.vertex_count = 4;
    assert_int_not_equal(sb_mesh_prepare(world, &def, scale, 1, &prepared, NULL), SB_OK);
    assert_null(prepared);
    sb_world_destroy(world);
}

static void the_thread_limit_counts_the_caller(void **state) {
    workers workers;
    sb_set_thread_limit(1);
    for (int helped = 0; helped < 2; helped++) {
        assert_ok(workers_start(&workers, helped, &error));
        assert_int_equal(workers.count, 1 - helped);
        workers_stop(&workers);
    }
    sb_set_thread_limit(0);
}

// A backlog has its pages found on other threads. The door moves now and then, which ends each run of that.
static void a_backlog_gives_the_same_paint_on_one_thread(void **state) {
    uint64_t hashes[2];
    for (uint32_t limit = 0; limit < 2; limit++) {
        sb_set_thread_limit((int)limit);
        sb_world *world = props_world(128);
        props_wall(world, 2);
        sb_object door = props_place(world, props_ball(world, 0.3f), "door", props_at(0, 0, 0.4f));
        for (uint32_t i = 0; i < 900; i++) {
            sb_vec3 at = {sinf(0.7f * (float)i), sinf(0.31f * (float)i), 0};
            sb_event ray = props_ray((sb_vec3){0, 0, 1.5f}, at, sb_random_color(i), 5, 1);
            ray.op = i % 7 ? SB_OP_SPRAY : SB_OP_SPLAT, ray.seed = i;
            props_apply(world, ray);
            if (i % 400 == 399)
                assert_ok(sb_move(world, door, props_at(at.x, 0, 0.4f), &error));
        }
        hashes[limit] = props_hash(world);
        sb_world_destroy(world);
    }
    sb_set_thread_limit(0);
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_matches_a_world_that_unwraps_for_itself),
        cmocka_unit_test(bad_input_is_refused_on_the_preparing_thread),
        cmocka_unit_test(the_thread_limit_counts_the_caller),
        cmocka_unit_test(a_backlog_gives_the_same_paint_on_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
