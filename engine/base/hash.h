// Hashes and random numbers that are the same on every machine. Saved paintings depend on them: they never change.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ value) + 0x9e3779b97f4a7c15u;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *from = bytes;
    size_t whole = size / 8 * 8;
    for (size_t at = 0; at < whole; at += 8) {
        uint64_t word;
        memcpy(&word, from + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    uint64_t rest = 0;
    for (size_t at = size; at-- > whole;)
        rest = rest << 8 | from[at];
    return hash_mix(size > whole ? hash_mix(hash, rest) : hash, size);
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}

// The next number of the stream whose state is `stream`, from `low` up to `high`.
static inline float hash_random(uint64_t *stream, float low, float high) {
    *stream = hash_mix(*stream, 0);
    return low + (high - low) * ((float)(*stream >> 40) / 16777216.0f);
}
