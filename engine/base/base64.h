// Base64, in which recordings and glTF files carry bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Free the text. NULL when out of memory.
char *base64_encode(const uint8_t *bytes, size_t size);
// Overwrites the text with its bytes. White space and missing padding are allowed. False if it is not base64.
bool base64_decode(char *text, size_t *size);
