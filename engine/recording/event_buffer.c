#include "recording/event_buffer.h"

// An entry is a mask, the 32-bit words that the mask picks, the name and the picture.
enum { WORD = sizeof(uint32_t), WORDS = sizeof(event_buffer_entry) / WORD };
_Static_assert(WORDS <= 64, "the mask needs a bit for each word");

static void append(event_buffer *buffer, const void *bytes, size_t size) {
    if (size > 0)
        memcpy(buffer->bytes.items + buffer->bytes.count, bytes, size);
    buffer->bytes.count += size;
}

bool event_buffer_add(event_buffer *buffer, const sb_event *event, uint64_t line) {
    event_buffer_entry entry = {*event, line, event->name ? strlen(event->name) + 1 : 0};
    entry.event.name = NULL;
    entry.event.png = NULL;
    uint32_t words[WORDS], before[WORDS];
    memcpy(words, &entry, sizeof words);
    memcpy(before, &buffer->last, sizeof before);
    uint64_t mask = 0;
    size_t changed = 0;
    for (size_t i = 0; i < WORDS; i++) {
        if (words[i] != before[i]) {
            mask |= (uint64_t)1 << i;
            words[changed++] = words[i];
        }
    }
    if (!array_reserve(&buffer->bytes, sizeof mask + changed * WORD + entry.name_size + event->png_size))
        return false;
    append(buffer, &mask, sizeof mask);
    append(buffer, words, changed * WORD);
    append(buffer, event->name, entry.name_size);
    append(buffer, event->png, event->png_size);
    memcpy(&buffer->last, &entry, sizeof entry);
    return true;
}

static const void *take(const event_buffer *buffer, event_buffer_head *head, size_t size) {
    head->offset += size;
    return buffer->bytes.items + head->offset - size;
}

bool event_buffer_next(const event_buffer *buffer, event_buffer_head *head, sb_event *event) {
    if (head->offset == buffer->bytes.count)
        return false;
    uint64_t mask;
    memcpy(&mask, take(buffer, head, sizeof mask), sizeof mask);
    for (size_t i = 0; i < WORDS; i++)
        if (mask >> i & 1)
            memcpy((char *)&head->entry + i * WORD, take(buffer, head, WORD), WORD);
    *event = head->entry.event;
    if (head->entry.name_size > 0)
        event->name = take(buffer, head, head->entry.name_size);
    if (event->png_size > 0)
        event->png = take(buffer, head, event->png_size);
    return true;
}
