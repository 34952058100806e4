#define MEMORY_IMPLEMENTATION
#include "base/memory.h"

#include "base/error.h"

#include <errno.h>
#include <spraybake/process.h>
#include <stdarg.h>
#include <stdatomic.h>

static sb_allocator host;         // all NULL for malloc
static atomic_size_t live_blocks; // a block must go back to the allocator that it came from
static atomic_size_t failures;

sb_result sb_set_allocator(const sb_allocator *allocator, sb_error *error) {
    if (allocator && !(allocator->allocate && allocator->reallocate && allocator->release))
        return error_set(error, SB_ERROR_ARGUMENT, "an allocator needs all three of its functions");
    if (atomic_load(&live_blocks) > 0)
        return error_set(error, SB_ERROR_BUSY, "the allocator cannot change while the library holds memory");
    host = allocator ? *allocator : (sb_allocator){0};
    return SB_OK;
}

size_t memory_failures(void) {
    return atomic_load(&failures);
}

static void *failed(void) {
    atomic_fetch_add(&failures, 1);
    errno = ENOMEM;
    return NULL;
}

static void *counted(void *block) {
    if (!block)
        return failed();
    atomic_fetch_add_explicit(&live_blocks, 1, memory_order_relaxed);
    return block;
}

void *memory_alloc(size_t size) {
    size += size == 0;
    return counted(host.allocate ? host.allocate(host.user, size) : malloc(size));
}

void *memory_calloc(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return failed();
    // calloc gets large blocks already zeroed from the system, and leaves them untouched.
    if (!host.allocate)
        return counted(calloc(total + (total == 0), 1));
    void *block = memory_alloc(total);
    return block ? memset(block, 0, total) : NULL;
}

void *memory_realloc(void *block, size_t size) {
    if (!block)
        return memory_alloc(size);
    size += size == 0;
    void *moved = host.reallocate ? host.reallocate(host.user, block, size) : realloc(block, size);
    return moved ? moved : failed();
}

void memory_free(void *block) {
    if (!block)
        return;
    atomic_fetch_sub_explicit(&live_blocks, 1, memory_order_relaxed);
    // A caller may clean up before it reports errno.
    int cause = errno;
    if (host.release)
        host.release(host.user, block);
    else
        free(block);
    errno = cause;
}

char *memory_strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = memory_alloc(length + 1);
    if (!copy)
        return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *memory_strdup(const char *text) {
    return memory_strndup(text, strlen(text));
}

int memory_asprintf(char **text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    *text = length < 0 ? NULL : memory_alloc((size_t)length + 1);
    if (!*text)
        return -1;
    va_start(values, format);
    vsnprintf(*text, (size_t)length + 1, format, values);
    va_end(values);
    return length;
}
