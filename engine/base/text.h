// Comparing and searching text whatever the locale, and making it valid UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// These two take A to Z for a to z, and no other letters, whatever the host's locale.
bool text_equal_any_case(const char *a, const char *b);
// Whether `part` is in the text.
bool text_contains(const char *text, const char *part);

// Where `part`, which is not empty, first stands among the bytes, in just that letter case. NULL if nowhere.
const char *text_find(const char *bytes, size_t size, const char *part);

// A copy in which each byte that is not part of valid UTF-8 is read as Latin-1. Free it.
char *text_as_utf8(const char *text);
