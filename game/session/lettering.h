// Sets a word in one of the blackbook's alphabets, as a picture for the projector.
#pragma once

#include <spraybake/base.h>

#define LETTERING_MOST_LETTERS 14

// `alphabet` is a PNG whose 7 by 4 square cells hold A to Z, with nothing round each letter. The word may have those
// letters in either case, and spaces. Neighbours overlap by the share `overlap` of a cell. `out` is the PNG to write.
sb_result lettering_write(const char *alphabet, const char *word, float overlap, const char *out, sb_error *error);
