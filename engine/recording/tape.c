#include "recording/tape.h"

// An entry is a mask, the 32-bit words that the mask picks, the name and the picture.
enum { WORD = sizeof(uint32_t), WORDS = sizeof(tape_entry) / WORD };
_Static_assert(WORDS <= 64, "the mask needs a bit for each word");

static void append(tape *tape, const void *bytes, size_t size) {
    if (size > 0)
        memcpy(tape->bytes.items + tape->bytes.count, bytes, size);
    tape->bytes.count += size;
}

bool tape_add(tape *tape, const sb_event *event, uint64_t line) {
    tape_entry entry = {*event, line, event->name ? strlen(event->name) + 1 : 0};
    entry.event.name = NULL;
    entry.event.png = NULL;
    uint32_t words[WORDS], before[WORDS];
    memcpy(words, &entry, sizeof words);
    memcpy(before, &tape->last, sizeof before);
    uint64_t mask = 0;
    size_t changed = 0;
    for (size_t i = 0; i < WORDS; i++) {
        if (words[i] != before[i]) {
            mask |= (uint64_t)1 << i;
            words[changed++] = words[i];
        }
    }
    if (!array_reserve(&tape->bytes, sizeof mask + changed * WORD + entry.name_size + event->png_size))
        return false;
    append(tape, &mask, sizeof mask);
    append(tape, words, changed * WORD);
    append(tape, event->name, entry.name_size);
    append(tape, event->png, event->png_size);
    memcpy(&tape->last, &entry, sizeof entry);
    return true;
}

static const void *take(const tape *tape, tape_head *head, size_t size) {
    head->offset += size;
    return tape->bytes.items + head->offset - size;
}

bool tape_next(const tape *tape, tape_head *head, sb_event *event) {
    if (head->offset == tape->bytes.count)
        return false;
    uint64_t mask;
    memcpy(&mask, take(tape, head, sizeof mask), sizeof mask);
    for (size_t i = 0; i < WORDS; i++)
        if (mask >> i & 1)
            memcpy((char *)&head->entry + i * WORD, take(tape, head, WORD), WORD);
    *event = head->entry.event;
    if (head->entry.name_size > 0)
        event->name = take(tape, head, head->entry.name_size);
    if (event->png_size > 0)
        event->png = take(tape, head, event->png_size);
    return true;
}
