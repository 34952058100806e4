#include "cli/animated_webp.h"

#include "cli/console.h"
#include "common/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum { QUALITY = 88, BLOCK = 16 }; // WebP codes pictures in blocks of 16 pixels

typedef struct rectangle {
    int left, top, right, bottom;
} rectangle;

static bool check_memory(const animated_webp *film, bool enough) {
    if (!enough)
        console_say("%s: out of memory for pictures of %dx%d", film->path, film->width, film->height);
    return enough;
}

bool animated_webp_start(animated_webp *film, const char *path, int width, int height, const uint8_t *pixels) {
    *film = (animated_webp){.path = path, .width = width, .height = height, .pixels = pixels};
    if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION) {
        console_say("--size: WebP's limit is %d pixels a side", WEBP_MAX_DIMENSION);
        return false;
    }
    film->previous = malloc((size_t)width * (size_t)height * 3);
    film->mux = WebPMuxNew();
    return check_memory(film,
                        film->previous && film->mux &&
                            WebPMuxSetAnimationParams(film->mux, &(WebPMuxAnimParams){0xffffffff, 0}) == WEBP_MUX_OK);
}

static int least(int a, int b) {
    return a < b ? a : b;
}

// It is made of whole blocks, so that a part that has not changed is coded as it was before. It is never empty.
static rectangle find_changes(const animated_webp *film) {
    rectangle found = {film->width, film->height, 0, 0};
    for (int y = 0; y < film->height; y++)
        for (int x = 0; x < film->width; x += BLOCK) {
            size_t at = 3 * ((size_t)y * (size_t)film->width + (size_t)x);
            if (memcmp(film->pixels + at, film->previous + at, 3 * (size_t)least(BLOCK, film->width - x)) != 0)
                found = (rectangle){least(found.left, x), least(found.top, y / BLOCK * BLOCK),
                                    x + BLOCK > found.right ? x + BLOCK : found.right, y / BLOCK * BLOCK + BLOCK};
        }
    if (found.right == 0)
        found = (rectangle){0, 0, BLOCK, BLOCK};
    return (rectangle){found.left, found.top, least(found.right, film->width), least(found.bottom, film->height)};
}

static bool encode(const animated_webp *film, rectangle part, WebPMemoryWriter *writer) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPPictureInit(&picture) || !WebPConfigPreset(&config, WEBP_PRESET_PHOTO, QUALITY))
        return false;
    config.method = 2;
    picture.width = part.right - part.left;
    picture.height = part.bottom - part.top;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = writer;
    const uint8_t *corner = film->pixels + 3 * ((size_t)part.top * (size_t)film->width + (size_t)part.left);
    bool encoded = WebPPictureImportRGB(&picture, corner, 3 * film->width) && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return encoded;
}

bool animated_webp_add(animated_webp *film, int milliseconds, bool key_frame) {
    rectangle part = key_frame || film->frames == 0 ? (rectangle){0, 0, film->width, film->height} : find_changes(film);
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    bool added = encode(film, part, &writer);
    WebPMuxFrameInfo frame = {.bitstream = {writer.mem, writer.size},
                              .x_offset = part.left,
                              .y_offset = part.top,
                              .duration = milliseconds,
                              .id = WEBP_CHUNK_ANMF,
                              .dispose_method = WEBP_MUX_DISPOSE_NONE,
                              .blend_method = WEBP_MUX_NO_BLEND};
    added = added && WebPMuxPushFrame(film->mux, &frame, true) == WEBP_MUX_OK;
    WebPMemoryWriterClear(&writer);
    memcpy(film->previous, film->pixels, (size_t)film->width * (size_t)film->height * 3);
    film->frames++;
    return check_memory(film, added);
}

static bool write_file(const char *out, const WebPData *data) {
    bool written = system_write_file(out, data->bytes, data->size);
    if (!written)
        console_say("%s: %s", out, strerror(errno));
    return written;
}

bool animated_webp_save(animated_webp *film) {
    WebPData data = {0};
    console_defer_interrupts(true);
    bool saved = check_memory(film, WebPMuxAssemble(film->mux, &data) == WEBP_MUX_OK) && write_file(film->path, &data);
    console_defer_interrupts(false);
    WebPDataClear(&data);
    return saved;
}

void animated_webp_free(animated_webp *film) {
    WebPMuxDelete(film->mux);
    free(film->previous);
}
