// Reading the exact texels of pages, wherever they are kept.
#pragma once

#include "canvas/canvas.h"

// Copies a rectangle of a mip level, as four values for each texel. Level L, up to 6, has ceil(side / 2^L) texels a
// side, each the mean of those that it covers. Bare pages, and a NULL canvas, read as zeros. `finish` may be NULL.
sb_result page_reader_copy(const canvas *canvas, int level, texel_rect rect, uint16_t *paint, uint16_t *finish,
                           sb_error *error);

// A tile that is in the pool at level 0 is read from there, as that is quicker than unpacking it. The first of these
// queues its transfer, and the second moves past that in the mapped download.
void page_reader_download(download *download, pool *pool, const tile *tile);
page_view page_reader_next(const uint16_t **texels, bool has_finish);
