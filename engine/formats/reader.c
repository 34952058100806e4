#include "formats/reader.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "formats/json_line.h"
#include "formats/lines.h"

#include <inttypes.h>
#include <spraybake/recording.h>

// A line without its byte-order mark, leading blanks and line end. `text` is NULL after the last.
typedef struct trimmed_line {
    const char *text;
    size_t length;
} trimmed_line;

sb_result reader_locate(const char *path, uint64_t line, sb_result result, sb_error *error) {
    if (result != SB_OK)
        error_prefix(error, "%s: line %" PRIu64, path, line);
    return result;
}

static sb_result locate(const reader *reader, sb_result result, sb_error *error) {
    return reader_locate(reader->path, reader->line, result, error);
}

// Fills `text` up to LF, CRLF, CR or the file's end, and tells which by its number of bytes.
static sb_result read_bytes(reader *reader, size_t *ending, sb_error *error) {
    reader->text.count = 0;
    int c;
    while ((c = platform_read_byte(reader->stream)) != EOF && c != '\n' && c != '\r') {
        if (reader->text.count == SB_MAX_LINE_BYTES)
            return error_set(error, SB_ERROR_LIMIT, "longer than the limit of %d bytes", SB_MAX_LINE_BYTES);
        if (!array_push(&reader->text, (char)c))
            return error_memory(error);
    }
    *ending = c != EOF;
    if (c == '\r' && (c = platform_read_byte(reader->stream)) == '\n')
        *ending = 2;
    else if (c != '\n')
        ungetc(c, reader->stream);
    return array_reserve(&reader->text, 1) ? SB_OK : error_memory(error);
}

static trimmed_line trim(reader *reader) {
    char *start = reader->text.items, *end = start + reader->text.count;
    *end = '\0';
    start += strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    start += strspn(start, " \t");
    return (trimmed_line){start, (size_t)(end - start)};
}

// Any other unfinished JSON may be someone's file, which a recorder must not cut.
static bool starts_header(const char *text) {
    const char *key = text + 1 + strspn(text + 1, " \t");
    return strncmp(key, "\"spraybake\"", strnlen(key, strlen("\"spraybake\""))) == 0;
}

static bool is_torn(const reader *reader, trimmed_line line) {
    bool first = !reader->header.scene;
    if (line.length == 0)
        return !first && line.text < reader->text.items + reader->text.count;
    return json_line_is_open(line.text, line.length) && (!first || starts_header(line.text));
}

// After a power cut a file can end in zeros where its last bytes should be.
static trimmed_line without_zeros(trimmed_line line) {
    while (line.length > 0 && line.text[line.length - 1] == '\0')
        line.length--;
    return line;
}

// The next line that is neither blank nor torn.
static sb_result next_line(reader *reader, trimmed_line *line, sb_error *error) {
    for (*line = (trimmed_line){0}; !line->text && !feof(reader->stream);) {
        size_t ending = 0;
        reader->line++;
        TRY(locate(reader, read_bytes(reader, &ending, error), error));
        if (ferror(reader->stream))
            return platform_error(error, reader->path);
        trimmed_line whole = trim(reader);
        trimmed_line kept = ending || !reader->header.scene ? whole : without_zeros(whole);
        if (!ending && is_torn(reader, kept)) {
            reader->torn_line = reader->line;
        } else if (ending || kept.length > 0) {
            reader->whole_bytes += reader->text.count - (whole.length - kept.length) + ending;
            reader->ends_line = ending > 0;
            *line = kept.length > 0 ? kept : *line;
        }
    }
    return SB_OK;
}

static sb_result parse(reader *reader, trimmed_line line, sb_error *error) {
    cJSON_Delete(reader->json);
    reader->json = NULL;
    return json_line_parse(line.text, line.length, &reader->json, error);
}

static sb_result read_header(reader *reader, trimmed_line line, sb_error *error) {
    sb_result result = parse(reader, line, error);
    if (result == SB_OK)
        return decode_header(reader->json, &reader->header, error);
    error_prefix(error, "not a recording");
    return result;
}

sb_result reader_open(reader *reader, FILE *stream, const char *path, sb_error *error) {
    *reader =
        (struct reader){.stream = stream, .path = path, .ends_line = true, .header.settings = sb_make_world_def(NULL)};
    trimmed_line line;
    TRY(next_line(reader, &line, error));
    return line.text ? locate(reader, read_header(reader, line, error), error) : SB_OK;
}

// `found` is false for a line that only raises the version.
static sb_result read_event(reader *reader, trimmed_line line, sb_event *event, bool *found, sb_error *error) {
    TRY(parse(reader, line, error));
    *found = !decode_is_version(reader->json);
    if (*found) {
        TRY(decode_event(reader->json, reader->header.version, reader->time, event, error));
        reader->time = event->time;
        return SB_OK;
    }
    int version;
    TRY(decode_version(reader->json, &version, error));
    if (version < 2)
        return error_set(error, SB_ERROR_FORMAT, "op: is missing");
    reader->header.version = version > reader->header.version ? version : reader->header.version;
    return SB_OK;
}

sb_result reader_next(reader *reader, sb_event *event, bool *found, sb_error *error) {
    for (*found = false; !*found;) {
        trimmed_line line;
        TRY(next_line(reader, &line, error));
        if (!line.text)
            break;
        TRY(locate(reader, read_event(reader, line, event, found, error), error));
    }
    return SB_OK;
}

// The version that the skipped lines have is not known, so the last is read as the newest.
sb_result reader_skip_rest(reader *reader, sb_error *error) {
    trimmed_line line;
    do
        TRY(next_line(reader, &line, error));
    while (line.text && reader->ends_line);
    sb_event event;
    bool found;
    reader->header.version = SB_RECORDING_VERSION;
    return line.text ? locate(reader, read_event(reader, line, &event, &found, error), error) : SB_OK;
}

void reader_close(reader *reader) {
    cJSON_Delete(reader->json);
    memory_free(reader->text.items);
    memory_free(reader->header.scene);
}
