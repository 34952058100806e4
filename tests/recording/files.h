// Recordings on disk, for this folder's tests.
#pragma once

#include "base/array.h"
#include "base/platform.h"
#include "formats/reader.h"
#include "support/testing.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define HEADER "{\"spraybake\":3}\n"
// A spray that still needs its closing brace. Of two members with one name, the later counts.
#define SPRAY                                                                                                          \
    "{\"op\":\"spray\",\"from\":[0,1.4,0.3],\"dir\":[0,0,-1],\"color\":\"#e02010\",\"angle\":12,\"amount\":0.002"

static inline const char *files_write(const char *text) {
    return testing_write("painting.jsonl", text, strlen(text));
}

static inline void files_assert_text(const char *path, const char *wanted) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    assert_ok(platform_read_file(path, SIZE_MAX, &bytes, &size, &error));
    assert_string_equal((char *)bytes, wanted);
    assert_int_equal(size, strlen(wanted));
    free(bytes);
}

// The counts of a recording that must open. Its scene is not kept.
static inline sb_replay_info files_info(const char *path) {
    sb_replay *replay = NULL;
    assert_ok(sb_replay_open(path, &replay, &error));
    sb_replay_info info = *sb_replay_get_info(replay);
    sb_replay_close(replay);
    info.scene = NULL;
    return info;
}

static inline reader files_open(const char *path) {
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    reader reader;
    assert_ok(reader_open(&reader, stream, path, &error));
    return reader;
}

static inline sb_event files_next(reader *reader) {
    sb_event event;
    bool found = false;
    assert_ok(reader_next(reader, &event, &found, &error));
    assert_true(found);
    return event;
}

static inline void files_close(reader *reader) {
    fclose(reader->stream);
    reader_close(reader);
}
