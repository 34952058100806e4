#include "net/wire.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats and checksums are copied as they are");

enum { LONGEST_NUMBER = 10 };

uint8_t *wire_reserve(wire_queue *queue, size_t size) {
    if (queue->failed)
        return NULL;
    if (!queue->block || size > queue->capacity - queue->start - queue->size) {
        size_t capacity = 2 * queue->size + size + 256;
        uint8_t *block = malloc(capacity);
        queue->failed = !block;
        if (!block)
            return NULL;
        if (queue->block)
            memcpy(block, wire_front(queue), queue->size);
        free(queue->block);
        *queue = (wire_queue){.block = block, .size = queue->size, .capacity = capacity};
    }
    return wire_front(queue) + queue->size;
}

void wire_drop(wire_queue *queue, size_t size) {
    queue->size -= size;
    queue->start = queue->size ? queue->start + size : 0;
}

void wire_free(wire_queue *queue) {
    free(queue->block);
    *queue = (wire_queue){0};
}

void wire_put(wire_queue *queue, const void *bytes, size_t size) {
    uint8_t *room = size ? wire_reserve(queue, size) : NULL;
    if (!room)
        return;
    memcpy(room, bytes, size);
    queue->size += size;
}

static size_t write_number(uint8_t bytes[LONGEST_NUMBER], uint64_t number) {
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size] = (uint8_t)number;
    return size + 1;
}

void wire_put_number(wire_queue *queue, uint64_t number) {
    uint8_t bytes[LONGEST_NUMBER];
    wire_put(queue, bytes, write_number(bytes, number));
}

void wire_put_text(wire_queue *queue, const char *text) {
    wire_put_number(queue, strlen(text));
    wire_put(queue, text, strlen(text));
}

size_t wire_begin(wire_queue *queue, int kind) {
    wire_put(queue, &(uint8_t){(uint8_t)kind}, 1);
    return queue->size;
}

void wire_end(wire_queue *queue, size_t mark) {
    uint8_t length[LONGEST_NUMBER];
    size_t size = write_number(length, queue->size - mark);
    if (!wire_reserve(queue, size))
        return;
    uint8_t *body = wire_front(queue) + mark;
    memmove(body + size, body, queue->size - mark);
    memcpy(body, length, size);
    queue->size += size;
}

void wire_skip(wire_reader *reader, size_t size) {
    reader->failed |= size > reader->size;
    if (reader->failed) {
        reader->size = 0;
    } else if (size) {
        reader->bytes += size;
        reader->size -= size;
    }
}

void wire_get(wire_reader *reader, void *bytes, size_t size) {
    if (reader->bytes && size <= reader->size)
        memcpy(bytes, reader->bytes, size);
    else
        memset(bytes, 0, size);
    wire_skip(reader, size);
}

uint64_t wire_get_number(wire_reader *reader, uint64_t most) {
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (int i = 0; i < LONGEST_NUMBER && byte & 0x80; i++) {
        wire_get(reader, &byte, 1);
        number |= (uint64_t)(byte & 0x7f) << 7 * i;
    }
    reader->failed |= byte & 0x80 || number > most;
    return reader->failed ? 0 : number;
}

float wire_get_float(wire_reader *reader, float low, float high) {
    float number;
    wire_get(reader, &number, sizeof number);
    reader->failed |= !(number >= low && number <= high);
    return reader->failed ? low : number;
}

void wire_get_text(wire_reader *reader, char *text, size_t size) {
    size_t length = (size_t)wire_get_number(reader, reader->size), kept = length < size ? length : size - 1;
    wire_get(reader, text, kept);
    wire_skip(reader, length - kept);
    text[kept] = '\0';
    wire_clean_text(text);
}

// The length of the harmless character that the text starts with, or 0.
static int measure_character(const unsigned char *text) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    int length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    uint32_t code = length == 1 ? *text : *text & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool controls = code == 0x7f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) || controls ? 0 : length;
}

bool wire_clean_text(char *text) {
    bool clean = true;
    while (*text) {
        int length = measure_character((const unsigned char *)text);
        clean &= length > 0;
        if (length)
            text += length;
        else
            *text++ = '?';
    }
    return clean;
}

wire_status wire_take_message(wire_queue *queue, size_t longest, int *kind, wire_reader *body) {
    wire_reader reader = {.bytes = wire_front(queue), .size = queue->size};
    uint8_t first;
    wire_get(&reader, &first, 1);
    uint64_t length = wire_get_number(&reader, UINT64_MAX);
    if (length > longest || (reader.failed && queue->size > LONGEST_NUMBER))
        return WIRE_TOO_LONG;
    if (reader.failed || length > reader.size)
        return WIRE_INCOMPLETE;
    *kind = first;
    *body = (wire_reader){.bytes = reader.bytes, .size = (size_t)length};
    wire_drop(queue, queue->size - reader.size + (size_t)length);
    return WIRE_MESSAGE;
}
