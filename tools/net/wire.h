// Queues of bytes, and the numbers, text and messages that are written to them and read back.
//
// A failure sticks to its queue or reader, so a run of calls needs one check at its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed one is empty. Adding to it may move its bytes.
typedef struct wire_queue {
    uint8_t *block;
    size_t start, size, capacity;
    bool failed; // memory ran out
} wire_queue;

static inline uint8_t *wire_front(const wire_queue *queue) {
    return queue->block ? queue->block + queue->start : NULL;
}

// Makes room after the last byte, and returns it, or NULL. Add what is used of it to the queue's `size`.
uint8_t *wire_reserve(wire_queue *queue, size_t size);
// Takes bytes off the front.
void wire_drop(wire_queue *queue, size_t size);
void wire_free(wire_queue *queue);

void wire_put(wire_queue *queue, const void *bytes, size_t size);
// Seven bits to a byte.
void wire_put_number(wire_queue *queue, uint64_t number);
void wire_put_text(wire_queue *queue, const char *text);

// A message is its kind, its length, and what is put between these two calls.
size_t wire_begin(wire_queue *queue, int kind);
void wire_end(wire_queue *queue, size_t mark);

// Reads untrusted bytes. Past their end it gives zeros.
typedef struct wire_reader {
    const uint8_t *bytes;
    size_t size;
    bool failed;
} wire_reader;

void wire_skip(wire_reader *reader, size_t size);
void wire_get(wire_reader *reader, void *bytes, size_t size);
// A number above `most` is a failure.
uint64_t wire_get_number(wire_reader *reader, uint64_t most);
// Likewise one that is not from `low` to `high`.
float wire_get_float(wire_reader *reader, float low, float high);
// The text is cut to fit, and cleaned.
void wire_get_text(wire_reader *reader, char *text, size_t size);

// Puts '?' in place of whatever is not UTF-8, and of characters that control a terminal or the direction of writing.
// True if there was none.
bool wire_clean_text(char *text);

typedef enum wire_status { WIRE_MESSAGE, WIRE_INCOMPLETE, WIRE_TOO_LONG } wire_status;

// Takes the first message off the queue. `body` lasts until the queue is added to.
wire_status wire_take_message(wire_queue *queue, size_t longest, int *kind, wire_reader *body);
