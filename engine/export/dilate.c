#include "export/dilate.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { RUN = 8 };

static bool all_are(const uint8_t *distances, uint8_t value) {
    uint64_t run;
    memcpy(&run, distances, RUN);
    return run == value * 0x0101010101010101u;
}

// Each pixel looks at the one before it in its row, and at the one in the row before. `way` is 1 or -1.
static void sweep(dilate_image image, int copied, uint8_t *distances, ptrdiff_t way) {
    ptrdiff_t width = image.width, at = way > 0 ? 0 : width * image.height - 1, to_run = way > 0 ? 0 : 1 - RUN;
    for (int row = 0; row < image.height; row++) {
        ptrdiff_t up = row > 0 ? way * width : 0;
        for (ptrdiff_t column = 0; column < width;) {
            const uint8_t *run = distances + at + to_run;
            bool settled = column > 0 && column + RUN <= width &&
                           (all_are(run, 0) || (all_are(run - way, DILATE_REACH) && all_are(run - up, DILATE_REACH)));
            if (settled) {
                column += RUN;
                at += way * RUN;
                continue;
            }
            for (int i = 0; i < RUN && column < width; i++, column++, at += way) {
                ptrdiff_t from = column > 0 && distances[at - way] < distances[at - up] ? at - way : at - up;
                if (distances[from] + 1 >= distances[at])
                    continue;
                distances[at] = (uint8_t)(distances[from] + 1);
                for (int c = 0; c < copied; c++)
                    image.pixels[at * image.channels + c] = image.pixels[from * image.channels + c];
            }
        }
    }
}

// Two sweeps find the nearest by city-block distance.
void dilate(dilate_image image, int copied, uint8_t *distances) {
    sweep(image, copied, distances, 1);
    sweep(image, copied, distances, -1);
}
