#include "base/byte_stream.h"

#include "base/deflate.h"

#include <string.h>

void stream_write(byte_stream *stream, const void *bytes, size_t size) {
    if (stream->failed || size == 0)
        return;
    stream->checksum = deflate_crc32(stream->checksum, bytes, size);
    stream->failed = stream->file ? fwrite(bytes, 1, size, stream->file) != size : !array_reserve(&stream->bytes, size);
    if (stream->file || stream->failed)
        return;
    memcpy(stream->bytes.items + stream->bytes.count, bytes, size);
    stream->bytes.count += size;
}

const uint8_t *stream_take(byte_stream *stream, size_t size) {
    stream->failed |= size > stream->size - stream->at;
    if (stream->failed)
        return NULL;
    const uint8_t *bytes = stream->source + stream->at;
    stream->checksum = deflate_crc32(stream->checksum, bytes, size);
    stream->at += size;
    return bytes;
}

bool stream_read(byte_stream *stream, void *bytes, size_t size) {
    if (stream->failed || size == 0)
        return !stream->failed;
    if (stream->file) {
        stream->failed = fread(bytes, 1, size, stream->file) != size;
        stream->checksum = stream->failed ? 0 : deflate_crc32(stream->checksum, bytes, size);
        return !stream->failed;
    }
    const uint8_t *taken = stream_take(stream, size);
    if (taken)
        memcpy(bytes, taken, size);
    return taken != NULL;
}

void stream_write_number(byte_stream *stream, uint32_t number) {
    STREAM_WRITE(stream, number);
}

uint32_t stream_read_number(byte_stream *stream) {
    uint32_t number = 0;
    return STREAM_READ(stream, number) ? number : 0;
}

void stream_write_run(byte_stream *stream, const void *bytes, size_t size) {
    stream_write_number(stream, (uint32_t)size);
    stream_write(stream, bytes, size);
}

const uint8_t *stream_take_run(byte_stream *stream, size_t *size) {
    uint32_t length = stream_read_number(stream);
    const uint8_t *bytes = stream_take(stream, length);
    *size = bytes ? length : 0;
    return bytes;
}

void stream_write_checksum(byte_stream *stream) {
    uint32_t checksum = stream->checksum;
    STREAM_WRITE(stream, checksum);
}

bool stream_check_checksum(byte_stream *stream) {
    uint32_t wanted = stream->checksum, found;
    return STREAM_READ(stream, found) && found == wanted;
}
