#include "base/text.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

// How many bytes the two have in common at their start.
static size_t common_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && lower_case(a[length]) == lower_case(b[length]))
        length++;
    return length;
}

bool text_equal_any_case(const char *a, const char *b) {
    size_t length = common_length(a, b);
    return !a[length] && !b[length];
}

bool text_contains(const char *text, const char *part) {
    size_t length = strlen(part);
    while (*text && common_length(text, part) < length)
        text++;
    return *text || length == 0;
}

const char *text_find(const char *bytes, size_t size, const char *part) {
    size_t length = strlen(part);
    for (size_t at = 0; at + length <= size; at++)
        if (bytes[at] == *part && memcmp(bytes + at, part, length) == 0)
            return bytes + at;
    return NULL;
}

// The length of the UTF-8 sequence that starts here, or 0 if it is not a valid one.
static size_t sequence_length(const uint8_t *text) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
    uint32_t code = *text & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool valid = *text >= 0xc0 && *text < 0xf8 && code >= lowest[length] && code <= 0x10ffff && code >> 11 != 0x1b;
    return valid ? length : 0;
}

char *text_as_utf8(const char *text) {
    uint8_t *copy = memory_alloc(2 * strlen(text) + 1), *to = copy;
    if (!copy)
        return NULL;
    for (const uint8_t *from = (const uint8_t *)text; *from;) {
        size_t length = sequence_length(from);
        if (length == 0) {
            *to++ = 0xc0 | *from >> 6;
            *to++ = 0x80 | (*from++ & 0x3f);
        }
        while (length-- > 0)
            *to++ = *from++;
    }
    *to = 0;
    return (char *)copy;
}
