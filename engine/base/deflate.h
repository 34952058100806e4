// Checksums and zlib streams. deflate_libdeflate.c makes them, or deflate_zlib.c on Windows. Each reads what the other
// writes.
#pragma once

#include <spraybake/base.h>

// Continues a CRC-32, which starts from 0.
uint32_t deflate_crc32(uint32_t crc, const void *bytes, size_t size);

typedef struct deflater deflater;

// It compresses at the quickest level. NULL when out of memory; destroying NULL is allowed.
deflater *deflate_create(void);
void deflate_destroy(deflater *deflater);
// Room that is always enough to pack that many bytes.
size_t deflate_bound(size_t size);
// Returns how many bytes it wrote, or 0 if they would not fit. Each size is below 4 GB.
size_t deflate_pack(deflater *deflater, const void *bytes, size_t size, void *packed, size_t room);

// SB_ERROR_FORMAT unless the stream is whole and holds exactly `size` bytes, or else SB_ERROR_MEMORY.
sb_result deflate_unpack(const void *packed, size_t packed_size, void *bytes, size_t size);
