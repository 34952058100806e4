#include "import/wire.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/gltf_json.h"

#define MOST_VIEW_BYTES ((uint64_t)1 << 34) // in all

enum { MOST_TEXT_BYTES = 1 << 30 };

void wire_write_text(byte_stream *stream, const char *text) {
    stream_write_run(stream, text, strlen(text));
}

// With a zero byte after them. NULL if the stream has failed.
static void *read_bytes(byte_stream *stream, size_t size) {
    char *bytes = stream->failed ? NULL : memory_alloc(size + 1);
    if (bytes && stream_read(stream, bytes, size)) {
        bytes[size] = '\0';
        return bytes;
    }
    stream->failed = true;
    memory_free(bytes);
    return NULL;
}

char *wire_read_text(byte_stream *stream) {
    uint32_t length = stream_read_number(stream);
    stream->failed |= length > MOST_TEXT_BYTES;
    return read_bytes(stream, length);
}

// JSON's text would round some numbers, and turn those that are not finite into null.
static void write_value(byte_stream *stream, const cJSON *value) {
    stream_write_number(stream, value->type & 0xff);
    if (cJSON_IsNumber(value))
        STREAM_WRITE(stream, value->valuedouble);
    if (cJSON_IsString(value))
        wire_write_text(stream, value->valuestring);
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value))
        return;
    stream_write_number(stream, (uint32_t)cJSON_GetArraySize(value));
    for (const cJSON *item = value->child; item; item = item->next) {
        if (cJSON_IsObject(value))
            wire_write_text(stream, item->string);
        write_value(stream, item);
    }
}

// An array or an object comes empty.
static cJSON *start_value(byte_stream *stream) {
    uint32_t type = stream_read_number(stream);
    double number = 0;
    char *text = type == cJSON_String ? wire_read_text(stream) : NULL;
    cJSON *value = text                                                  ? cJSON_CreateString(text)
                   : type == cJSON_Number && STREAM_READ(stream, number) ? cJSON_CreateNumber(0)
                   : type == cJSON_Object                                ? cJSON_CreateObject()
                   : type == cJSON_Array                                 ? cJSON_CreateArray()
                   : type == cJSON_NULL                                  ? cJSON_CreateNull()
                   : type == cJSON_True || type == cJSON_False           ? cJSON_CreateBool(type == cJSON_True)
                                                                         : NULL;
    if (cJSON_IsNumber(value))
        cJSON_SetNumberHelper(value, number);
    memory_free(text);
    return value;
}

// After a failure it gives what it has so far, or NULL.
static cJSON *read_value(byte_stream *stream, int depth) {
    cJSON *value = depth <= CJSON_NESTING_LIMIT ? start_value(stream) : NULL;
    json json = {.failed = !value};
    uint32_t count = cJSON_IsArray(value) || cJSON_IsObject(value) ? stream_read_number(stream) : 0;
    for (uint32_t i = 0; i < count && !stream->failed && !json.failed; i++) {
        char *key = cJSON_IsObject(value) ? wire_read_text(stream) : NULL;
        json_add(&json, value, key, read_value(stream, depth + 1));
        memory_free(key);
    }
    stream->failed |= json.failed;
    return value;
}

void wire_write_document(byte_stream *stream, const document *document, size_t first_view) {
    write_value(stream, document->json.root);
    for (size_t i = first_view; i < document->views.count; i++) {
        uint64_t size = document->views.items[i].size;
        STREAM_WRITE(stream, size);
        stream_write(stream, document->views.items[i].bytes, document->views.items[i].size);
    }
}

static void read_views(byte_stream *stream, document *document, size_t first) {
    for (uint64_t i = first, size, left = MOST_VIEW_BYTES; i < document->views.count && STREAM_READ(stream, size);
         i++) {
        stream->failed |= size > left;
        uint8_t *bytes = read_bytes(stream, (size_t)size);
        if (!bytes || !document_own(document, bytes)) {
            stream->failed = true;
            return;
        }
        document->views.items[i] = (document_view){bytes, (size_t)size};
        left -= size;
    }
}

sb_result wire_read_document(byte_stream *stream, model_file *file, document *document, sb_error *error) {
    cJSON *root = read_value(stream, 0);
    stream->failed |= !cJSON_IsObject(root);
    sb_result result = stream->failed ? SB_OK : gltf_json_check(file, root, error);
    struct document old = *document;
    stream->failed |= !document_start(document, root) || document->views.count < old.views.count;
    document->blocks.items = old.blocks.items;
    document->blocks.count = old.blocks.count;
    document->blocks.capacity = old.blocks.capacity;
    memset(&old.blocks, 0, sizeof old.blocks);
    for (size_t i = 0; !stream->failed && i < old.views.count; i++)
        document->views.items[i] = old.views.items[i];
    if (result == SB_OK)
        read_views(stream, document, old.views.count);
    document_free(&old);
    return result;
}

void wire_write_notes(byte_stream *stream, const model_file *file) {
    stream_write_number(stream, (uint32_t)file->warnings.count);
    for (size_t g = 0; g < file->warnings.count; g++) {
        const warning_group *group = &file->warnings.items[g];
        stream_write_number(stream, (uint32_t)group->left_out);
        stream_write_number(stream, (uint32_t)group->texts.count);
        for (size_t i = 0; i < group->texts.count; i++)
            wire_write_text(stream, group->texts.items[i]);
    }
    stream_write_number(stream, (uint32_t)file->inputs.files.count);
    for (size_t i = 0; i < file->inputs.files.count; i++) {
        wire_write_text(stream, file->inputs.files.items[i].path);
        STREAM_WRITE(stream, file->inputs.files.items[i].identity);
    }
}

static void read_warnings(byte_stream *stream, warning_group *group) {
    group->left_out = stream_read_number(stream);
    for (uint32_t count = stream_read_number(stream); count > 0 && !stream->failed; count--) {
        char *given = wire_read_text(stream), *text = given ? text_as_utf8(given) : NULL;
        if (!text || !array_push(&group->texts, text)) {
            memory_free(text);
            stream->failed = true;
        }
        memory_free(given);
    }
}

void wire_read_notes(byte_stream *stream, model_file *file) {
    for (uint32_t count = stream_read_number(stream); count > 0 && !stream->failed; count--)
        if (array_push(&file->warnings, (warning_group){0}))
            read_warnings(stream, &file->warnings.items[file->warnings.count - 1]);
        else
            stream->failed = true;
    for (uint32_t count = stream_read_number(stream); count > 0 && !stream->failed; count--) {
        input_file input = {.path = wire_read_text(stream)};
        stream->failed |= !STREAM_READ(stream, input.identity) || !inputs_add(&file->inputs, &input, 1);
        memory_free(input.path);
    }
}
