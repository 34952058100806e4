// libFuzzer's way into the recording reader. Whatever it accepts must come back the same from a packet and from text.
#include "recording/decode.h"
#include "recording/encode.h"
#include "recording/json_line.h"
#include "recording/packet.h"
#include "recording/reader.h"

#include <math.h>
#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static void require_line(const sb_event *event, const char *wanted) {
    char *text = encode_event(event, NAN);
    require(text && strcmp(text, wanted) == 0);
    cJSON_free(text);
}

static void check_event(const sb_event *event) {
    char *text = encode_event(event, NAN);
    require(text);
    sb_event copy;
    size_t size = packet_write(event, NULL), used;
    uint8_t *packet = malloc(size);
    require(packet && packet_write(event, packet) == size && packet_read(packet, size, &copy, &used, NULL) == SB_OK);
    require(used == size);
    require_line(&copy, text);
    free(packet);

    cJSON *json = NULL;
    require(json_line_parse(text, strlen(text), &json, NULL) == SB_OK &&
            decode_event(json, 2, 0, &copy, NULL) == SB_OK);
    require_line(&copy, text);
    cJSON_Delete(json);
    cJSON_free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *stream = fmemopen((void *)bytes, size, "rb");
    require(stream);
    reader reader;
    sb_error error = {0};
    sb_event event;
    bool found = true;
    sb_result result = reader_open(&reader, stream, "input", &error);
    while (result == SB_OK && (result = reader_next(&reader, &event, &found, &error)) == SB_OK && found)
        check_event(&event);
    require(result == SB_OK || (error.code == result && strstr(error.message, "input: line ") == error.message));
    require(reader.whole_bytes <= size);
    reader_close(&reader);
    fclose(stream);
    return 0;
}
