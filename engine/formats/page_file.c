#include "formats/page_file.h"

#include "base/memory.h"

#include <stdlib.h>

enum { PAGES_AT_ONCE = 1024, RECORD_NUMBERS = offsetof(page_record, entry_count) + sizeof(uint32_t) };

typedef struct writer {
    baker *baker;
    byte_stream *stream;
    bool logs;
    const uint32_t *numbers;
    deflater *compressor;
    const page *pages[PAGES_AT_ONCE];
    tile *tiles[PAGES_AT_ONCE][2]; // each one's own and its base
    size_t count;
    uint8_t packed[2][PAGE_CODEC_MOST_BYTES];
} writer;

static const page_log *log_of(const writer *writer, const page *page) {
    static const page_log no_log = {0};
    return writer->logs && page->log ? page_logs_find(&writer->baker->logs, page) : &no_log;
}

static sb_result write_page(writer *writer, const page *page, tile *const tiles[2], sb_error *error) {
    const page_log *log = log_of(writer, page);
    uint32_t object = page->canvas->object->info.index;
    size_t sizes[2] = {0};
    for (int i = 0; i < 2; i++)
        if (tiles[i])
            TRY(tile_pack(&page->canvas->memory->tiles, tiles[i], canvas_page_rect(page->canvas, page->number),
                          writer->compressor, writer->packed[i], &sizes[i], error));
    uint32_t record[] = {writer->numbers ? writer->numbers[object] : object,
                         page->canvas->layer,
                         page->number,
                         (uint32_t)sizes[0],
                         (uint32_t)sizes[1],
                         (uint32_t)log->entries.count};
    STREAM_WRITE(writer->stream, record);
    stream_write(writer->stream, writer->packed[0], sizes[0]);
    stream_write(writer->stream, writer->packed[1], sizes[1]);
    stream_write(writer->stream, log->entries.items, log->entries.count * sizeof(uint32_t));
    stream_write_checksum(writer->stream);
    return SB_OK;
}

// The pages stay in the archive, so the next save compresses only those that have changed.
static sb_result write_waiting(writer *writer, sb_error *error) {
    canvas_store *store = &writer->baker->store;
    sb_result result = tiles_write_back(&store->memory.tiles, writer->tiles[0], 2 * writer->count, error);
    page_tables_upload(&store->memory);
    for (size_t i = 0; i < writer->count && result == SB_OK; i++)
        result = write_page(writer, writer->pages[i], writer->tiles[i], error);
    writer->count = 0;
    return result;
}

static sb_result write_all(writer *writer, sb_error *error) {
    const canvas_store *store = &writer->baker->store;
    for (uint32_t i = 0; i < store->objects.count * SB_MAX_LAYERS && !writer->stream->failed; i++) {
        const canvas *canvas = canvas_store_find(store, i / SB_MAX_LAYERS, i % SB_MAX_LAYERS);
        bool wanted = canvas && !canvas->object->removed &&
                      (!writer->numbers || writer->numbers[i / SB_MAX_LAYERS] != SCENE_NONE);
        for (size_t k = 0; wanted && k < canvas->pages.count; k++) {
            const page *page = writer->pages[writer->count] = canvas->pages.items[k];
            writer->tiles[writer->count][0] = page->tile;
            writer->tiles[writer->count][1] = page_logs_base(log_of(writer, page));
            writer->count += page->tile || writer->logs || canvas->background;
            if (writer->count == PAGES_AT_ONCE)
                TRY(write_waiting(writer, error));
        }
    }
    TRY(write_waiting(writer, error));
    stream_write(writer->stream, &(page_record){.object = SCENE_NONE}, RECORD_NUMBERS);
    stream_write_checksum(writer->stream);
    return SB_OK;
}

sb_result page_file_write(baker *baker, byte_stream *stream, bool logs, const uint32_t *numbers, sb_error *error) {
    writer *made = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->baker = baker;
    made->stream = stream;
    made->logs = logs;
    made->numbers = numbers;
    made->compressor = deflate_create();
    sb_result result = made->compressor ? write_all(made, error) : error_memory(error);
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

sb_result page_file_check(const page_record *record, int width, int height, sb_error *error) {
    page_texels texels;
    if (record->number > texel_map_count_for(width, height))
        return error_set(error, SB_ERROR_FORMAT, "a page of its paint is damaged");
    if (record->texel_bytes > 0)
        TRY(page_codec_unpack(record->texels, record->texel_bytes, &texels, error));
    return record->base_bytes > 0 ? page_codec_unpack(record->base, record->base_bytes, &texels, error) : SB_OK;
}

static int compare_records(const void *a, const void *b) {
    const uint32_t *first = a, *second = b;
    int i = 0;
    while (i < 2 && first[i] == second[i])
        i++;
    return (first[i] > second[i]) - (first[i] < second[i]);
}

bool page_file_sort(page_record *records, size_t count) {
    bool distinct = true;
    if (count > 1)
        qsort(records, count, sizeof *records, compare_records);
    for (size_t i = 1; i < count; i++)
        distinct &= compare_records(&records[i - 1], &records[i]) != 0;
    return distinct;
}

static sb_result load_texels(page *page, const uint8_t *bytes, size_t size, sb_error *error) {
    page_texels texels;
    if (size == 0) {
        canvas_set_tile(page, NULL);
        return SB_OK;
    }
    TRY(page_codec_unpack(bytes, size, &texels, error));
    return canvas_write(page, &texels, bytes, size, error);
}

sb_result page_file_load(baker *baker, const object *object, const page_record *record, sb_error *error) {
    canvas *canvas = canvas_store_need(&baker->store, object, record->layer);
    if (canvas && (record->number > canvas_background_number(canvas) || canvas_find_page(canvas, record->number)))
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
