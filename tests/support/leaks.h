// For code of others that is known to leak, such as assimp 5.2 whenever it reads an FBX blend shape.
#pragma once

#include <sanitizer/lsan_interface.h>
#include <stdbool.h>

#pragma weak __lsan_disable
#pragma weak __lsan_enable

// LeakSanitizer does not report what this thread allocates between a call with true and one with false.
static inline void leaks_allow(bool allowed) {
    if (__lsan_disable)
        (allowed ? __lsan_disable : __lsan_enable)();
}
