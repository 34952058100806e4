#include "canvas/tile.h"

#include "base/memory.h"
#include "canvas/canvas.h"

_Static_assert(CHANNELS *PREVIEW_BYTES + PAGE_CODEC_MOST_BYTES <= ARCHIVE_MOST_BLOCKS * ARCHIVE_BLOCK,
               "a record fits the archive");

tile *tile_create_flat(const uint16_t values[CHANNELS][4], bool has_finish) {
    tile *made = memory_alloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (tile){.references = 1, .level = TILE_ABSENT, .flat = true, .has_finish = has_finish};
    if (values)
        memcpy(made->values, values, sizeof made->values);
    return made;
}

tile *tile_retain(tile *tile) {
    if (tile)
        tile->references++;
    return tile;
}

static void unlink_tile(tiles *tiles, tile *tile) {
    *(tile->older ? &tile->older->newer : &tiles->oldest[tile->level]) = tile->newer;
    *(tile->newer ? &tile->newer->older : &tiles->newest[tile->level]) = tile->older;
}

static void link_tile(tiles *tiles, tile *tile, bool first) {
    tile->older = first ? NULL : tiles->newest[tile->level];
    tile->newer = first ? tiles->oldest[tile->level] : NULL;
    *(tile->older ? &tile->older->newer : &tiles->oldest[tile->level]) = tile;
    *(tile->newer ? &tile->newer->older : &tiles->newest[tile->level]) = tile;
}

void tile_reorder(tiles *tiles, tile *tile, bool spare) {
    if (tile->level == TILE_ABSENT)
        return;
    unlink_tile(tiles, tile);
    link_tile(tiles, tile, spare);
}

void tile_move(tiles *tiles, tile *tile, int level, const pool_place places[CHANNELS]) {
    if (tile->level != TILE_ABSENT)
        unlink_tile(tiles, tile);
    for (page_channel channel = 0; channel < CHANNELS; channel++) {
        pool_release(&tiles->pool, &tile->places[channel]);
        if (places && (tile->places[channel] = places[channel]))
            pool_set_owner(&tiles->pool, places[channel], tile);
    }
    tile->level = (uint8_t)level;
    if (level != TILE_ABSENT)
        link_tile(tiles, tile, false);
    if (tile->page && tile->page->tile == tile)
        page_table_write(tile->page);
}

void tile_mark(tiles *tiles, const tile *tile) {
    for (page_channel channel = 0; channel < CHANNELS && tile->places[channel] && tile->page->canvas->drawn; channel++)
        pool_mark(&tiles->pool, tile->places[channel]);
}

void tile_release(tiles *tiles, tile *tile) {
    if (!tile || --tile->references > 0)
        return;
    tile->page = NULL;
    tile_move(tiles, tile, TILE_ABSENT, NULL);
    if (tile->copying)
        tiles->copying[tile->copying - 1] = NULL;
    tiles->erased_count -= tile->erased;
    archive_remove(&tiles->archive, &tile->record);
    memory_free(tile);
}

static size_t preview_bytes(bool has_finish) {
    return (size_t)PREVIEW_BYTES * (1 + has_finish);
}

bool tile_summarise(page_view texels, texel_rect rect, const uint8_t *packed, size_t size, deflater *compressor,
                    tile_summary *made) {
    *made = (tile_summary){.flat = true};
    for (page_channel channel = 0; channel < CHANNELS && texels.channels[channel]; channel++) {
        made->flat = made->flat && page_codec_is_flat(texels.channels[channel], rect);
        memcpy(made->values[channel], texels.channels[channel], sizeof made->values[channel]);
    }
    if (made->flat || (!packed && !compressor))
        return true;
    uint8_t own[PAGE_CODEC_MOST_BYTES];
    size = packed ? size : page_codec_pack(compressor, rect, texels, own);
    size_t previews = preview_bytes(texels.channels[CHANNEL_FINISH]);
    if (!(made->bytes = memory_alloc(made->size = previews + size)))
        return false;
    memcpy(made->bytes + previews, packed ? packed : own, size);
    for (page_channel channel = 0; channel < CHANNELS && texels.channels[channel]; channel++)
        page_codec_make_preview(texels.channels[channel], rect, made->bytes + channel * PREVIEW_BYTES,
                                made->values[channel]);
    return true;
}

void tile_take_summary(tiles *tiles, tile *tile, const tile_summary *summary) {
    tiles->erased_count -= tile->erased;
    tile->erased = false;
    tile->flat = summary->flat;
    memcpy(tile->values, summary->values, sizeof tile->values);
    if (summary->bytes)
        tile->record = archive_add(&tiles->archive, summary->bytes, summary->size);
    if (tile->flat) {
        tile_move(tiles, tile, TILE_ABSENT, NULL);
        tile->page = NULL;
    }
}

// A canvas's background is flat, whatever a file says.
sb_result tile_create(tiles *tiles, page *page, const page_texels *texels, const uint8_t *packed, size_t size,
                      tile **made, sb_error *error) {
    deflater *compressor = packed ? NULL : deflate_create();
    texel_rect rect =
        page == page->canvas->background ? (texel_rect){0, 0, 1, 1} : canvas_page_rect(page->canvas, page->number);
    tile_summary summary = {0};
    bool room =
        (packed || compressor) && tile_summarise(page_view_of(texels), rect, packed, size, compressor, &summary);
    deflate_destroy(compressor);
    if (!room || !(*made = tile_create_flat(NULL, texels->has_finish))) {
        memory_free(summary.bytes);
        return error_memory(error);
    }
    (*made)->page = page;
    tile_take_summary(tiles, *made, &summary);
    return SB_OK;
}

sb_result tile_pack(tiles *tiles, const tile *tile, texel_rect rect, deflater *compressor,
                    uint8_t bytes[PAGE_CODEC_MOST_BYTES], size_t *size, sb_error *error) {
    if (!tile->flat) {
        *size = tile->record.size - preview_bytes(tile->has_finish);
        return archive_read(&tiles->archive, &tile->record, preview_bytes(tile->has_finish), *size, bytes, error);
    }
    page_texels texels;
    TRY(tile_unpack(tiles, tile, &texels, error));
    *size = page_codec_pack(compressor, rect, page_view_of(&texels), bytes);
    return SB_OK;
}

sb_result tile_unpack(tiles *tiles, const tile *tile, page_texels *texels, sb_error *error) {
    texels->has_finish = tile->has_finish;
    if (tile->flat) {
        for (page_channel channel = 0; channel <= (page_channel)tile->has_finish; channel++)
            for (int i = 0; i < PAGE_VALUES; i += 4)
                memcpy(&texels->channels[channel][i], tile->values[channel], sizeof tile->values[channel]);
        return SB_OK;
    }
    uint8_t bytes[PAGE_CODEC_MOST_BYTES];
    size_t previews = preview_bytes(tile->has_finish), size = tile->record.size - previews;
    TRY(archive_read(&tiles->archive, &tile->record, previews, size, bytes, error));
    return page_codec_unpack(bytes, size, texels, error);
}
