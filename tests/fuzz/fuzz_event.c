// libFuzzer's way into sb_event_decode. Whatever it accepts must encode to bytes that decode to the same, and a world
// must take or refuse it.
#include <spraybake/spraybake.h>
#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static uint8_t *encode(const sb_event *event, size_t *size) {
    require(sb_event_encode(event, NULL, 0, size, NULL) == SB_ERROR_LIMIT);
    uint8_t *bytes = malloc(*size);
    require(bytes && sb_event_encode(event, bytes, *size, size, NULL) == SB_OK);
    return bytes;
}

static void check_round_trip(const sb_event *event) {
    sb_event copy = sb_make_event(SB_OP_STROKE);
    size_t size, used, second_size;
    uint8_t *first = encode(event, &size);
    require(sb_event_decode(first, size, &copy, &used, NULL) == SB_OK && used == size);
    uint8_t *second = encode(&copy, &second_size);
    require(second_size == size && memcmp(first, second, size) == 0);
    free(first);
    free(second);
}

// It has no GL, and one triangle of cloth named "a".
static sb_world *make_world(void) {
    sb_world *world;
    sb_world_def def = sb_make_world_def(NULL);
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    sb_mesh_def mesh = sb_make_mesh_def(positions, 3, indices, 1);
    mesh.cloth = true;
    sb_object_def object = sb_make_object_def((sb_mesh){0});
    object.name = "a";
    require(sb_world_create(&def, &world, NULL) == SB_OK && sb_mesh_add(world, &mesh, &object.mesh, NULL) == SB_OK &&
            sb_object_add(world, &object, NULL, NULL) == SB_OK);
    return world;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    sb_world *world = make_world();
    sb_event event = sb_make_event(SB_OP_STROKE);
    for (size_t used; sb_event_decode(bytes, size, &event, &used, NULL) == SB_OK; bytes += used, size -= used) {
        require(used > 0 && used <= size);
        check_round_trip(&event);
        sb_error error = {0};
        require(sb_apply(world, &event, &error) == error.code);
    }
    sb_world_destroy(world);
    return 0;
}
