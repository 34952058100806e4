#include "formats/page_file.h"

#include "base/memory.h"
#include "canvas/page_reader.h"

enum { PAGES_AT_ONCE = 64, RECORD_NUMBERS = offsetof(page_record, entry_count) + sizeof(uint32_t) };

typedef struct writer {
    const baker *baker;
    byte_stream *stream;
    bool logs;
    const uint32_t *numbers;
    deflater *compressor;
    readback readback;
    const page *pages[PAGES_AT_ONCE];
    size_t count;
    uint8_t packed[2][PAGE_CODEC_MOST_BYTES];
} writer;

// Gives the page's texels and its base, either of which may have no slot, and returns its log.
static const page_log *find_parts(const writer *writer, const page *page, page_snapshot parts[2]) {
    static const page_log no_log = {0};
    const page_log *log = writer->logs && page->log ? page_logs_find(&writer->baker->logs, page) : &no_log;
    const page_snapshot *base = page_logs_base(log);
    parts[0] = (page_snapshot){page->slot, page->has_finish};
    parts[1] = base ? *base : (page_snapshot){0};
    return log;
}

// Returns the texels that follow the page's.
static const uint16_t *write_page(writer *writer, const page *page, const uint16_t *texels) {
    page_snapshot parts[2];
    const page_log *log = find_parts(writer, page, parts);
    uint32_t object = page->canvas->object->info.index, sizes[2] = {0};
    for (int i = 0; i < 2; i++) {
        if (!parts[i].slot.bank)
            continue;
        sizes[i] =
            (uint32_t)page_codec_pack(writer->compressor, canvas_page_rect(page->canvas, page->number), texels,
                                      parts[i].has_finish ? texels + READBACK_PAGE_VALUES : NULL, writer->packed[i]);
        texels += (size_t)READBACK_PAGE_VALUES * (1 + parts[i].has_finish);
    }
    uint32_t record[] = {writer->numbers ? writer->numbers[object] : object,
                         page->canvas->layer,
                         page->number,
                         sizes[0],
                         sizes[1],
                         (uint32_t)log->entries.count};
    STREAM_WRITE(writer->stream, record);
    stream_write(writer->stream, writer->packed[0], sizes[0]);
    stream_write(writer->stream, writer->packed[1], sizes[1]);
    stream_write(writer->stream, log->entries.items, log->entries.count * sizeof(uint32_t));
    stream_write_checksum(writer->stream);
    return texels;
}

static sb_result write_waiting(writer *writer, sb_error *error) {
    const gpu *gl = writer->baker->store.memory.pool.gl;
    bool room = writer->count == 0 || readback_begin(&writer->readback, gl, (size_t)2 * CHANNELS * writer->count);
    for (size_t i = 0; i < writer->count && room; i++) {
        page_snapshot parts[2];
        find_parts(writer, writer->pages[i], parts);
        for (const page_snapshot *part = parts; part < parts + 2; part++)
            for (page_channel channel = 0; part->slot.bank && channel <= (page_channel)part->has_finish; channel++)
                readback_add(&writer->readback, gl, part->slot, channel);
    }
    bool mapped = room && writer->readback.count > 0;
    const uint16_t *texels = mapped ? readback_map(&writer->readback, gl) : NULL;
    if (!room || (mapped && !texels))
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory while reading the paint");
    for (size_t i = 0; i < writer->count; i++)
        texels = write_page(writer, writer->pages[i], texels);
    if (mapped)
        readback_unmap(&writer->readback, gl);
    writer->count = writer->readback.count = 0;
    return SB_OK;
}

static sb_result write_all(writer *writer, sb_error *error) {
    const canvas_store *store = &writer->baker->store;
    for (uint32_t i = 0; i < store->objects.count * SB_MAX_LAYERS && !writer->stream->failed; i++) {
        const canvas *canvas = canvas_store_find(store, i / SB_MAX_LAYERS, i % SB_MAX_LAYERS);
        for (size_t k = 0; canvas && !canvas->object->removed && k < canvas->pages.count; k++) {
            if (canvas->pages.items[k]->slot.bank || writer->logs)
                writer->pages[writer->count++] = canvas->pages.items[k];
            if (writer->count == PAGES_AT_ONCE)
                TRY(write_waiting(writer, error));
        }
    }
    TRY(write_waiting(writer, error));
    stream_write(writer->stream, &(page_record){.object = SCENE_NONE}, RECORD_NUMBERS);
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

bool page_file_read(byte_stream *stream, const history *history, uint32_t entries, uint8_t *room, page_record *record) {
    if (!stream_read(stream, record, RECORD_NUMBERS) || record->layer >= SB_MAX_LAYERS ||
        record->texel_bytes > PAGE_CODEC_MOST_BYTES || record->base_bytes > PAGE_CODEC_MOST_BYTES ||
        record->entry_count > entries)
        return false;
    size_t size = (size_t)record->texel_bytes + record->base_bytes + record->entry_count * sizeof entries;
    record->texels = !stream->file ? stream_take(stream, size) : stream_read(stream, room, size) ? room : NULL;
    if (!record->texels || !stream_check_checksum(stream))
        return false;
    record->base = record->texels + record->texel_bytes;
    record->entries = record->base + record->base_bytes;
    for (uint32_t i = 0, least = 0, entry; i < record->entry_count; i++, least = entry + 1) {
        memcpy(&entry, record->entries + i * sizeof entry, sizeof entry);
        if (entry < least || entry >= entries || history_is_undone(history, entry))
            return false;
    }
    return true;
}

static sb_result load_texels(page *page, const uint8_t *bytes, size_t size, sb_error *error) {
    page_texels texels = {0};
    if (size == 0) {
        canvas_release(page);
        return SB_OK;
    }
    TRY(page_codec_unpack(bytes, size, &texels, error));
    return canvas_write(page, &texels, error);
}

sb_result page_file_load(baker *baker, const object *object, const page_record *record, sb_error *error) {
    canvas *canvas = canvas_store_need(&baker->store, object, record->layer);
    if (canvas &&
        (record->number >= (uint32_t)(canvas->pages_x * canvas->pages_y) || canvas_find_page(canvas, record->number)))
        return error_set(error, SB_ERROR_FORMAT, "it is damaged");
    page *page = canvas ? canvas_need_page(canvas, record->number) : NULL;
    if (!page)
        return error_memory(error);
    if (record->entry_count > 0 && record->base_bytes > 0) {
        TRY(load_texels(page, record->base, record->base_bytes, error));
        if (!page_logs_adopt_base(&baker->logs, page))
            return error_memory(error);
    }
    TRY(load_texels(page, record->texels, record->texel_bytes, error));
    return page_logs_adopt(&baker->logs, page, record->entries, record->entry_count) ? SB_OK : error_memory(error);
}
