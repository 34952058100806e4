// Settings for the whole process: where memory comes from, and how many threads work. They are the library's only
// global state. Make them at the start, before any other call, while no other thread is using the library.
#ifndef SPRAYBAKE_PROCESS_H
#define SPRAYBAKE_PROCESS_H

#include <spraybake/base.h>

// The functions are called from any thread, several at once. They are never given a size of 0 or a NULL block. Blocks
// must be aligned as malloc's are. Returning NULL makes the call in progress fail with SB_ERROR_MEMORY; `reallocate`
// must then leave the block as it was.
typedef struct sb_allocator {
    void *(*allocate)(void *user, size_t size);
    void *(*reallocate)(void *user, void *block, size_t size);
    void (*release)(void *user, void *block);
    void *user;
} sb_allocator;

// The struct is copied; NULL goes back to malloc. SB_ERROR_BUSY while a world or anything else of the library's exists.
//
// It covers the library's own memory, stb's, zlib's, and libdeflate's from its release 1.19. It does not cover the GL
// driver, threads' stacks, or the C library's buffers for open files and sorting. In the whole library it does not
// cover cJSON, libxml2 or the decoders' libraries, whose hooks are missing or are shared with the host's own use of
// them, nor the child process that converts a model.
SB_API sb_result sb_set_allocator(const sb_allocator *allocator, sb_error *error);

// The most threads that one call keeps busy, counting the caller's. With 1 the core starts none, and an export starts
// one. 0, the default, allows one for each core. Results do not depend on it. The GL driver's threads are not counted.
SB_API void sb_set_thread_limit(uint32_t count);

#endif
