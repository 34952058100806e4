#include "formats/page_file.h"

#include "base/memory.h"
#include "canvas/page_codec.h"
#include "canvas/page_reader.h"

enum { PAGES_AT_ONCE = 128 };

typedef struct page_record {
    uint32_t object, layer, number, texel_bytes, base_bytes, entries;
} page_record;

typedef struct writer {
    const baker *baker;
    byte_stream *stream;
    bool logs;
    const uint32_t *numbers;
    deflater *compressor;
    readback readback;
    const page *pages[PAGES_AT_ONCE];
    size_t count;
    uint8_t packed[PAGE_CODEC_MOST_BYTES];
} writer;

// `texels` is NULL for a bare page.
static void write_page(writer *writer, const page *page, const uint16_t *texels) {
    static const page_log no_log = {0};
    const page_log *log = writer->logs && page->log ? page_logs_find(&writer->baker->logs, page) : &no_log;
    uint32_t object = page->canvas->object->info.index;
    size_t size = texels ? page_codec_pack(writer->compressor, page, texels,
                                           page->has_finish ? texels + READBACK_PAGE_VALUES : NULL, writer->packed)
                         : 0;
    page_record record = {writer->numbers ? writer->numbers[object] : object,
                          page->canvas->layer,
                          page->number,
                          (uint32_t)size,
                          (uint32_t)log->base_size,
                          (uint32_t)log->entries.count};
    STREAM_WRITE(writer->stream, record);
    stream_write(writer->stream, writer->packed, size);
    stream_write(writer->stream, log->base, log->base_size);
    stream_write(writer->stream, log->entries.items, log->entries.count * sizeof(uint32_t));
    stream_write_checksum(writer->stream);
}

static sb_result write_waiting(writer *writer, sb_error *error) {
    const gpu *gl = writer->baker->store.memory.pool.gl;
    if (writer->count == 0)
        return SB_OK;
    bool room = readback_begin(&writer->readback, gl, (size_t)CHANNELS * PAGES_AT_ONCE);
    for (size_t i = 0; i < writer->count && room; i++)
        for (page_channel channel = 0; channel <= (page_channel)writer->pages[i]->has_finish; channel++)
            readback_add(&writer->readback, writer->pages[i], channel);
    const uint16_t *texels = room ? readback_map(&writer->readback, gl) : NULL;
    if (!texels)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory while reading the paint");
    for (size_t i = 0; i < writer->count; texels += (size_t)READBACK_PAGE_VALUES * (1 + writer->pages[i++]->has_finish))
        write_page(writer, writer->pages[i], texels);
    readback_unmap(&writer->readback, gl);
    writer->count = 0;
    return SB_OK;
}

static sb_result write_canvas(writer *writer, const canvas *canvas, sb_error *error) {
    for (size_t i = 0; canvas && !canvas->object->removed && i < canvas->pages.count && !writer->stream->failed; i++) {
        const page *page = canvas->pages.items[i];
        if (page->slot.bank)
            writer->pages[writer->count++] = page;
        else if (writer->logs)
            write_page(writer, page, NULL);
        if (writer->count == PAGES_AT_ONCE)
            TRY(write_waiting(writer, error));
    }
    return SB_OK;
}

static sb_result write_all(writer *writer, sb_error *error) {
    const canvas_store *store = &writer->baker->store;
    for (uint32_t object = 0; object < store->objects.count; object++)
        for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++)
            TRY(write_canvas(writer, canvas_store_find(store, object, layer), error));
    TRY(write_waiting(writer, error));
    page_record end = {.object = SCENE_NONE};
    STREAM_WRITE(writer->stream, end);
    stream_write_checksum(writer->stream);
    return SB_OK;
}

sb_result page_file_write(const baker *baker, byte_stream *stream, bool logs, const uint32_t *numbers,
                          sb_error *error) {
    writer *made = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->baker = baker;
    made->stream = stream;
    made->logs = logs;
    made->numbers = numbers;
    made->compressor = deflate_create();
    sb_result result = made->compressor ? write_all(made, error) : error_memory(error);
    readback_free(&made->readback, baker->store.memory.pool.gl);
    deflate_destroy(made->compressor);
    memory_free(made);
    return result;
}

typedef struct page_buffers {
    uint8_t texels[PAGE_CODEC_MOST_BYTES], base[PAGE_CODEC_MOST_BYTES];
    uint32_t entries[];
} page_buffers;

static sb_result damaged(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "it is damaged");
}

