#include "canvas/page_reader.h"

enum { MOST_DOWNLOADS = TILES_MOST_COPYING };

void page_reader_download(download *download, pool *pool, const tile *tile) {
    for (page_channel channel = 0; channel <= (page_channel)tile->has_finish; channel++) {
        pool_download(pool, tile->places[channel], download->buffer, download->size);
        download->size += sizeof(uint16_t[PAGE_VALUES]);
    }
}

page_view page_reader_next(const uint16_t **texels, bool has_finish) {
    page_view view = {{*texels, has_finish ? *texels + PAGE_VALUES : NULL}};
    *texels += (size_t)PAGE_VALUES * (1 + has_finish);
    return view;
}

typedef struct rect_copy {
    const canvas *canvas;
    int level;
    texel_rect rect;
    uint16_t *channels[CHANNELS];
    download download;
    uint32_t numbers[MOST_DOWNLOADS]; // of the pages that are to be downloaded
    size_t count, downloaded_channels;
} rect_copy;

static void average(const uint16_t *page, texel_rect area, uint16_t *mean) {
    uint32_t sums[4] = {0}, count = (uint32_t)(area.width * area.height);
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            for (int c = 0; c < 4; c++)
                sums[c] += page[4 * (y * PAGE_SIDE + x) + c];
    for (int c = 0; c < 4; c++)
        mean[c] = (uint16_t)((sums[c] + count / 2) / count);
}

static void copy_channel(const rect_copy *copy, uint32_t number, const uint16_t *texels, uint16_t *to_texels) {
    texel_rect own = canvas_page_rect(copy->canvas, number), to = copy->rect;
    int level = copy->level, step = 1 << level;
    int left = int_max(own.x >> level, to.x), right = int_min((own.x + own.width + step - 1) >> level, to.x + to.width);
    int bottom = int_min((own.y + own.height + step - 1) >> level, to.y + to.height);
    for (int y = int_max(own.y >> level, to.y); y < bottom; y++) {
        uint16_t *row = to_texels + 4 * ((size_t)(y - to.y) * (size_t)to.width + (size_t)(left - to.x));
        if (level == 0)
            memcpy(row, texels + 4 * ((y - own.y) * PAGE_SIDE + left - own.x),
                   (size_t)(right - left) * 4 * sizeof *row);
        for (int x = left; x < right && level > 0; x++, row += 4) {
            texel_rect area = {x * step - own.x, y * step - own.y, 0, 0};
            area.width = int_min(step, own.width - area.x);
            area.height = int_min(step, own.height - area.y);
            average(texels, area, row);
        }
    }
}

static void copy_page(const rect_copy *copy, uint32_t number, page_view texels) {
    for (page_channel channel = 0; channel < CHANNELS && texels.channels[channel] && copy->channels[channel]; channel++)
        copy_channel(copy, number, texels.channels[channel], copy->channels[channel]);
}

static sb_result copy_from_pool(rect_copy *copy, sb_error *error) {
    pool *pool = &copy->canvas->memory->tiles.pool;
    const uint16_t *texels;
    if (copy->count == 0)
        return SB_OK;
    TRY(download_begin(&copy->download, pool->gl, copy->downloaded_channels * sizeof(uint16_t[PAGE_VALUES]), error));
    for (size_t i = 0; i < copy->count; i++)
        page_reader_download(&copy->download, pool, canvas_tile_at(copy->canvas, copy->numbers[i]));
    pool_flush(pool);
    TRY(download_map(&copy->download, pool->gl, &texels, error));
    for (size_t i = 0; i < copy->count; i++)
        copy_page(copy, copy->numbers[i],
                  page_reader_next(&texels, canvas_tile_at(copy->canvas, copy->numbers[i])->has_finish));
    download_unmap(&copy->download, pool->gl);
    copy->count = copy->downloaded_channels = 0;
    return SB_OK;
}

static sb_result copy_all(rect_copy *copy, sb_error *error) {
    const canvas *canvas = copy->canvas;
    tiles *tiles = &canvas->memory->tiles;
    texel_rect rect = copy->rect;
    int side = PAGE_SIDE >> copy->level;
    page_texels texels;
    const tile *unpacked = NULL;
    for (int y = rect.y / side; y <= (rect.y + rect.height - 1) / side && y < canvas->pages_y; y++)
        for (int x = rect.x / side; x <= (rect.x + rect.width - 1) / side && x < canvas->pages_x; x++) {
            uint32_t number = (uint32_t)(y * canvas->pages_x + x);
            const tile *tile = canvas_tile_at(canvas, number);
            if (tile && tile->level == 0) {
                copy->numbers[copy->count++] = number;
                if ((copy->downloaded_channels += 1u + tile->has_finish) + CHANNELS > tiles->transfer_size)
                    TRY(copy_from_pool(copy, error));
            } else if (tile) {
                if (tile != unpacked)
                    TRY(tile_unpack(tiles, unpacked = tile, &texels, error));
                copy_page(copy, number, page_view_of(&texels));
            }
        }
    return copy_from_pool(copy, error);
}

sb_result page_reader_copy(const canvas *canvas, int level, texel_rect rect, uint16_t *paint, uint16_t *finish,
                           sb_error *error) {
    rect_copy copy = {.canvas = canvas, .level = level, .rect = rect, .channels = {paint, finish}};
    for (page_channel channel = 0; channel < CHANNELS && copy.channels[channel]; channel++)
        memset(copy.channels[channel], 0, (size_t)rect.width * (size_t)rect.height * sizeof(uint16_t[4]));
    if (!canvas || canvas->painted == 0)
        return SB_OK;
    sb_result result = copy_all(&copy, error);
    download_free(&copy.download, canvas->memory->tiles.pool.gl);
    if (result != SB_OK)
        error_prefix(error, "%s", canvas->object->info.name);
    return result;
}
