// What painting together asks of the operating system beyond ENet. machine_posix.c and machine_windows.c each have it
// all. When a call fails, errno tells why.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MACHINE_ADDRESS_SIZE = 16, MACHINE_MAX_ADDRESSES = 8 };

// Seconds on a clock that never steps.
double machine_seconds(void);
// Lists this machine's IPv4 addresses other than the loopback ones, and returns their number. It sends nothing.
int machine_list_addresses(char addresses[MACHINE_MAX_ADDRESSES][MACHINE_ADDRESS_SIZE]);

// A file that only the user can read. A zeroed one is closed.
typedef struct machine_file {
    int descriptor;
    bool open;
} machine_file;

// Opens or creates it.
bool machine_open(machine_file *file, const char *path, uint64_t *size);
void machine_close(machine_file *file);
bool machine_read(const machine_file *file, uint64_t offset, void *bytes, size_t size);
// The bytes are on the disk when it returns.
bool machine_write(const machine_file *file, uint64_t offset, const void *bytes, size_t size);
bool machine_truncate(const machine_file *file, uint64_t size);