static bool is_good_log(const history *history, const uint32_t *entries, uint32_t count, uint32_t end) {
    for (uint32_t i = 0; i < count; i++)
        if (entries[i] >= end || (i > 0 && entries[i] <= entries[i - 1]) || history_is_undone(history, entries[i]))
            return false;
    return true;
}

static sb_result read_page(baker *baker, page_record record, const page_buffers *buffers,
                           const page_file_reading *reading, sb_error *error) {
    const scene *scene = baker->history->states.scene;
    if (reading->texels_are_base)
        record.entries = record.base_bytes = 0;
    if (record.object >= reading->object_count || record.layer >= SB_MAX_LAYERS ||
        !is_good_log(baker->history, buffers->entries, record.entries, reading->entries))
        return damaged(error);
    const object *object = scene->objects.items[reading->objects ? reading->objects[record.object] : record.object];
    if (object->removed)
        return SB_OK;
    canvas *canvas = canvas_store_need(&baker->store, object, record.layer);
    if (canvas &&
        (record.number >= (uint32_t)(canvas->pages_x * canvas->pages_y) || canvas_find_page(canvas, record.number)))
        return damaged(error);
    page *page = canvas ? canvas_need_page(canvas, record.number) : NULL;
    if (!page)
        return error_memory(error);
    if (record.texel_bytes > 0)
        TRY(page_codec_unpack(page, buffers->texels, record.texel_bytes, error));
    bool own_base = reading->texels_are_base && baker->history->kept;
    baker->has_bases |= reading->texels_are_base || record.base_bytes > 0;
    uint32_t base_bytes = own_base ? record.texel_bytes : record.base_bytes;
    const uint8_t *base = base_bytes == 0 ? NULL : own_base ? buffers->texels : buffers->base;
    return page_logs_adopt(&baker->logs, page, buffers->entries, record.entries, base, base_bytes)
               ? SB_OK
               : error_memory(error);
}

static bool read_record(byte_stream *stream, size_t most_entries, page_record *record, page_buffers *buffers) {
    return STREAM_READ(stream, *record) && record->texel_bytes <= sizeof buffers->texels &&
           record->base_bytes <= sizeof buffers->base && record->entries <= most_entries &&
           stream_read(stream, buffers->texels, record->texel_bytes) &&
           stream_read(stream, buffers->base, record->base_bytes) &&
           stream_read(stream, buffers->entries, record->entries * sizeof(uint32_t)) && stream_check_checksum(stream);
}

static sb_result read_all(baker *baker, byte_stream *stream, const page_file_reading *reading, page_buffers *buffers,
                          sb_error *error) {
    for (page_record record; read_record(stream, reading->entries, &record, buffers);) {
        if (record.object == SCENE_NONE)
            return SB_OK;
        TRY(read_page(baker, record, buffers, reading, error));
    }
    return damaged(error);
}

sb_result page_file_read(baker *baker, byte_stream *stream, const page_file_reading *reading, sb_error *error) {
    page_buffers *buffers = memory_alloc(sizeof *buffers + reading->entries * sizeof(uint32_t));
    sb_result result = buffers ? read_all(baker, stream, reading, buffers, error) : error_memory(error);
    memory_free(buffers);
    return result;
}

static sb_result list_all(const history *history, byte_stream *stream, page_buffers *buffers, listed_pages *pages,
                          sb_error *error) {
    uint32_t entries = (uint32_t)history->entries.count;
    for (page_record record; read_record(stream, entries, &record, buffers);) {
        if (record.object == SCENE_NONE)
            return SB_OK;
        if (record.layer >= SB_MAX_LAYERS || !is_good_log(history, buffers->entries, record.entries, entries))
            break;
        if (record.texel_bytes > 0)
            TRY(page_codec_check(buffers->texels, record.texel_bytes, error));
        if (record.base_bytes > 0)
            TRY(page_codec_check(buffers->base, record.base_bytes, error));
        if (!array_push(pages, (listed_page){record.object, record.layer, record.number, record.texel_bytes > 0}))
            return error_memory(error);
    }
    return damaged(error);
}

sb_result page_file_list(const history *history, byte_stream *stream, listed_pages *pages, sb_error *error) {
    page_buffers *buffers = memory_alloc(sizeof *buffers + history->entries.count * sizeof(uint32_t));
    sb_result result = buffers ? list_all(history, stream, buffers, pages, error) : error_memory(error);
    memory_free(buffers);
    return result;
}
