// Splitting text into lines and words in place, and reading numbers without regard for the locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A stretch of text that gets shorter as it is read.
typedef struct words {
    const char *at, *end;
} words;

// Takes the next line off `text`, without its end, which may be LF, CRLF or CR. False when the text is used up.
bool words_next_line(words *text, words *line);
// Takes the next word off `line`. It is empty if there is none.
words words_next(words *line);
// Without leading and trailing blanks.
words words_trim(words text);

static inline size_t words_length(words text) {
    return (size_t)(text.end - text.at);
}

// The precision for printing it with "%.*s", which cuts a long one short.
static inline int words_print_length(words text) {
    return words_length(text) < 1000 ? (int)words_length(text) : 1000;
}

// Compares in any letter case.
bool words_equal(words word, const char *text);

// False if the whole word is not a decimal number. With `single`, the parts are rounded to floats as they are put
// together, which is how the scenes of saved paintings were read.
bool words_number(words word, bool single, double *number);
