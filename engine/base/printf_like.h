// Has the compiler check a function's format string, and the values from parameter `first` on.
#pragma once

// To MinGW, `printf` means Microsoft's old formats, which lack %zu. _GNU_SOURCE brings in MinGW's own printf.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif
