// Bytes that are written to or read from a file or memory in order, with a running CRC-32. A failure is remembered, and
// makes the later calls do nothing.
#pragma once

#include "base/array.h"

#include <stdint.h>
#include <stdio.h>

// A zeroed one writes to memory; free `bytes.items`. Set `file`, or for reading from memory `source` and `size`.
typedef struct byte_stream {
    FILE *file;
    ARRAY(uint8_t) bytes;
    const uint8_t *source;
    size_t size, at;
    uint32_t checksum;
    bool failed;
} byte_stream;

void stream_write(byte_stream *stream, const void *bytes, size_t size);
// False if the bytes have run out.
bool stream_read(byte_stream *stream, void *bytes, size_t size);
// From memory only: passes over the bytes and returns them, or NULL.
const uint8_t *stream_take(byte_stream *stream, size_t size);

// A 32-bit number. Reading gives 0 if the bytes have run out.
void stream_write_number(byte_stream *stream, uint32_t number);
uint32_t stream_read_number(byte_stream *stream);
// A run of bytes, after its length as a number. Taking one is from memory only, and gives a size of 0 if it fails.
void stream_write_run(byte_stream *stream, const void *bytes, size_t size);
const uint8_t *stream_take_run(byte_stream *stream, size_t *size);

// The checksum of all that came before. The second is false if it differs.
void stream_write_checksum(byte_stream *stream);
bool stream_check_checksum(byte_stream *stream);

#define STREAM_WRITE(stream, value) stream_write(stream, &(value), sizeof(value))
#define STREAM_READ(stream, value) stream_read(stream, &(value), sizeof(value))
