// Fuzzes sb_codec_decode, which reads packets too. Whatever it accepts must encode to bytes that decode to the same,
// and a world must take or refuse it. If all the bytes are events, the painting is baked, and must save and load.
#include "fuzz/fuzz.h"

#include "save/saves.h"

static uint8_t *encode(const sb_event *event, size_t *size) {
    REQUIRE(sb_event_encode(event, NULL, 0, size, NULL) == SB_ERROR_LIMIT);
    uint8_t *bytes = malloc(*size);
    REQUIRE(bytes && sb_event_encode(event, bytes, *size, size, NULL) == SB_OK);
    return bytes;
}

static void check_round_trip(const sb_event *event) {
    sb_event copy = sb_make_event(SB_OP_STROKE);
    size_t size, used, second_size;
    uint8_t *first = encode(event, &size);
    REQUIRE(sb_event_decode(first, size, &copy, &used, NULL) == SB_OK && used == size);
    uint8_t *second = encode(&copy, &second_size);
    REQUIRE(second_size == size && memcmp(first, second, size) == 0);
    free(first);
    free(second);
}

static sb_codec *codec;

static void start_codec(void) {
    sb_codec_destroy(codec);
    REQUIRE_OK(sb_codec_create(&codec, &error));
}

static void add_packet(void *user, const sb_event *event) {
    fuzz_input *seed = user;
    size_t size;
    REQUIRE_OK(sb_codec_encode(codec, event, seed->bytes + seed->size, FUZZ_MOST_BYTES - seed->size, &size, &error));
    seed->size += size;
}

static void spray_with_a_can(sb_world *world) {
    sb_can *can;
    REQUIRE_OK(sb_can_create(world, &can, &error));
    for (int frame = 0; frame < 12; frame++) {
        sb_grip grip = sb_make_grip();
        grip.time = frame / 30.0, grip.nozzle = (sb_vec3){0.01f * (float)frame, 1.5f, 0.3f}, grip.pressure = 1;
        REQUIRE_OK(sb_can_update(can, &grip, &error));
    }
    sb_can_destroy(can);
}

// With no path, it is a can's.
static void add_recording(const char *path) {
    uint8_t bytes[FUZZ_MOST_BYTES];
    fuzz_input seed = {bytes, 0};
    sb_world *world = saves_level(true);
    start_codec();
    sb_listen(world, add_packet, &seed);
    if (path)
        saves_play(world, path);
    else
        spray_with_a_can(world);
    sb_world_destroy(world);
    fuzz_add_seed(seed.bytes, seed.size);
}

void fuzz_make_seeds(void) {
    add_recording(NULL);
    add_recording(SOURCE_DIR "/tests/save/version_2.jsonl");
    add_recording(SOURCE_DIR "/tests/save/version_3.jsonl");
    add_recording(SOURCE_DIR "/tests/fuzz/seeds/bending.jsonl");
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    static sb_world *world;
    if (!world)
        world = saves_level(true);
    sb_reset(world);
    sb_event event = sb_make_event(SB_OP_STROKE);
    start_codec();
    for (size_t used; sb_codec_decode(codec, bytes, size, &event, &used, NULL) == SB_OK; bytes += used, size -= used) {
        REQUIRE(used > 0 && used <= size);
        check_round_trip(&event);
        sb_error error = {0};
        REQUIRE(sb_apply(world, &event, &error) == error.code);
    }
    if (size == 0)
        saves_copy(world, true, world);
    return size == 0;
}
