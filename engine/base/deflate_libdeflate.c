#include "base/deflate.h"

#include "base/memory.h"

#include <libdeflate.h>

enum { FASTEST = 1 };

// Before 1.19, libdeflate's only allocator is the whole process's, which is the host's to set.
#if LIBDEFLATE_VERSION_MAJOR > 1 || LIBDEFLATE_VERSION_MINOR >= 19
static const struct libdeflate_options options = {
    .sizeof_options = sizeof options, .malloc_func = memory_alloc, .free_func = memory_free};
#define new_compressor() libdeflate_alloc_compressor_ex(FASTEST, &options)
#define new_decompressor() libdeflate_alloc_decompressor_ex(&options)
#else
#define new_compressor() libdeflate_alloc_compressor(FASTEST)
#define new_decompressor() libdeflate_alloc_decompressor()
#endif

uint32_t deflate_crc32(uint32_t crc, const void *bytes, size_t size) {
    return size > 0 ? libdeflate_crc32(crc, bytes, size) : crc;
}

deflater *deflate_create(void) {
    return (deflater *)new_compressor();
}

void deflate_destroy(deflater *deflater) {
    libdeflate_free_compressor((struct libdeflate_compressor *)deflater);
}

size_t deflate_bound(size_t size) {
    return libdeflate_zlib_compress_bound(NULL, size);
}

size_t deflate_pack(deflater *deflater, const void *bytes, size_t size, void *packed, size_t room) {
    return libdeflate_zlib_compress((struct libdeflate_compressor *)deflater, bytes, size, packed, room);
}

sb_result deflate_unpack(const void *packed, size_t packed_size, void *bytes, size_t size) {
    struct libdeflate_decompressor *decompressor = new_decompressor();
    if (!decompressor)
        return SB_ERROR_MEMORY;
    enum libdeflate_result result = libdeflate_zlib_decompress(decompressor, packed, packed_size, bytes, size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS ? SB_OK : SB_ERROR_FORMAT;
}
