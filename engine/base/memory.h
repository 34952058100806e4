// All of the engine's memory, from the host's allocator or else from malloc. Each call works as the C library's call of
// the same name does, but that a size of 0 gives a block too. Wherever a header says to free something, it means
// memory_free. tests/test_layers.sh keeps the C library's calls out of the engine.
#pragma once

#include "base/printf_like.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((malloc, alloc_size(1))) void *memory_alloc(size_t size);
__attribute__((malloc, alloc_size(1, 2))) void *memory_calloc(size_t count, size_t size);
__attribute__((alloc_size(2))) void *memory_realloc(void *block, size_t size);
void memory_free(void *block);

char *memory_strdup(const char *text);
char *memory_strndup(const char *text, size_t most);
PRINTF_LIKE(2, 3) int memory_asprintf(char **text, const char *format, ...);

// How many of those calls have failed, on any thread.
size_t memory_failures(void);

// Static analysis follows leaks and double frees only through the names that it knows.
#if defined(__clang_analyzer__) && !defined(MEMORY_IMPLEMENTATION)
#define memory_alloc malloc
#define memory_calloc calloc
#define memory_realloc realloc
#define memory_free free
#define memory_strdup strdup
#define memory_strndup strndup
#endif
