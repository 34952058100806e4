#include "base/png.h"

#include "base/deflate.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"

#include <libdeflate.h>
#include <pthread.h>

// Level 1 is about twice as quick as 6, and its files are about a tenth larger.
static unsigned char *compress(const unsigned char *bytes, int size, int *packed_size, int stb_level) {
    (void)stb_level;
    deflater *compressor = deflate_create();
    size_t room = libdeflate_zlib_compress_bound(NULL, (size_t)size);
    unsigned char *packed = compressor ? memory_alloc(room) : NULL;
    if (packed)
        *packed_size = (int)deflate_pack(compressor, bytes, (size_t)size, packed, room);
    deflate_destroy(compressor);
    return packed;
}

#define STBIW_MALLOC memory_alloc
#define STBIW_REALLOC memory_realloc
#define STBIW_FREE memory_free
#define STBIW_ZLIB_COMPRESS compress
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

// stb tries all five filters on every row unless it is given one. Its setting is private to this file.
static void choose_filter(void) {
    enum { DIFFERENCE_FROM_ABOVE = 2 };
    stbi_write_force_png_filter = DIFFERENCE_FROM_ABOVE;
}

uint8_t *png_encode(const uint8_t *pixels, int width, int height, int channels, size_t *size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_filter);
    int length = 0;
    uint8_t *bytes = stbi_write_png_to_mem(pixels, 0, width, height, channels, &length);
    *size = (size_t)length;
    return bytes;
}

sb_result png_write(FILE *stream, const char *path, const uint8_t *pixels, int width, int height, int channels,
                    sb_error *error) {
    size_t size;
    uint8_t *bytes = png_encode(pixels, width, height, channels, &size);
    if (!bytes)
        return error_memory(error);
    sb_result result = fwrite(bytes, 1, size, stream) == size ? SB_OK : platform_error(error, path);
    memory_free(bytes);
    return result;
}
