#include "base/deflate.h"

#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>

struct deflater {
    z_stream stream;
};

static void *allocate(void *user, uInt count, uInt size) {
    return memory_calloc(count, size);
}

static void release(void *user, void *block) {
    memory_free(block);
}

uint32_t deflate_crc32(uint32_t crc, const void *bytes, size_t size) {
    return size > 0 ? (uint32_t)crc32_z(crc, bytes, size) : crc;
}

deflater *deflate_create(void) {
    deflater *made = memory_alloc(sizeof *made);
    if (!made)
        return NULL;
    made->stream = (z_stream){.zalloc = allocate, .zfree = release};
    if (deflateInit(&made->stream, Z_BEST_SPEED) == Z_OK)
        return made;
    memory_free(made);
    return NULL;
}

void deflate_destroy(deflater *deflater) {
    if (deflater)
        deflateEnd(&deflater->stream);
    memory_free(deflater);
}

static void set_buffers(z_stream *stream, const void *in, size_t in_size, void *out, size_t out_size) {
    stream->next_in = in;
    stream->avail_in = (uInt)in_size;
    stream->next_out = out;
    stream->avail_out = (uInt)out_size;
}

size_t deflate_bound(size_t size) {
    return compressBound((uLong)size);
}

size_t deflate_pack(deflater *deflater, const void *bytes, size_t size, void *packed, size_t room) {
    deflateReset(&deflater->stream);
    set_buffers(&deflater->stream, bytes, size, packed, room);
    return deflate(&deflater->stream, Z_FINISH) == Z_STREAM_END ? deflater->stream.total_out : 0;
}

sb_result deflate_unpack(const void *packed, size_t packed_size, void *bytes, size_t size) {
    z_stream stream = {.zalloc = allocate, .zfree = release};
    if (inflateInit(&stream) != Z_OK)
        return SB_ERROR_MEMORY;
    set_buffers(&stream, packed, packed_size, bytes, size);
    int status = inflate(&stream, Z_FINISH);
    bool whole = status == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return whole ? SB_OK : status == Z_MEM_ERROR ? SB_ERROR_MEMORY : SB_ERROR_FORMAT;
}
