// libFuzzer's way into the recording reader. Whatever it accepts must come back the same from a buffer and from text.
#include "recording/decode.h"
#include "recording/encode.h"
#include "recording/event_buffer.h"
#include "recording/json_line.h"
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

static void check_event(const sb_event *event, event_buffer *buffer, event_buffer_head *head) {
    char *text = encode_event(event, NAN);
    require(text);
    sb_event copy;
    require(event_buffer_add(buffer, event, 1) && event_buffer_next(buffer, head, &copy));
    require_line(&copy, text);

    cJSON *json = NULL;
    require(json_line_parse(text, strlen(text), &json, NULL) == SB_OK && decode_event(json, 0, &copy, NULL) == SB_OK);
    require_line(&copy, text);
    cJSON_Delete(json);
    cJSON_free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *stream = fmemopen((void *)bytes, size, "rb");
    require(stream);
    reader reader;
    event_buffer buffer = {0};
    event_buffer_head head = {0};
    sb_error error = {0};
    sb_event event;
    bool found = true;
    sb_result result = reader_open(&reader, stream, "input", &error);
    while (result == SB_OK && (result = reader_next(&reader, &event, &found, &error)) == SB_OK && found)
        check_event(&event, &buffer, &head);
    require(result == SB_OK || (error.code == result && strstr(error.message, "input: line ") == error.message));
    require(reader.whole_bytes <= size);
    free(buffer.bytes.items);
    reader_close(&reader);
    fclose(stream);
    return 0;
}
