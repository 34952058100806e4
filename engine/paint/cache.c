#include "paint/cache.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { TILE_BYTES = TEXEL_TILE * TEXEL_TILE * 8, FASTEST = 1 };

typedef enum record_kind { RECORD_END, RECORD_STROKE, RECORD_TOUCHED, RECORD_TILE } record_kind;

// A tile's record is followed by `size` bytes of its texels.
typedef struct record {
    uint32_t kind, object, tile, layer, size;
    uint32_t checksum; // of every record so far
} record;

typedef struct cache {
    FILE *stream;
    uint32_t checksum;
    uint8_t texels[TILE_BYTES], packed[TILE_BYTES + 1024];
} cache;

static uint32_t add_to_checksum(cache *cache, const record *record) {
    return cache->checksum = libdeflate_crc32(cache->checksum, record, offsetof(struct record, checksum));
}

static void write_record(cache *cache, record record) {
    record.checksum = add_to_checksum(cache, &record);
    fwrite(&record, sizeof record, 1, cache->stream);
    fwrite(cache->packed, 1, record.size, cache->stream);
}

static void write_canvas(cache *cache, struct libdeflate_compressor *compressor, const canvas *canvas) {
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++)
        for (uint32_t tile = 0; tile < canvas_tile_count(canvas) && !ferror(cache->stream); tile++) {
            if (!canvas->tiles[tile].used[layer])
                continue;
            texel_rect rect = canvas_tile_rect(canvas, tile);
            layer_format format = canvas_format(layer);
            int bytes = rect.width * rect.height * format.texel_bytes;
            canvas->store->gl->GetTextureSubImage(canvas->layers[layer], 0, rect.x, rect.y, 0, rect.width, rect.height,
                                                  1, format.channels, GL_UNSIGNED_SHORT, bytes, cache->texels);
            size_t size =
                libdeflate_gzip_compress(compressor, cache->texels, (size_t)bytes, cache->packed, sizeof cache->packed);
            write_record(cache, (record){RECORD_TILE, canvas->object->info.index, tile, layer, (uint32_t)size, 0});
        }
}

static void write_journal(cache *cache, const undo_tiles *undo_tiles) {
    for (size_t stroke = 0, i = 0; stroke < undo_tiles->starts.count; stroke++) {
        write_record(cache, (record){.kind = RECORD_STROKE});
        size_t end =
            stroke + 1 < undo_tiles->starts.count ? undo_tiles->starts.items[stroke + 1] : undo_tiles->entries.count;
        for (; i < end; i++)
            write_record(cache, (record){.kind = RECORD_TOUCHED,
                                         .object = undo_tiles->entries.items[i].object,
                                         .tile = undo_tiles->entries.items[i].tile});
    }
}

bool cache_write(const painter *painter, FILE *stream) {
    cache *cache = calloc(1, sizeof *cache);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST);
    bool ready = cache && compressor;
    if (ready) {
        cache->stream = stream;
        write_journal(cache, &painter->undo_tiles);
        for (size_t i = 0; i < painter->made.count; i++)
            write_canvas(cache, compressor, painter->made.items[i]);
        write_record(cache, (record){.kind = RECORD_END});
    }
    libdeflate_free_compressor(compressor);
    free(cache);
    return ready;
}

static sb_result damaged(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "it is damaged");
}

static sb_result read_tile(cache *cache, struct libdeflate_decompressor *decompressor, const record *record,
                           canvas *canvas, sb_error *error) {
    if (record->layer >= CANVAS_LAYERS || record->size > sizeof cache->packed ||
        fread(cache->packed, 1, record->size, cache->stream) != record->size)
        return damaged(error);
    texel_rect rect = canvas_tile_rect(canvas, record->tile);
    layer_format format = canvas_format(record->layer);
    int bytes = rect.width * rect.height * format.texel_bytes;
    if (libdeflate_gzip_decompress(decompressor, cache->packed, record->size, cache->texels, (size_t)bytes, NULL) !=
        LIBDEFLATE_SUCCESS)
        return damaged(error);
    TRY(canvas_need_layer(canvas, record->layer, error));
    canvas_use_tile(canvas, record->tile, record->layer);
    canvas_touch_tile(canvas, record->tile);
    canvas->store->gl->TextureSubImage2D(canvas->layers[record->layer], 0, rect.x, rect.y, rect.width, rect.height,
                                         format.channels, GL_UNSIGNED_SHORT, cache->texels);
    return SB_OK;
}

static sb_result read_records(cache *cache, struct libdeflate_decompressor *decompressor, painter *painter,
                              sb_error *error) {
    record record;
    while (fread(&record, sizeof record, 1, cache->stream) == 1 && record.checksum == add_to_checksum(cache, &record)) {
        if (record.kind == RECORD_END)
            return SB_OK;
        if (record.kind == RECORD_STROKE) {
            TRY(painter_open_stroke(painter, false, error));
            continue;
        }
        canvas *canvas;
        if (record.object >= painter->scene->objects.count)
            break;
        TRY(painter_need_canvas(painter, record.object, &canvas, error));
        if (record.tile >= canvas_tile_count(canvas))
            break;
        if (record.kind == RECORD_TILE)
            TRY(read_tile(cache, decompressor, &record, canvas, error));
        else if (!undo_tiles_note(&painter->undo_tiles, canvas, record.tile))
            return error_memory(error);
    }
    return damaged(error);
}

sb_result cache_read(painter *painter, FILE *stream, sb_error *error) {
    cache *cache = calloc(1, sizeof *cache);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (cache)
        cache->stream = stream;
    sb_result result = cache && decompressor ? read_records(cache, decompressor, painter, error) : error_memory(error);
    libdeflate_free_decompressor(decompressor);
    free(cache);
    return result;
}
