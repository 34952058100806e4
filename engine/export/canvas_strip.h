// Some rows of an exported image's paint. If the image is smaller than the canvas, they are read from the nearest finer
// mip level and box-filtered to the image's size. If it is larger, they are interpolated.
#pragma once

#include "export/canvas_source.h"

typedef struct canvas_strip {
    int canvas_width, canvas_height;
    int width, height; // of the image
    int top, rows;     // in the image
    canvas_request request;
} canvas_strip;

// Sets the request's level and rectangle from the members above it, and allocates its arrays. False when out of memory.
bool canvas_strip_prepare(canvas_strip *strip, bool with_finish);
// After the read, leaves `width` by `rows` texels in the request's arrays. False when out of memory.
bool canvas_strip_resample(canvas_strip *strip);
void canvas_strip_free(canvas_strip *strip);
