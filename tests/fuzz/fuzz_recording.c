// Fuzzes the reader of recordings, of both versions. Whatever it accepts must come back the same from a packet and from
// text, and a world must take it or say why not.
#include "fuzz/fuzz.h"

#include "events/packet.h"
#include "formats/json_line.h"
#include "formats/lines.h"
#include "formats/reader.h"

#include <math.h>

static void require_line(const sb_event *event, const char *wanted) {
    char *text = encode_event(event, NAN);
    REQUIRE(text && strcmp(text, wanted) == 0);
    cJSON_free(text);
}

static void check_event(const sb_event *event) {
    char *text = encode_event(event, NAN);
    REQUIRE(text);
    sb_event copy;
    size_t size = packet_write(event, NULL), used;
    uint8_t *packet = malloc(size);
    REQUIRE(packet && packet_write(event, packet) == size && packet_read(packet, size, &copy, &used, NULL) == SB_OK);
    REQUIRE(used == size);
    require_line(&copy, text);
    free(packet);

    cJSON *json = NULL;
    REQUIRE(json_line_parse(text, strlen(text), &json, NULL) == SB_OK &&
            decode_event(json, SB_RECORDING_VERSION, 0, &copy, NULL) == SB_OK);
    require_line(&copy, text);
    cJSON_Delete(json);
    cJSON_free(text);
}

void fuzz_make_seeds(void) {
    fuzz_add_seed_files("tests/save/version_?.jsonl");
    fuzz_add_seed_files("tests/cli/version_1.jsonl");
    fuzz_add_seed_files("tests/fuzz/seeds/*.jsonl");
}

// It has no GL, so nothing is baked.
static sb_world *empty_level(void) {
    static sb_world *world;
    if (!world) {
        sb_world_def def = sb_make_world_def(NULL);
        def.texture_size = 64;
        REQUIRE_OK(sb_world_create(&def, &world, &error));
        REQUIRE_OK(sb_world_load(world, SOURCE_DIR "/tests/save/level.gltf", &error));
    }
    sb_reset(world);
    return world;
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    sb_world *world = empty_level();
    FILE *stream = fmemopen((void *)bytes, size, "rb");
    REQUIRE(stream);
    reader reader;
    sb_error error = {0};
    sb_event event;
    bool found = true;
    sb_result result = reader_open(&reader, stream, "input", &error);
    while (result == SB_OK && (result = reader_next(&reader, &event, &found, &error)) == SB_OK && found) {
        check_event(&event);
        sb_error refusal = {0};
        REQUIRE(sb_apply(world, &event, &refusal) == refusal.code);
    }
    REQUIRE(result == SB_OK || (error.code == result && strstr(error.message, "input: line ") == error.message));
    REQUIRE(reader.whole_bytes <= size);
    reader_close(&reader);
    fclose(stream);
    return result == SB_OK;
}
