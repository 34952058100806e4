#include "base/base64.h"

#include "base/memory.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *base64_encode(const uint8_t *bytes, size_t size) {
    char *text = memory_alloc((size + 2) / 3 * 4 + 1);
    if (!text)
        return NULL;
    char *out = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    *out = '\0';
    return text;
}

bool base64_decode(char *text, size_t *size) {
    uint32_t group = 0;
    int bits = 0;
    const char *in = text;
    for (*size = 0; *in && *in != '='; in++) {
        const char *digit = strchr(digits, *in);
        if (!digit && !strchr(" \t\r\n", *in))
            return false;
        if (!digit)
            continue;
        group = group << 6 | (uint32_t)(digit - digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            ((uint8_t *)text)[(*size)++] = (uint8_t)(group >> bits);
        }
    }
    return bits < 6 && in[strspn(in, "= \t\r\n")] == '\0';
}
