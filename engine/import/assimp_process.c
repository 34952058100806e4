// A request is the greeting, the model's path, format and options, and its document so far. A reply is the result, the
// notes, and the new document or the error's message. Each ends in a checksum.
#include "import/assimp_process.h"

#include "base/memory.h"
#include "base/platform_child.h"
#include "base/text.h"
#include "import/assimp_convert.h"
#include "import/draco.h"
#include "import/wire.h"

#include <errno.h>

#define PROGRAM "spraybake-import"
#define GREETING "Spraybake " SPRAYBAKE_VERSION

// What the child may use: so much at first, and more for each byte that it has to work on.
#define FIRST_SECONDS 20.0
#define FIRST_BYTES 2e9
#define SECONDS_A_BYTE 2e-6
#define BYTES_A_BYTE 400.0

static sb_result work(model_file *file, document *document, sb_error *error) {
    TRY(file->format == FORMAT_GLTF ? draco_decompress(file, document, error) : assimp_convert(file, document, error));
    return document->json.failed ? error_memory(error) : SB_OK;
}

static void write_request(FILE *to, const model_file *file, const document *document) {
    byte_stream stream = {.file = to};
    wire_write_text(&stream, GREETING);
    wire_write_text(&stream, file->path);
    stream_write_number(&stream, file->format);
    stream_write_number(&stream, file->options.up_axis);
    stream_write_number(&stream, file->options.double_sided);
    STREAM_WRITE(&stream, file->options.unit);
    wire_write_document(&stream, document, 0);
    stream_write_checksum(&stream);
    fflush(to);
}

static sb_result read_refusal(byte_stream *stream, uint32_t code, sb_error *error) {
    char *given = wire_read_text(stream), *message = given ? text_as_utf8(given) : NULL;
    stream->failed |= !message || code > SB_ERROR_MEMORY;
    if (!stream->failed)
        error_write(error, (sb_result)code, "%s", message);
    memory_free(given);
    memory_free(message);
    return (sb_result)code;
}

// The result means nothing if the stream has failed.
static sb_result read_reply(byte_stream *stream, model_file *file, document *document, sb_error *error) {
    uint32_t code = stream_read_number(stream);
    wire_read_notes(stream, file);
    if (code == SB_OK)
        TRY(wire_read_document(stream, file, document, error));
    sb_result result = code == SB_OK ? SB_OK : read_refusal(stream, code, error);
    stream->failed |= !stream_check_checksum(stream);
    return result;
}

sb_result assimp_process_run(model_file *file, document *document, sb_error *error) {
    child_process child;
    sb_error cause;
    sb_result result = platform_child_start(&child, PROGRAM, &cause);
    if (result == SB_ERROR_NOT_FOUND) {
        model_file_warn(file, "%s. Without that program, a damaged model can crash this one", cause.message);
        return work(file, document, error);
    }
    if (result != SB_OK)
        return error_set(error, result, "%s", cause.message);
    write_request(child.input, file, document);
    byte_stream reply = {.file = child.output};
    errno = 0;
    result = read_reply(&reply, file, document, error);
    bool out_of_memory = errno == ENOMEM;
    child_end end = platform_child_finish(&child);
    if (!reply.failed)
        return result;
    if (out_of_memory)
        return error_memory(error);
    if (end == CHILD_ENDED)
        return error_set(error, SB_ERROR_FORMAT, "%s crashed in reading it, so it is probably damaged",
                         file->format == FORMAT_GLTF ? "libdraco" : "assimp");
    return error_set(error, SB_ERROR_LIMIT,
                     "reading it passed the limit on %s for a file of its size, so it is probably damaged",
                     end == CHILD_OUT_OF_TIME ? "time" : "memory");
}

static void allow(double bytes) {
    platform_child_allow(SECONDS_A_BYTE * bytes, BYTES_A_BYTE * bytes);
}

static void write_reply(const model_file *file, const document *document, size_t first_view, const sb_error *error) {
    byte_stream stream = {.file = stdout};
    stream_write_number(&stream, error->code);
    wire_write_notes(&stream, file);
    if (error->code == SB_OK)
        wire_write_document(&stream, document, first_view);
    else
        wire_write_text(&stream, error->message);
    stream_write_checksum(&stream);
    fflush(stdout);
}

// Reads the rest of the request, and does the work.
static sb_result answer(byte_stream *request, model_file *file, document *document, size_t *given_views,
                        sb_error *error) {
    char *path = wire_read_text(request);
    model_format format = (model_format)stream_read_number(request);
    import_options options = {.up_axis = (sb_up_axis)stream_read_number(request)};
    options.double_sided = stream_read_number(request);
    if (!document_own(document, path) || !STREAM_READ(request, options.unit))
        return error_memory(error);
    TRY(model_file_open(file, path, &options, NULL, error));
    file->format = format;
    file->expect = allow;
    TRY(wire_read_document(request, file, document, error));
    if (!stream_check_checksum(request))
        return error_memory(error);
    *given_views = document->views.count;
    if (!platform_child_watch(FIRST_SECONDS, FIRST_BYTES))
        return error_set(error, SB_ERROR_MEMORY, "out of memory or threads");
    for (size_t i = 0; i < document->views.count; i++)
        allow((double)document->views.items[i].size);
    return work(file, document, error);
}

bool assimp_process_serve(void) {
    byte_stream request = {.file = stdin};
    char *greeting = wire_read_text(&request);
    if (!greeting)
        return false;
    model_file file = {0};
    document document = {0};
    size_t given_views = 0;
    sb_error error = {0};
    error.code = strcmp(greeting, GREETING) == 0
                     ? answer(&request, &file, &document, &given_views, &error)
                     : error_set(&error, SB_ERROR_VERSION, PROGRAM " is of " GREETING ", and the library is not");
    if (memory_failures() > 0)
        error.code = error_memory(&error);
    write_reply(&file, &document, given_views, &error);
    model_file_close(&file);
    document_free(&document);
    memory_free(greeting);
    return true;
}
