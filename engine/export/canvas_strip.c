#include "export/canvas_strip.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// The texels of a level that one pixel of the image covers, along one axis.
typedef struct footprint {
    double from, to;
    int first, end;
} footprint;

static footprint footprint_of(int pixel, int image_side, int canvas_side, int level) {
    double side = ldexp(canvas_side, -level);
    double from = side * pixel / image_side, to = fmin(side * (pixel + 1) / image_side, side);
    // A box that is one texel wide enlarges as a bilinear filter does.
    if (image_side > canvas_side) {
        double middle = (from + to) / 2;
        from = fmax(middle - 0.5, 0), to = fmin(middle + 0.5, side);
    }
    return (footprint){from, to, (int)from, (int)ceil(to)};
}

static float share_of(const footprint *of, int texel) {
    double from = of->from > texel ? of->from : texel, to = of->to < texel + 1 ? of->to : texel + 1;
    return (float)((to - from) / (of->to - of->from));
}

bool canvas_strip_prepare(canvas_strip *strip, bool with_finish) {
    canvas_request *request = &strip->request;
    int level = 0;
    while (level < CANVAS_SOURCE_MAX_LEVEL && strip->canvas_width >> (level + 1) >= strip->width &&
           strip->canvas_height >> (level + 1) >= strip->height)
        level++;
    request->level = level;
    request->x = 0;
    request->width = (strip->canvas_width + (1 << level) - 1) >> level;
    request->y = footprint_of(strip->top, strip->height, strip->canvas_height, level).first;
    request->height =
        footprint_of(strip->top + strip->rows - 1, strip->height, strip->canvas_height, level).end - request->y;
    return canvas_request_allocate(request, with_finish);
}

// `sums` has room for a row of the level, and `across` has each column's footprint.
static void resample(const canvas_strip *strip, const uint16_t *from, const footprint *across, float *sums,
                     uint16_t *to) {
    const canvas_request *request = &strip->request;
    size_t row_values = (size_t)request->width * 4;
    for (int y = strip->top; y < strip->top + strip->rows; y++) {
        footprint down = footprint_of(y, strip->height, strip->canvas_height, request->level);
        memset(sums, 0, row_values * sizeof *sums);
        for (int row = down.first; row < down.end; row++) {
            const uint16_t *values = from + (size_t)(row - request->y) * row_values;
            float share = share_of(&down, row);
            for (size_t i = 0; i < row_values; i++)
                sums[i] += (float)values[i] * share;
        }
        for (int x = 0; x < strip->width; x++) {
            float sum[4] = {0.5f, 0.5f, 0.5f, 0.5f};
            for (int column = across[x].first; column < across[x].end; column++) {
                float share = share_of(&across[x], column);
                for (int c = 0; c < 4; c++)
                    sum[c] += sums[column * 4 + c] * share;
            }
            for (int c = 0; c < 4; c++)
                *to++ = (uint16_t)(sum[c] < UINT16_MAX ? sum[c] : UINT16_MAX);
        }
    }
}

bool canvas_strip_resample(canvas_strip *strip) {
    canvas_request *request = &strip->request;
    if (strip->width << request->level == strip->canvas_width &&
        strip->height << request->level == strip->canvas_height)
        return true;
    size_t values = (size_t)strip->width * (size_t)strip->rows * 4;
    uint16_t *paint = memory_alloc(values * sizeof *paint * (request->finish ? 2 : 1));
    float *sums = memory_alloc((size_t)request->width * 4 * sizeof *sums);
    footprint *across = memory_alloc((size_t)strip->width * sizeof *across);
    bool ok = paint && sums && across;
    if (ok) {
        for (int x = 0; x < strip->width; x++)
            across[x] = footprint_of(x, strip->width, strip->canvas_width, request->level);
        resample(strip, request->paint, across, sums, paint);
        if (request->finish) {
            resample(strip, request->finish, across, sums, paint + values);
            request->finish = paint + values;
        }
        uint16_t *read = request->paint;
        request->paint = paint;
        paint = read;
    }
    memory_free(paint);
    memory_free(sums);
    memory_free(across);
    return ok;
}

void canvas_strip_free(canvas_strip *strip) {
    memory_free(strip->request.paint);
    strip->request.paint = strip->request.finish = NULL;
}
