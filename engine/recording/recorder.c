// Appending to a recording, so that the file is valid after every flush and after any failure.
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/version.h"
#include "recording/encode.h"
#include "recording/event.h"
#include "recording/reader.h"
#include "recording/settings.h"

#include <math.h>
#include <spraybake/recording.h>

struct sb_recorder {
    char *path;
    locked_file file;
    sb_world_def settings; // for a new file's first line
    uint64_t size;         // of the file's whole lines
    ARRAY(char) waiting;   // lines for the next flush
    double time;           // the last line's, or NaN if that is not known
    int version;           // that the file is known to have reached
    sb_error dropped;      // why an event could not be added, for the next flush to tell
};

// Takes the text, which is NULL if memory ran out.
static sb_result add_line(sb_recorder *recorder, char *text, sb_error *error) {
    size_t length = text ? strlen(text) : 0;
    sb_result result = SB_OK;
    if (length > SB_MAX_LINE_BYTES) {
        result = error_set(error, SB_ERROR_LIMIT, "a line would pass the limit of %d bytes", SB_MAX_LINE_BYTES);
    } else if (text && array_reserve(&recorder->waiting, length + 1)) {
        text[length++] = '\n';
        memcpy(recorder->waiting.items + recorder->waiting.count, text, length);
        recorder->waiting.count += length;
    } else {
        result = error_memory(error);
    }
    cJSON_free(text);
    return result;
}

static sb_result find_end(sb_recorder *recorder, reader *reader, const char *scene, uint64_t fingerprint,
                          sb_error *error) {
    recorder->version = reader->header.scene ? reader->header.version : 1;
    if (!reader->header.scene)
        return add_line(recorder, encode_header(scene, fingerprint, &recorder->settings), error);
    TRY(reader_skip_rest(reader, error));
    recorder->size = reader->whole_bytes;
    recorder->time = NAN;
    return reader->ends_line || array_push(&recorder->waiting, '\n') ? SB_OK : error_memory(error);
}

static sb_result write_waiting(sb_recorder *recorder, sb_error *error) {
    if (!platform_write_tail(&recorder->file, recorder->size, recorder->waiting.items, recorder->waiting.count))
        return platform_error(error, recorder->path);
    recorder->size += recorder->waiting.count;
    recorder->waiting.count = 0;
    return SB_OK;
}

static sb_result resume(sb_recorder *recorder, const char *scene, uint64_t fingerprint, sb_error *error) {
    FILE *stream = platform_open(recorder->path);
    if (!stream)
        return platform_error(error, recorder->path);
    reader reader;
    sb_result result = reader_open(&reader, stream, recorder->path, error);
    if (result == SB_OK)
        result = find_end(recorder, &reader, scene, fingerprint, error);
    reader_close(&reader);
    fclose(stream);
    return result == SB_OK ? write_waiting(recorder, error) : result;
}

static sb_result lock_and_resume(sb_recorder *recorder, const char *path, const char *scene, uint64_t fingerprint,
                                 sb_error *error) {
    recorder->path = memory_strdup(path);
    if (!recorder->path)
        return error_memory(error);
    TRY(platform_lock(&recorder->file, recorder->path, error));
    sb_result result = resume(recorder, scene, fingerprint, error);
    if (result != SB_OK)
        platform_unlock(&recorder->file);
    return result;
}

static void free_recorder(sb_recorder *recorder) {
    memory_free(recorder->waiting.items);
    memory_free(recorder->path);
    memory_free(recorder);
}

sb_result sb_recorder_open(const char *path, const char *scene, uint64_t fingerprint, sb_recorder **recorder,
                           sb_error *error) {
    sb_world_def plain = sb_make_world_def(NULL);
    return sb_recorder_open_with_settings(path, scene, fingerprint, &plain, recorder, error);
}

sb_result sb_recorder_open_with_settings(const char *path, const char *scene, uint64_t fingerprint,
                                         const sb_world_def *def, sb_recorder **recorder, sb_error *error) {
    if (!path || !recorder)
        return error_set(error, SB_ERROR_ARGUMENT, "a recorder needs a path and a place for its handle");
    *recorder = NULL;
    sb_world_def settings = sb_make_world_def(NULL);
    TRY(version_read_def(&settings, def, error));
    TRY(settings_check(&settings, error));
    sb_recorder *opened = memory_calloc(1, sizeof *opened);
    if (!opened)
        return error_memory(error);
    opened->settings = settings;
    sb_result result = lock_and_resume(opened, path, scene, fingerprint, error);
    if (result == SB_OK)
        *recorder = opened;
    else
        free_recorder(opened);
    return result;
}

static sb_result add_event(sb_recorder *recorder, const sb_event *given, sb_error *error) {
    sb_event event;
    TRY(event_read(&event, given, error));
    TRY(event_check_names(&event, error));
    int version = recorder->version < SB_RECORDING_VERSION ? schema_version_of(&event) : 1;
    if (version > recorder->version) {
        TRY(add_line(recorder, encode_version(version), error));
        recorder->version = version;
    }
    TRY(add_line(recorder, encode_event(&event, recorder->time), error));
    recorder->time = event.time;
    return SB_OK;
}

void sb_recorder_add(void *recorder, const sb_event *event) {
    sb_recorder *self = recorder;
    if (self && add_event(self, event, &self->dropped) != SB_OK)
        error_prefix(&self->dropped, "%s: an event was not saved", self->path);
}

sb_result sb_recorder_flush(sb_recorder *recorder, sb_error *error) {
    if (!recorder)
        return error_set(error, SB_ERROR_ARGUMENT, "the recorder is NULL");
    if (recorder->waiting.count > 0)
        TRY(write_waiting(recorder, error));
    sb_result dropped = recorder->dropped.code;
    recorder->dropped.code = SB_OK;
    return dropped == SB_OK ? SB_OK : error_set(error, dropped, "%s", recorder->dropped.message);
}

sb_result sb_recorder_close(sb_recorder *recorder, sb_error *error) {
    if (!recorder)
        return SB_OK;
    sb_result result = sb_recorder_flush(recorder, error);
    if (!platform_unlock(&recorder->file) && result == SB_OK)
        result = platform_error(error, recorder->path);
    free_recorder(recorder);
    return result;
}
