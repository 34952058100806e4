// Turning events into a journal's lines, and starting or continuing the file that they go to.
#include "formats/recorder.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/lines.h"
#include "formats/reader.h"
#include "formats/recording_file.h"

#include <math.h>

struct sb_recorder {
    journal journal;
    recording_file file;
    schema_header header; // what the first line says, apart from its scene
    double time;          // the last line's, or NaN if that is not known
    int version;          // that the file is known to have reached
    sb_error dropped;     // why an event could not be added, for the next flush to tell
};

// Takes the text, which is NULL if memory ran out.
static sb_result add_line(journal *journal, char *text, sb_error *error) {
    if (!text)
        return error_memory(error);
    size_t length = strlen(text);
    text[length] = '\n';
    sb_result result = SB_OK;
    if (length > SB_MAX_LINE_BYTES)
        result = error_set(error, SB_ERROR_LIMIT, "a line would pass the limit of %d bytes", SB_MAX_LINE_BYTES);
    else if (!journal_append(journal, text, length + 1))
        result = error_memory(error);
    cJSON_free(text);
    return result;
}

// The journal has no head yet.
static sb_result write_head(journal *journal, schema_header header, const char *scene, sb_error *error) {
    header.scene = (char *)scene;
    char *text = encode_header(&header);
    size_t length = text ? strlen(text) : 0;
    bool room = text && array_reserve(&journal->head, length + 1);
    if (room) {
        text[length] = '\n';
        memcpy(journal->head.items, text, journal->head.count = length + 1);
    }
    cJSON_free(text);
    return room ? SB_OK : error_memory(error);
}

static sb_result take_lines(sb_recorder *recorder, reader *reader, sb_error *error) {
    uint64_t head_size = reader->whole_bytes;
    recorder->header = reader->header;
    recorder->header.scene = NULL;
    recorder->version = reader->header.version;
    recorder->time = NAN;
    TRY(reader_skip_rest(reader, error));
    TRY(recording_file_load(&recorder->file, &recorder->journal, head_size, reader->whole_bytes, error));
    return reader->ends_line || journal_append(&recorder->journal, "\n", 1) ? SB_OK : error_memory(error);
}

static sb_result start_or_continue(sb_recorder *recorder, const char *path, const char *scene, sb_error *error) {
    TRY(recording_file_open(&recorder->file, path, error));
    FILE *stream = platform_open(path);
    if (!stream)
        return platform_error(error, path);
    reader reader;
    sb_result result = reader_open(&reader, stream, path, error);
    if (result == SB_OK)
        result = reader.header.scene ? take_lines(recorder, &reader, error)
                                     : write_head(&recorder->journal, recorder->header, scene, error);
    reader_close(&reader);
    fclose(stream);
    return result == SB_OK ? recording_file_sync(&recorder->file, &recorder->journal, error) : result;
}

static sb_result free_recorder(sb_recorder *recorder, sb_error *error) {
    sb_result result = recording_file_close(&recorder->file, error);
    journal_free(&recorder->journal);
    memory_free(recorder);
    return result;
}

sb_result sb_recorder_open_with_settings(const char *path, const char *scene, uint64_t fingerprint,
                                         const sb_world_def *def, sb_recorder **recorder, sb_error *error) {
    if (!recorder)
        return error_set(error, SB_ERROR_ARGUMENT, "a recorder needs a place for its handle");
    *recorder = NULL;
    sb_world_def settings = def ? *def : sb_make_world_def(NULL);
    TRY(schema_check_settings(&settings, error));
    sb_recorder *opened = memory_calloc(1, sizeof *opened);
    if (!opened)
        return error_memory(error);
    opened->version = SB_RECORDING_VERSION;
    opened->header = (schema_header){.version = opened->version, .fingerprint = fingerprint, .settings = settings};
    sb_result result = path ? start_or_continue(opened, path, scene, error)
                            : write_head(&opened->journal, opened->header, scene, error);
    if (result == SB_OK)
        *recorder = opened;
    else
        free_recorder(opened, NULL);
    return result;
}

// A recording of an earlier version is continued after a line that raises it.
sb_result recorder_add(sb_recorder *recorder, const sb_event *event, sb_error *error) {
    TRY(schema_check_to_write(event, error));
    if (recorder->version < SB_RECORDING_VERSION)
        TRY(add_line(
            &recorder->journal,
            encode_header(&(schema_header){.version = SB_RECORDING_VERSION, .settings = sb_make_world_def(NULL)}),
            error));
    recorder->version = SB_RECORDING_VERSION;
    TRY(add_line(&recorder->journal, encode_event(event, recorder->time), error));
    recorder->time = event->time;
    return SB_OK;
}

void sb_recorder_add(void *recorder, const sb_event *event) {
    sb_recorder *self = recorder;
    if (self && recorder_add(self, event, &self->dropped) != SB_OK)
        error_prefix(&self->dropped, "%s: an event was not saved", self->file.path ? self->file.path : "the recording");
}

sb_result sb_recorder_flush(sb_recorder *recorder, sb_error *error) {
    if (!recorder)
        return error_set(error, SB_ERROR_ARGUMENT, "the recorder is NULL");
    if (!recorder->file.path)
        return error_set(error, SB_ERROR_NOT_FOUND, "the recording has no file yet");
    TRY(recording_file_sync(&recorder->file, &recorder->journal, error));
    sb_result dropped = recorder->dropped.code;
    recorder->dropped.code = SB_OK;
    return dropped == SB_OK ? SB_OK : error_set(error, dropped, "%s", recorder->dropped.message);
}

sb_result sb_recorder_sync(sb_recorder *recorder, sb_error *error) {
    TRY(sb_recorder_flush(recorder, error));
    return platform_sync_locked(&recorder->file.locked) ? SB_OK : platform_error(error, recorder->file.path);
}

static sb_result write_new_file(recording_file *file, const char *path, const journal *journal, sb_error *error) {
    TRY(recording_file_open(file, path, error));
    if (file->stamp.size > 0)
        return error_set(error, SB_ERROR_BUSY, "%s: a file of that name is already there", path);
    return recording_file_sync(file, journal, error);
}

sb_result sb_recorder_save_as(sb_recorder *recorder, const char *path, const char *scene, sb_error *error) {
    if (!recorder || !path)
        return error_set(error, SB_ERROR_ARGUMENT, "saving a recording elsewhere needs a recorder and a path");
    journal renamed = recorder->journal;
    if (scene) {
        memset(&renamed.head, 0, sizeof renamed.head);
        TRY(write_head(&renamed, recorder->header, scene, error));
    }
    recording_file file;
    sb_result result = write_new_file(&file, path, &renamed, error);
    if (scene)
        memory_free(result == SB_OK ? recorder->journal.head.items : renamed.head.items);
    recording_file_close(result == SB_OK ? &recorder->file : &file, NULL);
    if (result == SB_OK) {
        recorder->file = file;
        recorder->journal = renamed;
    }
    return result;
}

sb_result sb_recorder_close(sb_recorder *recorder, sb_error *error) {
    if (!recorder)
        return SB_OK;
    sb_result result = sb_recorder_flush(recorder, error);
    return error_first(result, free_recorder(recorder, result == SB_OK ? error : NULL));
}
